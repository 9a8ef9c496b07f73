"""The sentences of a memory that might answer a question, and signs that one is about something else."""

import re
from itertools import pairwise

from remory.language.speech_acts import gives_instruction, is_order, is_question
from remory.masking.access_codes import holds_access_code
from remory.search.passages import fits
from remory.search.searcher import Found, Outcome
from remory.store.origins import REQUEST, is_owners_words
from remory.store.records import MemoryRecord
from remory.text.sentences import sentences_of
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import HAN, phrase_of
from remory.text.words import has_han, is_chatter, shortened

_WHOLE_TOKENS, _LONGEST_SENTENCE = 40, 500
_KEYWORD_PASSAGE_TOKENS, _PASSAGE_TOKENS = 80, 300
_WRAPPED = re.compile(r"(?<=[^\n.!?:。！？：|]{40})\n(?=[^\W\d_])|(?<=,)\n(?=\w)")
_BULLET = re.compile(r"(?:[-*+>]|\d{1,3}[.)]) +")
_LAYOUT = re.compile(r"#{1,6} .*|[\W_]+|```\w*")
_ROW = re.compile(r"^\|.*", re.MULTILINE)
_TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+((?:\n\|.*)+)", re.MULTILINE)
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_LINKING = {"s", "的"}
_BEFORE_VALUE = re.compile(r"(.{1,80}?)(?:\b(?:is|are)\b|[:：=是为]|\S*\d)")
_CODE_NAME = re.compile(r"\b(?:pass(?:word|code|phrase)|code|pin|combination|number)\b|的?(?:密码|口令)", re.IGNORECASE)
_HOW_MUCH = re.compile(r"是?(?:多少|什么|啥)|^我们?的")
_WAY_IN = re.compile(
    r"\b(?:door|gate|entr|enter|access|get\b|open|house|home|flat\b|building|yard|garden|garage)|[门进家楼院]|小区|车库",
    re.I,
)
_WHOSE = re.compile(rf"([{HAN}]{{2}})的([{HAN}]{{2}})")
_FOR = re.compile(r"(\w+) (?:for|of|to) (?:(?:my|the|our) )?(\w+)")


def sentences_in(found: Found, outcome: Outcome) -> list[str]:
    """Returns a short note whole, or else the statements around the query's words and in the closest chunk."""
    text = found.memory.text
    if found.memory.kind == "handoff" and text.startswith(REQUEST):  # the message itself can answer
        return [shortened(each, _LONGEST_SENTENCE) for each in _statements(text.partition("\n")[2])]
    if fits(text, _WHOLE_TOKENS) and not found.memory.title:
        if found.memory.kind == "message":
            return [] if _says_nothing(text) else _statements(text) or [text.strip()]
        return [text.strip()]
    stretches = [outcome.passage(found, _KEYWORD_PASSAGE_TOKENS if found.closest_span else _PASSAGE_TOKENS)]
    stretches += [text[slice(*found.closest_span)]] if found.closest_span else []
    rows = _rows_in_words(text)
    widened = (_ROW.sub(lambda row: rows.get(row[0], row[0]), _widened(text, stretch)) for stretch in stretches)
    sentences = (each for stretch in widened for each in _statements(stretch))
    return list(dict.fromkeys(shortened(each, _LONGEST_SENTENCE) for each in sentences))


def is_old_order(memory: MemoryRecord, sentence: str) -> bool:
    """Whether it only told an agent to do something once. That has the words of a question, and no answer to it."""
    is_said = memory.kind == "message" and is_owners_words(memory)
    return is_said and is_order(sentence) and not gives_instruction(sentence)


def in_words_of(question: str, text: str) -> str | None:
    """Returns the question without the content words that the text lacks, or None if that leaves all or none."""
    held = set(phrase_of(text))
    lacks = {word: not held.issuperset(phrase_of(word)) for word in _WORD.findall(question) if not _is_stop(word)}
    if len(set(lacks.values())) < 2:
        return None
    return " ".join(_WORD.sub(lambda word: "" if lacks.get(word[0]) else word[0], question).split())


def question_behind(sentence: str) -> str | None:
    """Returns the question that a sentence with a password or code answers. The code means nothing to an embedder."""
    if not (thing := opened_by(sentence)):
        return None
    return f"输入什么才能打开{thing}进去？" if has_han(thing) else f"What do I enter to unlock the {thing} and get in?"


def opened_by(sentence: str) -> str:
    """Returns what the password or code in a sentence is for: "gate" for "The gate password is bluefinch42"."""
    named = holds_access_code(sentence) and _BEFORE_VALUE.match(sentence)
    return _thing_in(named[1]) if named else ""


def code_wanted_for(question: str) -> str:
    """Returns what a question wants the password, code or number of: "wifi" for "wifi password?"."""
    return _thing_in(_HOW_MUCH.sub("", question)) if _CODE_NAME.search(question) else ""


def is_way_in(thing: str) -> bool:
    """Whether it is a door or a place behind one. An embedder finds "yard" no more like "gate" than "alarm" is."""
    return bool(_WAY_IN.search(thing))


def _thing_in(words: str) -> str:
    kept = re.findall(r"\w+", _CODE_NAME.sub(" ", words))
    return " ".join(word for word in kept if not _is_stop(word))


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
    # Two Chinese characters side by side are mostly one word, so there it takes a 的.
    pairs = [*(pair for pair in pairwise(words) if not has_han("".join(pair))), *_WHOSE.findall(text)]
    found: dict[str, set[str]] = {}
    for which, thing in (*pairs, *(pair[::-1] for pair in _FOR.findall(text.lower()))):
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


def _rows_in_words(text: str) -> dict[str, str]:
    """Maps each line of a table to a paragraph such as "Plan: Full, Monthly: £21", and its header to nothing."""
    rows = {}
    for header, body in _TABLE.findall(text):
        rows[header], names = "", _cells(header)
        for row in body.strip().split("\n"):
            named = zip(names, _cells(row), strict=False)
            cells = (f"{name}: {cell}" if name else cell for name, cell in named if cell)
            rows[row] = f"\n{', '.join(cells)}\n"
    return rows


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:]]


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
