"""Answering a question, as the page and a notification both do. What takes a session blocks."""

from PySide6.QtCore import QCoreApplication

from remory.errors import Conflict, InvalidInput, NotFound
from remory.operations.review import Answer, Answered, Question, Review
from remory_desktop.engine.session import Session

translate = QCoreApplication.translate


def look_up(session: Session, id: str, *, detail: bool = False) -> Question | None:
    """Returns the question whatever its status, or None once it has been erased."""
    try:
        return session.run(Review(id=id, detail=detail)).items[0]
    except NotFound:
        return None


def is_open(question: Question | None) -> bool:
    return question is not None and question.status == "pending"


def answer(
    session: Session, id: str, option: str | None, text: str | None = None, *, private: bool = False
) -> Answered:
    """Answers a question. The engine words its refusals for an agent, so they are reworded for a person here."""
    request = Answer.parse({"id": id, "option": option, "text": text, "keep_secrets": private})
    try:
        return session.run(request)
    except InvalidInput as error:
        if not text:
            raise
        raise InvalidInput(
            translate("answering", "Those words do not settle the question, so nothing was changed."),
            translate("answering", "Write the right statement in full, or clear your words and choose an answer."),
        ) from error
    except (Conflict, NotFound) as error:
        if is_open(look_up(session, id)):
            raise
        raise Conflict(no_longer_open(), translate("answering", "Your answer changed nothing.")) from error


def no_longer_open() -> str:
    return translate("answering", "That question was answered elsewhere, or its memories have changed.")


def headline(kind: str) -> str:
    """Returns the question in a few words that quote no memory."""
    return {
        "conflict": translate("answering", "Which is true now?"),
        "merge": translate("answering", "Should these become one memory?"),
        "weak": translate("answering", "Is this right?"),
        "fading": translate("answering", "Does this still matter?"),
        "gap": translate("answering", "Can you fill a gap?"),
        "insight": translate("answering", "Keep this insight?"),
        "distillation": translate("answering", "Keep this summary?"),
        "summary": translate("answering", "Keep this summary?"),
        "procedure": translate("answering", "Keep this as a procedure?"),
        "keywords": translate("answering", "Should these words find this memory?"),
        "outdated": translate("answering", "Forget what may be out of date?"),
        "rule": translate("answering", "Pin this as a rule?"),
        "preference": translate("answering", "Use this in every project?"),
        "task": translate("answering", "Close this work?"),
        "useful": translate("answering", "Give agents this note?"),
        "unused": translate("answering", "Let these notes fade?"),
        "approval": translate("answering", "Allow an agent's change?"),
        "proposal": translate("answering", "Accept an agent's proposal?"),
    }[kind]


def proposal_headline(proposes: str) -> str:
    return {
        "rule": translate("answering", "Keep this as a rule?"),
        "procedure": headline("procedure"),
        "insight": headline("insight"),
        "summary": headline("summary"),
        "rewrite": translate("answering", "Use these words instead?"),
        "merge": headline("merge"),
        "close": translate("answering", "Close this task?"),
        "task": translate("answering", "Keep this as an open task?"),
    }.get(proposes, translate("answering", "Keep this note?"))


def explanation(kind: str) -> str:
    """Returns why the question is asked, in words that quote no memory."""
    return {
        "conflict": translate("answering", "Two memories disagree. Until you choose, agents see both as disputed."),
        "merge": translate("answering", "These memories seem to say the same."),
        "weak": translate("answering", "Agents often use this memory, but it was never certain."),
        "fading": translate("answering", "An important memory has long gone unused."),
        "gap": translate("answering", "Your agents need more than Remory knows."),
        "insight": translate("answering", "A dream noticed a pattern in your memories."),
        "distillation": translate("answering", "A dream found that several memories can be summed up in one."),
        "summary": translate("answering", "The chat model summed up this project. Agents here would be told it first."),
        "procedure": translate("answering", "A dream noticed steps or a fix that keep coming back."),
        "keywords": translate("answering", "Searches for these words missed a memory that seems to fit."),
        "outdated": translate("answering", "A memory that this one rests on has changed."),
        "rule": translate("answering", "You have had to say this in several conversations."),
        "preference": translate("answering", "You have said much the same in several projects."),
        "task": translate("answering", "It seems to be done, or work has long gone on without it."),
        "useful": translate("answering", "Remory was unsure of it, but agents have searched for it and used it."),
        "unused": translate("answering", "Remory was unsure of them, and nobody has used them. What you said stays."),
        "approval": translate(
            "answering", "An agent asks to change what you pinned. Until you approve, nothing changes."
        ),
        "proposal": translate("answering", "Your agent dreamt this from the sources below. Check it against them."),
    }[kind]


def outcome(option: str) -> str:
    return {
        "keep_new": translate("answering", "The newer memory now replaces the older."),
        "keep_old": translate("answering", "The older memory stays, and the newer is forgotten."),
        "keep_both": translate("answering", "The memories stay as they are."),
        "merge": translate("answering", "Merged into one memory."),
        "confirm": translate("answering", "Confirmed."),
        "keep": translate("answering", "Kept."),
        "forget": translate("answering", "Forgotten."),
        "dismiss": translate("answering", "Remory will not ask that again."),
        "approve": translate("answering", "Approved."),
        "reject": translate("answering", "Rejected."),
    }.get(option, translate("answering", "Remembered in your own words."))


def waiting(count: int) -> str:
    if count == 1:
        return translate("answering", "1 question waiting")
    return translate("answering", "{count} questions waiting").format(count=f"{count:,}")
