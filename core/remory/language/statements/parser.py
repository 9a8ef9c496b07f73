"""From a clause's words to its frame: their roles, and its tense and polarity."""

from dataclasses import replace
from itertools import pairwise

from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import LIGHT_VERBS, STATES, VERBS
from remory.language.statements.normalise import reshape
from remory.language.statements.quantities import TIMES
from remory.language.statements.senses import settle_senses
from remory.language.statements.verbs import PRONOUNS, find_verb, is_past
from remory.language.statements.words import Word

_LASTING = frozenset({"subscribe", "use", "have", "rent", "enable", "support", "be", "live"})
_MODALS = frozenset({"can", "must", "maybe"})


def frame_of(clause: list[Word], previous: Frame | None, *, continues: bool) -> Frame:
    words = [word for n, word in enumerate(clause) if word.key not in (",", "~and", "~but", "~why") or n]
    words = settle_senses(words)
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
    """A clause with no subject, or only "she", goes on about the last one's."""
    pronouns = {word.key for word in words[: find_verb(words) or 1]} & PRONOUNS
    if "~they" in pronouns or (continues and not pronouns and not frame.having("subject")):
        subject = previous.having("subject")
        if "~they" in pronouns and not subject:  # "I have a dog. She is called Bella."
            subject = [word for word in previous.having("value") if not word.marker and word.kind not in TIMES]
        frame.words[:0] = [replace(word, role="subject") for word in subject]
        frame.about_self = previous.about_self
        if not frame.verbs and not frame.changed and not frame.ended:
            frame.words += [replace(word) for word in previous.having("verb")]
