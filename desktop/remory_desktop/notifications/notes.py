"""What each notification says."""

from PySide6.QtCore import QCoreApplication

from remory.errors import RemoryError
from remory.operations.dream import Night
from remory.operations.review import Question
from remory_desktop.error_text import cause_and_remedy
from remory_desktop.notifications.note import OPEN, Note
from remory_desktop.review import answering

translate = QCoreApplication.translate

SEVERAL, DREAM, RECEIPT, FAILURE = "several", "dream", "receipt", "failure"
"""Keys. That of a note about one question is the question's id."""
LATER, UNDO, REVIEW = "later", "undo", "review"
"""Actions. That of an answer is its option's id."""

_RECEIPT_SECONDS = 8


def about_question(question: Question, *, show_text: bool) -> Note:
    return Note(
        question.id,
        _topic(question.kind),
        answering.headline(question.kind),
        actions={LATER: translate("notes", "Ask tomorrow"), OPEN: translate("notes", "Open")},
        quotation=question.question if show_text else "",
        answers={option.id: option.label for option in question.options} if show_text else {},
        directions=_directions(),
    )


def about_several(count: int) -> Note:
    return Note(
        SEVERAL,
        answering.waiting(count),
        translate("notes", "A few answers will keep your agents from using what is wrong or out of date."),
        actions={OPEN: translate("notes", "Review")},
        directions=_directions(),
    )


def about_dream(night: Night) -> Note:
    is_nightly = night.cause == "schedule"
    title = translate("notes", "Remory dreamed last night") if is_nightly else translate("notes", "The dream is over")
    actions = {REVIEW: translate("notes", "Review")} if night.open else {}
    return Note(
        DREAM,
        title,
        night.summary,
        actions=actions | {OPEN: translate("notes", "Read the diary")},
        directions=_directions() if night.open else "",
    )


def receipt(option: str) -> Note:
    actions = {UNDO: translate("notes", "Undo")}
    return Note(RECEIPT, translate("notes", "Answered"), answering.outcome(option), actions, seconds=_RECEIPT_SECONDS)


def failure(error: RemoryError) -> Note:
    return Note(FAILURE, "Remory", "\n".join(filter(None, cause_and_remedy(error))), {OPEN: translate("notes", "Open")})


def _topic(kind: str) -> str:
    return {
        "conflict": translate("notes", "Two memories disagree"),
        "merge": translate("notes", "Memories repeat each other"),
        "weak": translate("notes", "A memory is uncertain"),
        "fading": translate("notes", "An important memory is fading"),
        "gap": translate("notes", "Your agents need to know more"),
    }.get(kind, translate("notes", "A dream has a proposal"))


def _directions() -> str:
    return translate("notes", "To answer, choose Review in Remory's menu.")
