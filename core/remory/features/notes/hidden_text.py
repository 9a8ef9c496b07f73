"""What a Markdown file holds and its app does not show: comments, Logseq's bookkeeping and Excalidraw's data."""

import re

COMMENTS = "comments in a note (the rest was read)"
DRAWING = "Excalidraw's drawing data (its text was read)"

_CODE_OR_COMMENT = re.compile(
    r"^[ \t>]*+(?:- )?(?P<fence>`{3,}+(?![^\n`]*+`)|~{3,})"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,2000}?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<comment><!--|(?<![\d%])%%)",
    re.MULTILINE,
)
_COMMENT_ENDS = {"<!--": "-->", "%%": "%%"}
_LOGSEQ_OWN = re.compile(r"^[ \t]*+(?:id:: [0-9a-f-]{36}|collapsed:: (?:true|false))[ \t]*(?:\n|\Z)", re.MULTILINE)
_IS_DRAWING = re.compile(r"\s*---\n(?:(?!---).*\n){0,200}?excalidraw-plugin:")
_DRAWING_NOTICE = re.compile(r"^==⚠.*⚠==.*\n", re.MULTILINE)
_DRAWING_START = re.compile(r"^(?:%%\n+)?##? (?:Excalidraw Data|Text Elements|Drawing(?=\n+```)) *$", re.MULTILINE)
_DRAWING_TEXT = re.compile(
    r"^##? Text Elements *\n(.*?)(?:^%%$|^##? (?:Element Links|Embedded [Ff]iles|Drawing) *$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_ELEMENT_ID = re.compile(r" ?\^[\w!-]{8,21}$", re.MULTILINE)


def without_drawing(text: str) -> str:
    """Returns an Excalidraw file's own notes and the words in its drawing, and any other text as it is."""
    if not _IS_DRAWING.match(text) or not (start := _DRAWING_START.search(text)):
        return text
    words = _DRAWING_TEXT.search(text, start.start())
    return _DRAWING_NOTICE.sub("", text[: start.start()]) + (_ELEMENT_ID.sub("", words[1]) if words else "")


def without_comments(text: str) -> str:
    """Removes `%% … %%` and `<!-- … -->` outside code. One that is never closed stays."""
    if not any(opening in text for opening in _COMMENT_ENDS):
        return text
    last_ends = {end: text.rfind(end) for end in _COMMENT_ENDS.values()}
    kept, start, position = [], 0, 0
    while found := _CODE_OR_COMMENT.search(text, position):
        position = found.end()
        if fence := found["fence"]:
            closing = re.compile(rf"^[ \t>]*+{fence}", re.MULTILINE).search(text, position)
            position = closing.end() if closing else len(text)
        elif found["comment"] and position <= last_ends[end := _COMMENT_ENDS[found["comment"]]]:
            kept.append(text[start : found.start()])
            start = position = text.index(end, position) + len(end)
    return "".join((*kept, text[start:]))


def without_logseqs_own(text: str) -> str:
    """Removes the ids and folding marks that Logseq writes under blocks, which would pass for edits."""
    return _LOGSEQ_OWN.sub("", text) if ":: " in text else text
