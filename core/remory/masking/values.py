"""Reading the value after a name, and telling a secret from code, a place or a technical term."""

import re
from enum import IntEnum
from typing import NamedTuple

from remory.masking.findings import is_placeholder, looks_random
from remory.text.patterns import regex
from remory.text.stop_words import STOP_WORDS
from remory.text.terms import HAN


class Value(NamedTuple):
    text: str
    start: int
    end: int
    is_quoted: bool


class Certainty(IntEnum):
    """How surely its surroundings make a value a password. The surer, the plainer the value may be."""

    BESIDE = 0  # "use password X": letters with digits or symbols
    SAID = 1  # "the password is X": also digits alone, and a phrase
    LITERAL = 2  # PASSWORD=X: also a word


_QUOTED = regex(
    r"""[bruN]?(?:\\"([^\\"\n]{1,500}+)\\"|"((?:[^\\"\n]|\\.){1,500}+)"|'([^'\n]{1,500}+)'|`([^`\n]{1,500}+)`)"""
    r"|[“‘「『【«]([^”’」』】»“‘「\n]{1,500}+)[”’」』】»]"
)
# Chinese has no spaces, so its characters end a value, unless a few begin one that ends the clause.
_BARE = regex(
    r"""["']?([!#-&(-\[\]-_a-~¡-\u06ff\u1e00-\u1fff€]{1,4000}+"""
    rf"|(?:(?![在用见是为的了和与到于同按由第共约密如至少多])[{HAN}]){{1,4}}+[!#-&*+\-0-9@-Z_a-z]{{4,40}}+(?![\w.]))"
)
_NEXT_FIELD = regex(r"[&;,][A-Za-z_][\w -]{0,40}[=:]|</|\]\]>|\)\]\(|\|$")
_CODE = regex(r"[!&*@$]*+(?P<name>[A-Za-z_]\w*+)(?P<members>(?:(?:\??\.|->|::)[A-Za-z_]\w*+)*+)(?P<call>[(\[<].*)?")
_TYPE = regex(r"(?:Key|Token|Types?|Str|String|Field|Array|Buffer)$")
_NAME = regex(r"(?:_|[A-Z]?[a-z]++|[A-Z]|(?<!\d)\d{1,3}+(?![a-z\d]))++|[a-z]+\d+|b\d\d[a-z]+")
_WORDS = regex(r"[^\W\d_]++(?:[-_/.':]++[^\W\d_]++)*+[!?]?")
_PLACE = regex(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w./\\ -]*$|[a-z][\w+]*://|arn:|[\w./-]+\.[a-z]{2,4}$")
_JARGON = regex(
    r"(?:sha|aes|rsa|md|sm|base|utf|argon|pbkdf|[bs]crypt|scram-sha|hmac|[her]s|oauth|wpa|fido|x|ed|u?int|v|iso|rfc|latin)"
    r"-?\d{1,5}(?:id)?(?:[-_/][a-z0-9]+)*"
    r"|\d{1,4}(?:-\d{1,4})?[+-]?(?:bits?|bytes?|chars?|characters?|digits?|letters?|(?:day|week|month|year|hour)s?|ms)"
    r"|v?\d+(?:\.\d+)+|\d+-\d+(?:-\d+(?:T[\d:.]+Z?)?)?|0x[0-9a-f]{8}(?:[0-9a-f]{32})?"
    r"|(?:1password|keepass|bitwarden|lastpass|dashlane|nordpass|keychain|keyring)[a-z]{0,2}\d?",
    re.IGNORECASE,
)
_REFERENCE = regex(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|[A-Z]{2,10}[-#]\d+|[a-z]+(?:/[a-z]+\d?)+|--.*")
_PHRASE = regex(r"[a-z]{3,}(?:[ -][a-z]{3,}){2,}")
_ABOUT_PASSWORDS = regex(r"pass|pwd?(?![a-z])|secret|token|key|cred|required|invalid|hash|密|请|输入", re.IGNORECASE)
# What stands where a password would, and describes one.
_DESCRIPTION = regex(
    r"[a-z]{3,}(?:ed|ing|ly|ble|ive|ion|ory)|un[a-z]+|(?:var)?char|string|text|bytes|boolean|integer|number|object"
    r"|true|false|null|none|nil|empty|blank|optional|default|hidden|forgotten|wrong|incorrect|correct|weak|strong"
    r"|same|reset|prompt|value|input|error|valid|plain|todo|test|vault|lock|login|[bs]crypt|contrase.a|kennwort|senha",
    re.IGNORECASE,
)


def value_at(text: str, position: int) -> Value | None:
    """Return the quoted or bare value that starts here, without the punctuation after it."""
    if quoted := _QUOTED.match(text, position):
        start, end = quoted.span(quoted.lastindex or 0)
        return Value(text[start:end], start, end, True)
    if (bare := _BARE.match(text, position)) and (value := _trimmed(bare[1])):
        return Value(value, bare.start(1), bare.start(1) + len(value), False)
    return None


def _trimmed(value: str) -> str:
    if next_field := _NEXT_FIELD.search(value):
        value = value[: next_field.start()]
    if value.startswith("**") and value.rstrip(".,").endswith("**"):
        return value.rstrip(".,")
    return value.rstrip(".,;:?" + "".join(close for opening, close in ("()", "[]", "{}") if opening not in value))


def is_expression(value: str) -> bool:
    """Whether a value without quotes is a type, a member or a call."""
    if value[0] in "([{<":
        return True
    if not (code := _CODE.fullmatch(value)):
        return False
    name = code["name"]
    if name.istitle() and value[-1].isdigit() and not _ABOUT_PASSWORDS.search(value):
        return False
    return bool(
        _TYPE.search(name) or ((code["call"] or code["members"]) and _NAME.fullmatch(name) and not _is_odd(name))
    )


def _is_odd(name: str) -> bool:
    return looks_random(name) or (name[0].isupper() and not name.isupper() and any(map(str.isdigit, name)))


def is_variable(value: str) -> bool:
    """Whether a value without quotes is more likely a variable. hunter2 could be one too, but seldom is."""
    if not (_NAME.fullmatch(value := value.lstrip("!&*@$"))):
        return False
    digits = sum(map(str.isdigit, value))
    if "_" in value and (value.isupper() or _ABOUT_PASSWORDS.search(value)):
        return digits <= 1
    if digits == 1 and value[0].islower() and value[-1].isdigit():
        return bool(_ABOUT_PASSWORDS.search(value)) and not value.islower()
    return not digits and not looks_random(value)


def is_no_secret(value: str) -> bool:
    """Whether a value is a placeholder, a technical term or a place."""
    if is_placeholder(value) or _JARGON.fullmatch(value):
        return True
    return bool(_PLACE.match(value)) and not (len(value) >= 20 and "." not in value and looks_random(value))


def is_words(value: str) -> bool:
    return bool(_WORDS.fullmatch(value)) and not (value.isalpha() and looks_random(value))


def is_about_passwords(value: str) -> bool:
    """Whether a value reads like the name of a field, as `password2` does."""
    return bool(_ABOUT_PASSWORDS.search(value) and _NAME.fullmatch(value)) and sum(map(str.isdigit, value)) <= 1


def is_password(value: str, certainty: Certainty) -> bool:
    if len(value) < (6 if certainty is Certainty.BESIDE else 4) or is_no_secret(value):
        return False
    if value.isdigit():
        return certainty >= Certainty.SAID
    if _PHRASE.fullmatch(value):
        is_plain = STOP_WORDS.isdisjoint(re.split("[ -]", value)) and not _ABOUT_PASSWORDS.search(value)
        return certainty >= Certainty.SAID and is_plain
    if not any(map(str.isalpha, value)) or (not value.isascii() and "密" in value):
        return False
    if " " in value:
        return certainty is Certainty.LITERAL and _is_spaced_password(value)
    if is_words(value):
        is_description = _DESCRIPTION.fullmatch(value) or _ABOUT_PASSWORDS.search(value) or value.lower() in STOP_WORDS
        return certainty is Certainty.LITERAL and len(value) >= 6 and max(value) < "\u0700" and not is_description
    return certainty is Certainty.LITERAL or (len(value) >= 6 and not _REFERENCE.fullmatch(value))


def _is_spaced_password(value: str) -> bool:
    """Whether quoted words are a password such as "blue tiger 77", and not a label or a message."""
    words = value.lower().split()
    is_message = _ABOUT_PASSWORDS.search(value) or any(
        word in STOP_WORDS or _DESCRIPTION.fullmatch(word) for word in words
    )
    return len(words) <= 6 and not is_message and "char" not in value and any(map(str.isdigit, value))
