"""Conflicts in which one frame denies, or ends, what the other affirms."""

from dataclasses import replace

from remory.language.statements.difference import unmatched, without_asides
from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import ATTITUDES, EXCLUDED, LIGHT_VERBS, PEOPLE, concept_of
from remory.language.statements.quantities import CALENDAR
from remory.language.statements.words import Word

_HABITS = frozenset({"eat", "drink", "play", "drive", "wear", "work", "support", "allow", "can", "must", "need"})


def denies(denial: Frame, claim: Frame, *, denial_is_newer: bool) -> bool:
    """Whether the denial covers the claim. "No coffee after 3" leaves the morning's coffee standing."""
    if "maybe" in denial.keys | claim.keys:
        return False
    is_about_past = "~past" in denial.signs or ("have" in denial.verbs and len(denial.verbs) > 1)
    if claim.past and (denial.ended or "~anymore" in denial.signs or (denial_is_newer and not is_about_past)):
        return False
    denied = _what_is_denied(denial)
    has_object = any(word.role == "value" for word in denied)
    uncovered = [word for word in unmatched(denied, claim.words) if word.key not in ("can", "allow", "let")]
    if claim.verbs <= LIGHT_VERBS and has_object:
        uncovered = [word for word in uncovered if not (word.role == "verb" and word.key in _HABITS)]
    if concept_of("try") in denial.verbs:  # what one eats, one has tried
        uncovered = [word for word in uncovered if word.role != "verb"]
    if uncovered or not _touches(denied, claim):
        return False
    extra = without_asides(unmatched(claim.words, denial.words))
    if not _is_same_subject(denial, claim, extra):
        return False
    verbs = {word.key for word in extra if word.role == "verb"}
    if denial.ended:
        return not verbs & ATTITUDES or verbs <= {"learn"}
    if verbs - _HABITS - ({"like"} if denial.verbs & claim.verbs else set()) and (
        verbs & ATTITUDES or not denial.verbs <= LIGHT_VERBS
    ):
        return False
    # "I don't like cats" says nothing against having one.
    return not (denial.verbs & ATTITUDES - claim.keys) and not _is_exception(denial, extra, denial_is_newer)


def _what_is_denied(denial: Frame) -> list[Word]:
    words = without_asides(denial.words)
    if denial.ended or "~anymore" in denial.signs:
        # When it ended, and to whom it went, are no part of what ended.
        core = [word for word in words if not (word.kind in CALENDAR and word.marker in ("in", "since"))]
        if denial.ended and "~leave" not in denial.signs:
            core = [word for word in core if not (word.marker == "to" and any(not w.marker for w in core))]
            core = core if any(word.role == "value" for word in core) or denial.having("subject") else words
        return [word for word in core if word.marker not in ("when", "since")]
    return [word for word in words if word.marker != "since"]


def _touches(denied: list[Word], claim: Frame) -> bool:
    weighty = unmatched(denied, [])
    return len(unmatched(weighty, claim.words)) < len(weighty)


def _is_same_subject(denial: Frame, claim: Frame, extra: list[Word]) -> bool:
    others = [word for word in extra if word.role == "subject"]
    is_mine = denial.ended and denial.about_self and bool(claim.signs & {"~i", "~we"}) and claim.verbs <= {"be", "name"}
    if is_mine and others and not any(word.key in PEOPLE for word in others if word.kind != "sweetheart"):
        return True  # "my car is a Civic"
    subject = unmatched(denial.having("subject"), [])
    if not others:
        # "Ann left Acme" does not end "Bob works with Ann at Acme", nor does "I sold the Civic" end "the Civic is red".
        return not (
            denial.ended
            and denial.about_self
            and not subject
            and not claim.about_self
            and claim.verbs <= {"be"}
            and "~cancel" not in denial.signs
        )
    if any(word.key in PEOPLE or (word.is_name and not word.kind) for word in others) and not denial.ended:
        return False
    if "~death" in denial.signs:
        return False
    if subject:
        # "Redis was removed" ends "the cache uses Redis".
        return (
            denial.ended
            and not denial.having("value")
            and not claim.is_personal
            and not claim.keys & PEOPLE
            and (not any(word.role == "subject" and word.key in denial.keys for word in claim.words))
        )
    return "~i" not in denial.signs and not claim.is_personal and denial.ended and claim.verbs != {"be"}


def _is_exception(denial: Frame, extra: list[Word], denial_is_newer: bool) -> bool:
    """Whether the claim lies outside the denial: a later "only when" refines it, and "I don't drink" means alcohol."""
    if not denial_is_newer and any(word.marker == "if" or word.key == "only" for word in extra):
        return True
    has_object = any(word.role == "value" for word in denial.words)
    if not has_object and denial.verbs & {"drink", "eat"}:
        return any(word.role == "value" and not word.marker and word.kind != "liquor" for word in extra)
    return False


def leaves_out(lacking: Frame, having: Frame) -> bool:
    """Whether one says "without" of what the other has, and they agree in all else."""
    lacked = [word for word in lacking.words if word.marker == "without" and word.key != "without"]
    if not lacked or "without" in having.keys or lacking.past or having.past or unmatched(lacked, having.words):
        return False
    rest = unmatched(lacking.words, having.words) + unmatched(having.words, lacking.words)
    return all(word.key == "without" or word.role == "verb" for word in rest) and not lacking.negated


def completes(done: Frame, activity: Frame) -> bool:
    """Whether one finishes what the other is in the middle of."""
    if "finished" not in done.keys or "~ongoing" not in activity.signs or done.negated:
        return False
    words = [word for word in done.words if word.key != "finished"]
    ending = replace(done, words=words, signs=done.signs | {"~end"}, keys=done.keys - {"finished"})
    return denies(ending, activity, denial_is_newer=True)


def excludes(state: Frame, claim: Frame) -> bool:
    """Whether a state, such as being vegetarian, rules out what is claimed of the same person."""
    ruled_out = {key for word in state.words for key in EXCLUDED.get(word.key, ())}
    if not ruled_out or state.negated or claim.negated or claim.past or not state.verbs <= {"be", "go", "turn"}:
        return False
    if len(without_asides(unmatched(state.having("value"), []))) > 1 or claim.verbs & {"cook", "buy", "want", "sell"}:
        return False
    subjects = [[word for word in frame.having("subject") if word.key not in ruled_out] for frame in (state, claim)]
    if unmatched(subjects[0], subjects[1]) or unmatched(subjects[1], subjects[0]):
        return False
    return any(word.key in ruled_out or word.kind in ruled_out for word in claim.words)
