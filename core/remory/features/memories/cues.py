"""A cue says when to recall a memory. It works best when it names one situation."""

import re

from remory.text.words import language_of

_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|「[^」]*」")
# These hold a joining word, and still name one thing.
_SET_PHRASES = re.compile(
    r"\b(?:whether\b[^,;]*?\bor|or (?:not|more|less|fewer|so|later|earlier|newer|older|above|below|higher|lower)"
    r"|(?:logical|bitwise|exclusive) or)\b|或许|或多或少|不可或缺|异或|或以[上下]|或更",
    re.IGNORECASE,
)
_JOINING = re.compile(
    r"(?<![\w-])(?:or|as well as|and (?:also|when|whenever|before|after|if|while|during))(?![\w-])|;(?=\s*\w)"
    r"|或者|或是|或|以及|；(?=\s*\w)|(?<=时)[，、和]+(?=[^，]*时(?:候)?[。]?$)",
    re.IGNORECASE,
)
_MISSING = {
    "en": "It has a path but no cue. Add one that says when to recall it, such as: before a release.",
    "zh": "这条记忆有路径，但没有触发条件。请用 cue 说明何时该想起它，例如：发布之前。",
}
_COMPOUND = {
    "en": "Its cue joins several situations with “{}”. Name one, or make it a memory for each.",
    "zh": "触发条件用“{}”连接了多个情境。请只写一个，或为每个情境各存一条记忆。",
}


def warning_about(cue: str | None, text: str, *, needs_one: bool) -> str | None:
    """In the language that the writer used."""
    if not cue:
        return _MISSING[language_of(text[:1000])] if needs_one else None
    joining = _JOINING.search(_SET_PHRASES.sub("_", _QUOTED.sub("_", cue)))
    return _COMPOUND[language_of(cue)].format(joining[0]) if joining else None
