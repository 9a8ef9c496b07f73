"""Reading English clauses: a subject, perhaps a negation, and a verb that the rules know."""

import re
from collections.abc import Iterator

from remory.language.relations import english_verbs as verbs
from remory.language.relations.attributes import ATTRIBUTES, MEMBER_OF
from remory.language.relations.english_phrases import last_met, read_attributes, without_asides
from remory.language.relations.english_words import END, NAME, PROJECT, TEAM, THING, TOOL, kind_by_shape, tidy
from remory.language.relations.findings import WHICHEVER, Change
from remory.language.relations.names import OWNER
from remory.language.relations.sentence import Sentence
from remory.text.patterns import regex

_UNREAL = regex(
    r"\b(?:if|whether|unless|maybe|perhaps|suppose|imagine|pretend|assume|assuming|wish|hope|dreamt?|dreamed|doubt"
    r"|rumou?r|not true|false that|not sure|for example|e\.g|let's say|translate|act as)\b",
    re.IGNORECASE,
)
_HELPERS = (
    r"(?:['’](?:m|s|ve|re)| (?:am|is|are|was|were|has|have|had|been|does|do|did|got)(?:n['’]t)?| used to| no longer"
    r"| (?:not|never|now|also|still|just|recently|currently|already|finally|officially|then|later|both|actually"
    r"|previously|formerly|once|first|mostly|mainly|originally|stopped|started|began|be)\b)"
)
_PRONOUN = r"(?i:I|we|he|she|it|who|which|(?:the )?user)\b"
_CLAUSE = regex(
    rf"(?:^|(?P<joint>[,;:](?: and| but| so)?| and| but| so| that| because| then| since| when| after| [-–—]|(?= who ))"
    rf"|(?<=said)|(?<=says)|(?<=told me))(?: ?(?i:now|then|actually|currently),?(?= (?:[A-Z]|s?he |we )))?"
    rf"(?: ?(?P<subject>{_PRONOUN}|{PROJECT}|(?:The|Our) {TEAM}|(?:The )?{NAME}"
    rf"(?: and (?:I\b|{NAME}))?)(?: and (?:my|his|her) [a-z]+)?,?)?(?P<helpers>{_HELPERS}*+)(?=(?P<rest> .*|$))"
)
_BEING = regex(r"(?:['’](?:m|s|re)|\b(?:am|is|are|was|were|been|be)(?:n['’]t)?)\b")
_NEGATION = regex(r"n['’]t|\b(?:not|no longer|stopped)\b")
_OVER = regex(r"\b(?:used to|previously|formerly|once|had)\b")
_PERFECT = regex(r"\b(?:has|have)\b|['’](?:ve|s)")
_NEXT_WORD = regex(r" ([a-z-]+) ?")
_BY = regex(rf"by ({TEAM}|{THING})")
_MORE_OF_A_JOB = regex(verbs.MORE_OF_A_JOB)
_MORE_OF_A_LIST = regex(rf"(?:,? and|,) ({TOOL}|{PROJECT}{END})")
_VERSIONED = regex(r"(.+) v?\d[\d.]*")
_UNCAPITALISED = regex(r"[a-z]+ (?:joined|transferred|works at|reports to|(?:moved|left|is on) .+ team)\b")
_ACTIVITY = regex(r"[A-Z][a-z]{3,}(?:ing|tion|ment)")
"""Such as "Logging", whose capital is the sentence's."""
_GATE = regex(r"[a-z-]+")
_LASTING_IN_CHAT = {"uses", "owns", "runs_on", "version", "depends_on", "status", "part_of", "works_with"}


def read_english(sentence: Sentence) -> None:
    if not _UNREAL.search(sentence.text):
        if not sentence.is_chat and _UNCAPITALISED.match(sentence.text):
            sentence.text = sentence.text[0].upper() + sentence.text[1:]
        sentence.text = without_asides(sentence)
        read_attributes(sentence)
        if "'" in sentence.text or "’" in sentence.text or not verbs.VERBS.isdisjoint(_GATE.findall(sentence.text)):
            sentence.set_dates_aside()
            _read_clauses(sentence)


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
        is_plural = word and word[1] in verbs.PLURAL and not re.search(r"does|did|used to", head["helpers"])
        if (is_plural or " are" in head["helpers"]) and len(subjects) == 1 and subjects != [OWNER]:
            continue
        for subject in subjects:
            _read_predicate(sentence, subject, head, clause)


def _is_head(head: re.Match[str]) -> bool:
    word = _NEXT_WORD.match(head["rest"])
    if head["helpers"].strip() or (word and word[1] in verbs.VERBS):
        return True
    if head["subject"] and head["rest"].startswith((" who ", " which ")):
        return True
    return bool(head["subject"] and word and word[1].endswith(("s", "ed")) and word[1] != "as")


def _subjects(sentence: Sentence, head: re.Match[str]) -> list[str]:
    written, thread = head["subject"], sentence.thread
    match written.lower():
        case "i" | "we":
            return [OWNER]
        case "user" | "the user":
            return [] if sentence.is_chat else [OWNER]
        case "he" | "she":
            if met := last_met(sentence.text[: head.start()]):
                thread.person = met
            return [thread.person] if thread.person else []
        case "it":
            return [thread.thing] if thread.thing else []
        case "who" | "which":
            before = re.search(rf"(?:{TEAM}|{THING}),?$", sentence.text[: head.start()])
            return [name] if before and (name := tidy(before[0].rstrip(","))) else []
    if _ACTIVITY.fullmatch(written):
        return []
    names = [OWNER if part == "I" else tidy(part) for part in written.split(" and ")]
    for name in names:
        if name and name != OWNER:
            if kind_by_shape(name) == "other":
                thread.person = name
            thread.thing = name
    return [name for name in names if name]


def _read_predicate(sentence: Sentence, subject: str, head: re.Match[str], clause: range) -> None:
    helpers, rest = head["helpers"], head["rest"]
    word, being = _NEXT_WORD.match(rest), _BEING.search(helpers)
    readings = [(word[1], rest[word.end() :])] if word and word[1] in verbs.VERBS else []
    if helpers.endswith((" got", " started")):
        readings.append((helpers.split()[-1], rest[1:]))
    if being and not (helpers.startswith(("'s", "’s")) and not rest.startswith((" a ", " an ", " the ", " on "))):
        readings.append(("was" if re.search(r"\bw(?:as|ere)", helpers) else "is", rest[1:]))
    for verb, words in readings:
        if being and verb in verbs.PASSIVES and (by := _BY.match(words)) and (agent := tidy(by[1])):
            if not _NEGATION.search(helpers):
                _note(sentence, agent, verbs.PASSIVES[verb], subject, "holds", clause, False)
            return
        for pattern, change in verbs.rules_for(verb):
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
            about = tidy(other) if (other := match.groupdict().get("about")) else subject
            elsewhere = {"any": WHICHEVER, "verb": verb, "subject": subject}
            for group, value in _values(match) if about else ():
                mark, _, attribute = ("", "", group) if group in ATTRIBUTES else group.rpartition("_")
                if group.startswith("old_"):
                    _note(sentence, subject, group[4:], value, "ends", clause, False)
                elif about and group != "about" and (mark != "subject" or subject != OWNER):
                    _note(sentence, about, attribute, value or elsewhere[mark], change, clause, is_past)
            return


def _is_past(verb: str, helpers: str) -> bool:
    if _OVER.search(helpers) or (re.search(r"\bw(?:as|ere)\b", helpers) and verb.endswith(("ing", "based"))):
        return True
    return verb in verbs.OVER and not _PERFECT.search(helpers)


def _values(match: re.Match[str]) -> Iterator[tuple[str, str]]:
    found = {attribute: value for attribute, value in match.groupdict().items() if value is not None}
    end = match.end()
    while found.keys() & (verbs.JOB_ATTRIBUTES | {MEMBER_OF}) and (more := _MORE_OF_A_JOB.match(match.string, end)):
        found = {attribute: value for attribute, value in more.groupdict().items() if value} | found
        end = more.end()
    yield from found.items()
    for attribute in found.keys() & {"uses", "depends_on", "works_on", "works_with", "maintains"}:
        while more := _MORE_OF_A_LIST.match(match.string, end):
            if re.match(r" (?:is|has|was|for|\w+s|\w+ed)\b", match.string[more.end() :]) and more[0][0] == ",":
                break
            yield attribute, more[1]
            end = more.end()


def _note(
    sentence: Sentence, subject: str, attribute: str, written: str, change: Change, clause: range, is_past: bool
) -> None:
    if attribute == "manages":
        subject, attribute, written = written, "manager", subject
        if kind_by_shape(subject) != "other":
            subject, attribute, written = written, "leads", subject
    value: str | None = written
    if ATTRIBUTES[attribute].target and written not in (OWNER, WHICHEVER):
        value = tidy(versioned[1] if (versioned := _VERSIONED.fullmatch(written)) else written)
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
    """A person moves to a place; a service moves to a host."""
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
