"""Reading a query: its weighted terms with typos corrected, the speakers and periods it names, and what it asks for."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from remory.language.speech_acts import seeks_help
from remory.search.corpus import Corpus
from remory.store import keywords
from remory.text.patterns import regex
from remory.text.periods import Period, split_periods
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import UNSPACED, fold, phrase_of, pieces, stem
from remory.text.words import is_chatter

_SHORTEST_TYPO = 5
_SHORTEST_WITH_TWO_TYPOS = 10
_SHORTEST_START = 4
_LONGEST = 30

_MOST_TERMS = 64
_MOST_CORRECTIONS = 4
_NAME_WEIGHT = 0.1  # the speaker signal counts a name; in a text it mostly marks who is being addressed
_TALK_WEIGHT = 0.3  # "did I mention" is about the asking, and not its subject
_TYPO_WEIGHT = 0.7
_ROLE_NAMES = {"user", "assistant", "system", "human", "me"}

_QUESTION_FRAME = re.compile(r"\b(?:how (?:many|much)|(?:what|which) (?:kind|type|sort)s? of)\b", re.IGNORECASE)
_ABOUT_THE_TALK = regex(
    r"\b(?:(?:mention|discuss)(?:ed)?|(?:brought|bring) up|talk(?:ed)? about|(?:walk|talk) me through|summari[sz]e"
    r"|(?:our|my|previous|earlier) (?:conversation|chat|discussion|session)s?|summary of|over time)\b"
    r"|提到过?|聊过|讨论过|总结一下",
    re.IGNORECASE,
)
_ASKS_WHEN = re.compile(
    r"^\W*when\b|\bwhen (?:did|was|is|will|does|do|were|are|has|have)\b|\bhow long\b"
    r"|\b(?:what|which) (?:date|day|month|year|time)\b|\bhow many (?:days|weeks|months|years)\b"
    r"|什么时候|哪一?[天年]|多久",
    re.IGNORECASE,
)
_ASKS_ASSISTANT = re.compile(
    r"\b(?:did (?:you|the assistant)|your (?:earlier|previous|last|answer|suggestion|recommendation|advice)"
    r"|(?:you|assistant)(?:'ve| have| had)? (?:said|told|gave|wrote|made|(?:mention|recommend|suggest|list|explain)ed"
    r"|(?:provid|describ|shar|propos|creat|advis)ed))\b|(?:你|助手).{0,4}(?:说|推荐|建议|提到|告诉)[过的了]",
    re.IGNORECASE,
)
_ASKS_THEORY = re.compile(
    r"\b(?:explain|difference between|how does .{0,80} work|what does .{0,80} (?:do|mean|stand for))\b"
    r"|^\W*(?:what(?:'s| is| are) (?:an?|the (?:\w+ )?(?:syntax|history|meaning|complexity))|who (?:founded|made))\b"
    r"|解释|什么是|原理|区别|怎么实现|是什么意思",
    re.IGNORECASE,
)
_EVENTFUL = re.compile(r"\b(?:happen(?:ed)?|work(?:ed|ing)?|done|going|say|said|talk(?:ed)?)\b|[做干聊说些事过]|发生")
_TRACE_LINE = re.compile(r"^(?:[ \t].*|```.*|Traceback \(most recent.*)$\n?", re.MULTILINE)
_ADDRESSED = r"(?:^\W*(?:hi|hey|hello|thanks) {0}\b|^\W*{0}(?:,| (?:my|the|this|that|it|all|as)\b))"
_ABOUT_US = re.compile(r"\b(?:my|we|our|us)\b|我们|我的|咱", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    text: str
    word: str
    weight: float
    """In BM25."""
    share: float
    """How much of one word it stands for, as evidence."""
    optional: bool = False
    """A text that lacks it may still hold every word of the query."""
    is_name: bool = False


@dataclass(frozen=True)
class Query:
    text: str
    terms: list[Term]
    phrase: list[str]
    speakers: list[str]
    periods: list[Period]
    asks_when: bool
    asks_assistant: bool
    seeks_help: bool
    """It sets a task or asks for advice, so a standing instruction may bear on it."""
    asks_theory: bool
    """General knowledge, on which a person's memories seldom bear."""
    is_personal: bool
    is_chatter: bool
    """It only agrees, greets or thanks."""
    is_only_dated: bool
    """It asks about a time and nothing else."""


def without_pasted_lines(text: str) -> str:
    """Drops the indented lines of a pasted trace or listing, which would drown the question beside them."""
    prose = _TRACE_LINE.sub("", text).strip()
    return prose if len(phrase_of(prose)) >= 4 else text


def read_query(corpus: Corpus, text: str, now: int) -> Query:
    speakers = _named_speakers(text, corpus.speakers())
    terms = _distinct(_terms(_QUESTION_FRAME.sub(" ", text), drop_stop_words=True)) or _distinct(_terms(text))
    name_terms = set(phrase_of(" ".join(speakers)))
    if any(term.text not in name_terms for term in terms):
        terms = [_as_name(term) if term.text in name_terms else term for term in terms]
    subject, is_about_the_talk = _ABOUT_THE_TALK.subn(" ", text)
    if is_about_the_talk and (own := {term.text for term in _terms(subject, drop_stop_words=True)}):
        terms = [t if t.text in own else replace(t, weight=t.weight * _TALK_WEIGHT, optional=True) for t in terms]
    periods, undated = split_periods(text, now)
    return Query(
        text=text,
        terms=_usable(corpus, terms),
        phrase=phrase_of(text),
        speakers=speakers,
        periods=periods[:4],
        is_chatter=is_chatter(text),
        is_only_dated=bool(periods) and is_chatter(_EVENTFUL.sub(" ", undated)),
        asks_when=bool(_ASKS_WHEN.search(text)),
        asks_assistant=bool(_ASKS_ASSISTANT.search(text)),
        seeks_help=not (speakers or is_about_the_talk) and seeks_help(text),
        asks_theory=bool(_ASKS_THEORY.search(text)),
        is_personal=bool(_ABOUT_US.search(text)),
    )


def _named_speakers(text: str, speakers: Iterable[str]) -> list[str]:
    """Returns the speakers that the query names, in its order, since its subject tends to come first."""
    lower, places = fold(text).lower(), {}
    for speaker in speakers:
        name = fold(speaker).lower()
        if name in lower and name not in _ROLE_NAMES and (name not in STOP_WORDS or speaker in text[1:]):
            if re.match(_ADDRESSED.format(re.escape(name)), lower):  # "Hi Claude", "Mark my ticket as done"
                continue
            letter = rf"[^\W{UNSPACED}]"
            if match := re.search(rf"(?<!{letter}){re.escape(name)}(?!{letter})", lower):
                places[speaker] = match.start()
    return sorted(places, key=places.__getitem__)


def _terms(text: str, *, drop_stop_words: bool = False) -> Iterator[Term]:
    for piece in pieces(text):
        if piece.unspaced:
            singles = (Term(single, single, 0.5, 0.1, optional=bool(piece.joined)) for single in piece.parts)
            for term in (*singles, *(Term(pair, pair, 1, 0.5) for pair in piece.joined)):
                if not (drop_stop_words and STOP_CHARACTERS.issuperset(term.text)):
                    yield term
            continue
        share = 1 / len(piece.parts) if piece.joined else 1
        yield from (Term(whole, whole, 1, 0.5, optional=True) for whole in piece.joined)
        for part, word in zip(piece.parts, piece.words, strict=True):
            if not (drop_stop_words and word in STOP_WORDS):
                yield Term(part, word, max(share, 0.5), max(share, 0.5))


def _distinct(terms: Iterable[Term]) -> list[Term]:
    best: dict[str, Term] = {}
    for term in terms:
        if term.text not in best or term.share > best[term.text].share:
            best[term.text] = term
    return list(best.values())


def _as_name(term: Term) -> Term:
    return replace(term, weight=term.weight * _NAME_WEIGHT, share=term.share * _NAME_WEIGHT, is_name=True)


def _usable(corpus: Corpus, terms: list[Term]) -> list[Term]:
    """Correct typos, and keep a long query to its rarest terms. Unknown words stay: they are evidence of a miss."""
    known = corpus.frequencies(term.text for term in terms)
    terms = [term for term in terms if term.text in known or not term.optional]
    unknown = [term for term in terms if term.text not in known]
    for term in sorted(unknown, key=lambda term: -len(term.word))[:_MOST_CORRECTIONS]:
        if corrected := _correct_typo(corpus, term.word, complete=len(terms) <= 3 and term is terms[-1]):
            fixed = replace(term, text=corrected, weight=term.weight * _TYPO_WEIGHT, share=term.share * _TYPO_WEIGHT)
            terms[terms.index(term)] = fixed
    present = sorted((term for term in terms if term.text in known), key=lambda term: (term.optional, known[term.text]))
    dropped = set(present[_MOST_TERMS:])
    return _distinct(term for term in terms if term not in dropped)


def _correct_typo(corpus: Corpus, word: str, *, complete: bool) -> str | None:
    """Returns the term of the closest, then commonest, known word. With `complete`, `word` may be unfinished."""
    if not word.isalpha() or len(word) > _LONGEST:
        return None
    found = _similar_words(corpus, word) if len(word) >= _SHORTEST_TYPO else []
    if not found and complete and len(word) >= _SHORTEST_START:
        longer = corpus.visible_words(keywords.words_starting(corpus.connection, word, len(word) + 1, _LONGEST))
        found = sorted(filter(str.isalpha, longer), key=lambda each: -longer[each])
    # The vocabulary holds both stems and spellings, and does not say which is which.
    known = corpus.frequencies(map(stem, found[:1]))
    return next(iter(known), None) or next(iter(found), None)


def _similar_words(corpus: Corpus, word: str) -> list[str]:
    edits = 2 if len(word) >= _SHORTEST_WITH_TWO_TYPOS else 1
    candidates = keywords.words_starting(corpus.connection, word[0], len(word) - edits, len(word) + edits)
    # A slip in the first letter is only believed of a long word: short ones rhyme with too many others.
    other_starts = [word[1] + word[0] + word[2:]]
    if len(word) > _SHORTEST_TYPO + 1:
        other_starts += [word[1:], *(letter + rest for letter in string.ascii_lowercase for rest in (word, word[1:]))]
    candidates |= keywords.frequencies(corpus.connection, other_starts)
    close = process.extract(word, list(candidates), scorer=OSA.distance, score_cutoff=edits, limit=None)
    distances = {each: distance for each, distance, _ in close}
    own = corpus.visible_words({each: candidates[each] for each in distances})
    return sorted(own, key=lambda each: (distances[each], -own[each]))
