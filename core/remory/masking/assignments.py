"""Keys and tokens that their name gives away: `API_KEY=…`, `"client_secret": "…"`, "my token is …" and 密钥是…."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding, is_hash_or_id, looks_random, positions_of
from remory.masking.values import is_expression, is_no_secret, is_variable, is_words, value_at

LITERALS = ("secret", "token", "key", "auth", "credential", "sig=", "signature=")
CHINESE_LITERALS = ("密钥", "密鑰", "秘钥", "秘鑰", "令牌")

_NAMED = re.compile(
    r"""
    (?P<word>secret|token|key|auth|credentials?|sig(?:nature)?)
    (?:[_-](?:base|prod|production|dev|staging|test|live|old|new)|_?\d)?
    (?:
        (?:\\?["']\]?|\*\*|`)? [ \t]{0,24}+ (?::[ ]?str(?:ing)?[ ])? (?P<sign>:=|=>|===?|[:=]) (?:\*\*(?=[ ]))?
      | (?P<prose>(?:[ ](?:for|of|to|on|at)(?:[ ][\w.@'-]{1,40}+){1,4}?)? [ ](?:is|was|to)(?:[ ]now)?(?::|(?=[ ])))
      | (?P<kubernetes>["']?\r?\n[ ]{1,40}+value:)
      | (?P<tag>>)(?=[^<\n]{1,500}+</)
      | (?P<space>[ ])
    ) [ \t]{0,24}+
    """,
    re.VERBOSE,
)
_CHINESE_NAMED = re.compile(
    r"(?:[密秘][钥鑰]|令牌)"
    r"[ \t*]{0,3}+(?:就是|还是|是|[为為]|[改换设][成为]了?|设置[成为])?[ \t]?[:：=]?[ \t*]{0,4}+"
)
_MIXED_NAMED = re.compile(r"(?:token|key|secret) ?(?:[是为為] ?[:：]?|：) ?", re.IGNORECASE)
_QUALIFIER = re.compile(r"[\w.-]{0,40}[ ]?")  # matched backwards from the word

_STRONG_KEYS = re.compile(
    r"(?:api|access|secret|private|auth|account|app|client|master|admin|service|role|signing|encryption|license"
    r"|subscription|recovery|deploy|shared|session)[ _.-]?$"
)
_HARMLESS = re.compile(
    r"(?<![a-z])(?:pub|public|publishable|site|cache|primary|foreign|idempotency|partition|sort|row|object|s3|gpg|host|(?:next)?page|next"
    r"|continuation|sync|cancel|cancellation)[ _.-]?$"
)
# In Kubernetes, such a field names a secret and holds none.
_NAMES_A_SECRET = re.compile(r"(?:existing|pull|tls|ssl|cert|certificate|external|credentials?|config|from)[ _.-]?$")
_SPACED_RECOVERY_KEY = re.compile(r"[A-Z2-7]{4}(?:[ -]?[A-Z2-7]{4}){7}\b", re.IGNORECASE)


def find_assignments(text: str, lowered: str) -> Iterator[Finding]:
    """Yield the secrets that follow an English name. `lowered` is the text in lower case, with the same offsets."""
    done = 0
    for start in positions_of(LITERALS, lowered):
        if not text.isascii() and start >= done and (match := _MIXED_NAMED.match(text, start)):
            found, done = _value(text, match.end(), "token", may_be_code=False)
            yield from found
        if start < done or not (match := _NAMED.match(lowered, start)):
            continue
        backwards = _QUALIFIER.match(lowered[max(start - 41, 0) : start][::-1].removeprefix(" "))
        spaced = start > 0 and lowered[start - 1] == " "
        qualifier = (backwards[0].rstrip()[::-1] if backwards else "") + " " * spaced
        if kind := _kind(text, match, qualifier):
            is_exported = match["word"].upper() in text[start : match.end()] and text[match.end() - 1] == "="
            found, done = _value(text, match.end(), kind, may_be_code=bool(match["sign"]) and not is_exported)
            yield from found


def find_chinese_assignments(text: str) -> Iterator[Finding]:
    done = 0
    for start in positions_of(CHINESE_LITERALS, text):
        if start >= done and (match := _CHINESE_NAMED.match(text, start)):
            found, done = _value(text, match.end(), "token", may_be_code=False)
            yield from found


def _kind(text: str, match: re.Match[str], qualifier: str) -> str | None:
    """Return the kind of secret that a name promises, if any. `qualifier` precedes its last word, as `db_` does."""
    word, start = match["word"], match.start()
    own_word = not qualifier[-1:].isalpha() or (text[start].isupper() and text[start - 1].islower())
    in_query = not qualifier and text[start - 1 : start] in ("?", "&")
    is_flag = qualifier.startswith("--") and not qualifier.endswith(" ")
    if match["tag"] and text[max(start - len(qualifier) - 1, 0)] != "<":
        return None
    if word.startswith("sig"):
        return "token" if in_query or qualifier.endswith(("amz-", "goog-")) else None
    if (_NAMES_A_SECRET if word == "secret" else _HARMLESS).search(qualifier):
        return None
    if word == "key":
        if qualifier.startswith("recovery"):
            return "recovery-key"
        if _STRONG_KEYS.search(qualifier):
            return "token" if match["space"] or match["prose"] else "secret"
        if in_query or text[start - 1 : start + 3] == "_KEY":
            return "token"
        return "key" if qualifier.endswith(" ") and len(qualifier) > 1 else None
    if word == "secret" and (match["sign"] or match["kubernetes"]):
        return "secret"
    if match["space"] and not is_flag:
        return "key" if word in ("token", "secret") else None
    return "token" if own_word or word != "auth" else None


def _value(text: str, position: int, kind: str, *, may_be_code: bool) -> tuple[list[Finding], int]:
    """The secret that starts here, if it is one, and how far there is no need to look for another name."""
    if kind == "recovery-key" and (key := _SPACED_RECOVERY_KEY.match(text, position)) and not key[0].islower():
        return [Finding(*key.span(), kind)], key.end()
    if not (value := value_at(text, position)):
        return [], position
    is_code = may_be_code and not value.is_quoted and (is_expression(value.text) or is_variable(value.text))
    if not is_code and _is_secret(value.text, kind):
        return [Finding(value.start, value.end, kind)], value.end
    # A long value is read once, however many names it holds.
    return [], value.end if len(value.text) > 200 else position


def _is_secret(value: str, kind: str) -> bool:
    if len(value) < 8 or " " in value or not value.isascii() or is_no_secret(value):
        return False
    if kind == "key":  # only prose suggests it, and people call many an id a key
        return len(value) >= 20 and value.isalnum() and looks_random(value) and not is_hash_or_id(value)
    if not any(map(str.isalpha, value)) or is_words(value):
        return False
    return kind == "secret" or value.isalpha() or (len(value) >= 12 and looks_random(value))
