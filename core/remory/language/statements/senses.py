"""Words whose meaning depends on their neighbours."""

from remory.language.statements.lexicon.entries import STATES
from remory.language.statements.quantities import TIMES
from remory.language.statements.verbs import PRONOUNS
from remory.language.statements.words import Word
from remory.text.terms import stem

_EDGE = Word(",", ",")


def settle_senses(words: list[Word]) -> list[Word]:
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
    """Nothing ends or changes in "the deleted files", nor in "logs are deleted weekly"."""
    if word.is_chinese:
        return word.key == "~change" and before is not _EDGE and after.kind == "progress"
    if before.key in ("~the", "~a", "@as"):
        return word.text not in ("former", "ex") and not word.text.startswith("new")
    is_routine = any(each.kind == "frequency" or each.key in ("after", "before", "~if") for each in words)
    return before.text in ("is", "are") and is_routine


def _is_phone_call(before: Word, following: Word) -> bool:
    has_no_name = following is _EDGE or following.key[0] == "@" or following.kind in TIMES
    return before.key in PRONOUNS or (before.is_name and has_no_name)
