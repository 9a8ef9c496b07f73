"""Keys that are known by their shape. These are the ones that people paste most, so they need no rule set loaded."""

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


def find_known_keys(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _KEY.finditer(text, start, end):
        key, kind = match[0], _KINDS[(match.lastindex or 1) - 1]
        if key[-12:].lower() == "x" * 12 or _WORDS_ONLY.fullmatch(key):
            continue  # sk-xxxxxxxx, or sk-ant-your-key-goes-here
        yield Finding(*match.span(), kind)
        if kind == "aws-key":
            yield from _aws_secret_after(text, match.end())


def _aws_secret_after(text: str, position: int) -> Iterator[Finding]:
    """The secret half of the pair has no shape of its own, and in the console's CSV file no name beside it."""
    match = _AWS_SECRET.search(text, position, position + _AWS_PAIR_DISTANCE + 41)
    if match and match.start() < position + _AWS_PAIR_DISTANCE and match[0].lower() != match[0] != match[0].upper():
        yield Finding(*match.span(), "aws-secret")
