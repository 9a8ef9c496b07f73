"""The English rules: for each verb, what may follow it and which attribute that gives."""

import re
from functools import cache
from typing import NamedTuple

from remory.language.relations.english_words import (
    ANY_JOB,
    END,
    JOB,
    NAME,
    PLACE,
    PROJECT,
    STATUS,
    TEAM,
    THING,
    TOOL,
    VERSION,
    WORD,
)
from remory.language.relations.findings import Change
from remory.text.patterns import regex


class Rule(NamedTuple):
    verbs: str
    change: Change
    pattern: str


# What verbs say of their subjects. A pattern matches what follows the verb. Each named group is an attribute, and
# `old_` marks a value that has ended. The group `about` names another subject. An empty group takes its value from
# elsewhere: `any_` is whichever the subject had, `verb_` for the verb, and `subject_` for the subject.
_A = "(?:an? |the |our |its |their )?(?:new )?"
_FIRM = rf"(?:the )?{NAME}(?:{END}|(?=['’]s {TEAM}))"
_CLUB = rf"the (?:{WORD} ){{1,3}}(?:club|committee|board|band|choir|guild|council)\b"
_FROM = rf"(?:over |back )?(?:from (?:(?P<old_team>{TEAM})|{WORD}(?: {WORD})?) )?"
_WORK = "work works working worked"
_BE = "am is are was were been"
_MOVE = "moved moves relocated relocates"
_SWITCH = "switched switches migrated migrates moved moves"


RULES = [
    Rule(_WORK, "holds", rf"(?:on|in|with|for) (?P<team>{TEAM})"),
    Rule(_WORK, "holds", rf"(?:remotely |full-time |part-time )?(?:at|for) (?P<employer>{_FIRM})"),
    Rule(_WORK, "holds", rf"as {_A}(?P<role>{ANY_JOB})"),
    Rule(_WORK, "holds", rf"on (?P<works_on>{THING})"),
    Rule(_WORK, "holds", rf"(?:closely )?with (?P<works_with>{NAME}){END}"),
    Rule("teach teaches", "holds", rf"(?:{WORD} )?at (?P<employer>{_FIRM})"),
    Rule("joined joins rejoined", "begins", rf"(?P<team>{TEAM})"),
    Rule("joined joins rejoined", "begins", rf"(?P<works_on>{PROJECT}){END}|(?P<member_of>{_CLUB})"),
    Rule("joined joins rejoined", "begins", rf"(?P<employer>{_FIRM})(?! (?:for|at|to|with) )"),
    Rule(
        f"{_MOVE} transferred transfers switched reassigned assigned", "begins", rf"{_FROM}(?:in)?to (?P<team>{TEAM})"
    ),
    Rule("transferred transfers", "begins", rf"{_FROM}to (?:the )?(?P<location>{NAME}) office"),
    Rule("transferred transfers", "begins", rf"{_FROM}to (?P<team>{WORD}(?: {WORD})?){END}"),
    Rule(_MOVE, "begins", rf"(?:back |house )?(?:from (?P<old_home>{PLACE}) )?to (?P<home>{PLACE})"),
    Rule("returned", "begins", rf"to (?P<team>{TEAM})"),
    Rule(_SWITCH, "begins", rf"(?:from (?P<old_uses>{TOOL}) )?to (?P<uses>{TOOL})"),
    Rule("replaced", "begins", rf"(?P<old_uses>{TOOL}) with (?P<uses>{TOOL})"),
    Rule("adopted chose", "begins", rf"(?P<uses>{TOOL})(?= for| as| over)"),
    Rule("dropped", "ends", rf"(?P<uses>{TOOL})(?! at| in| off)"),
    Rule("left leaves quit quits resigned retired", "ends", rf"(?:from )?(?P<team>{TEAM})"),
    Rule("left", "begins", rf"(?P<old_member_of>{NAME}) (?:for|to join) (?P<employer>{_FIRM})"),
    Rule("left leaves", "ends", rf"(?P<works_on>{PROJECT}){END}|(?P<member_of>{_CLUB}|{_FIRM}(?! an?\b| the\b))"),
    Rule("quit quits left resigned retired", "ends", rf"(?:from |\w+ job at )?(?P<employer>{_FIRM})(?! an?\b| the\b)"),
    Rule("left quit resigned retired", "ends", rf"(?:the company|(?:my|his|her) job|$){END}(?P<any_employer>)"),
    Rule("left", "ends", rf"the team{END}(?P<any_team>)"),
    Rule("stepped resigned", "ends", rf"(?:down )?as {_A}(?P<role>{ANY_JOB})"),
    Rule("hired", "begins", rf"(?P<about>{NAME})(?: as {_A}(?P<role>{ANY_JOB}))?{END}(?P<subject_employer>)"),
    Rule("fired laid", "ends", rf"(?:off )?(?:from|by) (?P<employer>{_FIRM})"),
    Rule("hired", "begins", rf"(?:by|at) (?P<employer>{_FIRM})"),
    Rule("employed", "holds", rf"(?:by|at) (?P<employer>{_FIRM})"),
    Rule(
        "started starts got took accepted",
        "begins",
        rf"(?:an? (?:new )?(?:job|position|role|offer) )?at (?P<employer>{_FIRM})",
    ),
    Rule("started starts got took accepted", "begins", rf"(?:a (?:new )?job )?as {_A}(?P<role>{JOB})"),
    Rule("promoted", "begins", rf"(?:from (?P<old_role>{ANY_JOB}) )?to {_A}(?P<role>{ANY_JOB})"),
    Rule("became becomes made appointed named", "begins", rf"{_A}(?P<role>{JOB})"),
    Rule("live lives living lived settled resides", "holds", rf"in (?P<home>{PLACE})"),
    Rule("based located headquartered", "holds", rf"in (?P<location>{PLACE})"),
    Rule("born grew", "holds", rf"(?:up )?in (?P<hometown>{PLACE})"),
    Rule("study studies studying studied", "holds", rf"(?:{WORD} ){{0,2}}at (?P<school>{_FIRM})"),
    Rule("graduated", "ends", rf"from (?P<school>{_FIRM})"),
    Rule("report reports reporting reported", "holds", rf"(?:directly )?to (?P<manager>{NAME}){END}"),
    Rule("married marries", "begins", rf"(?:to )?(?P<partner>{NAME}){END}"),
    Rule("divorced", "ends", rf"(?:from )?(?P<partner>{NAME}){END}"),
    Rule("manage manages managing", "holds", rf"(?P<manages>{NAME}){END}"),
    Rule("changed switched", "begins", rf"teams?,? {_FROM}to (?P<team>{TEAM})"),
    Rule("launched shipped", "begins", r"(?P<verb_status>)$"),
    Rule("upgraded updated bumped", "begins", rf"(?P<about>{THING}) (?:from {VERSION} )?to (?P<version>{VERSION})"),
    Rule("decided", "begins", rf"(?:to use|on) (?P<uses>{TOOL})"),
    Rule("run runs running hosted deployed", "holds", rf"(?:on|to) (?P<runs_on>{TOOL})"),
    Rule("lead leads leading led runs manage manages managing heads", "holds", rf"(?:up )?(?P<leads>{TEAM}|{THING})"),
    Rule("took", "begins", rf"over (?P<leads>{TEAM}|{THING})"),
    Rule("maintain maintains maintaining", "holds", rf"(?P<maintains>{THING})"),
    Rule("own owns owned", "holds", rf"(?:an? )?(?P<owns>{THING})"),
    Rule("bought acquired", "begins", rf"(?:an? )?(?P<owns>{THING})(?! an?\b| the\b| some\b)"),
    Rule("sold", "ends", rf"(?:my |his |her )?(?P<owns>{THING})"),
    Rule("founded co-founded", "begins", rf"(?P<founded>{THING})"),
    Rule("use uses using", "holds", rf"(?P<uses>{TOOL})"),
    Rule("written built", "holds", rf"(?:in|with|on) (?P<uses>{TOOL})"),
    Rule("depend depends rely relies", "holds", rf"on (?P<depends_on>{THING}|{TOOL})"),
    Rule("belongs", "holds", rf"to (?P<team>{TEAM})"),
    Rule(
        "upgraded updated bumped downgraded", "begins", rf"(?:from {VERSION} )?to (?:version )?(?P<version>{VERSION})"
    ),
    Rule(_BE, "holds", rf"(?:at|on) (?:version |(?=v\d))(?P<version>{VERSION})"),
    Rule(_BE, "holds", rf"(?:back )?(?:on|in|with|part of|a member of) (?P<team>{TEAM})"),
    Rule(_BE, "holds", rf"part of (?P<part_of>{THING})|a member of (?P<member_of>{_CLUB}|{THING})"),
    Rule(_BE, "holds", rf"(?:in charge of|the (?:tech )?(?:lead|head) (?:of|for|on)) (?P<leads>{TEAM}|{THING})"),
    Rule(_BE, "holds", rf"responsible for (?P<maintains>{THING})"),
    Rule(_BE, "holds", rf"(?:originally )?from (?P<hometown>{PLACE})"),
    Rule(_BE, "holds", rf"{_A}(?P<role>{JOB})"),
    Rule(_BE, "holds", rf"(?P<status>{STATUS})"),
    Rule("known called goes go", "holds", rf"(?:as|by) (?P<alias>{NAME}){END}"),
]


PASSIVES = {
    "led": "leads",
    "run": "leads",
    "managed": "leads",
    "maintained": "maintains",
    "owned": "owns",
    "acquired": "owns",
    "founded": "founded",
    "used": "uses",
}
OVER = frozenset(("worked", "lived", "studied", "reported", "led", "owned", "was", "were"))
"""Without "has", these say that something is no longer so."""
PLURAL = frozenset(("use", "run", "live", "depend", "rely", "work", "own", "lead", "manage", "report", "are", "were"))
VERBS = frozenset(verb for rule in RULES for verb in rule.verbs.split()) | PASSIVES.keys()


JOB_ATTRIBUTES = frozenset(("team", "employer", "role"))
MORE_OF_A_JOB = (
    rf",? as {_A}(?P<role>{ANY_JOB})|(?: on| in| of|['’]s) (?P<team>{TEAM})| (?:at|for|of|with) (?P<employer>{_FIRM})"
)


@cache
def rules_for(verb: str) -> list[tuple[re.Pattern[str], Change]]:
    """Return a verb's patterns in order, each with the change that it states."""
    return [(regex(rule.pattern), rule.change) for rule in RULES if verb in rule.verbs.split()]
