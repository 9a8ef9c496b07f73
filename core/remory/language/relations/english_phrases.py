"""English that needs no verb rule: aliases, "my sister Ann" and "X's A is V", in their several forms."""

import re

from remory.language.relations.attributes import ALIAS, ATTRIBUTES, attribute_named
from remory.language.relations.english_words import END, JOB, KIN, NAME, PROJECT, TEAM, WORD, kind_by_shape, tidy
from remory.language.relations.findings import Change
from remory.language.relations.names import OWNER
from remory.language.relations.sentence import Sentence
from remory.text.patterns import regex

_WHOSE = rf"(?P<whose>\b(?:[Mm]y|[Oo]ur|[Hh]is|[Hh]er|[Ii]ts)|(?:(?:[Tt]he )?[Uu]ser|{PROJECT}|\b{NAME})['’]s)"
_ALSO_CALLED = r"(?:(?:also|better|formerly) (?:known as|called)|known as|a\.?k\.?a\.?|nicknamed|(?:who )?goes by)"
_ALIAS = regex(
    rf"\b(?P<name>{NAME})(?:(?:,| \(| is)? ?{_ALSO_CALLED} [\"“]?(?P<told>{NAME}|[a-z]+\d\w*)[\"”]?[,)]?"
    rf"| \([\"“]?(?P<aside>{NAME}|[a-z]+\d\w*)[\"”]?\))"
)
_CALL_ME = regex(rf"(?:^|[Pp]lease |can |[Jj]ust |[Ff]riends )[Cc]all me ({NAME}){END}")
_COUPLE = regex(rf"\b({NAME}) and ({NAME}) (?:got|are|were) married")
_KIN = regex(rf"{_WHOSE} (?:new |older |younger |little |big )?(?P<kin>{KIN}),? (?P<name>{NAME})(?:,(?= [a-z]))?")
_KIN_AFTER = regex(rf"\b(?P<name>{NAME})(?P<link>,| is(?: now)?) {_WHOSE} (?:new )?(?P<kin>{KIN}){END},?")
_JOB_AFTER = regex(rf"\b(?P<name>{NAME}), (?:an?|our|the) (?:new )?(?P<job>{JOB})(?: at (?P<firm>{NAME}))?,")
_IS = (
    r" (?P<verb>is no longer|is not|isn['’]t|is|(?:has )?(?:changed|moved) (?:from \S+ )?to)"
    r"(?: now| still| currently)?(?: called| named)? (?P<value>.+?)(?=$|[;(]|,(?! ?\d)| (?:and|but|because|so|now)\b)"
)
_ATTRIBUTE = rf"(?P<attribute>{WORD}(?: {WORD}){{0,2}})"
_START = r"(?:^|(?<=[,;:] )|(?<=and )|(?<=but )|(?<=that )|(?<=Now ))"
_POSSESSED = regex(rf"{_START}{_WHOSE} {_ATTRIBUTE}{_IS}")
_OF = regex(rf"{_START}[Tt]he {_ATTRIBUTE} (?:of|for) (?P<whose>{PROJECT}|{TEAM}|{NAME}){_IS}")
_BARE = regex(rf"^(?P<whose>{PROJECT}|{NAME}) (?P<attribute>version|status|deadline|budget|port){_IS}")
_ENTITY_VALUE = regex(rf"(?:in )?({TEAM}|(?:the )?{NAME})(?![\w'’])")
_NOT_A_VALUE = regex(r"(?:not|that|to|very|really|so|too|going|\w+ing (?:an?|the|to|in|on|at|for))\b")
_LASTING = regex(r"favou?rite_|birthday$")
_NAMES = regex(rf"(?<![\w/\\.@#`-])(?:(?:[Tt]he |[Oo]ur ){TEAM}|{NAME})(?![\w/\\=(`])")
_MET = regex(r"\b(?:met(?: with)?|[Aa]sk(?:ed)?|told|(?:talked|spoke|lunch|dinner|coffee|call) (?:to|with)) $", re.I)


def _holder(sentence: Sentence, whose: str) -> str | None:
    whose = re.sub(r"['’]s$", "", whose)
    match whose.lower():
        case "my" | "our":
            return OWNER
        case "user" | "the user":
            return None if sentence.is_chat else OWNER
        case "his" | "her":
            return sentence.thread.person
        case "its":
            return sentence.thread.thing
    return tidy(whose)


def _is_short_for(short: str, name: str) -> bool:
    """ "Robert (Bob)" and "Amazon Web Services (AWS)", but not "Ann (Acme)" or "Paris (France)"."""
    first, lower = name.split()[0].lower(), short.lower()
    if short.isupper() or not short.isalpha():
        letters = iter(name.lower())
        return lower[0] == first[0] and all(letter in letters for letter in lower if letter.isalpha())
    if " " in short or len(short) > len(first):
        return False
    return lower[:3] in first or lower[:2] == first[:2] or lower in _NICKNAMES.get(first, "").split()


_NICKNAMES = {
    "robert": "bob bobby",
    "william": "bill billy",
    "richard": "dick",
    "margaret": "peggy meg",
    "edward": "ted ned",
    "theodore": "ted teddy",
    "james": "jim jimmy",
    "john": "jack",
    "henry": "hank harry",
    "anthony": "tony",
    "thomas": "tom tommy",
    "elizabeth": "betty betsy",
    "rebecca": "becky",
    "alexander": "sasha",
}


def without_asides(sentence: Sentence) -> str:
    """Notes what is said in passing about a name, and leaves the name alone in its place."""

    def alias(match: re.Match[str]) -> str:
        name, other = tidy(match["name"]), match["told"] or match["aside"]
        if name and (match["told"] or _is_short_for(other, name)):
            sentence.claim(name, ALIAS, other)
        return match["name"]

    def kin(match: re.Match[str]) -> str:
        holder, name = _holder(sentence, match["whose"]), tidy(match["name"])
        if not (holder and name):
            return match[0]
        _relate(sentence, holder, match["kin"], name)
        return match["name"]

    def job(match: re.Match[str]) -> str:
        if name := tidy(match["name"]):
            sentence.claim(name, "role", match["job"])
            sentence.claim(name, "employer", match["firm"] or "")
        return match["name"]

    text = sentence.text
    if re.search(r"\(|known as|called|a\.?k\.?a|nicknamed|goes by", text):
        text = _ALIAS.sub(alias, text)
    if " married" in text:
        text = _COUPLE.sub(r"\1 married \2", text)
    if "all me " in text and (called := _CALL_ME.search(text)) and (name := tidy(called[1])):
        sentence.claim(OWNER, ALIAS, name)
    if re.search(KIN, text):
        text = _KIN_AFTER.sub(kin, _KIN.sub(kin, text))
    return _JOB_AFTER.sub(job, text) if text.count(",") > 1 else text


def _relate(sentence: Sentence, holder: str, kin: str, name: str) -> None:
    sentence.findings.name(name, "other" if kin in ("dog", "cat") else "person")
    sentence.findings.claim(holder, attribute_named(kin), name, sentence.quote, to_entity=True)
    sentence.thread.person = name


def read_attributes(sentence: Sentence) -> None:
    if " is" not in sentence.text and "ed " not in sentence.text:
        return
    for pattern in (_POSSESSED, _OF, _BARE):
        for match in pattern.finditer(sentence.text):
            if holder := _holder(sentence, match["whose"]):
                _read_attribute(sentence, holder, match)


def _read_attribute(sentence: Sentence, holder: str, match: re.Match[str]) -> None:
    attribute, value = attribute_named(match["attribute"]), match["value"].strip('"“” ')
    known, named = ATTRIBUTES.get(attribute), _ENTITY_VALUE.match(value)
    is_negated = "no" in match["verb"] or "n'" in match["verb"].replace("’", "'")
    if attribute in ("lead", "tech_lead", "owner", "maintainer") and named and (who := tidy(named[1])):
        role = {"owner": "owns", "maintainer": "maintains"}.get(attribute, "leads")
        sentence.claim(who, role, holder, "ends" if is_negated else "holds")
        return
    if known and known.target:
        is_team = known.target == "team" and re.fullmatch(WORD, value) and not sentence.is_chat
        value = (tidy(named[1]) or "") if named else value if is_team else ""
    elif re.fullmatch(KIN, match["attribute"]):
        if named and not is_negated and (name := tidy(named[1])):
            _relate(sentence, holder, attribute, name)
        return
    elif _NOT_A_VALUE.match(value) or len(value.split()) > 8 or (sentence.is_chat and not _LASTING.match(attribute)):
        return
    if value:
        if (kind := kind_by_shape(holder)) != "other":
            sentence.findings.name(holder, kind)
        change: Change = "holds" if match["verb"].startswith("is") else "begins"
        sentence.claim(holder, attribute, re.sub(r"^an? ", "", value), "ends" if is_negated else change)


def last_met(text: str) -> str | None:
    """ "Ravi", in "talked to Ravi"."""
    met = [name[0] for name in _NAMES.finditer(text) if _MET.search(text, 0, name.start())]
    return tidy(met[-1]) if met else None
