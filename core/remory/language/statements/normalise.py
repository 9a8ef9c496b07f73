"""Bringing the ways of saying one thing to one shape of frame."""

from itertools import pairwise

from remory.language.statements.frames import Frame, is_a_name
from remory.language.statements.lexicon.entries import LIGHT_WORDS, ONE_VALUE_ATTRIBUTES
from remory.language.statements.quantities import CALENDAR, TIMES
from remory.language.statements.words import Word, is_past

_UNITS_OF_WORK = frozenset({"team", "department", "project", "group"})
_PLACES = frozenset({"", "city", "country"})


def reshape(frame: Frame, words: list[Word]) -> None:
    """Rewrite a frame in place into its usual shape. `words` are all those of its clause."""
    if frame.changed:
        _read_change(frame)
    _put_attribute_first(frame, words)
    _weigh_lone_value(frame)
    _read_idioms(frame)


def _read_change(frame: Frame) -> None:
    values = frame.having("value")
    direct = [word for word in values if not word.marker and word.kind not in TIMES and word.kind != "direction"]
    targets = [word for word in values if word.marker in ("to", "with", "by")]
    frame.former = [word for word in values if word.marker == "from" and word.kind not in ("when", "coming")]
    if "~replace" in frame.signs:
        subject = frame.having("subject")
        frame.former += direct or subject
        for word in subject if direct and not targets else ():
            word.role = "value"
    elif targets and not frame.verbs:
        for word in direct:
            word.role = "subject"
    # The day of a change is not the value that it brought.
    if any(word.kind not in TIMES and word.kind != "direction" for word in values) or targets:
        for word in values:
            if word.kind in CALENDAR and word.marker in ("in", "on", "since") and not _follows_time(word, targets):
                word.kind = "when"
    frame.words = [word for word in frame.words if word not in frame.former]
    keys = {word.key for word in frame.words}
    if "~start" in frame.signs and keys & _UNITS_OF_WORK:
        frame.words = [word for word in frame.words if word.key != "work"]
    elif "~move" in frame.signs and targets and not keys & _UNITS_OF_WORK and _can_move_house(frame):
        kind = next((word.kind for word in targets if word.kind not in TIMES | {""}), "")
        if kind in _PLACES or kind == "employer":
            key = "work" if kind == "employer" else "live"
            frame.words.append(Word(key, key, role="verb"))


def _follows_time(word: Word, targets: list[Word]) -> bool:
    return any(target.kind in TIMES for target in targets) and word.marker != "since"


def _can_move_house(frame: Frame) -> bool:
    subject = frame.having("subject")
    return frame.is_personal or all(len(word.key) == 1 or word.key == "home" for word in subject)


def _read_idioms(frame: Frame) -> None:
    keys = {word.key for word in frame.words}
    if "birthday" not in keys and "born" in keys and {"month", "day"} <= {word.kind for word in frame.words}:
        frame.words = [Word("birthday", "birthday", role="subject") if w.key == "born" else w for w in frame.words]
        frame.past = False
    if keys & {"work", "commute"} and any(word.kind == "transport" for word in frame.words):
        for word in frame.words:
            if word.key in ("work", "commute"):
                word.key, word.role = "commute", "verb"
            elif word.kind == "transport":
                word.role, word.marker = "value", ""
    is_over = frame.past or "~done" in frame.signs or any(is_past(word) for word in frame.having("verb"))
    has_values = any(word.kind != "when" for word in frame.having("value"))
    if is_over and frame.verbs & {"merge", "release", "deploy"} and frame.having("subject") and not has_values:
        frame.words.append(Word("finished", "finished", "progress"))
        frame.words = [word for word in frame.words if word.role != "verb"]


def _weigh_lone_value(frame: Frame) -> None:
    """Give weight to a light word that is the only value, as in "the default branch is main"."""
    values = frame.having("value")
    if len(values) == 1 and values[0].key in LIGHT_WORDS and frame.verbs <= {"be"} and frame.having("subject"):
        values[0].is_name = True


def _names_a_holder(frame: Frame, words: list[Word]) -> bool:
    """Whether the clause names the one holder of a role, as "Sam is the scrum master" does."""
    subject = frame.having("subject")
    is_unique = any(first.key == "be" and second.text == "the" for first, second in pairwise(words))
    return is_unique and bool(subject) and frame.is_personal and is_a_name(subject) and frame.verbs == {"be"}


def _is_an_attribute(words: list[Word]) -> bool:
    """Whether the words name an attribute, as "my database" does and "the database team" does not."""
    direct = [word.key for word in words if word.marker in ("", "as")]
    return bool(direct) and (direct[-1] in ONE_VALUE_ATTRIBUTES or bool({"favourite", "default", "best"} & set(direct)))


def _put_attribute_first(frame: Frame, words: list[Word]) -> None:
    """Turn "Sam is my manager" into "my manager is Sam", and "Sam leads search" into "search is led by Sam"."""
    subject = frame.having("subject")
    values = [word for word in frame.having("value") if word.kind not in TIMES]
    if "lead" in frame.verbs:
        if any(word.marker in ("by", "to", "in", "with") for word in values) or (
            frame.about_self and "~i" not in frame.signs
        ):
            return
    elif _names_a_holder(frame, words):
        frame.signs.add("~role")
    elif not (
        frame.verbs <= {"be"}
        and "~start" not in frame.signs
        and subject
        and _is_an_attribute(values)
        and not any(word.is_quantity and word.marker in ("on", "by") for word in values)  # "is due on the 1st"
        and not any(word.key in ONE_VALUE_ATTRIBUTES for word in subject)
        and "~a" not in frame.signs
        and subject[-1] in words
        and any(word.key in ("~the", "~of") for word in words[words.index(subject[-1]) :])
    ):
        return
    for word in values:
        word.role = "subject"
    for word in subject:
        word.role = "value"
    if frame.about_self and not subject:
        frame.words.append(Word("me", "me", is_name=True))
    frame.about_self = False
