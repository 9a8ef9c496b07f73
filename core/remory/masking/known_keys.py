"""Keys that are known by their shape, private keys among them. People paste these most, so they need no rule set."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding

# Lengths are open-ended, since issuers lengthen their keys without notice. The first shape that fits names the kind.
_SHAPES = {
    "remory-token": r"remory_(?:owner_)?[\w-]{43}(?![\w-])",
    "anthropic-key": r"sk-ant-[\w-]{20,}",
    "openai-key": r"sk-(?:proj|svcacct|admin|None)-[\w-]{20,}",
    "api-key": r"sk-(?:[a-z0-9]{1,8}-){0,2}[A-Za-z0-9]{20}[\w-]*",
    "github-token": r"gh[pousr]_[A-Za-z0-9]{20}\w*|github_pat_\w{30,}",
    "gitlab-token": r"glpat-[\w-]{20,}(?:\.[\w-]{2,})*",
    "google-key": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}(?:\.[\w-]{20,})*|1//0[\w-]{40,}",
    "slack-token": r"(?:xoxe\.)?(?:xox[a-z]|xapp)-\d[A-Za-z0-9-]{18,}",
    "slack-webhook": r"(?<=hooks\.slack\.com/services/)T\w{4,20}/B\w{4,20}/\w{16,}",
    "discord-webhook": r"(?<=/api/webhooks/)\d{17,20}/[\w-]{60,}",
    "telegram-token": r"(?<=\d{8}:)AA[\w-]{33}(?![\w-])",
    "stripe-key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}=*",
    "aws-key": r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+])",
    "huggingface-token": r"hf_[A-Za-z0-9]{30,}",
    "npm-token": r"npm_[A-Za-z0-9]{30,}",
    "jwt": r"(?<!-)eyJ[\w-]{8,}+={0,2}(?:\.[\w-]*+={0,2}(?=\.[\w-]))?\.[\w-]{8,}+(?:\.[\w-]{16,}+){0,3}",
    "recovery-key": r"(?<!-)[A-Z2-7]{4}(?:-[A-Z2-7]{4}){7}(?![\w-])",
}
_KINDS = list(_SHAPES)
# A key starts a word, or follows an escape such as \n or %3D. Base64 blobs have + between their "words".
_START = r"(?:(?<![\w+])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\W_))"
_KEY = re.compile(_START + "(?:" + "|".join(f"({shape})" for shape in _SHAPES.values()) + ")", re.ASCII)
_WORDS_ONLY = re.compile(r"(?:[a-z]{1,14}\d{0,2}[_-])+(?:[a-z]{1,14}|(?:[A-Z]{1,14}[_-])*[A-Z]{1,14})")
_AWS_SECRET = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}(?![A-Za-z0-9+/=])")
_AWS_PAIR_DISTANCE = 120


_KIND = "private-key"
_BOUNDARY = re.compile(r"(?:-{1,5} ?)?(BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?")
_MATERIAL = re.compile(r"[A-Za-z0-9+/]{16,}")
_ONLY_BASE64 = re.compile(r"(?:[A-Za-z0-9+/=.…\r\n]|\\+[rn])++")

_GAP = r"""(?:\\+[rn]|[\s"'`>\#,])"""
_LINE = r"(?:[A-Za-z0-9+/]|\\/){20,}+={0,2}"
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,200}+"
# A short last line counts only if nothing else is on it, or it would be the first word of what the person says next.
_STUB = r"""(?:\r?\n|\\+n)(?![A-Z]?[a-z]+\b)[A-Za-z0-9+/]++={0,2}(?=[\r\n"\\…]|\.\.\.|$)"""
_AFTER_BEGIN = re.compile(rf"(?:{_GAP}*+{_HEADER})*+(?:{_GAP}*+{_LINE})++(?:{_STUB})?")
_BEFORE_END_REVERSED = re.compile(
    r"(?:(?:\s|[rn]\\+)++[A-Za-z0-9+/=]{1,19}?(?=\s|[rn]\\))?(?:(?:\s|[rn]\\+)++(?:(?![rn]\\)[A-Za-z0-9+/=]){20,}+)++"
)


def find_known_keys(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _KEY.finditer(text, start, end):
        key, kind = match[0], _KINDS[(match.lastindex or 1) - 1]
        if key[-12:].lower() == "x" * 12 or _WORDS_ONLY.fullmatch(key):
            continue  # sk-xxxxxxxx, or sk-ant-your-key-goes-here
        yield Finding(*match.span(), kind)
        if kind == "aws-key":
            yield from _aws_secret_after(text, match.end())


def find_private_keys(text: str) -> Iterator[Finding]:
    """Yield PEM and PGP private keys, whole or cut off at either end, in linear time."""
    opening, done = None, 0
    for boundary in _BOUNDARY.finditer(text):
        between = text[done : boundary.start()]
        closes = boundary[1] == "END"
        if opening and closes and _is_key_material(between):
            yield Finding(opening.start(), boundary.end(), _KIND)
        else:
            if opening:
                yield from _cut_off(text, opening, boundary.start())
            if closes and (tail := _BEFORE_END_REVERSED.match(between[::-1])):
                yield Finding(boundary.start() - tail.end(), boundary.end(), _KIND)
        opening, done = None if closes else boundary, boundary.end()
    if opening:
        yield from _cut_off(text, opening, len(text))


def _aws_secret_after(text: str, position: int) -> Iterator[Finding]:
    """Yield the secret half of an AWS key pair, which has no shape of its own and often no name beside it."""
    match = _AWS_SECRET.search(text, position, position + _AWS_PAIR_DISTANCE + 41)
    if match and match.start() < position + _AWS_PAIR_DISTANCE and match[0].lower() != match[0] != match[0].upper():
        yield Finding(*match.span(), "aws-secret")


def _is_key_material(body: str) -> bool:
    """Whether what lies between two boundaries is a key, and not code or prose that mentions them."""
    if len(body) >= 16 and _ONLY_BASE64.fullmatch(body.strip()):
        return True
    return 2 * sum(map(len, _MATERIAL.findall(body))) > len("".join(body.split())) > 0


def _cut_off(text: str, opening: re.Match[str], limit: int) -> Iterator[Finding]:
    """Yield a key that has a beginning and no end."""
    if body := _AFTER_BEGIN.match(text, opening.end(), limit):
        yield Finding(opening.start(), body.end(), _KIND)
