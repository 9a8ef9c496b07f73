"""Reading English clauses: a subject, perhaps a negation, and a verb that the rules know."""

import re
from collections.abc import Iterator

from remory.language.relations.attributes import ALIAS, ATTRIBUTES, MEMBER_OF, attribute_named
from remory.language.relations.english_verbs import (
    JOB_ATTRIBUTES,
    MORE_OF_A_JOB,
    OVER,
    PASSIVES,
    PLURAL,
    VERBS,
    rules_for,
)
from remory.language.relations.english_words import (
    END,
    JOB,
    KIN,
    NAME,
    PROJECT,
    TEAM,
    THING,
    TOOL,
    WORD,
    clean_name,
    kind_by_shape,
)
from remory.language.relations.findings import ANY_VALUE, Change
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


_UNREAL = regex(
    r"\b(?:if|whether|unless|maybe|perhaps|suppose|imagine|pretend|assume|assuming|wish|hope|dreamt?|dreamed|doubt"
    r"|rumou?r|not true|false that|not sure|for example|e\.g|let's say|translate|act as)\b",
    re.IGNORECASE,
)
_AUXILIARIES = (
    r"(?:['’](?:m|s|ve|re)| (?:am|is|are|was|were|has|have|had|been|does|do|did|got)(?:n['’]t)?| used to| no longer"
    r"| (?:not|never|now|also|still|just|recently|currently|already|finally|officially|then|later|both|actually"
    r"|previously|formerly|once|first|mostly|mainly|originally|stopped|started|began|be)\b)"
)
_PRONOUN = r"(?i:I|we|he|she|it|who|which|(?:the )?user)\b"
_CLAUSE = regex(
    rf"(?:^|(?P<joint>[,;:](?: and| but| so)?| and| but| so| that| because| then| since| when| after| [-–—]|(?= who ))"
    rf"|(?<=said)|(?<=says)|(?<=told me))(?: ?(?i:now|then|actually|currently),?(?= (?:[A-Z]|s?he |we )))?"
    rf"(?: ?(?P<subject>{_PRONOUN}|{PROJECT}|(?:The|Our) {TEAM}|(?:The )?{NAME}"
    rf"(?: and (?:I\b|{NAME}))?)(?: and (?:my|his|her) [a-z]+)?,?)?(?P<helpers>{_AUXILIARIES}*+)(?=(?P<rest> .*|$))"
)
_BEING = regex(r"(?:['’](?:m|s|re)|\b(?:am|is|are|was|were|been|be)(?:n['’]t)?)\b")
_NEGATION = regex(r"n['’]t|\b(?:not|no longer|stopped)\b")
_OVER = regex(r"\b(?:used to|previously|formerly|once|had)\b")
_PERFECT = regex(r"\b(?:has|have)\b|['’](?:ve|s)")
_NEXT_WORD = regex(r" ([a-z-]+) ?")
_BY = regex(rf"by ({TEAM}|{THING})")
_MORE_OF_A_JOB = regex(MORE_OF_A_JOB)
_MORE_OF_A_LIST = regex(rf"(?:,? and|,) ({TOOL}|{PROJECT}{END})")
_VERSIONED = regex(r"(.+) v?\d[\d.]*")
_UNCAPITALISED = regex(r"[a-z]+ (?:joined|transferred|works at|reports to|(?:moved|left|is on) .+ team)\b")
_ACTIVITY = regex(r"[A-Z][a-z]{3,}(?:ing|tion|ment)")
"""Such as "Logging", whose capital is the sentence's."""
_GATE = regex(r"[a-z-]+")
_LASTING_IN_CHAT = {"uses", "owns", "runs_on", "version", "depends_on", "status", "part_of", "works_with"}


def read_english(sentence: Sentence) -> None:
    """Add the claims of an English sentence to its findings."""
    if not _UNREAL.search(sentence.text):
        if not sentence.is_chat and _UNCAPITALISED.match(sentence.text):
            sentence.text = sentence.text[0].upper() + sentence.text[1:]
        sentence.text = _without_asides(sentence)
        _read_attributes(sentence)
        if "'" in sentence.text or "’" in sentence.text or not VERBS.isdisjoint(_GATE.findall(sentence.text)):
            sentence.extract_dates()
            _read_clauses(sentence)


def _holder(sentence: Sentence, whose: str) -> str | None:
    whose = re.sub(r"['’]s$", "", whose)
    match whose.lower():
        case "my" | "our":
            return OWNER
        case "user" | "the user":
            return None if sentence.is_chat else OWNER
        case "his" | "her":
            return sentence.antecedents.person
        case "its":
            return sentence.antecedents.thing
    return clean_name(whose)


def _is_short_for(short: str, name: str) -> bool:
    """Whether one name abbreviates the other: "Robert (Bob)" and "Amazon Web Services (AWS)", but not "Ann (Acme)"."""
    first, lower = name.split()[0].lower(), short.lower()
    if short.isupper() or not short.isalpha():
        letters = iter(name.lower())
        return lower[0] == first[0] and all(letter in letters for letter in lower if letter.isalpha())
    if " " in short or len(short) > len(first):
        return False
    return lower[:3] in first or lower[:2] == first[:2] or lower in _NICKNAMES.get(first, "").split()


def _without_asides(sentence: Sentence) -> str:
    """Record what is said in passing about a name, and return the sentence with the name alone in its place."""

    def alias(match: re.Match[str]) -> str:
        name, other = clean_name(match["name"]), match["told"] or match["aside"]
        if name and (match["told"] or _is_short_for(other, name)):
            sentence.claim(name, ALIAS, other)
        return match["name"]

    def kin(match: re.Match[str]) -> str:
        holder, name = _holder(sentence, match["whose"]), clean_name(match["name"])
        if not (holder and name):
            return match[0]
        _relate(sentence, holder, match["kin"], name)
        return match["name"]

    def job(match: re.Match[str]) -> str:
        if name := clean_name(match["name"]):
            sentence.claim(name, "role", match["job"])
            sentence.claim(name, "employer", match["firm"] or "")
        return match["name"]

    text = sentence.text
    if re.search(r"\(|known as|called|a\.?k\.?a|nicknamed|goes by", text):
        text = _ALIAS.sub(alias, text)
    if " married" in text:
        text = _COUPLE.sub(r"\1 married \2", text)
    if "all me " in text and (called := _CALL_ME.search(text)) and (name := clean_name(called[1])):
        sentence.claim(OWNER, ALIAS, name)
    if re.search(KIN, text):
        text = _KIN_AFTER.sub(kin, _KIN.sub(kin, text))
    return _JOB_AFTER.sub(job, text) if text.count(",") > 1 else text


def _relate(sentence: Sentence, holder: str, kin: str, name: str) -> None:
    sentence.findings.name(name, "other" if kin in ("dog", "cat") else "person")
    sentence.findings.claim(holder, attribute_named(kin), name, sentence.quote, to_entity=True)
    sentence.antecedents.person = name


def _read_attributes(sentence: Sentence) -> None:
    """Read statements such as "Ann's manager is Bob" and "the status of Atlas is blocked"."""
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
    if attribute in ("lead", "tech_lead", "owner", "maintainer") and named and (who := clean_name(named[1])):
        role = {"owner": "owns", "maintainer": "maintains"}.get(attribute, "leads")
        sentence.claim(who, role, holder, "ends" if is_negated else "holds")
        return
    if known and known.target:
        is_team = known.target == "team" and re.fullmatch(WORD, value) and not sentence.is_chat
        value = (clean_name(named[1]) or "") if named else value if is_team else ""
    elif re.fullmatch(KIN, match["attribute"]):
        if named and not is_negated and (name := clean_name(named[1])):
            _relate(sentence, holder, attribute, name)
        return
    elif _NOT_A_VALUE.match(value) or len(value.split()) > 8 or (sentence.is_chat and not _LASTING.match(attribute)):
        return
    if value:
        if (kind := kind_by_shape(holder)) != "other":
            sentence.findings.name(holder, kind)
        change: Change = "holds" if match["verb"].startswith("is") else "begins"
        sentence.claim(holder, attribute, re.sub(r"^an? ", "", value), "ends" if is_negated else change)


def _last_met(text: str) -> str | None:
    """Return the last person whom the text tells of meeting: "Ravi", in "talked to Ravi"."""
    met = [name[0] for name in _NAMES.finditer(text) if _MET.search(text, 0, name.start())]
    return clean_name(met[-1]) if met else None


def _read_clauses(sentence: Sentence) -> None:
    text, subjects = sentence.text, list[str]()
    heads = [head for head in _CLAUSE.finditer(text) if _is_head(head)]
    for number, head in enumerate(heads):
        if head["subject"]:
            subjects = _subjects(sentence, head)
        elif not head["joint"]:
            subjects = []
        first = head.start() + 1 if number else 0
        clause = range(first, heads[number + 1].start() + 1 if number + 1 < len(heads) else len(text) + 1)
        # In "Tests use pytest", the capital is the sentence's.
        word = _NEXT_WORD.match(head["rest"])
        is_plural = word and word[1] in PLURAL and not re.search(r"does|did|used to", head["helpers"])
        if (is_plural or " are" in head["helpers"]) and len(subjects) == 1 and subjects != [OWNER]:
            continue
        for subject in subjects:
            _read_predicate(sentence, subject, head, clause)


def _is_head(head: re.Match[str]) -> bool:
    """Whether a match of `_CLAUSE` really starts a clause."""
    word = _NEXT_WORD.match(head["rest"])
    if head["helpers"].strip() or (word and word[1] in VERBS):
        return True
    if head["subject"] and head["rest"].startswith((" who ", " which ")):
        return True
    return bool(head["subject"] and word and word[1].endswith(("s", "ed")) and word[1] != "as")


def _subjects(sentence: Sentence, head: re.Match[str]) -> list[str]:
    written, antecedents = head["subject"], sentence.antecedents
    match written.lower():
        case "i" | "we":
            return [OWNER]
        case "user" | "the user":
            return [] if sentence.is_chat else [OWNER]
        case "he" | "she":
            if met := _last_met(sentence.text[: head.start()]):
                antecedents.person = met
            return [antecedents.person] if antecedents.person else []
        case "it":
            return [antecedents.thing] if antecedents.thing else []
        case "who" | "which":
            before = re.search(rf"(?:{TEAM}|{THING}),?$", sentence.text[: head.start()])
            return [name] if before and (name := clean_name(before[0].rstrip(","))) else []
    if _ACTIVITY.fullmatch(written):
        return []
    names = [OWNER if part == "I" else clean_name(part) for part in written.split(" and ")]
    for name in names:
        if name and name != OWNER:
            if kind_by_shape(name) == "other":
                antecedents.person = name
            antecedents.thing = name
    return [name for name in names if name]


def _read_predicate(sentence: Sentence, subject: str, head: re.Match[str], clause: range) -> None:
    helpers, rest = head["helpers"], head["rest"]
    word, being = _NEXT_WORD.match(rest), _BEING.search(helpers)
    readings = [(word[1], rest[word.end() :])] if word and word[1] in VERBS else []
    if helpers.endswith((" got", " started")):
        readings.append((helpers.split()[-1], rest[1:]))
    if being and not (helpers.startswith(("'s", "’s")) and not rest.startswith((" a ", " an ", " the ", " on "))):
        readings.append(("was" if re.search(r"\bw(?:as|ere)", helpers) else "is", rest[1:]))
    for verb, words in readings:
        if being and verb in PASSIVES and (by := _BY.match(words)) and (agent := clean_name(by[1])):
            if not _NEGATION.search(helpers):
                _add_claim(sentence, agent, PASSIVES[verb], subject, "holds", clause, False)
            return
        for pattern, change in rules_for(verb):
            if not (match := pattern.match(words)):
                continue
            if "never" in helpers or (change != "holds" and _NEGATION.search(helpers)):
                return
            is_past = change == "holds" and _is_past(verb, helpers) and "status" not in match.re.groupindex
            if _NEGATION.search(helpers):
                change, is_past = "ends", False
            elif change != "ends" and ("also" in helpers or words.endswith((" too", " as well"))):
                change = "adds"
            elif change == "holds" and re.search(r"started|began", helpers):
                change = "begins"
            about = clean_name(other) if (other := match.groupdict().get("about")) else subject
            elsewhere = {"any": ANY_VALUE, "verb": verb, "subject": subject}
            for group, value in _values(match) if about else ():
                mark, _, attribute = ("", "", group) if group in ATTRIBUTES else group.rpartition("_")
                if group.startswith("old_"):
                    _add_claim(sentence, subject, group[4:], value, "ends", clause, False)
                elif about and group != "about" and (mark != "subject" or subject != OWNER):
                    _add_claim(sentence, about, attribute, value or elsewhere[mark], change, clause, is_past)
            return


def _is_past(verb: str, helpers: str) -> bool:
    if _OVER.search(helpers) or (re.search(r"\bw(?:as|ere)\b", helpers) and verb.endswith(("ing", "based"))):
        return True
    return verb in OVER and not _PERFECT.search(helpers)


def _values(match: re.Match[str]) -> Iterator[tuple[str, str]]:
    found = {attribute: value for attribute, value in match.groupdict().items() if value is not None}
    end = match.end()
    while found.keys() & (JOB_ATTRIBUTES | {MEMBER_OF}) and (more := _MORE_OF_A_JOB.match(match.string, end)):
        found = {attribute: value for attribute, value in more.groupdict().items() if value} | found
        end = more.end()
    yield from found.items()
    for attribute in found.keys() & {"uses", "depends_on", "works_on", "works_with", "maintains"}:
        while more := _MORE_OF_A_LIST.match(match.string, end):
            if re.match(r" (?:is|has|was|for|\w+s|\w+ed)\b", match.string[more.end() :]) and more[0][0] == ",":
                break
            yield attribute, more[1]
            end = more.end()


def _add_claim(
    sentence: Sentence, subject: str, attribute: str, written: str, change: Change, clause: range, is_past: bool
) -> None:
    if attribute == "manages":
        subject, attribute, written = written, "manager", subject
        if kind_by_shape(subject) != "other":
            subject, attribute, written = written, "leads", subject
    value: str | None = written
    if ATTRIBUTES[attribute].target and written not in (OWNER, ANY_VALUE):
        value = clean_name(versioned[1] if (versioned := _VERSIONED.fullmatch(written)) else written)
    if not value or not (fitted := _fitted(attribute, kind_by_shape(subject), kind_by_shape(value))):
        return
    if (sentence.is_chat and fitted in _LASTING_IN_CHAT) or (subject == OWNER and fitted in ("status", "version")):
        return
    if fitted == "location" and subject == OWNER:
        fitted = "home"
    for name in (subject, *([value] if ATTRIBUTES[fitted].target else [])):
        if (kind := kind_by_shape(name)) != "other":
            sentence.findings.name(name, kind)
    sentence.claim(subject, fitted, value, change, clause, is_past=is_past)


def _fitted(attribute: str, holder: str, target: str) -> str | None:
    """Return the attribute that suits the kinds at both ends: a person moves to a place, and a service to a host."""
    if attribute == "home":
        if target == "tool":
            return "uses"
        if holder in ("organisation", "team"):
            return "location"
        if holder in ("project", "tool"):
            return "runs_on"
        return {"organisation": "employer", "project": "works_on", "team": "team"}.get(target, "home")
    if attribute == "employer" and target == "place":
        return "home"
    if attribute == "works_with" and target == "tool":
        return "uses"
    if attribute == "team" and holder != "other":
        return "part_of"
    is_personal = ATTRIBUTES[attribute].holder == "person" and attribute not in ("leads", "founded")
    return None if is_personal and holder != "other" else attribute
