"""A text's clauses as words in order, each affirmed or denied, and the ways in which a rewording turns them round."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import combinations, pairwise
from typing import NamedTuple

from remory.language.statements.quantities import Quantity, in_digits, scan
from remory.text.patterns import regex
from remory.text.sentences import clause_spans
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import phrase_of, pieces
from remory.text.words import is_negated

# Each denies the rest of its clause. The words that only look as if they did come first, in a group.
_DENIAL = regex(
    r"(\b(?:not only|no matter|to avoid|(?:don.?t|never) forget)\b"
    r"|动不动|不[过仅但管然错断少同]|[区类级性识分特告]别|别[人的名忘啊]|未来)"
    r"|\b(?:no(?: longer| more)?|not|never|none|neither|nothing|nobody|without|cannot|instead of|rather than"
    r"|(?:do|does|did|is|are|was|were|ca|wo|has|have|had|should|must|could|would)n['’]?t"
    r"|(?:stop(?:ped)?|quit)(?= \w+ing)|avoid\w*|rid of|dislikes?|hates?|(?:leave|keep)(?= (?:\S+ ){0,3}out\b)"
    r"|(?:away )?from(?= (?:\S+ ){1,3}to\b))\b"
    r"|不[要再能许准得用]?|没有?|[未别勿无]|禁止|严禁|避免|停止|谁让|从(?=[^，。]{1,12}[改换迁调到])",
    re.IGNORECASE,
)
_CLAUSE_WORD = regex(
    r"\b(?:but|because|so|since|unless|until|if|when|which|and then|and(?= [a-z]+ [a-z]))\b"
    r"|[()（）]|但是?|因为|所以|而是|并且|否则",
    re.IGNORECASE,
)
_AFTER_A_CHANGE = regex(r"\bto\b|[改换迁调到]", re.IGNORECASE)
_PASSIVE = regex(r"\b(?:by|from|(?:is|are|was|were|be|been|gets?) \w+(?:ed|en|t))\b|[被由把是]", re.IGNORECASE)
_ONE_WAY = frozenset(phrase_of("before after than to over into 比 再 给 到 成"))
_SPEAKER = {"i": "i", "me": "i", "我": "i"}
_OPPOSED = """before after, least most, over under, above below, up down, on off, this next, from to, more less,
minimum maximum, min max, enable disable, open close, required optional, always rarely, import export, send receive,
高 低, 前 后, 上 下, 开 关, 多 少, 大 小"""
_OPPOSITES = [pair for each in map(phrase_of, _OPPOSED.split(",")) for pair in (each, each[::-1])]
_MOST_WORDS = 24


class Word(NamedTuple):
    key: str
    """A stem, a Chinese character, or a quantity in its one spelling."""
    is_content: bool
    denial: int
    """0 where it is affirmed. Otherwise which of the clause's denials it falls under."""


class Clause(NamedTuple):
    text: str
    words: list[Word]

    @property
    def keys(self) -> set[str]:
        return {word.key for word in self.words if word.is_content}

    @property
    def affirmed(self) -> set[str]:
        return {word.key for word in self.words if word.is_content and not word.denial}

    @property
    def denials(self) -> list[set[str]]:
        """The content words under each denial."""
        runs: dict[int, set[str]] = {}
        for word in self.words:
            if word.is_content and word.denial:
                runs.setdefault(word.denial, set()).add(word.key)
        return list(runs.values())


def clauses_of(text: str) -> list[Clause]:
    """Return the clauses that have a content word."""
    parts = (part for span in clause_spans(text) for part in _CLAUSE_WORD.split(text[slice(*span)]))
    return [clause for part in parts if (clause := Clause(part.strip(), list(_words(part)))).keys]


def _words(clause: str) -> Iterator[Word]:
    """A second denial undoes the first, as in "never deploy without the VPN"."""
    place, count = 0, 0
    for cue in _DENIAL.finditer(clause):
        if cue[1] or cue.start() < place or (cue[0] == "无" and not is_negated(clause[cue.start() :][:3])):
            continue
        yield from _plain_words(clause[place : cue.start()], count % 2 * count)
        place, count = cue.end(), count + 1
        if cue[0].lower().endswith(("from", "从")) and (end := _AFTER_A_CHANGE.search(clause, place)):
            yield from _plain_words(clause[place : end.start()], count % 2 * count)
            place, count = end.start(), count + 1
    yield from _plain_words(clause[place:], count % 2 * count)


def _plain_words(text: str, denial: int) -> Iterator[Word]:
    for part in scan(in_digits(text)):
        if isinstance(part, Quantity):
            yield Word(f"{part.kind}={part.value}", True, denial)
            continue
        for piece in pieces(part.lower()):
            for key, written in zip(piece.parts, piece.words, strict=True):
                yield Word(key, written not in STOP_WORDS and written not in STOP_CHARACTERS, denial)


def turns_a_denial(ours: Sequence[Clause], theirs: Sequence[Clause], *, unsettled: Set[str], plain: Set[str]) -> bool:
    """Whether our clauses deny what theirs only affirm, or affirm what theirs only deny.

    The `unsettled` words may be denied, and the `plain` ones say little of what is.
    """
    runs = [run - plain or run for clause in theirs for run in clause.denials]
    denied = set[str]().union(*(run for clause in theirs for run in clause.denials))
    affirmed = set[str]().union(*(clause.affirmed for clause in theirs))
    our_runs = [run - plain or run for clause in ours for run in clause.denials]
    if any(run & affirmed and not run & (denied | unsettled) for run in our_runs):
        return True
    we_deny = set[str]().union(*our_runs)
    we_affirm = set[str]().union(*(clause.affirmed for clause in ours if not clause.denials))
    have_changed_places = (we_affirm & denied) - affirmed - plain and (we_deny & affirmed) - denied - unsettled
    return bool(have_changed_places) or any(
        (2 * len(run & we_affirm) > len(run) or we_affirm - plain <= run) and (run & we_affirm) - affirmed
        for run in runs
        if not run & we_deny
    )


def has_an_opposite(ours: Sequence[Clause], theirs: Sequence[Clause]) -> bool:
    """Whether we say "after" or "most" beside a word where they say only "before" or "least"."""
    own, held = _neighbours(ours), _neighbours(theirs)
    return any(
        (opposite, side, beside) in held and (opposite, side, beside) not in own
        for key, side, beside in own - held
        for word, opposite in _OPPOSITES
        if word == key
    )


def _neighbours(clauses: Sequence[Clause]) -> set[tuple[str, int, str]]:
    """Return each word with the content word after it or, at its clause's end or in Chinese, before it."""
    found = set()
    for clause in clauses:
        for place, word in enumerate(clause.words):
            after = next((each.key for each in clause.words[place + 1 :] if each.is_content), None)
            before = next((each.key for each in reversed(clause.words[:place]) if each.is_content), None)
            sides = ((1, after), (-1, None if after and word.key.isascii() else before))
            found |= {(word.key, side, beside) for side, beside in sides if beside}
    return found


def stands_in(clause: Clause, word: str, theirs: Sequence[Clause]) -> bool:
    """Whether the word is where theirs have another that the clause lacks, as in "gill tissue" and "liver tissue"."""

    def places(of: Clause) -> set[tuple[str, int, str]]:
        pairs = list(pairwise(each.key for each in of.words if each.is_content))
        return {(first, 1, second) for first, second in pairs} | {(second, -1, first) for first, second in pairs}

    own = {(side, beside) for key, side, beside in places(clause) if key == word}
    held = (place for each in theirs for place in places(each))
    return any(key not in clause.keys and (side, beside) in own for key, side, beside in held)


def swaps_roles(ours: Sequence[Clause], theirs: Sequence[Clause]) -> bool:
    """Whether two words have changed sides of a third, as in "Ann reviews Bob", and none of theirs has them so."""
    for clause in ours:
        is_passive = bool(_PASSIVE.search(clause.text))
        alike = (each for each in theirs if bool(_PASSIVE.search(each.text)) == is_passive)
        held = set[tuple[str, ...]]().union(*(_triples(each, clause) for each in alike))
        if any(triple[::-1] in held for triple in _triples(clause, clause) - held):
            return True
    return False


def joined(clauses: Sequence[Clause]) -> Clause:
    return Clause(" ".join(each.text for each in clauses), [word for each in clauses for word in each.words])


def _triples(clause: Clause, among: Clause) -> set[tuple[str, ...]]:
    def keys(of: Clause) -> list[str]:
        telling = (word.key for word in of.words if word.is_content or word.key in _ONE_WAY or word.key in _SPEAKER)
        return [_SPEAKER.get(key, key) for key in telling]

    wanted = set(keys(among))
    shared = [key for key in keys(clause) if key in wanted][:_MOST_WORDS]
    return {each for each in combinations(shared, 3) if not _ONE_WAY & {each[0], each[2]}}
