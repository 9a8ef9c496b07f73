"""From a clause's words to its frame: their roles, and its tense and polarity."""

from dataclasses import replace
from itertools import pairwise

from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import (
    LIGHT_VERBS,
    LIGHT_WORDS,
    ONE_VALUE_ATTRIBUTES,
    STATES,
    VERBS,
)
from remory.language.statements.normalise import reshape
from remory.language.statements.quantities import TIMES
from remory.language.statements.words import Word, is_past
from remory.text.terms import stem

_EDGE = Word(",", ",")


PRONOUNS = frozenset({"~i", "~we", "~they", "~you"})
_SURE = frozenset({"be", "have", "~aux", "~not", "~end", "~change"})
_BEFORE_NOUN = frozenset({"~the", "~a", "~of"})


_LASTING = frozenset({"subscribe", "use", "have", "rent", "enable", "support", "be", "live"})
_MODALS = frozenset({"can", "must", "maybe"})


def frame_of(clause: list[Word], previous: Frame | None, *, continues: bool) -> Frame:
    """Parse a clause. `continues` says that it is in the same sentence as `previous`."""
    words = [word for n, word in enumerate(clause) if word.key not in (",", "~and", "~but", "~why") or n]
    words = _disambiguate(words)
    frame = Frame([], {word.key for word in words if word.key[0] == "~"})
    frame.is_definite = bool(words) and words[0].key == "~the"
    verb = find_verb(words)
    _assign_roles(frame, words, verb)
    _find_tense(frame, words)
    denials = sum(word.key in ("~not", "~instead") for word in _main_clause(words))
    if frame.ended and any(word.marker == "to" and word.is_quantity for word in frame.words):
        frame.signs = frame.signs - {"~end"} | {"~change"}  # "dropped to 40"
    frame.negated = denials % 2 != frame.ended
    if previous:
        _inherit(frame, previous, words, continues)
    if (
        words
        and words[0].key == "~they"
        and words[0].text not in ("it", "its")
        and not (previous and frame.having("subject"))
    ):
        frame.words.insert(0, Word("they", words[0].text, is_name=True, role="subject"))
        frame.about_self = False
    reshape(frame, words)
    frame.keys = {word.key for word in frame.words}
    return frame


def find_verb(words: list[Word], *, imperative: bool = True) -> int | None:
    """The position of the word that starts the predicate."""
    if any(word.is_chinese for word in words):
        return _chinese_verb(words)
    sure = next((n for n, word in enumerate(words) if _is_sure(words, n)), None)
    for position in range(len(words) if sure is None else sure):
        if _is_finite(words, position, imperative) and (sure is None or _opens_clause(words[position + 1 : sure])):
            return position
    if sure is not None:
        return sure
    guesses = (n for n, word in enumerate(words[:-1]) if n and _looks_finite(word) and words[n - 1].is_content)
    return next(guesses, next((n for n, word in enumerate(words) if word.key == ":" and n), None))


def _disambiguate(words: list[Word]) -> list[Word]:
    """Give each ambiguous word the sense that its neighbours point to."""
    padded = [_EDGE, *words, _EDGE, _EDGE]
    settled = [_sense(word, padded[n], padded[n + 2], padded[n + 3], words) or word for n, word in enumerate(words)]
    # "Called" brought a "be" with it.
    return [word for n, word in enumerate(settled) if not (word.key == "be" and n and settled[n - 1].key == "call")]


def _sense(word: Word, before: Word, after: Word, later: Word, words: list[Word]) -> Word | None:
    match word.key:
        case "~end" | "~change" if _is_ordinary(word, before, after, words):
            return Word(word.text if word.is_chinese else stem(word.text), word.text)
        case "@on" if after is _EDGE and before.key in ("be", "~not", "~now"):
            return Word("enable", word.text)
        case "work" if word.text == "working" and after is _EDGE and before.key in ("be", "~not", "~now"):
            return Word("fixed", word.text, "health")
        case "name" if word.text == "called" and _is_phone_call(before, later):
            return Word("call", word.text)
        case "origin" if word.text.endswith("from") and later.is_quantity:
            return Word("be", "is")
        case "number=1" if after.key == "time" and any(each.kind == "frequency" for each in words):
            return after
        case "~i" if word.text == "user" and word not in words[:2]:
            return Word("user", word.text)
        case "~also" if word.text == "还" and after.is_quantity:
            return Word("pay", word.text)
        case "more" if after.key == "@than" and any(each.key == "like" for each in words):
            return Word("prefer", word.text)
        case "do" if word.text == "made" and before.key in ("be", "~past") and after.kind in STATES:
            return Word("~change", word.text)
    return None


def _is_ordinary(word: Word, before: Word, after: Word, words: list[Word]) -> bool:
    """Whether a word of ending or change tells of none, as in "the deleted files" and "logs are deleted weekly"."""
    if word.is_chinese:
        return word.key == "~change" and before is not _EDGE and after.kind == "progress"
    if before.key in ("~the", "~a", "@as"):
        return word.text not in ("former", "ex") and not word.text.startswith("new")
    is_routine = any(each.kind == "frequency" or each.key in ("after", "before", "~if") for each in words)
    return before.text in ("is", "are") and is_routine


def _is_phone_call(before: Word, following: Word) -> bool:
    has_no_name = following is _EDGE or following.key[0] == "@" or following.kind in TIMES
    return before.key in PRONOUNS or (before.is_name and has_no_name)


def _is_sure(words: list[Word], position: int) -> bool:
    return words[position].key in _SURE and not (position and words[position - 1].key in _BEFORE_NOUN)


def _opens_clause(between: list[Word]) -> bool:
    """Whether a later auxiliary belongs to a clause of its own."""
    return any(word.key in ("~if", "~a", "@when", "@to", "name") or word.key in PRONOUNS for word in between)


def _looks_finite(word: Word) -> bool:
    is_value = word.is_name or (word.kind and word.kind not in STATES)
    return word.is_content and not is_value and (word.text.endswith("s") or is_past(word))


def _is_finite(words: list[Word], position: int, imperative: bool) -> bool:
    word = words[position]
    earlier = [each for each in words[:position] if each.key not in ("~now", "~also", "only", "~but", "~and")]
    if not word.is_content or word.is_quantity:
        return False
    if earlier and earlier[-1].key in PRONOUNS:
        return True
    if word.key not in VERBS or word.is_name:
        return False
    head = word.text.partition(" ")[0]
    later = words[position + 1 :]
    if not earlier or earlier[-1].key == ",":
        if head.endswith(("s", "ing")) or is_past(word):
            return imperative and not any(each.key in VERBS and not each.is_name for each in later[:2])
        return imperative and not any(each.key in VERBS and _looks_finite(each) for each in later[:2] if _bare(later))
    before = earlier[-1]
    if not before.is_content or head.endswith("ing"):
        return False
    if later and later[0].key in VERBS and _looks_finite(later[0]) and len(later) > 1 and not before.is_name:
        return False
    is_plural = (
        before.text.endswith("s")
        or before.is_name
        or before.is_quantity
        or any(each.key == "~and" for each in words[1:position])
    )
    return head.endswith("s") or is_past(word) or is_plural or head in ("read", "put", "set")


def _bare(later: list[Word]) -> bool:
    """Whether two content words follow at once, as in "Test runs take an hour" but not in "Run the tests"."""
    return len(later) > 2 and later[0].is_content and later[1].is_content


def _chinese_verb(words: list[Word]) -> int | None:
    keys = [word.key for word in words]
    if keys[0] in PRONOUNS and keys[3:4] == ["~done"] and all(len(key) == 1 for key in keys[1:3]):
        return 1
    # What stands before 的 describes the subject.
    copula = next((n for n, word in enumerate(words) if word.text in ("是", "为") and n < len(words) - 1), None)
    if copula is not None and not {"~change", "~end"} & set(keys[:copula]):
        return copula - (copula > 0 and keys[copula - 1] == "~not")
    for position, word in enumerate(words):
        following = words[position + 1] if position + 1 < len(words) else None
        if following and following.key == "~of" and position + 2 < len(words):
            continue
        if word.key in _SURE or word.key in ("@in", "@for", "@from", "@by", "@with"):
            return position
        if position and word.kind in ("progress", "health") and word.key != "fixed":
            return position
        if word.can_be_verb and word.is_chinese and not _is_noun(words, position):
            return position
    last = len(words) - 3 if len(words) > 3 and keys[-1] == "~done" else None
    return next((n for n, word in enumerate(words) if n and (word.is_quantity or word.kind in STATES)), last)


def _is_noun(words: list[Word], position: int) -> bool:
    """Whether a Chinese verb is used as a noun, as 测试 is in 测试环境 and in 测试用 pytest."""
    if len(words[position].text) == 1 or words[position].key in ("use", "like", "prefer", "support", "live"):
        return False
    if position and words[position - 1].key in PRONOUNS:
        return False
    later = words[position + 1 :]
    if position and words[position - 1].key == "~of":
        return True
    if later and (later[0].key in LIGHT_WORDS or later[0].key in ONE_VALUE_ATTRIBUTES):
        return True
    return any(word.key in _SURE or word.can_be_verb for word in later) or (not position and len(later) > 1)


def _main_clause(words: list[Word]) -> list[Word]:
    start = next((n for n, word in enumerate(words) if word.key == "~if"), len(words))
    end = next((n for n, word in enumerate(words) if n > start and word.key == ","), len(words))
    return words[:start] + words[end:]


def _assign_roles(frame: Frame, words: list[Word], verb: int | None) -> None:
    chinese = any(word.is_chinese for word in words)
    marker, phrase, wants_verb = "", 0, False
    if verb is None:
        verb = 0 if chinese and words and words[0].key in PRONOUNS else len(words)
    for position, word in enumerate(words):
        if position == verb:
            marker, phrase, wants_verb = "", phrase + 1, True
        if word.key[0] == "@" or word.key in ("~if", "~without"):
            marker, phrase = word.key[1:], phrase + 1
            wants_verb = wants_verb and (chinese or (word.key == "@to" and not frame.changed))
            if word.key == "~without":
                frame.words.append(Word("without", word.text, marker=marker, phrase=phrase))
        elif word.key == "," or (
            word.key in PRONOUNS | {"~the"} and 0 < position < verb and words[position - 1].is_content
        ):
            marker, phrase = "", phrase + 1
        elif word.is_content:
            if position < verb:
                is_aside = word.kind in TIMES or (marker and not any(each.role == "subject" for each in frame.words))
                word.role = "value" if is_aside else "subject"
            elif wants_verb and _is_verb(words, position, verb, chinese):
                word.role, marker, phrase = "verb", "", phrase + 1
                wants_verb = word.key in LIGHT_VERBS | _MODALS | {"like", "prefer", "want"} or chinese
            elif not chinese and word.key != "only":
                wants_verb = False
            word.marker, word.phrase = marker, phrase
            frame.words.append(word)
    speaks = any(word.key in ("~i", "~we") for word in words[: verb + 1])
    frame.about_self = speaks or not frame.having("subject")


def _is_verb(words: list[Word], position: int, start: int, chinese: bool) -> bool:
    word, before = words[position], words[position - 1]
    if word.is_quantity or (word.is_name and position > 0) or word.kind in STATES | {"colour"}:
        return False
    if chinese:
        is_complement = any(each.text == "是" for each in words[:position]) and len(word.text) == 1
        if before.key == "~of" or (is_complement and word.key not in ("use", "do")):
            return False
        return (word.can_be_verb or word.key in _MODALS) and not (before.text == "是" and word.key != "use")
    if position == start or word.key in _MODALS | {"be", "have"}:
        return True
    if before.key in ("~a", "~the"):
        return False
    if before.key in ("~aux", "~not", "~anymore", "can", "must"):
        return word.key in VERBS or words[start].key in ("~aux", "~not")
    is_participle = is_past(word) or word.text.partition(" ")[0].endswith(("ing", "en", "lt"))
    return (word.key in VERBS and (is_participle or before.key in ("@to", "~change", "~now"))) or (
        is_past(word) and before.key in ("be", "have")
    )


def _find_tense(frame: Frame, words: list[Word]) -> None:
    verbs = frame.having("verb")
    is_dated = any(word.kind == "when" and word.text != "lately" for word in frame.words)
    has_past_verb = bool(verbs) and is_past(verbs[0]) and verbs[0].key not in ("be", "use", "subscribe")
    is_done = "~done" in frame.signs and any(
        word.role == "verb" and word.key not in _LASTING and after.key == "~done" and after is not words[-1]
        for word, after in pairwise(words)
    )
    frame.past = bool({"~past", "~event"} & frame.signs) or is_dated or has_past_verb or is_done
    if words and words[-1].text == "了" and not frame.past:
        frame.signs.add("~now")
    if any(word.text.endswith("ing") for word in verbs[1:]) or (
        len(words) > 1 and words[1].text == "在" and words[2:3] == verbs[:1]
    ):
        frame.signs.add("~ongoing")
    if frame.changed or frame.ended:
        frame.past = False


def _inherit(frame: Frame, previous: Frame, words: list[Word], continues: bool) -> None:
    """Give a clause with no subject, or only "she", the subject of the last one."""
    pronouns = {word.key for word in words[: find_verb(words) or 1]} & PRONOUNS
    if "~they" in pronouns or (continues and not pronouns and not frame.having("subject")):
        subject = previous.having("subject")
        if "~they" in pronouns and not subject:  # "I have a dog. She is called Bella."
            subject = [word for word in previous.having("value") if not word.marker and word.kind not in TIMES]
        frame.words[:0] = [replace(word, role="subject") for word in subject]
        frame.about_self = previous.about_self
        if not frame.verbs and not frame.changed and not frame.ended:
            frame.words += [replace(word) for word in previous.having("verb")]
