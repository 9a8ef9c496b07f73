"""A question's answers, each with its source and date."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from remory.operations.ask import Quote, Reply
from remory.operations.fields import PRIVATE
from remory_desktop.error_text import localised
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.widgets.cards import clear_layout
from remory_desktop.widgets.controls import Button, Label, escape_mnemonics
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.only_me import SecretText
from remory_desktop.wording import brief, brief_time, origin_name

_LONGEST_TITLE = 40


class ReplyView(QWidget):
    """Hidden while it has nothing to show."""

    opened = Signal(str)
    """With a memory's id."""

    def __init__(self) -> None:
        super().__init__()
        self.reply: Reply | None = None
        self.written = FittedLabel(role="answer", wrap=True, selectable=True)
        self.doubt = Label(self.tr("No sure answer. This is the closest:"), role="muted", wrap=True)
        self.remark = FittedLabel(role="muted", wrap=True)
        self.texts: list[SecretText] = []
        self._quotes = QVBoxLayout()
        self._quotes.setSpacing(12)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 14, 18, 14)
        column.setSpacing(12)
        column.addWidget(self.written)
        column.addWidget(self.doubt)
        column.addLayout(self._quotes)
        column.addWidget(self.remark)
        self.clear()

    def show_reply(self, reply: Reply, *, is_writing: bool = False) -> None:
        before, self.reply = self.reply, reply
        if not before or (before.quotes, before.written) != (reply.quotes, reply.written):
            self._remove_quotes()
            for number, quote in enumerate(reply.quotes, 1):
                self._quotes.addWidget(self._row(quote, number if reply.written else None))
        self.written.setText(reply.written or "")
        self.doubt.setVisible(reply.unsure)
        nothing = "" if reply.quotes or is_writing else self.tr("Remory has nothing on that.")
        writing = self.tr("The chat model is writing an answer…") if is_writing else ""
        self.remark.setText("\n".join(filter(None, (nothing, writing, localised(reply.notice)))))
        for label in (self.written, self.remark):
            label.setVisible(bool(label.text()))
        self.show()

    def toggle_secrets(self) -> None:
        """Presses the first reveal button."""
        if button := next((each.reveal for each in self.texts if each.reveal.isVisible()), None):
            button.click()

    def clear(self) -> None:
        self.reply = None
        self.hide()
        self.written.clear()
        self._remove_quotes()

    def _remove_quotes(self) -> None:
        self.texts.clear()
        clear_layout(self._quotes)

    def _row(self, quote: Quote, number: int | None) -> QWidget:
        text = SecretText(self.tr("Answer"))
        text.show_text(quote.text, private=quote.scope == PRIVATE, title=quote.title)
        self.texts.append(text)
        source = Button(escape_mnemonics(self._source(quote)), role="aside")
        source.setAccessibleDescription(self.tr("Opens it in the window"))
        source.clicked.connect(lambda: self.opened.emit(quote.id))
        place = scope_name(quote.scope).removeprefix("project:") if quote.scope != "global" else ""
        doubt = self.tr("another memory disagrees") if quote.disputed else ""
        details = " · ".join(filter(None, (brief_time(quote.time), place, doubt)))

        under = QHBoxLayout()
        under.setSpacing(4)
        if number:
            under.addWidget(Label(f"[{number}]", role="muted"))
        under.addWidget(source, 0, Qt.AlignmentFlag.AlignLeft)
        under.addWidget(FittedLabel(f"· {details}", role="muted"), 1)
        row = QWidget()
        column = QVBoxLayout(row)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(text)
        column.addLayout(under)
        return row

    def _source(self, quote: Quote) -> str:
        if quote.title:
            title = brief(quote.title, _LONGEST_TITLE)
            return self.tr("{title}, page {page}").format(title=title, page=quote.page) if quote.page else title
        if quote.speaker:
            names = {"user": origin_name("owner"), "assistant": self.tr("An agent")}
            speaker = names.get(quote.speaker) or brief(quote.speaker, _LONGEST_TITLE)
            return self.tr("{speaker}, in a conversation").format(speaker=speaker)
        if quote.origin.startswith("agent:"):
            return self.tr("Noted by {agent}").format(agent=origin_name(quote.origin))
        sources = {"owner": self.tr("Your note"), "import": self.tr("Imported")}
        return sources.get(quote.origin) or self.tr("Learned by Remory")
