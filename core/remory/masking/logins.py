"""Credentials that a protocol marks: in URLs and in Authorization headers."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding, is_placeholder, is_stand_in, looks_random

_IN_URL = r"""[^\s"'`<>\\\x7f-\xa0\u2000-\u206f\u3000-\u303f\uff00-\uffef]"""
# People leave @ and / unescaped in passwords. A port, as in host:8080/@me, is no password.
_URL_PASSWORD = re.compile(
    rf"""://[^\s:/?#"'<>\[]{{0,128}}+:(?!\d{{1,5}}[/?#,;)]|@[\w.-]*+(?![^\s/]{{0,64}}@))
    ((?:(?!://){_IN_URL}){{1,256}}?)@(?![^\s/?#@"'<>,]{{0,64}}+@|\w{{1,8}}+/[\w!]{{1,32}}+@)(?=[\w\[$<{{/])""",
    re.VERBOSE,
)
_URL_TOKEN = re.compile(r"https?://([\w-]{24,256}+)@")


_CREDENTIALS = r"([a-z0-9_.~+/:-]{8,}+={0,2})"
_AUTHORIZATION = re.compile(
    rf"""authorization[\\"'\]]{{0,3}}[ \t]{{0,4}}[:=,][ \t]{{0,4}}[\\"'`]{{0,2}}([a-z-]{{3,12}}[ ]+)?{_CREDENTIALS}
    |bearer[ ]{_CREDENTIALS}""",
    re.VERBOSE,
)
_WORDS = re.compile(r"[A-Z]?[a-z]+(?:[A-Z][a-z]{2,}|[_./:-][A-Za-z][a-z]*)*|[A-Z_]+")
_SHORTEST_WITHOUT_HEADER = 16


def find_url_passwords(text: str) -> Iterator[Finding]:
    yield from (Finding(*each.span(1), "password") for each in _URL_PASSWORD.finditer(text) if not is_stand_in(each[1]))
    yield from (Finding(*match.span(1), "token") for match in _URL_TOKEN.finditer(text) if looks_random(match[1]))


def find_authorizations(text: str, lowered: str) -> Iterator[Finding]:
    for match in _AUTHORIZATION.finditer(lowered):
        start, end = match.span(2 if match[2] else 3)
        value = text[start:end].rstrip(".:")
        if is_placeholder(value) or _WORDS.fullmatch(value) or lowered[end : end + 1] in ("(", "["):
            continue
        has_scheme = (match[1] or "").strip() in ("bearer", "basic", "token", "bot", "apikey")
        if has_scheme or (len(value) >= _SHORTEST_WITHOUT_HEADER and looks_random(value)):
            yield Finding(start, start + len(value), "authorization")
