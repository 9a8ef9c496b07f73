"""What the engine says, as the windows show it: in the owner's language, and with no command to type."""

from PySide6.QtCore import QCoreApplication

from remory.errors import RemoryError
from remory.phrase import Phrase, fill
from remory_desktop.engine_sentences import WORDINGS
from remory_desktop.language import current_language

translate = QCoreApplication.translate


def localised(*texts: str | None) -> str:
    """Returns the engine's texts in the app's wording, looked up by id, as one paragraph."""
    return " ".join(filter(None, (_reworded(Phrase(text)) for text in texts if text))).replace("。 ", "。")


def without_commands(text: str) -> str:
    """Returns the text without its sentences about the command line."""
    sentences = text.replace(". ", ".\0").split("\0")
    return " ".join(each for each in sentences if "`remory" not in each and " --" not in f" {each}".replace("`", " "))


def cause_and_remedy(error: RemoryError) -> tuple[str, str]:
    cause, remedy = localised(error.message), localised(error.hint)
    if not cause or (current_language() != "en" and cause == error.message and cause.isascii()):
        return _headline(error.code), f"{cause} {remedy}".strip()
    return cause, remedy


def error_message(error: RemoryError) -> str:
    return "\n\n".join(filter(None, cause_and_remedy(error)))


def _reworded(phrase: Phrase) -> str:
    """Returns one of the engine's texts in the app's wording. One that the app does not know stays in English."""
    wording = translate("engine", WORDINGS[phrase.id]) if phrase.id in WORDINGS else without_commands(phrase.id)
    given = phrase.parameters.items()
    return fill(wording, {name: _reworded(each) if isinstance(each, Phrase) else each for name, each in given}).strip()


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
