"""Whether two memories say the same. A merge loses one wording, so any doubt counts against it."""

from collections.abc import Callable
from heapq import nlargest
from itertools import combinations

from remory.language.statements.clauses import ParsedText
from remory.language.statements.difference import Embed, similarity, text_of, unmatched, whole_phrase
from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import ATTITUDES, LIGHT_VERBS, LIGHT_WORDS, PEOPLE
from remory.language.statements.quantities import TIMES
from remory.language.statements.words import Word

_PARTNERS_TRIED = 3
_SYNONYMS = 0.8
_PARAPHRASES = 0.9
_RESTATEMENTS = 0.85
_WEIGHTY = frozenset(
    {
        "only",
        "without",
        "maybe",
        "want",
        "limit",
        "minimum",
        "favourite",
        "former",
        "ex",
        "except",
        "almost",
        "can",
        "must",
    }
)
_OPPOSED_MARKERS = [{"from", "to"}, {"from", "in"}, {"since", "until"}, {"from", "until"}, {"to", "by"}, {"for", "by"}]
# They describe how a thing is done, and leave what is said as it was.
_DISPENSABLE = frozenset({"must", "can", "prefer", "like", "allow"})


def are_duplicates(old: ParsedText, new: ParsedText, embed: Embed | None) -> bool:
    if not (old.is_whole and new.is_whole and old.frames and new.frames):
        return False
    if len(old.frames) == len(new.frames) == 1:
        return agree(old.frames[0], new.frames[0]) or _are_paraphrases(old, new, embed)
    if _all_have_partners(old.frames, new.frames, agree):
        return _all_have_partners(new.frames, old.frames, lambda second, first: agree(first, second))
    if 1 in (len(old.frames), len(new.frames)):
        first, second = _joined(old.frames), _joined(new.frames)
        return first is not None and second is not None and agree(first, second)
    return False


def _all_have_partners(frames: list[Frame], others: list[Frame], match: Callable[[Frame, Frame], bool]) -> bool:
    def nearest(frame: Frame) -> list[Frame]:
        return nlargest(_PARTNERS_TRIED, others, key=lambda other: -len(frame.keys ^ other.keys))

    return all(any(match(frame, other) for other in nearest(frame)) for frame in frames)


def _joined(frames: list[Frame]) -> Frame | None:
    if len({frame.negated for frame in frames}) > 1:
        return None
    words = [word for frame in frames for word in frame.words]
    signs = {sign for frame in frames for sign in frame.signs}
    return Frame(words, signs, frames[0].negated, frames[0].past, [], frames[0].about_self, {w.key for w in words})


def agree(old: Frame, new: Frame) -> bool:
    """Whether two clauses say the same."""
    if not _have_one_stance(old, new):
        return False
    left = unmatched(old.words, new.words), unmatched(new.words, old.words)
    extra = {word.key for side in left for word in side if word.kind != "direction" or all(left)}
    extra -= {"they"}
    if len(extra) == 1 and _is_idle(extra, old, new):
        extra = set()
    if extra and not (extra <= _DISPENSABLE and _is_dispensable(extra, old, new)):
        return False
    return not _light_words_differ(old, new) and not are_swapped(old, new)


def _is_idle(extra: set[str], old: Frame, new: Frame) -> bool:
    """Whether the one extra word adds nothing: "works as a pilot" is "is a pilot"."""
    words = old.words + new.words
    if extra == {"work"}:
        return any(word.marker == "as" for word in words)
    if extra == {"live"}:  # as files do
        return not (old.is_personal or new.is_personal or old.about_self or new.about_self)
    if extra == {"long"}:
        return any(word.kind == "duration" for word in words)
    if extra == {"home"}:
        return any(word.text == "家" and word.role == "subject" for word in words)
    if extra == {"alcohol"}:
        return old.negated and "drink" in old.keys & new.keys
    return extra == {"after"} and any(word.marker == "when" and word.kind == "duration" for word in words)


def _is_dispensable(extra: set[str], old: Frame, new: Frame) -> bool:
    if old.negated:
        return extra <= {"can", "allow"}
    return (
        extra == {"prefer", "like"}
        or (extra == {"like"} and "prefer" in old.keys & new.keys)
        or (len(extra) == 1 and extra <= {"must", "can"})
    )


def _have_one_stance(old: Frame, new: Frame) -> bool:
    if old.negated != new.negated or (old.past != new.past and not old.keys & {"born", "graduate", "founded"}):
        return False
    # "Now" announces a difference, so even a light word may be it.
    if _says_now(new) and not _says_now(old) and (old.keys ^ new.keys) - {"be"} and not new.words[-1].is_chinese:
        return False
    if ("~rarely" in old.signs) != ("~rarely" in new.signs):
        return False
    if old.former and new.former and unmatched(old.former, new.former):
        return False
    if ("~you" in old.signs) != ("~you" in new.signs) and "~i" in old.signs | new.signs:
        return False
    if "they" in old.keys ^ new.keys and {"~i", "~we"} & (old.signs ^ new.signs):
        return False
    return bool(old.keys & new.keys - LIGHT_VERBS)


def _says_now(frame: Frame) -> bool:
    return "~now" in frame.signs or frame.changed


def _light_words_differ(old: Frame, new: Frame) -> bool:
    """Whether each has a light word that the other lacks: "the main branch" is not "the current branch"."""
    kept = [(a.keys - b.keys) & LIGHT_WORDS - {"project", "repo", "code", "day"} for a, b in ((old, new), (new, old))]
    return all(kept)


def are_swapped(old: Frame, new: Frame) -> bool:
    """Whether the same words stand in each other's places: "tea over coffee" and "coffee over tea"."""
    places = [{word.key: word for word in frame.words if word.key not in LIGHT_VERBS} for frame in (old, new)]
    shared = [(word, places[1][key]) for key, word in places[0].items() if key in places[1]]
    if any({before.marker, after.marker} in _OPPOSED_MARKERS for before, after in shared if not new.changed):
        return True
    is_equation = old.verbs <= {"be"} and new.verbs <= {"be"}
    for (a, a_after), (b, b_after) in combinations(shared, 2):
        if (a.kind in TIMES) != (b.kind in TIMES) or "verb" in (a.role, b.role):
            continue
        place_a, place_b = _place(a, old), _place(b, old)
        have_traded = place_a != place_b and (place_a, place_b) == (_place(b_after, new), _place(a_after, new))
        if have_traded and (not is_equation or a.marker or b.marker):
            return True
    return _values_change_partners([word for word, _ in shared], [word for word in new.words if word.key in places[0]])


def _place(word: Word, frame: Frame) -> tuple[str, str]:
    if any(each.marker == "by" for each in frame.words) and "lead" not in frame.keys:
        if word.marker == "by":
            return "subject", ""
        if word.role == "subject":
            return "value", ""
    return word.role, word.marker


def _values_change_partners(old: list[Word], new: list[Word]) -> bool:
    """Whether two values alone were exchanged, as in "2 cats and 3 dogs" and "3 cats and 2 dogs"."""
    new = [word for word in new if word.key not in LIGHT_VERBS]
    moved = [n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a.key != b.key]
    if len(old) != len(new) or len(moved) != 2 or moved[1] - moved[0] < 2:
        return False
    first, second = old[moved[0]], old[moved[1]]
    return (
        first.kind == second.kind
        and first.is_name == second.is_name
        and (bool(first.kind) or first.role == second.role)
    )


def _are_paraphrases(old: ParsedText, new: ParsedText, embed: Embed | None) -> bool:
    """Whether only plain synonyms differ. The embedder puts opposites close too, so values never count."""
    first, second = old.frames[0], new.frames[0]
    if embed is None or not _have_one_stance(first, second) or are_swapped(first, second):
        return False
    sides = unmatched(first.words, second.words), unmatched(second.words, first.words)
    if any(len(side) > 2 for side in sides) or not all(_is_plain(word) for side in sides for word in side):
        return False
    if not all(sides):
        return (
            _is_only_wording(sides[0] or sides[1], first if sides[0] else second)
            and similarity(old.text, new.text, embed) >= _RESTATEMENTS
        )
    texts = text_of(sides[0]), text_of(sides[1])
    if _differ_by_prefix(*texts) or min(map(len, texts)) < 2:
        return False
    return similarity(*texts, embed) >= _SYNONYMS and similarity(old.text, new.text, embed) >= _PARAPHRASES


def _is_plain(word: Word) -> bool:
    return not (word.kind or word.is_name or word.key in PEOPLE | ATTITUDES | _WEIGHTY)


def _is_only_wording(extra: list[Word], frame: Frame) -> bool:
    """Whether the extra words are verbs, or nouns that the rest implies, and no condition, value or modifier."""
    if all(word in extra for word in frame.having("value")) and any(word.role == "value" for word in extra):
        return False
    return all(word.role == "verb" or _is_implied(word, frame) for word in extra)


def _is_implied(word: Word, frame: Frame) -> bool:
    if word.role == "subject" or word.marker in ("if", "for", "during", "without") or word.text.endswith("ly"):
        return False
    position = frame.words.index(word)
    if word.is_chinese:  # the other half of a verb
        return len(word.text) == 1 and any(
            each.role == "verb" for each in frame.words[max(position - 1, 0) : position + 2]
        )
    phrase = whole_phrase(frame, [word])
    return word is phrase[-1] and (len(phrase) > 1 or word.can_be_verb)


def _differ_by_prefix(first: str, second: str) -> bool:
    """Whether two words differ at the start and end alike, as opposites often do: import and export."""
    return first[-4:] == second[-4:] and first[:2] != second[:2]
