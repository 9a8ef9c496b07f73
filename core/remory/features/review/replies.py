"""What an answer means: an option, a short reply that stands for one, or words to store."""

import re
from collections.abc import Sequence
from dataclasses import replace

from remory.errors import InvalidInput
from remory.features.review import phrases
from remory.features.review.changes import NEW, Archive, Change, Create, Edit, Link, Merge, Supersede
from remory.features.review.phrases import plain
from remory.features.review.proposals import CONFLICT, MERGE, Option
from remory.features.review.wording import LABELS
from remory.store.records import MemoryRecord, unpack

CORRECTED = "corrected"
"""Recorded as the answer where the owner's own words took the place of every option."""
CONFIRMED = 0.95

_REFUSALS = ("reject", "forget", "dismiss")
# "Which is true?" has no yes or no.
_YES_AND_NO = {"yes": ("merge", "approve", "confirm", "keep"), "no": _REFUSALS}


def interpret(
    kind: str, options: Sequence[Option], sources: Sequence[MemoryRecord], option: str | None, text: str | None
) -> Option:
    by_id = {each.id: each for each in options}
    choices = f"Its options are {', '.join(by_id)}; or give the right statement, in full, as `text`."
    if option is not None and option not in by_id:
        raise InvalidInput(f"That question has no option {option[:60]!r}.", choices)
    if option == "tell" and text:  # "No" may be the very answer to what agents searched for
        return _in_own_words(kind, options[0], sources, text.strip())
    is_reply, meant = _read_reply(kind, list(by_id), sources, text.strip()) if text else (True, None)
    if is_reply:
        if option and meant and option != meant:
            raise InvalidInput(f"The option says {option}, but the text says {meant}.", "Give one of them.")
        if (chosen := option or meant) is None:
            raise InvalidInput("That does not say what to do, so nothing was changed.", choices)
        if chosen == "tell":
            raise InvalidInput("The option tell needs the answer itself.", "Give it as `text`.")
        return by_id[chosen]
    assert text
    if option in _REFUSALS:
        raise InvalidInput(f"The option {option} stores no text.", "Give the option alone, or the text alone.")
    if options[0].id == "tell" or kind == "keywords":
        return _in_own_words(kind, options[0], sources, text.strip())
    opening, said = phrases.without_opening(text.strip())
    texts = [each.text for each in sources]
    if kind == CONFLICT and phrases.is_bare_value(said):
        said = phrases.with_value(texts[0], texts[-1], said) or said
    is_statement = phrases.restates(said, *texts)
    if option == "keep_both" or (option and kind == CONFLICT and not is_statement):
        remark = Link(sources[-1].n, sources[0].n, "related_to", note=text)
        return Option(option, [remark, *by_id[option].changes])
    is_remark = opening or phrases.is_bare_value(said) or option in ("confirm", "keep")
    if is_remark and not is_statement and option not in ("merge", "approve"):
        raise InvalidInput("That text would not make sense as a memory by itself, so nothing was changed.", choices)
    if kind == CONFLICT:
        return _corrected(options, sources, said)
    return _in_own_words(kind, options[0], sources, said)


def _read_reply(kind: str, ids: list[str], sources: Sequence[MemoryRecord], text: str) -> tuple[bool, str | None]:
    """Whether the text is a mere reply, and the option that it stands for, if any."""
    opening, said = phrases.without_opening(text)
    words = plain(said)
    for id in ids:
        if words in map(plain, (id, *LABELS[id])):
            return True, id
    if (meaning := phrases.meaning_of(said)) is None:
        side = _side_named(sources, said) if kind == CONFLICT else None
        return side is not None, side
    if opening and meaning in _YES_AND_NO:  # as in "No, thanks"
        meaning = opening
    wanted = ("keep_both",) if (kind, meaning) == (MERGE, "no") else _YES_AND_NO.get(meaning, (meaning,))
    return True, next((id for id in ids if id in wanted), None)


def _side_named(sources: Sequence[MemoryRecord], text: str) -> str | None:
    """By its whole text, or by a value that it alone holds, such as "Berlin"."""
    sides = dict(zip(("keep_old", "keep_new"), (each.text for each in sources), strict=True))
    named = [id for id, side in sides.items() if plain(side) == plain(text)]
    if not named and phrases.is_bare_value(text):
        named = [id for id, side in sides.items() if phrases.holds(side, text)]
    return named[0] if len(named) == 1 else None


def _corrected(options: Sequence[Option], sources: Sequence[MemoryRecord], text: str) -> Option:
    new = sources[-1]
    filed = {"topic": new.topic, "cue": new.cue, "tags": [tag for each in sources for tag in unpack(each.tags)]}
    corrected = Create(text, None, new.kind, new.scope, fields=filed | {"confidence": CONFIRMED})
    retiring = (change for option in options for change in option.changes if isinstance(change, Supersede | Archive))
    rests = {
        change.memory: change.rest for change in retiring if not (change.rest and phrases.holds(text, change.rest))
    }
    return Option(CORRECTED, [corrected, *(Supersede(each.n, NEW, rests.get(each.n)) for each in reversed(sources))])


def _in_own_words(kind: str, first: Option, sources: Sequence[MemoryRecord], text: str) -> Option:
    if any(isinstance(change, Create | Merge) for change in first.changes):
        return Option(first.id, [_reworded(change, text) for change in first.changes])
    memory = sources[0]
    if kind == "keywords":
        words = filter(None, (word.strip()[:200] for word in re.split("[,，、\n]", text)[:100]))
        return Option(first.id, [Edit(memory.n, {"keywords": [*unpack(memory.keywords), *words]})])
    if first.id == "tell":
        # Words that repeat the memory are its fuller form; others add to it.
        whole = text if phrases.holds(text, memory.text) else f"{memory.text}\n{text}"
        return Option(first.id, [Edit(memory.n, {"text": whole})])
    return Option(CORRECTED, [Edit(memory.n, {"text": text, "confidence": max(memory.confidence, CONFIRMED)})])


def _reworded(change: Change, text: str) -> Change:
    return replace(change, text=text) if isinstance(change, Create | Merge) else change
