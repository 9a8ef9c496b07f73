"""Entities and facts, put into words."""

from datetime import datetime

from PySide6.QtCore import QCoreApplication, QDateTime, QLocale

from remory.operations.entities import Fact

translate = QCoreApplication.translate

OWNER = "me"


def display_name(name: str) -> str:
    return translate("phrases", "You") if name == OWNER else name


def kind_name(kind: str) -> str:
    return {
        "person": translate("phrases", "Person"),
        "team": translate("phrases", "Team"),
        "organisation": translate("phrases", "Organisation"),
        "place": translate("phrases", "Place"),
        "project": translate("phrases", "Project"),
        "tool": translate("phrases", "Tool"),
    }.get(kind, translate("phrases", "Other"))


def other_end(fact: Fact, name: str) -> str:
    """Returns the end of the fact that is not `name`, which is its subject or its value."""
    return fact.value if fact.subject == name else fact.subject


def relation(fact: Fact, name: str) -> str:
    """What the other end of the fact is to `name`."""
    if fact.subject == name:
        return _of_subject(fact.attribute)
    return _of_value(fact.attribute) or _of_subject(fact.attribute)


def period(fact: Fact) -> str:
    since, until = (day(moment) if moment else "" for moment in (fact.since, fact.until))
    if since and until:
        return f"{since} – {until}"
    if until:
        return translate("phrases", "Until {day}").format(day=until)
    if fact.current:
        return translate("phrases", "Since {day}").format(day=since) if since else ""
    return translate("phrases", "From {day}").format(day=since) if since else ""


def day(moment: datetime) -> str:
    local = QDateTime.fromSecsSinceEpoch(int(moment.timestamp()))
    return QLocale().toString(local.date(), translate("phrases", "d MMM yyyy"))


def _of_subject(attribute: str) -> str:
    """Words the relation as seen from the subject. An attribute of the owner's own keeps the memory's words."""
    words = attribute.replace("_", " ")
    return {
        "team": translate("phrases", "Team"),
        "employer": translate("phrases", "Employer"),
        "role": translate("phrases", "Role"),
        "manager": translate("phrases", "Manager"),
        "home": translate("phrases", "Home"),
        "hometown": translate("phrases", "Home town"),
        "school": translate("phrases", "School"),
        "partner": translate("phrases", "Partner"),
        "location": translate("phrases", "Based in"),
        "status": translate("phrases", "Status"),
        "version": translate("phrases", "Version"),
        "runs_on": translate("phrases", "Runs on"),
        "member_of": translate("phrases", "Member of"),
        "part_of": translate("phrases", "Part of"),
        "leads": translate("phrases", "Leads"),
        "maintains": translate("phrases", "Maintains"),
        "owns": translate("phrases", "Owns"),
        "founded": translate("phrases", "Founded"),
        "works_on": translate("phrases", "Works on"),
        "works_with": translate("phrases", "Colleague"),
        "uses": translate("phrases", "Uses"),
        "depends_on": translate("phrases", "Depends on"),
        "sibling": translate("phrases", "Sibling"),
        "parent": translate("phrases", "Parent"),
        "child": translate("phrases", "Child"),
        "friend": translate("phrases", "Friend"),
        "alias": translate("phrases", "Also called"),
        "mentioned_with": translate("phrases", "Named together"),
    }.get(attribute, words[:1].upper() + words[1:])


def _of_value(attribute: str) -> str:
    if attribute in ("partner", "works_with", "sibling", "friend", "alias", "mentioned_with"):  # the same both ways
        return ""
    return {
        "team": translate("phrases", "Member"),
        "employer": translate("phrases", "Employee"),
        "manager": translate("phrases", "Manages"),
        "home": translate("phrases", "Resident"),
        "hometown": translate("phrases", "Home town of"),
        "school": translate("phrases", "Student"),
        "location": translate("phrases", "Base of"),
        "runs_on": translate("phrases", "Hosts"),
        "member_of": translate("phrases", "Member"),
        "part_of": translate("phrases", "Includes"),
        "leads": translate("phrases", "Led by"),
        "maintains": translate("phrases", "Maintained by"),
        "owns": translate("phrases", "Owned by"),
        "founded": translate("phrases", "Founded by"),
        "works_on": translate("phrases", "Worked on by"),
        "uses": translate("phrases", "Used by"),
        "depends_on": translate("phrases", "Needed by"),
        "parent": translate("phrases", "Child"),
        "child": translate("phrases", "Parent"),
    }.get(attribute) or translate("phrases", "{attribute} of").format(attribute=_of_subject(attribute))
