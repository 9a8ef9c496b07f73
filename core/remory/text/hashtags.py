"""The #tags in a text."""

import re

from remory.text.terms import HAN

# Chinese has no spaces, so a tag may follow a Chinese character or its punctuation.
_TAG = re.compile(rf"(?<![^\s(,\u3000-\u30ff{HAN}\uff00-\uffef])#(\w[\w/-]{{0,99}})")
_NOT_A_TAG = re.compile(r"[\d_/-]+|(?=[a-f]*\d)(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})|fff|ffffff", re.IGNORECASE)


def tags_in(text: str) -> list[str]:
    """Returns the tags without their #. A number or a colour is none."""
    return list(dict.fromkeys(tag.rstrip("/-") for tag in _TAG.findall(text) if not _NOT_A_TAG.fullmatch(tag)))


def without_last_tags(text: str) -> str:
    """Returns the text without the tags that follow its last word."""
    end = len(text.rstrip())
    for tag in reversed(list(_TAG.finditer(text))):
        if tag.end() != end or _NOT_A_TAG.fullmatch(tag[1]):
            break
        end = tag.start()
        while text[end - 1 : end].isspace():
            end -= 1
    return text[:end]
