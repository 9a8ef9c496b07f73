"""Values that their name gives away: `PASSWORD=…`, `"api_key": "…"`, "the password is …" and 密码是…."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding, is_hash_or_id, is_placeholder, looks_random
from remory.text.stop_words import STOP_WORDS

NAMES = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "sig=", "signature=")
CHINESE_NAMES = ("密", "口令", "令牌", "秘钥", "授权码")

_NAMED = re.compile(
    r"""
    (?P<word>pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth|credentials?|sig(?:nature)?)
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
    r"(?:(?P<password>密[码碼]|口令|授权码)|[密秘][钥鑰]|令牌)"
    r"[ \t*]{0,3}+(?:就是|还是|是|[为為]|[改换设][成为]了?|设置[成为])?[ \t]?[:：=]?[ \t*]{0,4}+"
)
_MIXED_NAMED = re.compile(r"(?:(?P<password>password|pwd)|token|key|secret) ?(?:[是为為] ?[:：]?|：) ?", re.IGNORECASE)
_QUALIFIER = re.compile(r"[\w.-]{0,40}[ ]?")  # matched backwards from the word
_QUOTED = re.compile(
    r"""[bru]?(?:\\"([^\\"\n]{1,500}+)\\"|"((?:[^\\"\n]|\\.){1,500}+)"|'([^'\n]{1,500}+)'|`([^`\n]{1,500}+)`)"""
    r"|[“‘「]([^”’」“‘「\n]{1,500}+)[”’」]"
)
_BARE = re.compile(r"""["']?([!#-&(-\[\]-_a-~]{1,4000}+)""")
_NEXT_FIELD = re.compile(r"[&;,][A-Za-z_][\w -]{0,40}[=:]|</")

_STRONG_KEYS = re.compile(
    r"(?:api|access|secret|private|auth|account|app|client|master|admin|service|role|signing|encryption|license"
    r"|subscription|recovery|deploy|shared|session)[ _.-]?$"
)
_HARMLESS = re.compile(
    r"(?<![a-z])(?:pub|public|publishable|site|cache|primary|foreign|idempotency|partition|sort|row|object|s3|gpg|host|(?:next)?page|next"
    r"|continuation|sync|cancel|cancellation)[ _.-]?$"
)
_CODE = re.compile(
    r"[!&*@$]*+(?P<name>[A-Za-z_]\w*+)(?P<members>(?:(?:\??\.|->|::)[A-Za-z_]\w*+)*+)(?P<call>[(\[<].*)?"
)
_TYPE = re.compile(r"(?:Key|Token|Types?)$")
_NAME = re.compile(r"(?:_|[A-Z]?[a-z]++|[A-Z]|(?<!\d)\d{1,2}+(?![a-z\d]))++|[a-z]+\d+")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]++|[A-Z]++)(?:[-_/.':]*+(?:[A-Z]?[a-z]++|[A-Z]++))*+[!?]?")
_PLACE = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w./\\ -]*$|[a-z][\w+]*://|arn:|[\w./-]+\.[a-z]{2,4}$")
_JARGON = re.compile(
    r"(?:sha|aes|rsa|md|base|utf|argon|pbkdf|hmac|[her]s|oauth|wpa|x|ed|u?int|v)-?\d{1,5}(?:id)?(?:-[a-z0-9]+)*"
    r"|\d{1,4}(?:-\d{1,4})?[+-]?(?:bits?|bytes?|char|characters?|digits?|letters?|days?)"
    r"|\d+(?:\.\d+)+|\d+-\d+(?:-\d+)?|0x[0-9a-f]{40}",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"[a-z]{3,}(?:[ -][a-z]{3,}){2,}")
_ABOUT_PASSWORDS = re.compile(r"pass|secret|token|key|required|invalid")
_SPACED_RECOVERY_KEY = re.compile(r"[A-Z2-7]{4}(?:[ -]?[A-Z2-7]{4}){7}\b", re.IGNORECASE)


def find_assignments(text: str, lowered: str) -> Iterator[Finding]:
    """Yield the secrets that follow an English name. `lowered` is the text in lower case, with the same offsets."""
    done = 0
    for match in _NAMED.finditer(lowered):
        start = match.start()
        if start < done:
            continue
        backwards = _QUALIFIER.match(lowered[max(start - 41, 0) : start][::-1].removeprefix(" "))
        spaced = start > 0 and lowered[start - 1] == " "
        qualifier = (backwards[0].rstrip()[::-1] if backwards else "") + " " * spaced
        if kind := _kind(text, match, qualifier):
            is_variable = match["word"].upper() in text[start : match.end()] and text[match.end() - 1] == "="
            found, done = _value(text, match.end(), kind, may_be_code=bool(match["sign"]) and not is_variable)
            yield from found


def find_chinese_assignments(text: str) -> Iterator[Finding]:
    for pattern in (_CHINESE_NAMED, _MIXED_NAMED):
        done = 0
        for match in pattern.finditer(text):
            if match.start() >= done:
                found, done = _value(text, match.end(), "password" if match["password"] else "token", may_be_code=False)
                yield from found


def _kind(text: str, match: re.Match[str], qualifier: str) -> str | None:
    """Return the kind of secret that a name promises, if any. `qualifier` precedes its last word, as `db_` does."""
    word, start = match["word"], match.start()
    own_word = not qualifier[-1:].isalpha() or (text[start].isupper() and text[start - 1].islower())
    in_query = not qualifier and text[start - 1 : start] in ("?", "&")
    is_flag = qualifier.startswith("--") and not qualifier.endswith(" ")
    if match["tag"] and text[max(start - len(qualifier) - 1, 0)] != "<":
        return None
    if word in ("password", "passwd", "passphrase", "passcode"):
        is_sql = text[match.end() : match.end() + 1] == "'"
        return "token" if match["space"] and not (is_flag or is_sql) else "password"
    if word in ("pass", "pwd"):
        is_prose = word == "pass" and qualifier in ("tests ", "checks ", "to ", "first ", "second ")
        return "password" if own_word and (match["sign"] or is_flag) and not is_prose else None
    if word.startswith("sig"):
        return "token" if in_query or qualifier.endswith(("amz-", "goog-")) else None
    if word != "secret" and _HARMLESS.search(qualifier):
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
    if quoted := _QUOTED.match(text, position):
        start, end = quoted.span(quoted.lastindex or 0)
        is_secret = _is_secret(text[start:end], kind)
    elif bare := _BARE.match(text, position):
        value = _trimmed(bare[1])
        start, end = bare.start(1), bare.start(1) + len(value)
        is_secret = _is_secret(value, kind) and not (may_be_code and _is_code(value))
    else:
        return [], position
    if is_secret:
        return [Finding(start, end, kind)], end
    # A long value is read once, however many names it holds.
    return [], end if end - start > 200 else position


def _trimmed(value: str) -> str:
    if next_field := _NEXT_FIELD.search(value):
        value = value[: next_field.start()]
    if value.startswith("**") and value.rstrip(".,").endswith("**"):
        return value.rstrip(".,")
    return value.rstrip(".,;:?" + "".join(close for opening, close in ("()", "[]", "{}") if opening not in value))


def _is_code(value: str) -> bool:
    """Whether a value without quotes is a variable, a type or a call."""
    if value[0] in "([{<":
        return True
    if not (code := _CODE.fullmatch(value)):
        return False
    if _TYPE.search(code["name"]):
        return True
    if code["call"] or code["members"]:
        return bool(_NAME.fullmatch(code["name"])) and not looks_random(code["name"])
    # hunter2 could be a variable too, but seldom is.
    return bool(_NAME.fullmatch(code["name"])) and (
        "_" in value or (not value[-1].isdigit() and not looks_random(value))
    )


def _is_secret(value: str, kind: str) -> bool:
    if len(value) < (6 if kind == "password" else 8) or is_placeholder(value) or _JARGON.fullmatch(value):
        return False
    if _PLACE.match(value) and not (len(value) >= 20 and "." not in value and looks_random(value)):
        return False
    if kind == "password" and _PHRASE.fullmatch(value):
        return STOP_WORDS.isdisjoint(re.split("[ -]", value)) and not _ABOUT_PASSWORDS.search(value)
    if " " in value or not value.isascii():
        return False
    if kind == "key":  # only prose suggests it, and people call many an id a key
        return len(value) >= 20 and value.isalnum() and looks_random(value) and not is_hash_or_id(value)
    if value.isdigit():
        return kind == "password"
    if not any(map(str.isalpha, value)):
        return False
    if _WORDS.fullmatch(value):
        return value.isalpha() and looks_random(value)
    return kind in ("password", "secret") or (len(value) >= 12 and looks_random(value))
