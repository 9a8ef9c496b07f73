"""Using a model that a server runs."""

import ipaddress
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from remory.errors import RemoryError
from remory.operations.base import Operation
from remory.operations.models import ChooseChatModel, ModelRole
from remory.operations.settings import ChangeSettings
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.settings.names import english_choice, translated
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, ComboBox, Label, SecretField
from remory_desktop.widgets.dialog import Dialog

EMBEDDING_KEYS = ("embedding.file", "embedding.base_url", "embedding.model", "embedding.api_key")

_PROTOCOLS = ("openai_compatible", "openai_responses", "anthropic")


class EndpointDialog(Dialog):
    def __init__(self, session: Session, role: ModelRole, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("A model at an endpoint"), confirm=self.tr("&Use it"))
        self._session, self._role = session, role
        self._tasks = Tasks(self)
        self.address = QLineEdit(placeholderText="http://localhost:11434/v1")
        self.model = QLineEdit()
        self.key = SecretField(self.tr("If it needs one"))
        self.protocol = ComboBox("", {translated(english_choice(each)): each for each in _PROTOCOLS})
        self.remote = Banner()
        form = QFormLayout()
        for name, field in (
            (self.tr("Address"), self.address),
            (self.tr("Model"), self.model),
            (self.tr("API key"), self.key),
            (self.tr("Protocol"), self.protocol),
        ):
            field.setAccessibleName(name)
            label = Label(name)
            label.setMinimumHeight(field.sizeHint().height())
            form.addRow(label, field)
        form.setRowVisible(self.protocol, role == "chat")
        explanation = self.tr("Such as Ollama or LM Studio on this computer.")
        if role != "chat":
            explanation += " " + self.tr("With another search model, every memory is indexed again.")
        self.body.addWidget(Label(explanation, wrap=True))
        self.body.addLayout(form)
        self.body.addWidget(self.remote)
        self.address.setFocus()
        self.address.textChanged.connect(self._check)
        self.confirm.clicked.connect(self._use)
        self._check()

    def _check(self) -> None:
        host = QUrl(self.address.text().strip()).host()
        self.confirm.setEnabled(bool(host))
        if host and not _is_this_computer(host):
            warning = self.tr("The text of your memories will leave this computer for {host}.")
            self.remote.say(warning.format(host=host), tone="warning")
        else:
            self.remote.clear()

    def _use(self) -> None:
        address, model, key = (field.text().strip() or None for field in (self.address, self.model, self.key))
        chat = {"base_url": address, "model": model, "api_key": key, "provider": self.protocol.currentData()}

        def request() -> Operation[Any]:
            if self._role == "chat":
                return ChooseChatModel.parse(chat)
            return ChangeSettings(patch=dict(zip(EMBEDDING_KEYS, (None, address, model, key), strict=True)))

        self.confirm.setEnabled(False)
        self._tasks.submit(lambda: self._session.run(request()), lambda _: self.accept(), self._fail)

    def _fail(self, error: RemoryError) -> None:
        self.confirm.setEnabled(True)
        self.problem.report(error)


def _is_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
