"""Removing from a turn what its author did not write: pasted text, code and Remory's own output."""

import re

from remory.language.prose import FENCED
from remory.text.patterns import regex

_TYPED_CHARACTERS = 2500  # in a longer message, all but the first and last paragraph counts as pasted
_TYPED_PARAGRAPH = 1200

_TAGGED = regex(r"<([a-zA-Z][\w:-]{0,40})(?:\s[^<>\n]{0,200})?>.*?</\1>", re.DOTALL)
_QUOTATION = regex(r'"[^"]{48,}"|“[^”]{20,}”|「[^」]{20,}」')
_MACHINE_LINE = regex(
    r"^(?: {4}|\t| *(?:[>$|+{}<]|@@|//|/\*|\[?\d{4}-\d\d-\d\d[T ]\d)).*|^.*[{}] *$",
    re.MULTILINE,
)
# A heading, front matter, a mail's header or a speaker's label: from there on it is a document or a transcript.
_DOCUMENT = regex(
    r"^#{1,6} \S|\A---\n"
    r"|^\W{0,3}(?:assistant|ai|system|tool|claude|chatgpt|bot|from|subject|助手|系统|发件人)\W{0,2}[:：]"
    r"|^\w{1,20}(?:: |：).+\n+\w{1,20}(?:: |：)"
    r"|^\[?\d{1,2}:\d\d\b.{0,30}:|\A(?=(?:user|human|用户) ?[:：].*\n)"
    r"|\A\W*(?:you are (?:an?|the|claude|chatgpt|codex)\b|你是一[个名位]|this session is being continued)",
    re.IGNORECASE | re.MULTILINE,
)


_OWN_BLOCK = re.compile(r"<remory-context>\s*From Remory.*?(?:</remory-context>|\Z)", re.DOTALL)
# An entry that was copied out of a block, with the quoted lines of a handoff.
_OWN_ENTRY = re.compile(r"^- \[[0-9a-f]{8} \d{4}-\d\d-\d\d [^\]\n]{1,40}\] .*(?:\n  > .*)*", re.MULTILINE)


def typed_text(text: str) -> str:
    """Return what the person may have typed themselves, judged by layout. The reader judges the rest."""
    text = FENCED.sub("\n\n", without_own_output(text)).strip("\n")
    if document := _DOCUMENT.search(text):
        text = text[: document.start()]
    if len(text) > _TYPED_CHARACTERS:
        first, last = text.partition("\n\n")[0], text.rpartition("\n\n")[2]
        is_framed = "<" not in first and "</" not in last
        text = "\n".join(paragraph for paragraph in (first, last) if is_framed and len(paragraph) <= _TYPED_PARAGRAPH)
    return _MACHINE_LINE.sub("", _QUOTATION.sub("\n", _TAGGED.sub("\n", text))).strip()


def written_text(text: str) -> str:
    """Return an assistant's prose, without code blocks."""
    return FENCED.sub("\n", without_own_output(text)).strip()


def without_own_output(text: str) -> str:
    """Remove Remory's context blocks, and entries that were copied out of them."""
    return _OWN_ENTRY.sub("", _OWN_BLOCK.sub("", text))
