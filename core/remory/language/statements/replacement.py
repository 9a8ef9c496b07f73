"""Conflicts in which two frames give one thing different values, where it can have only one."""

from remory.language.statements.difference import SCHEDULE, Contrast, Embed, are_opposites, unmatched, without_asides
from remory.language.statements.exclusivity import Exclusivity
from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import (
    MANY_VALUE_VERBS,
    ONCE_VERBS,
    ONE_VALUE_ATTRIBUTES,
    ONE_VALUE_VERBS,
    PEOPLE,
    concept_of,
)
from remory.language.statements.lexicon.kinds import PROGRESS
from remory.language.statements.quantities import CALENDAR
from remory.language.statements.words import Word

_ACTIVITIES = frozenset({"run", "go", "do", "keep", "start"})
_MODALS = frozenset({"must", "can"})


def replaced_value(old: Frame, new: Frame, embed: Embed | None) -> Contrast | None:
    """Return the old value and the new one that replaces it, or None if both can stand."""
    if "maybe" in old.keys | new.keys or "~also" in new.signs:
        return None
    old_rest, new_rest = (without_asides(unmatched(a.words, b.words)) for a, b in ((old, new), (new, old)))
    if not _is_same_subject(old, new, old_rest, new_rest):
        return None
    if len(old_rest) == len(new_rest) == 1 and are_opposites(old_rest[0], new_rest[0]) and not old.past:
        return Contrast(old_rest, new_rest)
    verbs = [{word.key for word in rest if word.role == "verb"} - _MODALS for rest in (old_rest, new_rest)]
    if all(verbs) or (verbs[0] | verbs[1]) & MANY_VALUE_VERBS - {"allow", "accept", "drink"}:
        return None
    contrasts, extras = _contrasts(old, new, *([w for w in rest if w.role == "value"] for rest in (old_rest, new_rest)))
    if not contrasts or not _is_one_value(contrasts, old, new) or any(_qualifies(word, old, new) for word in extras):
        return None
    contrast = contrasts[0]
    # With no word in common, the values must be nearly all that the two say.
    if (len(contrasts) > 1 or len(extras) > 1) and not any(word.key in new.keys for word in unmatched(old.words, [])):
        is_versioned = all(
            word.is_quantity for word in extras + [w for each in contrasts[1:] for w in each.old + each.new]
        )
        if not is_versioned:
            return None
    if (old.past or new.past) and not _holds_once(contrast, old, new):
        return None
    if old.negated and not (contrast.old[0].is_quantity and contrast.kind not in CALENDAR):
        return None
    if any(verbs) and not (contrast.kind or (new.changed and not verbs[1])):
        return None
    if any(verbs) and not new.changed and (extras or (new if verbs[0] else old).verbs & _ACTIVITIES):
        return None
    return contrast if Exclusivity(contrast, old, new, embed).holds() else None


def _is_same_subject(old: Frame, new: Frame, old_rest: list[Word], new_rest: list[Word]) -> bool:
    sides = [
        [word for word in rest if word.role == "subject" and not _goes_without_saying(word)]
        for rest in (old_rest, new_rest)
    ]
    if all(sides) or any(word.key in PEOPLE for side in sides for word in side):
        return False
    subjects = [unmatched(frame.having("subject"), []) for frame in (old, new)]
    for frame, other, subject, side in ((old, new, subjects[0], sides[0]), (new, old, subjects[1], sides[1])):
        if not side:
            if subject and frame.is_personal and other.about_self and not other.having("subject"):
                return False
            continue
        # A change often names its subject more briefly than the first statement did.
        is_shortened = frame is old and new.changed and not any(word.is_quantity for word in side)
        if not (is_shortened and any(word.key in new.keys for word in subject) and not frame.is_personal):
            return False
    return True


def _goes_without_saying(word: Word) -> bool:
    return word.key in ("team", "main", concept_of("primary")) or word.kind == "frequency"


def _contrasts(old: Frame, new: Frame, old_rest: list[Word], new_rest: list[Word]) -> tuple[list[Contrast], list[Word]]:
    """Pairs values by kind, and then by place. What finds no partner is returned apart."""
    contrasts = []
    for kind in dict.fromkeys(word.kind for word in old_rest if word.kind):
        first, second = ([word for word in rest if word.kind == kind] for rest in (old_rest, new_rest))
        if second:
            contrasts.append(Contrast(first, second))
    paired = {contrast.kind for contrast in contrasts}
    groups = [_groups([word for word in rest if word.kind not in paired]) for rest in (old_rest, new_rest)]
    for first in list(groups[0]):
        partners = [second for second in groups[1] if _is_time(first) == _is_time(second)]
        if partners:
            second = next((each for each in partners if each[0].marker == first[0].marker), partners[0])
            contrasts.append(Contrast(first, second))
            groups[0].remove(first)
            groups[1].remove(second)
    return contrasts, [word for side in groups for group in side for word in group]


def _groups(words: list[Word]) -> list[list[Word]]:
    groups: dict[int, list[Word]] = {}
    for word in words:
        groups.setdefault(-1 if word.kind in SCHEDULE else word.phrase, []).append(word)
    return list(groups.values())


def _is_time(words: list[Word]) -> bool:
    return words[0].kind in SCHEDULE


def _is_one_value(contrasts: list[Contrast], old: Frame, new: Frame) -> bool:
    """Whether several differences make one value. Often one is the other's condition: 9:00 on Mondays."""
    if len(contrasts) == 1:
        return True
    if all(_is_time(contrast.old) for contrast in contrasts):
        is_recurring = any(word.marker in ("on", "") and word.kind == "weekday" for word in old.words) and (
            not old.verbs <= {"be", "meet", "hold", "start"}
            or any(word.text in ("weekend", "workday") for word in old.words + new.words)
        )
        return new.changed or "~now" in new.signs or not is_recurring
    if any(_is_time(contrast.old) for contrast in contrasts):
        return new.changed
    is_one_phrase = len({word.phrase for contrast in contrasts for word in contrast.old}) == 1
    counted = any(contrast.old[0].is_quantity for contrast in contrasts) and "have" in old.verbs
    if counted:
        return False
    if is_one_phrase:
        # A street and its number, or a product and its version: the name decides.
        contrasts.sort(key=lambda contrast: (contrast.old[0].is_quantity, not contrast.kind))
        return not old.is_personal or bool((old.keys | new.keys) & (ONE_VALUE_VERBS | ONE_VALUE_ATTRIBUTES))
    return new.changed


def _qualifies(word: Word, old: Frame, new: Frame) -> bool:
    """Whether a word that only one side has narrows it to a case of its own."""
    if word.key == "only" or (new.changed and word in old.words):
        return False
    if word.text in ("weekend", "workday") or word.kind == "season" or word.marker in ("if", "when", "during"):
        return not new.changed
    if new.changed or "~now" in new.signs:
        return word.marker == "for" and not word.is_quantity
    if word.kind in SCHEDULE:
        return word.kind == "weekday" and not old.verbs <= {"be"} and word in new.words
    return bool(word.marker) and not word.is_quantity and not (old.keys & new.keys & {"live", "work", "address"})


def _holds_once(contrast: Contrast, old: Frame, new: Frame) -> bool:
    """Whether something told in the past tense can have only one value, as a birthplace has."""
    if old.keys & new.keys & ONCE_VERBS:
        return True
    if contrast.kind in PROGRESS | {"marriage"}:
        return not (old.past and new.past)
    return "~now" in new.signs and "buy" not in new.keys and not old.past
