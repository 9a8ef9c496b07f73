"""A notification, and what each kind of it says."""

from dataclasses import dataclass, field

from PySide6.QtCore import QCoreApplication

from remory.errors import RemoryError
from remory.operations.dream import Night
from remory.operations.review import Question
from remory_desktop.error_text import cause_and_remedy
from remory_desktop.review import answering

OPEN = "default"
"""The action of a click on the notification itself."""
GONE = ""
"""Stands for an action once a note can be neither answered nor withdrawn."""


@dataclass(frozen=True)
class Notification:
    key: str
    """A second note with the same key takes the place of the first."""
    title: str
    body: str
    """Quotes no memory."""
    actions: dict[str, str] = field(default_factory=dict)
    """Labels, by action."""
    quotation: str = ""
    """Takes the place of `body` where memory text may be shown."""
    answers: dict[str, str] = field(default_factory=dict)
    """Actions that are offered only beside the quotation, so that nobody answers blind."""
    directions: str = ""
    """Added where nothing can be clicked."""
    seconds: int = 60


translate = QCoreApplication.translate

SEVERAL, DREAM, RECEIPT, FAILURE = "several", "dream", "receipt", "failure"
"""Keys. That of a note about one question is the question's id."""
LATER, UNDO, REVIEW = "later", "undo", "review"
"""Actions. That of an answer is its option's id."""

_RECEIPT_SECONDS = 8


def about_question(question: Question, *, show_text: bool) -> Notification:
    # A notification cuts a long text, and nobody should approve what they have not read.
    may_answer = show_text and question.kind not in ("approval", "proposal")
    return Notification(
        question.id,
        _topic(question.kind),
        answering.headline(question.kind),
        actions={LATER: translate("notifications", "Ask tomorrow"), OPEN: translate("notifications", "Open")},
        quotation=question.question if show_text else "",
        answers={option.id: option.label for option in question.options} if may_answer else {},
        directions=_directions(),
    )


def about_several(count: int) -> Notification:
    return Notification(
        SEVERAL,
        answering.waiting(count),
        translate("notifications", "A few answers will keep your agents from using what is wrong or out of date."),
        actions={OPEN: translate("notifications", "Review")},
        directions=_directions(),
    )


def about_dream(night: Night) -> Notification:
    is_nightly = night.cause == "schedule"
    title = (
        translate("notifications", "Remory dreamed last night")
        if is_nightly
        else translate("notifications", "The dream is over")
    )
    actions = {REVIEW: translate("notifications", "Review")} if night.open else {}
    return Notification(
        DREAM,
        title,
        night.summary,
        actions=actions | {OPEN: translate("notifications", "Read the diary")},
        directions=_directions() if night.open else "",
    )


def receipt(option: str) -> Notification:
    actions = {UNDO: translate("notifications", "Undo")}
    return Notification(
        RECEIPT, translate("notifications", "Answered"), answering.outcome(option), actions, seconds=_RECEIPT_SECONDS
    )


def failure(error: RemoryError) -> Notification:
    return Notification(
        FAILURE, "Remory", "\n".join(filter(None, cause_and_remedy(error))), {OPEN: translate("notifications", "Open")}
    )


def _topic(kind: str) -> str:
    return {
        "conflict": translate("notifications", "Two memories disagree"),
        "merge": translate("notifications", "Memories repeat each other"),
        "weak": translate("notifications", "A memory is uncertain"),
        "fading": translate("notifications", "An important memory is fading"),
        "gap": translate("notifications", "Your agents need to know more"),
        "approval": translate("notifications", "An agent waits for your approval"),
    }.get(kind, translate("notifications", "A dream has a proposal"))


def _directions() -> str:
    return translate("notifications", "To answer, choose Review in Remory's menu.")
