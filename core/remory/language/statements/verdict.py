"""Whether two memories conflict, say the same, or can both stand."""

from heapq import nlargest
from itertools import product
from typing import Literal, NamedTuple

from remory.language.statements.clauses import ParsedText
from remory.language.statements.denial import completes, denies, excludes, leaves_out
from remory.language.statements.difference import Embed, unmatched
from remory.language.statements.frames import Frame
from remory.language.statements.near_misses import differ_in_detail, exchanged
from remory.language.statements.replacement import replaced_value
from remory.language.statements.sameness import agree, are_duplicates, are_swapped
from remory.language.statements.words import Word
from remory.text.sentences import Span

# In a long note a short clause leans on its surroundings, which the rules do not see.
_LONG_NOTE_CLAUSES = 4
_WORDS_TO_STAND_ALONE = 2
_DEFINITE = frozenset({"~i", "~we", "~the"})
_MOST_CLAUSE_PAIRS = 12


class Verdict(NamedTuple):
    relation: Literal["conflict", "duplicate", "repeat", "compatible"]
    """A repeat says the same loosely: enough to fold a note into another, not to offer the owner a merge."""
    confidence: float
    """Ranks verdicts by the strength of their evidence; it is no probability."""
    reason: str
    """Names the rule, and quotes neither memory."""
    disputed: tuple[Span, Span] | None = None
    """The older's and the newer's words, where the reader found the conflict."""
    is_sure: bool = False
    """The reader has no doubt, so Remory's own notes need no question."""


COMPATIBLE = Verdict("compatible", 0.5, "nothing opposed")


def compare(older: str, newer: str, embed: Embed | None = None) -> Verdict:
    """Judge two texts by rules. `embed` is asked how alike words are only where the rules cannot settle a pair."""
    return compare_parsed(ParsedText(older), ParsedText(newer), embed)


def compare_parsed(old: ParsedText, new: ParsedText, embed: Embed | None = None) -> Verdict:
    if old.speaker == new.speaker and _plain(old.text) == _plain(new.text) and not differ_in_detail(old, new):
        return Verdict("duplicate", 1, "same words")
    if _are_about_others(old, new):
        return COMPATIBLE
    is_long = max(len(old.frames), len(new.frames)) > _LONG_NOTE_CLAUSES
    conflicts = [
        verdict
        for first, second in (_likeliest_pairs(old, new) if is_long else product(old.frames, new.frames))
        if (verdict := _conflict(first, second, None if is_long else embed))
        # A list that holds both sides, or a text that tells of the change itself, disputes nothing.
        and not any(agree(first, other) for other in new.frames)
        and not any(agree(other, second) for other in old.frames)
    ]
    if conflicts:
        best = max(conflicts, key=lambda verdict: verdict.confidence)
        return best._replace(confidence=round(best.confidence - 0.1 * is_long, 2))
    if between := exchanged(old, new):
        return Verdict("conflict", 0.8, "reversed") if _is_one_way(between, old) else COMPATIBLE
    if are_duplicates(old, new, embed) and not differ_in_detail(old, new):
        return Verdict("duplicate", 0.9, "same statement in other words")
    return COMPATIBLE


def _are_about_others(old: ParsedText, new: ParsedText) -> bool:
    """Whether each has a subject that the other never names, which settles most pairs at once."""
    if len(old.frames) != 1 or len(new.frames) != 1:
        return False
    first, second = old.frames[0], new.frames[0]
    return not second.former and all(
        any(word.role == "subject" and word.is_name and word.key not in other.keys for word in frame.words)
        and frame.is_personal
        for frame, other in ((first, second), (second, first))
    )


def _is_one_way(between: list[Word], old: ParsedText) -> bool:
    """Whether the relation cannot hold both ways, as "taller than" cannot and "mentors" can."""
    if any(frame.past for frame in old.frames):
        return False
    return any(word.key in ("@than", "@to", "manager", "before", "after", "~and", ",", "再") for word in between)


def _plain(text: str) -> list[str]:
    return text.casefold().rstrip(".。!！ \n").split()


def _likeliest_pairs(old: ParsedText, new: ParsedText) -> list[tuple[Frame, Frame]]:
    """Return the pairs of clauses that share a topic, less the clauses that both texts hold."""
    repeated = [[frame.keys for frame in each.frames if not frame.negated] for each in (old, new)]
    news = [frame for frame in new.frames if frame.negated or frame.keys not in repeated[0]]
    scored = []
    for first in old.frames:
        if first.negated or first.keys not in repeated[1]:
            weighty = {word.key for word in unmatched(first.words, [])}
            for second in news:
                if shared := weighty & second.keys:
                    weight = sum(0.5 if len(key) == 1 else 1 for key in shared)
                    if weight >= _WORDS_TO_STAND_ALONE or (first.signs & _DEFINITE and second.signs & _DEFINITE):
                        scored.append((weight, first, second))
    return [(first, second) for _, first, second in nlargest(_MOST_CLAUSE_PAIRS, scored, key=lambda each: each[0])]


def _conflict(old: Frame, new: Frame, embed: Embed | None) -> Verdict | None:
    if old.negated != new.negated:
        denial, claim = (new, old) if new.negated else (old, new)
        if denies(denial, claim, denial_is_newer=new.negated):
            return Verdict("conflict", 0.9, "ended" if denial.ended else "denied")
        return None
    if new.former and not old.negated and denies(_left_behind(new), old, denial_is_newer=True):
        return Verdict("conflict", 0.95, "replaced")
    if completes(new, old):
        return Verdict("conflict", 0.8, "ended")
    if any(rule(old, new) or rule(new, old) for rule in (excludes, leaves_out)):
        return Verdict("conflict", 0.75, "ruled out")
    if contrast := replaced_value(old, new, embed):
        if new.changed:
            return Verdict("conflict", 0.95, "changed")
        return Verdict("conflict", 0.85 if contrast.kind else 0.75, "another value")
    if "prefer" in old.keys & new.keys and not unmatched(old.words, new.words) and are_swapped(old, new):
        return Verdict("conflict", 0.8, "reversed")
    return None


def _left_behind(change: Frame) -> Frame:
    """Restate a change as the end of its former value."""
    words = change.having("subject") + change.former
    return Frame(words, change.signs | {"~end"}, True, about_self=change.about_self, keys={word.key for word in words})
