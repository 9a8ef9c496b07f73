"""What an answer means: an option, a short reply that stands for one, or words to store."""

import re
from collections.abc import Sequence
from dataclasses import replace

from remory.base.unicode import normalised
from remory.errors import InvalidInput
from remory.features.review.changes import NEW, Archive, Change, Configure, Create, Edit, Link, Merge, Supersede
from remory.features.review.proposals import CONFLICT, FROM_AN_AGENT, MERGE, Option
from remory.features.review.wording import LABELS
from remory.phrase import Phrase
from remory.store.records import MemoryRecord, unpack
from remory.text.patterns import regex
from remory.text.terms import HAN, phrase_of
from remory.text.words import STOP_TERMS, count_han

_PHRASES = {
    "yes": "y|yes|yeah|yep|yup|ok|okay|sure|right|correct|true|that's right|that is right|yes please|please|thanks|"
    "still true|是|是的|对|对的|好|好的|可以|行|嗯|没错|正确|同意|确认|谢谢",
    "no": "n|no|nope|wrong|false|incorrect|not true|not right|that's wrong|that is wrong|no thanks|not any more|"
    "not anymore|no longer|不|不是|不对|不是的|否|错|错了|不要|不用|不行|不正确|不同意",
    "keep_new": "new|newer|the new one|the newer one|新的",
    "keep_old": "old|older|earlier|the old one|the older one|the earlier one|旧的",
    "keep_both": "both|both are true|both are right|keep both|都对|都保留|两个都对|都是",
    "unsure": "skip|later|maybe|not sure|i'm not sure|i don't know|don't know|dunno|idk|no idea|neither|none|"
    "needs correction|both are wrong|first|second|the first|the second|the first one|the second one|"
    "the former|the latter|"
    "不知道|不确定|不清楚|跳过|以后再说|都不对|都不是|前者|后者|第一个|第二个",
}
_MEANINGS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in phrases.split("|")}
_OPENING = regex(r"(.{1,20}?)(?:[,:;!.]\s+|[，。：；！]\s*)(?=\S)", re.DOTALL)
_TOKEN = regex(rf"[{HAN}]|[^\W{HAN}]+(?:[-.:/'’][^\W{HAN}]+)*")
_LONGEST_VALUE = 3
_RESTATED_SHARE = 0.45

CORRECTED = "corrected"
"""Recorded as the answer where the owner's own words took the place of every option."""
CONFIRMED = 0.95
_REFUSALS = ("reject", "forget", "dismiss")
# "Which is true?" has no yes or no.
_YES_AND_NO = {"yes": ("merge", "approve", "confirm", "keep"), "no": _REFUSALS}


def interpret(
    kind: str, options: Sequence[Option], sources: Sequence[MemoryRecord], option: str | None, text: str | None
) -> Option:
    """Returns the option that an answer chooses, or one that stores its text. Raises InvalidInput if it is unclear."""
    by_id = {each.id: each for each in options}
    choices = f"Its options are {', '.join(by_id)}; or give the right statement, in full, as `text`."
    if option is not None and option not in by_id:
        raise InvalidInput(Phrase("That question has no option {option!r}.", option=option[:60]), choices)
    if option == "tell" and text:  # "No" may be the very answer to what agents searched for
        return _in_own_words(kind, options[0], sources, text.strip())
    is_reply, meant = _read_reply(kind, list(by_id), sources, text.strip()) if text else (True, None)
    if is_reply:
        if option and meant and option != meant:
            raise InvalidInput(
                "The option says {option}, but the text says {meant}.", "Give one of them.", option=option, meant=meant
            )
        if (chosen := option or meant) is None:
            raise InvalidInput("That does not say what to do, so nothing was changed.", choices)
        if chosen == "tell":
            raise InvalidInput("The option tell needs the answer itself.", "Give it as `text`.")
        return by_id[chosen]
    assert text
    if option in _REFUSALS:
        raise InvalidInput(
            "The option {option} stores no text.", "Give the option alone, or the text alone.", option=option
        )
    if kind in FROM_AN_AGENT:
        return _approved_as(options[0], text.strip(), choices)
    if options[0].id == "tell" or kind == "keywords":
        return _in_own_words(kind, options[0], sources, text.strip())
    opening, said = _without_opening(text.strip())
    texts = [each.text for each in sources]
    if kind == CONFLICT and _is_bare_value(said):
        said = _with_value(texts[0], texts[-1], said) or said
    is_statement = _restates(said, *texts)
    if option == "keep_both" or (option and kind == CONFLICT and not is_statement):
        remark = Link(sources[-1].n, sources[0].n, "related_to", note=text)
        return Option(option, [remark, *by_id[option].changes])
    is_remark = opening or _is_bare_value(said) or option in ("confirm", "keep")
    if is_remark and not is_statement and option not in ("merge", "approve"):
        raise InvalidInput("That text would not make sense as a memory by itself, so nothing was changed.", choices)
    if kind == CONFLICT:
        return _corrected(options, sources, said)
    return _in_own_words(kind, options[0], sources, said)


def _read_reply(kind: str, ids: list[str], sources: Sequence[MemoryRecord], text: str) -> tuple[bool, str | None]:
    """Whether the text is a mere reply, and the option that it stands for, if any."""
    opening, said = _without_opening(text)
    words = _plain(said)
    for id in ids:
        if words in map(_plain, (id, *LABELS[id])):
            return True, id
    if (meaning := _meaning_of(said)) is None:
        side = _side_named(sources, said) if kind == CONFLICT else None
        return side is not None, side
    if opening and meaning in _YES_AND_NO:  # as in "No, thanks"
        meaning = opening
    wanted = ("keep_both",) if (kind, meaning) == (MERGE, "no") else _YES_AND_NO.get(meaning, (meaning,))
    return True, next((id for id in ids if id in wanted), None)


def _side_named(sources: Sequence[MemoryRecord], text: str) -> str | None:
    """Returns the option for the side that a reply names: by its whole text, or by a value that it alone holds, such as
    "Berlin".
    """
    sides = dict(zip(("keep_old", "keep_new"), (each.text for each in sources), strict=True))
    named = [id for id, side in sides.items() if _plain(side) == _plain(text)]
    if not named and _is_bare_value(text):
        named = [id for id, side in sides.items() if _holds(side, text)]
    return named[0] if len(named) == 1 else None


def _corrected(options: Sequence[Option], sources: Sequence[MemoryRecord], text: str) -> Option:
    new = sources[-1]
    filed = {"topic": new.topic, "cue": new.cue, "tags": [tag for each in sources for tag in unpack(each.tags)]}
    corrected = Create(text, None, new.kind, new.scope, fields=filed | {"confidence": CONFIRMED})
    retiring = (change for option in options for change in option.changes if isinstance(change, Supersede | Archive))
    rests = {change.memory: change.rest for change in retiring if not (change.rest and _holds(text, change.rest))}
    return Option(CORRECTED, [corrected, *(Supersede(each.n, NEW, rests.get(each.n)) for each in reversed(sources))])


def _in_own_words(kind: str, first: Option, sources: Sequence[MemoryRecord], text: str) -> Option:
    if any(isinstance(change, Create | Merge) for change in first.changes):
        return Option(first.id, [_reworded(change, text) for change in first.changes])
    memory = sources[0]
    if kind == "keywords":
        words = filter(None, (word.strip()[:200] for word in re.split("[,，、\n]", text)[:100]))
        return Option(first.id, [Edit(memory.n, {"keywords": [*unpack(memory.keywords), *words]})])
    if kind in ("rule", "preference") and isinstance(edit := first.changes[0], Edit):
        return Option(first.id, [replace(edit, fields=edit.fields | {"text": text})])
    if first.id == "tell":
        # Words that repeat the memory are its fuller form; others add to it.
        whole = text if _holds(text, memory.text) else f"{memory.text}\n{text}"
        return Option(first.id, [Edit(memory.n, {"text": whole})])
    return Option(CORRECTED, [Edit(memory.n, {"text": text, "confidence": max(memory.confidence, CONFIRMED)})])


def _approved_as(option: Option, text: str, hint: str) -> Option:
    """Returns an agent's change with the owner's words in place of its one new text."""
    opening, said = _without_opening(text)
    if opening or sum(_reworded(change, "") != change for change in option.changes) != 1 or _is_bare_value(said):
        raise InvalidInput("That does not say what to do, so nothing was changed.", hint)
    return Option(option.id, [_reworded(change, text) for change in option.changes])


def _reworded(change: Change, text: str) -> Change:
    if isinstance(change, Edit) and "text" in change.fields:
        return replace(change, fields=change.fields | {"text": text})
    return replace(change, text=text) if isinstance(change, Create | Merge | Configure) else change


def _plain(text: str) -> str:
    text = normalised("NFKC", text).casefold().replace("’", "'").replace("_", " ")
    return " ".join("".join(each if each.isalnum() or each == "'" else " " for each in text).split())


def _meaning_of(text: str) -> str | None:
    """Returns what a short reply stands for, if anything.

    Only a whole reply is ever matched: "not right now" and "不对外公开" mean neither yes nor no.
    """
    return _MEANINGS.get(words) if (words := _plain(text)) else "unsure"


def _without_opening(text: str) -> tuple[str | None, str]:
    """Splits "No, it is on Friday" into the meaning of its first word and the rest."""
    if (opening := _OPENING.match(text)) and (meaning := _MEANINGS.get(_plain(opening[1]))):
        return meaning, text[opening.end() :]
    return None, text


def _restates(text: str, *statements: str) -> bool:
    """Whether it is about the same thing in enough of the same words to stand in their place."""
    said = set(phrase_of(text))
    theirs = [set(phrase_of(each)) for each in statements]
    enough = max(_weight(said), _LONGEST_VALUE)
    return any(_weight(said & each) >= _RESTATED_SHARE * min(_weight(each), enough) for each in theirs)


def _weight(terms: set[str]) -> float:
    return len(terms) - len(terms & STOP_TERMS) / 2


def _is_bare_value(text: str) -> bool:
    """Whether it is a name or a number by itself, and no statement."""
    tokens = _TOKEN.findall(text)
    chinese = count_han(text)
    return len(tokens) - chinese / 2 < _LONGEST_VALUE and not {"i", "we", "我"} & {each.lower() for each in tokens}


def _holds(statement: str, value: str) -> bool:
    whole, part = (" ".join(_TOKEN.findall(each.casefold())) for each in (statement, value))
    return f" {part} " in f" {whole} "


def _with_value(old: str, new: str, value: str) -> str | None:
    """The newer text with `value` where the two differ, if that is one number or one name, and `value` is alike."""
    before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    for end in (0, -1):
        while before and after and before[end][0] == after[end][0]:
            del before[end], after[end]
    value = value.strip(" .。!！")
    if not (before and after):
        return None
    start, stop = after[0].start(), after[-1].end()
    values = (old[before[0].start() : before[-1].end()], new[start:stop], value)
    are_alike = any(all(is_a(each[0]) for each in values) for is_a in (str.isdigit, str.isupper))
    return f"{new[:start]}{value}{new[stop:]}" if are_alike and all(map(_is_bare_value, values)) else None
