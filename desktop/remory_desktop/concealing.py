"""Finding what to put behind dots in a memory that is only the owner's. A wrong guess costs one click, so these rules
are far bolder than those that mask."""

import re

from remory.masking.access_codes import holds_access_code
from remory.masking.findings import looks_random

DOTS = "••••••"
READ_CHARACTERS = 2000

_NAME = re.compile(
    r"\b(?:pass(?:word|code|phrase|wd)s?|pwd?|login|credentials|pins?|puk|cv[vc]|codes?|combination|combo|secret|token"
    r"|(?:api|wi-?fi|wpa2?|licen[cs]e|recovery|access) key|(?:seed|recovery) (?:phrase|words)|security answer)\b"
    r"|密[码碼钥]|口令|暗[号码]|[门門]禁码?|验证码|助记词",
    re.IGNORECASE,
)
_EVERYDAY_NAMES = ("code", "codes", "combination", "combo", "secret", "token", "pins", "login", "credentials")
_SAID = re.compile(
    r"[^\n:：=。]{0,60}?"
    r"(?: (?:is|are|was|(?:changed|set|reset) to)(?: now| still)?\b:?|[:：=→]| [-–—] |[是为為]|[改换设]成)"
    r"[ \t\n]{0,4}(?P<value>[^\n]+?)(?=[,.;] |[，。；]|\.?$)",
    re.IGNORECASE | re.MULTILINE,
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{0,100}:([^\s@]{1,200})@")
_TOKEN = re.compile(r"[!-~]{3,}")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d|\d\d?(?:st|nd|rd|th|am|pm)")
_SPACED_DIGITS = re.compile(r"\b\d{1,2}(?:[ -]\d{1,2}){2,}\b(?!-)")
# Bolder than the engine's rules, since the switch shows the guess and one key overrules it.
_GIVES_A_SECRET = re.compile(
    r"(?:\b(?:pass(?:word|code|phrase)|pwd?|pin)\b|密[码碼]|口令|暗[号码])"
    r"(?! (?:reset|manager|polic|field|hash|page|rule|the|all|every)|管理|重置|策略)"
    r"(?:.{0,60}?(?:\bis\b|'s |[:：=是为]|\d)| ?\S+$)"
    r"|(?<!error )(?<!status )(?<!zip )(?<!exit )\b(?:code|combination|combo)\b.{0,60}?(?<![\d.#])\d{4}",
    re.IGNORECASE | re.DOTALL,
)


def states_secret(text: str) -> bool:
    """Whether what is being typed should turn Only me on."""
    return holds_access_code(text := text[:READ_CHARACTERS]) or bool(_GIVES_A_SECRET.search(text))


def secrets_in(text: str, title: str | None = None) -> list[tuple[int, int]]:
    """Returns where the secrets lie, in order. If one is named and cannot be found, all but its name is secret."""
    if spans := _located(text):
        return spans
    if name := next((each for each in _NAME.finditer(text) if each[0].lower() not in _EVERYDAY_NAMES), None):
        return _around(name, text)
    return [(0, len(text))] if _TOKEN.fullmatch(text.strip()) or _NAME.search(title or "") else []


def conceal(text: str, title: str | None = None) -> str:
    """Returns the text with dots for each secret. Their number says nothing of its length."""
    return _dotted(text, secrets_in(text, title))


def conceal_title(title: str) -> str:
    """Like `conceal`, for words that may well name a secret without giving it."""
    return _dotted(title, _located(title))


def _located(text: str) -> list[tuple[int, int]]:
    spans = [found.span(1) for found in _IN_ADDRESS.finditer(text)]
    spans += [found.span() for found in _SPACED_DIGITS.finditer(text) if text[found.start() - 1 : found.start()] != "-"]
    for token in _TOKEN.finditer(text):
        word = token[0].rstrip(".,;:")
        is_code = sum(map(str.isdigit, word)) >= (1 if len(word) > 5 else 3) or looks_random(word)
        if is_code and not _DATE_OR_TIME.fullmatch(word):
            spans.append((token.start(), token.start() + len(word)))
    spans += [said.span("value") for name in _NAME.finditer(text) if (said := _SAID.match(text, name.end()))]
    return _joined(spans)


def _dotted(text: str, spans: list[tuple[int, int]]) -> str:
    parts, done = list[str](), 0
    for start, end in spans:
        parts += (text[done:start], DOTS)
        done = end
    return "".join([*parts, text[done:]])


def _around(name: re.Match[str], text: str) -> list[tuple[int, int]]:
    """Returns the rest of a name's line, but for the word before it, as in "gate password"."""
    start, end = text.rfind("\n", 0, name.start()) + 1, (text + "\n").find("\n", name.end() + 1)
    before = text.rfind(" ", start, max(name.start() - 1, start)) if name[0].isascii() else name.start() - 4
    after = name.end() + (text[name.end() : name.end() + 1] in " \n")
    return [span for span in ((start, before), (after, end if end > 0 else len(text))) if span[1] - span[0] > 1]


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
