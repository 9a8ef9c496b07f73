"""`<private>` spans: what the person asked not to have kept."""

import re

# Only name=value counts as an attribute: `<private key>` is a placeholder.
_ATTRIBUTE = r"""\s{1,8}[\w:-]{1,40}\s?=\s?(?:"[^"<]{0,300}"|'[^'<]{0,300}'|[^\s"'<>]{1,300})"""
_ANY_TAG = rf"<(/?)private(?:{_ATTRIBUTE}){{0,8}}\s{{0,8}}>"
# A tag that is quoted as code is being talked about, not used.
_TAG = re.compile(rf"(?<!`){_ANY_TAG}|{_ANY_TAG}(?!`)", re.IGNORECASE)


def drop_private(text: str) -> str:
    """Remove `<private>` spans, which may nest. One that is never closed runs to the end. The result may be blank."""
    if "<" not in text:
        return text
    kept, depth, resume = [], 0, 0
    for tag in _TAG.finditer(text):
        if not (tag[1] or tag[2]):
            if not depth:
                kept.append(text[resume : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
            resume = tag.end()
    if not kept:
        return text
    return "".join(kept if depth else (*kept, text[resume:])).strip()
