"""Removing tagged spans, in time that is linear in the text."""

import re


class TaggedSpans:
    """Removes the spans whose tag matches `names`. A tag that is never closed, or follows a backtick, stays."""

    def __init__(self, names: str) -> None:
        self._opening = re.compile(rf"<(?<!`<)({names})(?: [^<>\n]{{0,300}})?>")
        self._closing = re.compile(rf"</({names})>")

    def remove(self, text: str) -> str:
        if "</" not in text:
            return text
        last_closing = {match[1]: match.start() for match in self._closing.finditer(text)}
        kept, position = [], 0
        for opening in self._opening.finditer(text) if last_closing else ():
            if position <= opening.start() < last_closing.get(opening[1], -1):
                closing = f"</{opening[1]}>"
                kept.append(text[position : opening.start()])
                position = text.index(closing, opening.end()) + len(closing)
        return "".join((*kept, text[position:])).strip() if kept else text
