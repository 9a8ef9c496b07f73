"""Whether two values in one place shut each other out: one lives in one city, but speaks several languages."""

from remory.language.statements.difference import Contrast, Embed, similarity, text_of, unmatched, whole_phrase
from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import (
    CHOICES,
    DIRECT_VALUE_VERBS,
    GROUPS,
    IMPLIED,
    LABELS,
    LIGHT_VERBS,
    MANY_VALUE_VERBS,
    ONE_VALUE_ATTRIBUTES,
    ONE_VALUE_VERBS,
    STATES,
    concept_of,
)
from remory.language.statements.quantities import TIMES
from remory.language.statements.words import Word

_ONE_KIND, _SURELY_ONE_KIND = 0.45, 0.65
_PLACE_MARKERS = frozenset({"in", "at", "on"})
_PURPOSE_MARKERS = frozenset({"for", "as", "if", "when", "during", "without"})
_LISTING_VERBS = frozenset({"support", "allow", "accept", "include"})
_PORTABLE = frozenset({"app", "tool", "game", concept_of("library")})


class Exclusivity:
    """Decides whether the two sides of a contrast cannot both be true."""

    def __init__(self, contrast: Contrast, old: Frame, new: Frame, embed: Embed | None) -> None:
        self._contrast, self._old, self._new, self._embed = contrast, old, new, embed
        self._keys = old.keys | new.keys
        self._verbs = old.verbs | new.verbs
        self._is_news = new.changed or "~now" in new.signs
        self._takes_many = bool(self._verbs & MANY_VALUE_VERBS) and not (new.changed or "only" in self._keys)
        topic = [word for word in unmatched(old.words, []) if word.key not in ("only", "must")] + old.having("subject")
        self._has_topic = any(word.key in new.keys for word in topic)
        self._attributes = _attributes(old, new) | _attributes(new, old)

    def holds(self) -> bool:
        contrast = self._contrast
        quantities = [side[0].is_quantity for side in contrast]
        if any(quantities):
            is_age = self._verbs <= {"be"} and contrast.kind == "number"
            if not all(quantities):
                return bool(self._attributes & LABELS) and not (contrast.is_time or contrast.new[0].kind in TIMES)
            return (self._has_topic or is_age) and self._rival_quantities()
        if contrast.kind in STATES:
            return self._rival_states()
        if self._takes_many or self._differ_in_purpose():
            return False
        if contrast.kind in GROUPS:
            return self._new.changed or bool(self._keys & {"favourite", "prefer"})
        if contrast.kind in CHOICES:
            return self._rival_choices()
        kinds = {next((word.kind for word in side if word.kind), "") for side in contrast}
        if "" not in kinds and len(kinds) > 1 and not self._attributes & LABELS:
            return self._is_news and bool(frozenset.intersection(*(IMPLIED.get(each, frozenset()) for each in kinds)))
        if not (self._has_topic or self._attributes):
            return False
        return self._rival_phrases() or (bool(kinds & CHOICES) and self._is_unlisted_choice())

    def _is_unlisted_choice(self) -> bool:
        """Whether the embedder takes a value that no table lists for the like of one that is listed."""
        contrast = self._contrast
        if self._old.is_personal or "have" in self._verbs or len(contrast.markers) > 1:
            return False
        return similarity(text_of(contrast.old), text_of(contrast.new), self._embed) >= _SURELY_ONE_KIND

    def _rival_quantities(self) -> bool:
        contrast, old, new = self._contrast, self._old, self._new
        kinds = {word.kind for side in contrast for word in side}
        if contrast.is_time:
            if not contrast.kind and not new.changed:
                return not old.is_personal and (
                    kinds <= {"frequency", "daypart"} or bool(self._keys & {"deadline", "end"})
                )
            is_one_of_several = "~a" in new.signs or ("have" in new.verbs and new.is_personal)
            is_further_habit = self._takes_many and (contrast.kind != "frequency" and old.is_personal)
            return self._is_news or not (is_one_of_several or is_further_habit or self._verbs & _LISTING_VERBS)
        if not contrast.kind:
            return bool({"number", "year"} & kinds) and (new.changed or bool(self._attributes))
        if contrast.kind == "number" and self._count_other_things():
            return False
        if contrast.kind == "number" and self._takes_many and self._numbers_name_things():
            return bool(self._keys & {"limit", "minimum"})
        return True

    def _count_other_things(self) -> bool:
        first, second = (
            [word for word in whole_phrase(frame, side) if not word.is_quantity]
            for frame, side in zip((self._old, self._new), self._contrast, strict=True)
        )
        strangers = unmatched(first, self._new.words)
        return bool(strangers and second) and len(strangers) == len(unmatched(first, [])) and not self._attributes

    def _numbers_name_things(self) -> bool:
        """Whether the number names one of several ("supports Python 3.11"), and is no count ("supports 50 users")."""
        phrase = whole_phrase(self._old, self._contrast.old)
        return phrase[-1].is_quantity

    def _rival_states(self) -> bool:
        if self._verbs & _LISTING_VERBS or ("have" in self._verbs and "~a" in self._old.signs):
            return False
        if self._contrast.kind == "order":
            return not self._old.is_personal
        return not self._takes_many or bool(self._verbs & {"like", "want"})

    def _differ_in_purpose(self) -> bool:
        """Whether each value is one use among several. In "works for Acme", "for" brings the value itself."""
        markers = self._contrast.markers
        if "with" in markers:
            return self._old.is_personal and not (self._new.changed or self._keys & {"bank", "indent", "format"})
        is_value = "work" in self._keys or (markers & {"as"} and (self._new.changed or self._attributes))
        return bool(markers & _PURPOSE_MARKERS) and not is_value

    def _rival_choices(self) -> bool:
        kind, old = self._contrast.kind, self._old
        if self._attributes or self._new.changed:
            return True
        if "have" in self._verbs:
            return self._is_news
        if kind in ("city", "country"):
            return bool(self._verbs & ONE_VALUE_VERBS) or self._verbs <= {"be"}
        if kind in ("os", "browser") and self._keys & _PORTABLE:
            return False
        if kind == "tongue" and "available" in self._keys:
            return False
        if kind in ("programming", "chat", "os", "tongue", "transport", "colour", "serial"):
            return self._has_topic or (self._is_news and kind != "tongue")
        return not (old.verbs - LIGHT_VERBS - ONE_VALUE_VERBS - {"prefer"}) or not old.is_personal or self._is_news

    def _rival_phrases(self) -> bool:
        """Whether values that no table knows exclude each other."""
        contrast, old, new = self._contrast, self._old, self._new
        phrases = whole_phrase(old, contrast.old), whole_phrase(new, contrast.new)
        named = [any(word.is_name or word.is_chinese or word.kind in CHOICES for word in side) for side in phrases]
        same_head = phrases[0][-1].key == phrases[1][-1].key and min(map(len, phrases)) > 1
        if self._attributes and self._is_value_of_attribute(all(named)):
            return True
        if _are_one_series(contrast) or (same_head and new.changed and "~start" not in new.signs):
            return True
        if named[0] != named[1] and (old.is_personal or not (self._is_news or contrast.markers <= _PLACE_MARKERS)):
            return False
        verbs = self._verbs - {"be", "have"}
        is_post = not verbs and contrast.markers == {"at"} and "~a" in old.signs and all(named)
        if "work" in verbs or is_post:
            return self._rival_jobs(all(named) or same_head)
        if verbs & ONE_VALUE_VERBS:
            if contrast.markers == {""} and not (
                verbs & DIRECT_VALUE_VERBS or (contrast.old[0].is_chinese and "keep" not in verbs)
            ):
                return False  # what is kept, not where
            return (
                all(named)
                or same_head
                or len(contrast.markers) == 1
                or new.changed
                or "keep" in verbs
                or not old.is_personal
            )
        if not verbs and old.is_personal:
            is_placed = bool(contrast.markers & _PLACE_MARKERS) and "~start" not in new.signs
            return (is_placed and same_head and (self._is_unit(phrases[0]) or new.changed)) or (
                is_placed and self._is_news and all(named)
            )
        if new.changed and "~start" not in new.signs:
            return same_head or all(named) or not old.is_personal or self._are_of_one_kind()
        if self._is_news and all(named) and old.verbs == new.verbs and len(contrast.markers) == 1 and verbs:
            return "use" not in verbs or not old.is_personal or self._are_of_one_kind()
        if "prefer" in verbs:
            return same_head or self._are_of_one_kind()
        if "have" in self._verbs or (old.is_personal and "use" not in verbs):
            return False
        return self._rival_arrangements(verbs, all(named) and not contrast.old[0].is_chinese)

    def _is_value_of_attribute(self, are_names: bool) -> bool:
        """Whether the words give the attribute's value, as after "the password is" but not in "the database is
        slow".
        """
        if len(self._contrast.markers - {"to", "as", "by", ""}) > 1:
            return False
        if self._attributes & LABELS:
            return self._contrast.markers & _PLACE_MARKERS == set() or len(self._contrast.markers - {"to"}) == 1
        is_equation = all(frame.verbs or frame.changed for frame in (self._old, self._new))
        return are_names and is_equation and len(self._contrast.markers - {"to", "as", "by"}) <= 1

    def _rival_jobs(self, are_alike: bool) -> bool:
        markers = self._contrast.markers
        places = {
            any(word.kind in ("city", "country") or word.key == "home" for word in each) for each in self._contrast
        }
        if markers <= {"from", "in", "at"} and all(
            any(w.key in ("home", "office") for w in each) for each in self._contrast
        ):
            return self._is_news
        if len(places) > 1 or self._keys & {"team", "project", "department"} - (self._old.keys & self._new.keys):
            return False
        if markers <= {"at", "for", "to", ""} or markers <= {"in", "to", ""}:
            return are_alike or "" not in markers
        return markers == {"as"}

    @staticmethod
    def _is_unit(phrase: list[Word]) -> bool:
        return phrase[-1].key in ("team", "department", "office", "grade", "class", "year")

    def _rival_arrangements(self, verbs: set[str], are_names: bool) -> bool:
        """Whether two places of a thing, or two means of doing it, exclude each other."""
        markers, old = self._contrast.markers, self._old
        if "" not in markers and not old.is_personal:
            is_place = markers <= _PLACE_MARKERS and (not verbs or len(markers) == 1 or verbs <= LIGHT_VERBS)
            is_market = any(side[0].kind in ("city", "country") for side in self._contrast) and bool(verbs)
            return not is_market and (is_place or (len(markers) == 1 and (are_names or self._is_news)))
        has_purpose = any(word.marker in ("for", "as", "to") and word.key in self._new.keys for word in old.words)
        if not verbs <= LIGHT_VERBS:
            return False
        if are_names and markers == {""}:
            if "~basis" in old.signs & self._new.signs:
                return True
            return has_purpose or self._is_news or (not verbs and "~a" not in old.signs and bool(old.having("subject")))
        if self._is_news and verbs == {"use"} and old.having("subject") and markers == {""}:
            return True
        return (has_purpose or self._is_news) and markers == {""} and self._are_of_one_kind()

    def _are_of_one_kind(self) -> bool:
        return similarity(text_of(self._contrast.old), text_of(self._contrast.new), self._embed) >= _ONE_KIND


def _are_one_series(contrast: Contrast) -> bool:
    """Whether the values differ only in a closing number, as ES2017 and ES2022 do."""
    stems = {word.text.rstrip("0123456789.") for side in contrast for word in side}
    return len(stems) == 1 and all(word.is_name and word.text[-1].isdigit() for side in contrast for word in side)


def _attributes(frame: Frame, other: Frame) -> set[str]:
    """The attributes with one value that the frame gives a value to, and that the other speaks of too."""
    if not frame.verbs <= LIGHT_VERBS | {"name", "lead", "origin", "manager"} or frame.verbs == {"have"}:
        return set()
    if "~role" in frame.signs and ("~role" in other.signs or other.changed):
        return {"lead"}
    subject = frame.having("subject")
    heads = {word.key for word in frame.words if word.marker == "as"} | {word.key for word in subject[-1:]}
    heads |= {word.key for word in subject if word.key in ("favourite", "default", "name") or not word.marker}
    if "~a" not in frame.signs:
        heads |= frame.keys & {"name", "origin"} | frame.verbs & {"lead", "manager"}
    spoken_of = other.keys | {key for word in other.words for key in IMPLIED.get(word.kind, ())}
    if other.changed and not other.verbs - LIGHT_VERBS and any(word.key in other.keys for word in subject):
        spoken_of |= heads & {"name"}
    return heads & ONE_VALUE_ATTRIBUTES & spoken_of
