"""The sentences of a memory that might answer a question, and signs that one is about something else."""

import re
from itertools import pairwise

from remory.language.speech_acts import is_question
from remory.masking.access_codes import holds_access_code
from remory.search.passages import fits
from remory.search.searcher import Found, Outcome
from remory.text.sentences import sentences_of
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import HAN, phrase_of
from remory.text.words import has_han, is_chatter, shortened

_WHOLE_TOKENS, _LONGEST_SENTENCE = 40, 500
_KEYWORD_PASSAGE_TOKENS, _PASSAGE_TOKENS = 80, 300
_WRAPPED = re.compile(r"(?<=[^\n.!?:。！？：|]{40})\n(?=[^\W\d_])|(?<=,)\n(?=\w)")
_BULLET = re.compile(r"(?:[-*+>]|\d{1,3}[.)]) +")
_LAYOUT = re.compile(r"#{1,6} .*|[\W_]+|```\w*")
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_LINKING = {"s", "的"}
_BEFORE_VALUE = re.compile(r"(.{1,80}?)(?:\b(?:is|are)\b|[:：=是为]|\S*\d)")
_CODE_NAME = re.compile(r"\b(?:pass(?:word|code|phrase)|code|pin|combination|number)\b|的?(?:密码|口令)", re.IGNORECASE)
_FOR = re.compile(r"(\w+) (?:for|of|to) (?:(?:my|the|our) )?(\w+)")


def sentences_in(found: Found, outcome: Outcome) -> list[str]:
    """Returns a short note whole, or else the statements around the query's words and in the closest chunk."""
    text = found.memory.text
    if fits(text, _WHOLE_TOKENS) and not found.memory.title:
        return [] if found.memory.kind == "message" and _says_nothing(text) else [text.strip()]
    stretches = [outcome.passage(found, _KEYWORD_PASSAGE_TOKENS if found.closest_span else _PASSAGE_TOKENS)]
    stretches += [text[slice(*found.closest_span)]] if found.closest_span else []
    sentences = (each for stretch in stretches for each in _statements(_widened(text, stretch)))
    return list(dict.fromkeys(shortened(each, _LONGEST_SENTENCE) for each in sentences))


def in_words_of(question: str, text: str) -> str | None:
    """Returns the question without the content words that the text lacks, or None if that leaves all or none."""
    held = set(phrase_of(text))
    lacks = {word: not held.issuperset(phrase_of(word)) for word in _WORD.findall(question) if not _is_stop(word)}
    if len(set(lacks.values())) < 2:
        return None
    return " ".join(_WORD.sub(lambda word: "" if lacks.get(word[0]) else word[0], question).split())


def question_behind(sentence: str) -> str | None:
    """Returns the question that a sentence with a password or code answers. The code means nothing to an embedder."""
    if not (holds_access_code(sentence) and (named := _BEFORE_VALUE.match(sentence))):
        return None
    if not (thing := " ".join(word for word in _CODE_NAME.sub(" ", named[1]).split() if not _is_stop(word))):
        return None
    return f"输入什么才能打开{thing}进去？" if has_han(thing) else f"What do I enter to unlock the {thing} and get in?"


def names_another(question: str, text: str) -> bool:
    """Whether each says which one of a thing it means, and they differ: "email password" and "gate password".

    Their words may be synonyms, so this is only a reason for doubt.
    """
    asked, told = _qualifiers(question), _qualifiers(text)
    in_question, in_text = set(phrase_of(question)), set(phrase_of(text))
    return any(asked[thing] - in_text and told[thing] - in_question for thing in asked.keys() & told.keys())


def _qualifiers(text: str) -> dict[str, set[str]]:
    """Maps each content word to those that stand before it, or follow it after "for", "of" or "to"."""
    words = [word for word in _WORD.findall(text.lower()) if word not in _LINKING]
    found: dict[str, set[str]] = {}
    for which, thing in (*pairwise(words), *(pair[::-1] for pair in _FOR.findall(text.lower()))):
        if not (_is_stop(which) or _is_stop(thing)):
            found.setdefault(" ".join(phrase_of(thing)), set()).update(phrase_of(which))
    return found


def _is_stop(word: str) -> bool:
    return word.lower() in STOP_WORDS or word in STOP_CHARACTERS or word in _LINKING


def _widened(text: str, stretch: str) -> str:
    """Widens a stretch of the text to the sentences that it cuts through."""
    start = text.find(stretch)
    before = text[max(start - _LONGEST_SENTENCE, 0) : start]
    after = text[start + len(stretch) : start + len(stretch) + _LONGEST_SENTENCE]
    opening = re.split(r"\n\n|[.!?]\s|[。！？]|\n(?=\W)", before)[-1]
    ending = (
        "" if re.search(r"[.!?。！？]\s*\Z", stretch) else re.split(r"\n(?=\W)|(?<=[.!?])\s|(?<=[。！？])", after)[0]
    )
    return opening + stretch + ending


def _statements(text: str) -> list[str]:
    """Returns sentences without headings and bullets. A question or a lead-in is joined to what follows it."""
    statements, lead_in = [], ""
    for sentence in sentences_of(_WRAPPED.sub(" ", text)):
        if _LAYOUT.fullmatch(sentence) or is_chatter(sentence):
            continue
        sentence = sentence[bullet.end() :] if (bullet := _BULLET.match(sentence)) else sentence
        if sentence.endswith((":", "：", "?", "？")):
            lead_in = f"{sentence} "
        else:
            statements.append(lead_in + sentence)
            lead_in = ""
    return statements


def _says_nothing(turn: str) -> bool:
    return all(is_question(each) or is_chatter(each) for each in sentences_of(turn))
