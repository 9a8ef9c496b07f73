"""Noticing PINs, lock codes, card numbers and the like, which have no shape of their own and so are never masked.

A hit only files the owner's text under `private`, whole, so these rules can be bolder than those that mask.
"""

import re
import unicodedata

_LOCKED = (
    r"(?:door|gate|garage|lock|padlock|lockbox|keybox|key ?safe|key box|keypad|safe|vault|alarm|locker|entry|entrance|"
    r"building|intercom|buzzer|suitcase|luggage|briefcase|mailbox|voicemail|shed|elevator|lift|sim|ipad|iphone)s?"
)
_PURPOSE = r"(?:access|unlock|disarm|security|recovery|backup|2fa|master|secret|wi-?fi)"
_CODE = r"(?:codes?|combination|combo)"
_PASSWORD = r"(?:pass(?:word|code|phrase)s?|(?:wi-?fi|wpa2?) key)"
# These name a secret number wherever they stand.
_NUMBER_NAME = (
    rf"(?:{_PASSWORD}|pin(?: code| number)?s?|puk|cv[vc]2?|ssn|iban|(?:social security|passport|national insurance|"
    rf"bank account|routing|(?:credit |debit )?card) (?:number|no)|(?:{_LOCKED}|{_PURPOSE})(?:'s)?[ -]{_CODE}|"
    rf"{_CODE} (?:for|to|of|on|at) (?:[\w'-]{{1,30}} ){{0,4}}?{_LOCKED}|"
    rf"{_LOCKED}(?: [\w'-]+){{1,2}} {_CODE}(?= is|:)|"
    rf"(?:keypad|padlock|lockbox|key ?safe|combination|combo|(?:bike|bicycle|door|gate) lock)(?= is|:)|"
    rf"{_LOCKED} keypad|"
    rf"{_LOCKED} (?:[\w'-]{{1,30}} ){{0,3}}?(?:opens|unlocks|disarms) with|"
    rf"(?:open|unlock|disarm) (?:[\w'-]{{1,30}} ){{0,3}}?{_LOCKED})"
)
# Three digits or more, and no part of a version, a time, a path, a price or a quantity.
_VALUE = (
    r"(?<![\w./$€£-])(?:[#*]?[a-z]{0,4}\d(?:[ -]?\d){2,33}[a-z]{0,2}|"
    r"(?=[a-z-]{0,12}\d)[a-z\d]{4,6}(?:-[a-z\d]{4,6})+)"
    r"(?![\w%/]|[.:,]\d| (?:ms|seconds|minutes|hours|days|times|characters|chars|bits|bytes|lines|users|rounds)\b)"
)
# What may stand between a name and its value: "PIN for the blue card is now 1234", but not "PIN form returns 500".
_LEADS_TO = (
    r"(?: \([^()]{1,40}\))?(?:(?: [\w'-]{1,30}){0,6}?(?:,? (?:is|are|was|(?:changed|set|reset) to|"
    r"with|using|enter|press|type)| ?[:=,→–—-]|'s)"
    r"(?: now| still)?| to)?[\s\"'“`(*]{0,4}"
)
_ENGLISH = re.compile(
    rf"\b{_NUMBER_NAME}\b{_LEADS_TO}{_VALUE}"
    rf"|{_VALUE} (?:is (?:[\w'-]{{1,30}} ){{0,3}}?{_NUMBER_NAME}|"
    rf"(?:opens|unlocks|disarms) (?:[\w'-]{{1,30}} ){{0,3}}?{_LOCKED})\b"
    rf"|\b{_LOCKED}\b[^.\n]{{0,40}}?[,;:(] ?(?:the )?{_CODE}\b{_LEADS_TO}{_VALUE}"
    r"|\b(?:seed|recovery|mnemonic) (?:phrase|words)(?: is| are|:)+(?: [a-z]{3,8}\b,?){11}"
)
_ENGLISH_CUES = "pass pin puk cv ssn iban number card account routing code comb key lock open arm phrase words"
"""One of these is in every match, and looking for them is far quicker."""
_IN_WORDS = re.compile(
    rf"\b(?:{_PASSWORD}|{_LOCKED} {_CODE}|security (?:question )?answer)(?: (?:for|to|of|at|on)(?: [\w'-]+){{1,4}}?)?"
    r"(?: is(?: now)? |: )[\"'“]?([^\s\"'”.,;]{3,40})[\"'”]?(?:[.,;](?:\s|$)| ?$)",
    re.MULTILINE,
)
_DESCRIBES = re.compile(
    r"[<$\[{*].*|\w+(?:ed|ing|able|ible|less|ive|ory|ional)|wrong|weak|strong|long|short|empty|blank|secret|private|"
    r"safe|secure|insecure|unknown|invalid|valid|incorrect|correct|old|new|fine|good|bad|broken|lost|gone|set|reset|"
    r"hidden|forgotten|different|same|simple|random|temporary|mine|here|there|none|null|true|false|yes|str|string|text"
)
# Technical senses of the names above.
_OTHER_SENSE = re.compile(
    r"\b(?:gpio|pinout|header|connector|arduino|error|status|exit|http|zip|postal|post|area|country|source|version)\b"
    r"|\b(?:we|i|always|never|please) pin \d|错误|状态码|引脚|针脚|邮编|版本"
)
_CHINESE = re.compile(
    r"(?:密码|密碼|口令|暗码|pin ?码?|puk ?码?|cv[vc]|(?:门禁|門禁|开门|开锁|解锁|门锁|撤防|安全|恢复|备用)[码碼]|门禁|"
    r"(?:银行|信用|储蓄|借记)?卡[号號]|银行账号|身份证(?:号码?)?|护照号码?|社保号)"
    r"(?:[^\W\da-z]{0,6}?(?:是|为|為|成了?|[:=]))?[\s\"“「]{0,3}"
    r"[#*]?[a-z]{0,8}(?:\d(?:[ -]?\d){2,33}|[零〇一二三四五六七八九幺]{4})(?![\d.]{0,9} ?[位次个天秒年条%]|\.\d)"
    r"|(?<!\d)\d{3,12}[#*]? ?(?:是[^\W\d]{0,8}密[码碼]|(?:可以|就能|即可|能)?(?:开门|开锁|解锁|撤防))"
)
_CARD = re.compile(
    r"(?<![\w.-])(?:4\d|5[1-5]|2[2-7]|3[47]|6[025])\d\d([ -]?)\d{4,6}\1\d{4,5}(?:\1\d{3,4}){0,2}(?![\w-])", re.ASCII
)
_NOT_DIGIT = re.compile(r"\D")


def holds_access_code(text: str) -> bool:
    """Whether the text gives a PIN, a password in plain words, a code that opens something, or a card's number."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    rules = [_ENGLISH] * any(word in text for word in _ENGLISH_CUES.split()) + [_CHINESE] * (not text.isascii())
    named = (match for rule in rules for match in rule.finditer(text))
    return (
        any(not _OTHER_SENSE.search(text, max(match.start() - 12, 0), match.end()) for match in named)
        or any(not _DESCRIBES.fullmatch(match[1]) for match in _IN_WORDS.finditer(text))
        or any(_is_card_number(_NOT_DIGIT.sub("", match[0])) for match in _CARD.finditer(text))
    )


def _is_card_number(digits: str) -> bool:
    """Whether it has a card's length and passes the Luhn check."""
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return len(digits) in (15, 16, 19) and sum(doubled) % 10 == 0
