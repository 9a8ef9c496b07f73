"""What the engine says, as the windows show it: in the owner's language, and with no command to type."""

import re
from functools import cache

from PySide6.QtCore import QCoreApplication

from remory.errors import RemoryError
from remory_desktop.engine_sentences import REWORDED, SENTENCES
from remory_desktop.language import spoken

translate = QCoreApplication.translate

_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z`/~])")
_FOR_A_TERMINAL = re.compile(r"`remory\b|(?<![\w-])--[a-z]{2}")
_LONGEST_MATCHED = 1000


def plain_words(text: str) -> str:
    """A sentence that is not known stays in English, unless it is about a command, when it is left out."""
    sentences = filter(None, map(_plain_sentence, _SENTENCE_END.split(text)))
    return " ".join(sentences).replace("。 ", "。")


def cause_and_remedy(error: RemoryError) -> tuple[str, str]:
    cause, remedy = plain_words(error.message), plain_words(error.hint)
    if not cause or (spoken() != "en" and cause == error.message and cause.isascii()):
        return _headline(error.code), f"{cause} {remedy}".strip()
    return cause, remedy


def explained(error: RemoryError) -> str:
    return "\n\n".join(filter(None, cause_and_remedy(error)))


def _plain_sentence(sentence: str) -> str:
    for pattern, wording in _known() if len(sentence) <= _LONGEST_MATCHED else ():
        if match := pattern.fullmatch(sentence):
            # A part, such as the reason why a keyring failed, may be a known phrase itself.
            parts = {name: _plain_phrase(part) for name, part in match.groupdict().items()}
            return translate("engine", wording).format(**parts)
    return "" if _FOR_A_TERMINAL.search(sentence) else sentence


def _plain_phrase(phrase: str) -> str:
    return translate("engine", phrase) if phrase in SENTENCES else phrase


@cache
def _known() -> list[tuple[re.Pattern[str], str]]:
    wordings = REWORDED | {sentence: sentence for sentence in SENTENCES}
    return [
        (re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(said))), wording)
        for said, wording in wordings.items()
    ]


def _headline(code: str) -> str:
    return {
        "invalid": translate("remedies", "That was not accepted."),
        "not_found": translate("remedies", "That could not be found."),
        "conflict": translate("remedies", "That cannot be done just now."),
        "too_large": translate("remedies", "That is too large."),
        "locked": translate("remedies", "Remory is locked."),
        "wrong_key": translate("remedies", "That key does not fit."),
        "damaged": translate("remedies", "A file is damaged."),
        "model": translate("remedies", "A model could not be used."),
        "storage": translate("remedies", "A file could not be read or written."),
        "unreachable": translate("remedies", "Remory's engine does not answer."),
    }.get(code, translate("remedies", "That did not work."))
