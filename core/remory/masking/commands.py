"""Passwords that a program's syntax marks: options such as `-p`, arguments in a known place, and login calls."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding, is_stand_in, positions_of
from remory.masking.values import Certainty, is_password, value_at
from remory.text.patterns import regex

_OPTION = regex(r" (?:(-[pPaw])( ?)|(?:-[uU]|--user)[ =]?[\"']?[\w.@\\-]{1,128}+([:%,])(?!\d+\b))")
_COMMAND_START = regex(r"(?s).*(?:[|;&]|(?<!\\)\n)")
_COMMAND_CHARACTERS = 300
_USER_OPTION = regex(r" (?:-[uU]|--user(?:name)?)\b")
_PORT = regex(r"\d{1,5}(?:[:.-]\d+)*(?:/(?:tcp|udp))?")
_ATTACHED = regex(r"\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar|sshpass)\b")
_PROGRAMS = {
    "-p": regex(r"\b(?:mongo[a-z]*|sshpass|(?:docker|podman|nerdctl|buildah|skopeo|registry|az|oc|cf) login) "),
    "-P": regex(r"\b(?:sqlcmd|bcp|[it]sql|(?:un)?zip|mosquitto_\w+|ipmitool) "),
    "-a": regex(r"\b(?:redis|valkey|keydb)-(?:cli|benchmark) "),
    "-w": regex(r"\b(?:ldap[a-z]+|add-(?:generic|internet)-password) "),
    ":": regex(r"\b(?:curl|wget|https?)\b"),
    "%": regex(r"\b(?:smb[a-z]+|rpcclient|net) "),
    ",": regex(r"\blftp "),
}

_WORD = r"[^\s]{1,80}+"
_USER = r"[\w.@-]{1,64}+"
# After each literal, what comes before the password.
_PLACES = {
    "identified ": regex(r"identified (?:with \w{1,40} )?by (?=['\"]|[^\s;]{0,60}\d[^\s;]{0,60};)"),
    "htpasswd -": regex(rf"htpasswd -(?:(?=[a-z]*n)[a-z]*b[a-z]*|[a-z]*b[a-z]*(?: -[a-z]+){{0,3}} {_WORD}) {_USER} "),
    " pass:": regex(r"-pass(?:in|out|word)? pass:"),
    "net user ": regex(rf"net user {_USER} (?=[^\s/]{{0,60}}\d)"),
    "rabbitmqctl ": regex(rf"rabbitmqctl (?:add_user|change_password) {_USER} "),
    "-securestring ": regex(r"securestring (?:-string )?(?=[\"'])"),
    "echo ": regex(
        rf"echo (?:-n )?(?:[\"']?{_USER}:(?={_WORD} ?\| ?(?:sudo )?chpasswd)"
        rf"|(?={_WORD} ?\| ?(?:sudo -s |[^|\n]{{0,120}}(?:password-|passwd --)stdin)))"
    ),
    " /p:": regex(r" /p:(?![^\s=]{1,80}=)(?=[^\s]{0,60}\d)"),
}
_LOGIN_CALL = regex(r"""(?:auth ?= ?|auth|login|credentials?)\( ?["'][^"'\n]{1,80}+["'], ?(?=["'])""")
# Go's and Oracle's connection strings, which are no URLs.
_DATA_SOURCES = {
    ("@tcp(", "@unix("): regex(r"(?<![\w:])\w{1,64}+:([^\s\"']{1,128}?)@(?:tcp|unix)\("),
    ("sqlplus ", ":thin:"): regex(r"(?:sqlplus (?:-\w+ )?|:thin:)\w{1,64}+/([^\s\"']{1,128})@"),
}

CALLS = ("auth", "login", "credential")
LITERALS = (" -", "@", *_PLACES)


def find_command_passwords(text: str, lowered: str) -> Iterator[Finding]:
    if " -" in text:
        yield from filter(None, (_after_option(text, option) for option in _OPTION.finditer(text)))
    for literal in filter(lowered.__contains__, _PLACES):
        for place in _PLACES[literal].finditer(lowered):
            if (value := value_at(text, place.end())) and not is_stand_in(value.text):
                yield Finding(value.start, value.end, "password")
    for literals, pattern in _DATA_SOURCES.items() if "@" in text else ():
        if any(map(lowered.__contains__, literals)):
            found = (each for each in pattern.finditer(text) if not is_stand_in(each[1]))
            yield from (Finding(*each.span(1), "password") for each in found)


def find_login_calls(text: str, lowered: str) -> Iterator[Finding]:
    """Yield the second argument of calls such as `login("ann", "…")`."""
    for start in positions_of(CALLS, lowered):
        value = value_at(text, call.end()) if (call := _LOGIN_CALL.match(lowered, start)) else None
        if value and is_password(value.text, Certainty.SAID):
            yield Finding(value.start, value.end, "password")


def _after_option(text: str, option: re.Match[str]) -> Finding | None:
    if not (value := value_at(text, option.end())) or value.text[0] == "-" or is_stand_in(value.text):
        return None
    start = max(option.start() - _COMMAND_CHARACTERS, 0)
    if earlier := _COMMAND_START.match(text, start, option.start()):
        start = earlier.end()
    command = text[start : option.start() + 1]
    name, is_spaced = option[1] or option[3], bool(option[2])
    if _PROGRAMS[name].search(command):
        is_secret = True
    elif name == ":":
        is_secret = is_password(value.text, Certainty.BESIDE) and "docker" not in command
    elif name not in ("-p", "-P") or _PORT.fullmatch(value.text):
        is_secret = False
    elif name == "-p" and _ATTACHED.search(command):
        # After a space comes the database's name, unless someone has slipped.
        is_secret = not is_spaced or (is_password(value.text, Certainty.BESIDE) and not value.text.islower())
    else:
        is_secret = is_spaced and bool(_USER_OPTION.search(command)) and is_password(value.text, Certainty.BESIDE)
    return Finding(value.start, value.end, "password") if is_secret else None
