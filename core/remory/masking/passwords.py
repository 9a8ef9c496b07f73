"""Passwords that a word for "password" gives away, in settings, code, markup, tables and prose."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding, looks_random, positions_of
from remory.masking.values import (
    Certainty,
    Value,
    is_about_passwords,
    is_expression,
    is_password,
    is_variable,
    value_at,
)
from remory.text.patterns import regex
from remory.text.terms import HAN
from remory.text.words import has_han

LITERALS = ("pass", "pw", "psk", "cred", "login", "kennwort", "senha", "contrase", "masterauth")
FOREIGN_LITERALS = ("密码", "密碼", "口令", "授权码", "パスワード", "비밀번호", "пароль", "Пароль")
_WORDS = rf"pass(?:word|wd|phrase|code|wort)|kennwort|senha|contrase.a|{'|'.join(FOREIGN_LITERALS)}"
_NAME = regex(
    rf"(?:(?P<word>{_WORDS}|(?<=mot de )passe|masterauth|(?<=require)pass)|(?P<short>pass|pwd?|psk)"
    r"|(?P<login>cred(?:ential)?s|login))"
    r"(?:[_-](?:prod|production|dev|stag(?:e|ing)|test|qa|live|local|old|new|confirm(?:ation)?)"
    r"|(?<=word)s(?= are )|(?<=[a-z])_?\d)?"
    r"(?:(?![a-z_])|(?<![ -~]))",
    re.IGNORECASE,
)
# "pass" is also a ticket, a verb and a stage of work.
_ABOUT_LOGGING_IN = regex(
    r"(?:user|login|account|admin|root|wi-?fi|wlan|ssid|router|ssh|ftp|vpn|smtp|mail|sql|\bdb\b|database|server|host|@)"
    r"|(?:^|\n|\b(?:my|the|new|temp) )$",
    re.IGNORECASE,
)
_OTHER_PASS = regex(
    r"(?:boarding|bus|ski|day|season|rail|render|first|second|tests?|checks?|proxy|cgi)[ _-]?$", re.IGNORECASE
)
_OWNED = regex(r"\b(?:the|my|our|your|his|her|their) (?:[\w-]{1,20} )?$", re.IGNORECASE)
_CHANGING = regex(r"\b(?:chang|(?:re)?set|updat|rotat|default)", re.IGNORECASE)

_SPACE = r"[ \t]{0,24}+"
_CLOSED = r"""(?:\\?["']\]?|\*\*|`)?"""
_ASIDE = r"(?: ?[(（][^()（）\n]{1,30}+[)）]| (?:for|of|to|on|at)(?: [\w.@'’-]{1,40}+){1,5}?)"
_ASSIGNED = regex(
    rf"{_CLOSED}{_SPACE}(?:: ?str(?:ing)?\?? (?==))?(?P<sign>:=|=>|===?|[:=：＝])(?:\*\*(?= ))?{_SPACE}", re.IGNORECASE
)
_MARKED_UP = regex(
    r"""["']? ?(?:\r?\n {1,40}+value: ?|value=(?=["']))|</(?:key|name)>\s{0,40}+<(?:string|value)>"""
    r"""|["']?(?: [\w:]{1,20}+="[^"<>\n]{0,200}+"){0,3}>(?:<!\[CDATA\[|(?=[^<\s]{1,500}+</))""",
    re.IGNORECASE,
)
_ARGUMENT = regex(r"""(?:["'], ?|\( ?|["'][)\]] ?(?:\?[:?]|\|\||or) ?)(?=["'])""")
_SAID = regex(
    rf"{_ASIDE}?(?:(?:(?:['’]s| (?:is|was|are|ist|est|es|(?:should|will|would|must|might) be|(?:re)?set to|changed to))"
    rf"(?: (?:now|still|just|currently|actually|probably))?(?: (?:re)?set to)?(?::|(?= ))| ?[:：→]| (?:->|[-–—])(?= ))"
    rf"| ?[{HAN}]{{0,6}}?(?:[是为為]|[改换換设設置]成|如下)了? ?[:：=]?|[は는은])[ \t*]{{0,4}}+",
    re.IGNORECASE,
)
_CHANGED_TO = regex(rf"{_ASIDE}? (?:to|as):? ", re.IGNORECASE)
_BESIDE = regex(rf"{_CLOSED}(?:, |，| [(](?=[^\s()]{{6,80}}[)])|{_SPACE}\|{_SPACE}|[ \t]{{1,24}}+|(?<=[{HAN}]))")
_NEXT_LINE = regex(r"(?:[|>]-?)?\s{1,24}+(?:```\w{0,12}\n)?")
_LINE_END = regex(r"""["'`]?[ \t]{0,40}+(?:[\r\n#]|$)""")
_USER_AND_SLASH = regex(r"[\w.@-]{1,64}+(?: / |[/:])")
_BOTH_NAMED = regex(r"(?:[账帐]号|用户名|user(?:name)?|login) ?(?:[/和与及&]|and)? ?$", re.IGNORECASE)
_LOGIN_IS = regex(rf"{_ASIDE}?(?: ?[:：]| is| are| with) ?", re.IGNORECASE)
_STATED_FIRST = regex(r"(?<!\S)(\S{6,80}+) (?:is|was|as) (?:the|my|our|your|his|her|their|its) (?:[\w-]{1,20} )?$")
_AFTER_STATING = regex(r"[.,;!]|$|\n| (?:for|to|of|on|at|and|now|there|here|I|we|you)\b")

_HEADING = regex(rf"[\s*`\"]*(?:[\w-]{{1,20}}[ _]?)??(?:{_WORDS}|pwd|\bpass|\bpw)[\s*`\"]*", re.IGNORECASE)
_CELL_END = regex(r"""[ *`"]{0,24}+(?:[|,;\t\r\n]|$)""")
_LONGEST_HEADER = 400
_BEFORE = 60


def find_passwords(text: str, lowered: str) -> Iterator[Finding]:
    """Yield the passwords near their names. `lowered` is the text in lower case, with the same offsets."""
    starts = positions_of(LITERALS, lowered)
    if not text.isascii():
        starts = sorted(starts + positions_of(FOREIGN_LITERALS, text))
    done = tables_done = 0
    for start in starts:
        if start < done or not (name := _NAME.match(text, start)):
            continue
        before = text[max(start - _BEFORE, 0) : start]
        if before.endswith("[masked:") or (name["short"] and not _means_password(name, before)):
            continue
        if start >= tables_done and not name["login"] and _CELL_END.match(text, name.end()):
            found, tables_done = _in_columns(text, start)
            yield from found
        for value, certainty in (
            _logins(text, name.end(), _LOGIN_IS) if name["login"] else _candidates(text, name, before)
        ):
            if value and is_password(value.text, certainty) and (value.is_quoted or not is_expression(value.text)):
                yield Finding(value.start, value.end, "password")
                done = value.end
                break
            if value and len(value.text) > 200:  # a long value is read once, however many names it holds
                done = value.end


def _means_password(name: re.Match[str], before: str) -> bool:
    """Whether `pass` or `pw` is short for it here, and is not the end of another word."""
    if before[-1:].isascii() and before[-1:].isalpha():
        is_hump = name[0][0].isupper() and before[-1].islower()
        if not (is_hump or before.lower().endswith(("store", "key", "db", "ssh", "user", "admin", "root", "bind"))):
            return False
    if name["short"].lower() != "pass":
        return True
    is_word = before[-1:] == " " and before.rstrip(" ")[-1:].isalnum()
    return not _OTHER_PASS.search(before) and (not is_word or bool(_ABOUT_LOGGING_IN.search(before)))


def _candidates(text: str, name: re.Match[str], before: str) -> Iterator[tuple[Value | None, Certainty]]:
    """Yield the values that this name may introduce, the likeliest first."""
    end, is_pass = name.end(), name[0].lower() == "pass"
    if _BOTH_NAMED.search(before):
        yield from _logins(text, end, _SAID)
    if gap := _ASSIGNED.match(text, end):
        yield _assigned(text, name, gap, before)
    elif gap := _SAID.match(text, end):
        value = value_at(text, gap.end())
        yield (
            None if is_pass and value and value.text.isupper() else value,
            Certainty.BESIDE if is_pass else Certainty.SAID,
        )
    if gap and (line := _NEXT_LINE.match(text, gap.end())):
        value = value_at(text, line.end())
        yield (
            value if value and _LINE_END.match(text, value.end) and text[value.end - 1] != ":" else None,
            Certainty.BESIDE,
        )
    if gap := _MARKED_UP.match(text, end):
        yield value_at(text, gap.end()), Certainty.SAID if is_pass or text[end] in "\"' " else Certainty.LITERAL
    if (gap := _ARGUMENT.match(text, end)) and (value := value_at(text, gap.end())):
        is_in_list = gap[0][1:2] == "," and "(" not in before.rpartition(",")[2]
        is_followed = gap[0][0] == "(" and text[value.end + 1 : value.end + 2] == ","
        if not (is_in_list or is_followed) and not is_about_passwords(value.text):
            yield value, Certainty.SAID
    if (gap := _CHANGED_TO.match(text, end)) and _CHANGING.search(before):
        yield value_at(text, gap.end()), Certainty.SAID
    is_option = before.rpartition(" ")[2].startswith("-")
    if (gap := _BESIDE.match(text, end)) and not (
        is_pass and before[-1:] in ("", " ", "\n") and "user" not in before.lower()
    ):
        value = value_at(text, gap.end())
        is_sure = bool(value and (is_option or value.is_quoted or "|" in gap[0] or _LINE_END.match(text, value.end)))
        if "," in gap[0] or "(" in gap[0]:  # only "my password, X, is long", and no list of arguments
            is_sure, value = False, value if value and _OWNED.search(before) else None
        if value and (is_sure or not is_about_passwords(value.text)) and (value.is_quoted or _is_mixed(value.text)):
            yield value, Certainty.SAID if is_sure else Certainty.BESIDE
    if name["word"] and _AFTER_STATING.match(text, end) and (stated := _STATED_FIRST.search(before)):
        value = value_at(text, name.start() - len(before) + stated.start())
        yield value if value and _is_mixed(value.text) else None, Certainty.BESIDE


def _is_mixed(value: str) -> bool:
    """Whether it has a digit, or a symbol that punctuates no sentence."""
    has_mark = any(each.isdigit() or each in "!@#$%^&+" for each in value.rstrip("!"))
    return (has_mark or looks_random(value)) and not has_han(value[0])


def _assigned(text: str, name: re.Match[str], gap: re.Match[str], before: str) -> tuple[Value | None, Certainty]:
    if not (value := value_at(text, gap.end())):
        return None, Certainty.SAID
    if (
        name[0].lower() == "pass"
        and before[-1:] not in ("_", '"', "'")
        and not name[0].isupper()
        and not value.is_quoted
    ):
        return None if is_variable(value.text) or value.text.isupper() else value, Certainty.BESIDE
    is_setting = gap[0] == "=" and (name[0].isupper() or before.rstrip(" ").endswith((";", "&", "?")))
    if value.is_quoted or is_setting:
        return value, Certainty.LITERAL
    is_own_line = not before.rpartition("\n")[2].strip(" -").count(" ") and _LINE_END.match(text, value.end)
    if gap["sign"] == ":" and is_own_line and value.text.isalpha():
        return value, Certainty.LITERAL
    is_code = is_variable(value.text) or (gap[0] == " = " and value.text.islower() and is_about_passwords(value.text))
    return None if is_code else value, Certainty.SAID


def _logins(text: str, position: int, introduction: re.Pattern[str]) -> Iterator[tuple[Value | None, Certainty]]:
    """Yield the second half of "ann / X"."""
    if (gap := introduction.match(text, position)) and (user := _USER_AND_SLASH.match(text, gap.end())):
        value = value_at(text, user.end())
        yield value if value and _is_mixed(value.text) else None, Certainty.BESIDE


def _in_columns(text: str, position: int) -> tuple[list[Finding], int]:
    """Return the passwords of the table whose header is at this position, if one is, and where reading ended."""
    start = text.rfind("\n", max(position - _LONGEST_HEADER, 0), position) + 1
    end = text.find("\n", position, start + _LONGEST_HEADER)
    if end < 0:
        return [], position
    header = text[start:end]
    mark = max("|\t,;", key=header.count)
    headings = header.split(mark)
    line_before = text[max(start - _LONGEST_HEADER, 0) : max(start - 1, 0)].rpartition("\n")[2]
    columns = [at for at, heading in enumerate(headings) if _HEADING.fullmatch(heading)]
    is_code = mark in ",;" and not all(map(str.strip, headings))
    if not columns or is_code or len(headings) < 2 or line_before.count(mark) == len(headings) - 1:
        return [], end
    found = []
    while end < len(text):
        start = end + 1
        line_end = text.find("\n", start)
        cells = text[start : line_end if line_end >= 0 else None].split(mark)
        if len(cells) != len(headings):
            break
        for at, cell in enumerate(cells):
            if at in columns and " " not in (value := cell.strip(" \r*`\"'")) and _is_cell_password(value):
                found.append(Finding(first := start + cell.index(value), first + len(value), "password"))
            start += len(cell) + 1
        end = start - 1
    return found, end


def _is_cell_password(value: str) -> bool:
    return is_password(value, Certainty.SAID) and not is_expression(value)
