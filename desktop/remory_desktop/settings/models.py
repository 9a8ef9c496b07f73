"""The models: what each is for, and installing, choosing and checking them."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout

from remory.operations.base import Operation
from remory.operations.models import (
    CancelInstall,
    CheckChatModel,
    ChooseChatModel,
    InstallModel,
    ListModels,
    ModelInfo,
    ModelList,
    ModelRole,
)
from remory.operations.settings import ChangeSettings
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.settings.endpoint_dialog import EMBEDDING_KEYS, EndpointDialog
from remory_desktop.widgets.banner import Banner, Tone
from remory_desktop.widgets.cards import Card, Progress, Row
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.paths import ask_for_path, short_path
from remory_desktop.wording import byte_size

_PROGRESS_MS = 400


class ModelRow(Row):
    def __init__(self, role: ModelRole) -> None:
        super().__init__()
        title, purpose = {
            "embedder": (self.tr("Search model"), self.tr("Finds memories by meaning, across languages. Recommended.")),
            "reader": (
                self.tr("Reader"),
                self.tr("Learns from your conversations. It comes with the search model's download."),
            ),
            "reranker": (self.tr("Reranker"), self.tr("Makes a deep search more exact. Optional; English only.")),
            "chat": (
                self.tr("Chat model"),
                self.tr("Answers questions, makes notes clearer and sums up projects. Optional."),
            ),
        }[role]
        self.title.setText(title)
        self.set_note(purpose)
        self.install = Button(role="primary" if role == "embedder" else "", icon="download")
        self.cancel = Button(self.tr("Cancel"))
        self.use = Button(self.tr("Use it"))
        self.check = Button(self.tr("Check"))
        self.insist = Button(self.tr("Use it anyway"))
        self.file = Button(self.tr("From a file…"), role="link")
        self.endpoint = Button(self.tr("At an endpoint…"), role="link")
        self.off = Button(self.tr("Turn off"), role="link")
        self.facts = Label(role="muted", wrap=True, selectable=True)
        self.tasks = Label(role="muted", wrap=True, selectable=True)
        self.progress = Progress(title)
        self.remote, self.problem = Banner(), Banner()
        foot = QHBoxLayout()
        foot.setSpacing(0)
        foot.addWidget(self.facts, 1)
        for button in (self.install, self.cancel, self.use, self.check, self.insist):
            button.setAccessibleDescription(title)
            self.line.addWidget(button)
        for button in (self.file, self.endpoint, self.off):
            button.setAccessibleDescription(title)
            foot.addWidget(button)
        self.column.addLayout(foot)
        for widget in (self.tasks, self.progress, self.remote, self.problem):
            self.column.addWidget(widget)

    def show_model(self, model: ModelInfo) -> None:
        is_idle, is_chat, is_own = not model.activity, model.role == "chat", model.source in ("file", "endpoint")
        has_failed = bool(model.check and not model.check.passed)
        is_installing = bool(model.activity and model.activity.stage != "Checking") or (not is_idle and not is_chat)
        self.install.set_label(self._install_label(model))
        self.offer(
            {
                self.install: is_idle and (model.source == "catalogue" or model.successor is not None),
                self.cancel: is_installing,
                self.use: is_idle and model.source != "catalogue" and not model.chosen,
                self.check: is_idle and is_chat and model.chosen,
                self.insist: is_idle and is_chat and model.chosen and has_failed and not model.insisted,
                self.file: is_idle and not is_own and model.role != "reader",
                self.endpoint: is_idle and not is_own and model.role in ("embedder", "chat"),
                self.off: is_idle and model.chosen and (is_chat or is_own),
            }
        )
        if model.in_use:
            self.chip.say(self.tr("In use"), "good")
        elif has_failed:
            self.chip.say(self.tr("Failed the check"), "warning")
        else:
            self.chip.say(self.tr("Not in use") if model.source != "catalogue" and is_idle else "")
        self.facts.setText(self._facts(model))
        self.tasks.setText("\n".join(self._uses(model)) if is_idle else "")
        self.tasks.setVisible(bool(self.tasks.text()))
        if model.activity:
            self.progress.show_share(model.activity.done, model.activity.total)
        self.progress.setVisible(not is_idle)
        leaves = self.tr("The text of your memories leaves this computer for {host}.")
        _update_banner(self.remote, leaves.format(host=model.remote_host) if model.remote_host else "", "", "warning")
        _update_banner(self.problem, localised(model.problem or ""), localised(model.hint or ""), "error")

    def _install_label(self, model: ModelInfo) -> str:
        if newer := model.successor:
            return self.tr("Update ({size})").format(size=byte_size(newer.size)) if newer.size else self.tr("Update")
        return self.tr("Download {size}").format(size=byte_size(model.size)) if model.size else self.tr("Install")

    def _facts(self, model: ModelInfo) -> str:
        if activity := model.activity:
            stage = {
                "Waiting": self.tr("Waiting…"),
                "Downloading": self.tr("Downloading: {done} of {total}"),
                "Converting": self.tr("Converting…"),
                "Copying": self.tr("Copying: {done} of {total}"),
                "Checking": self.tr("Checking…"),
            }[activity.stage]
            return stage.format(done=byte_size(activity.done), total=byte_size(activity.total))
        facts = [short_path(model.path) if model.source == "file" and model.path else model.name, model.address]
        if model.size and model.source != "catalogue":
            facts.append(byte_size(model.size))
        if model.successor:
            facts.append(self.tr("Newer: {name}").format(name=model.successor.name))
        return " · ".join(filter(None, facts))

    def _uses(self, model: ModelInfo) -> Iterator[str]:
        """Yields what the check says that the model is used for, a line to a language."""
        if model.untried:
            yield self.tr(
                "Remory has never been run with this model. After the download, a check shows what it can do."
            )
        if model.insisted:
            yield self.tr("Used for every task, whatever the check says.")
        if not (check := model.check):
            return
        names = {
            "rewrite": self.tr("clearer notes"),
            "answer": self.tr("answers"),
            "summary": self.tr("summaries"),
            "insight": self.tr("insights"),
            "topic": self.tr("topics"),
            "describe": self.tr("search hints"),
            "relations": self.tr("relations"),
            "distil": self.tr("joining notes"),
        }
        for language, line in (
            ("en", self.tr("Passed in English: {tasks}")),
            ("zh", self.tr("Passed in Chinese: {tasks}")),
        ):
            passed = [names[part.name] for part in check.parts if part.passed and part.language == language]
            listed = self.tr("every task") if len(passed) == len(names) else self.tr(", ").join(passed)
            yield line.format(tasks=listed or self.tr("no task"))
        if cut_off := sum(part.cut_off for part in check.parts):
            words = self.tr("{count} of {total} answers were cut off. The model may think too long before it answers.")
            yield words.format(count=cut_off, total=check.total)


class Models(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, ModelRow] = {}
        self._card = Card()
        self.column.addWidget(self._card)
        self._follow_up = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._follow_up.timeout.connect(self.mark_stale)
        self.session.changed.connect(self.mark_stale)

    def refresh(self) -> None:
        self.read(lambda: self.session.run(ListModels()), self._show)

    def _show(self, listed: ModelList) -> None:
        models = {
            f"{model.role} own" if model.source in ("file", "endpoint") else model.role: model
            for model in listed.models
        }
        self._card.keep_rows(self.rows, models, lambda key: self._row(models[key].role, key != models[key].role))
        for key, model in models.items():
            self.rows[key].show_model(model)
        if any(model.activity for model in listed.models):
            self._follow_up.start()

    def _row(self, role: ModelRole, is_own: bool) -> ModelRow:
        row = ModelRow(role)
        installed_embedder = ChangeSettings(patch=dict.fromkeys(EMBEDDING_KEYS))
        requests: dict[Button, Operation[Any]] = {
            row.install: InstallModel(role=role),
            row.cancel: CancelInstall(role=role),
            row.check: CheckChatModel(),
            row.insist: ChooseChatModel(insist=True),
            row.use: ChooseChatModel(installed=not is_own) if role == "chat" else installed_embedder,
            row.off: ChooseChatModel(off=True) if role == "chat" else installed_embedder,
        }
        for button, request in requests.items():
            button.clicked.connect(lambda _=False, request=request: self._ask(request))
        row.endpoint.clicked.connect(lambda: EndpointDialog(self.session, role, self).open())
        title = self.tr("A model in a GGUF file")
        row.file.clicked.connect(lambda: ask_for_path(self, title, "file", lambda path: self._use_file(role, path)))
        return row

    def _use_file(self, role: ModelRole, path: str) -> None:
        self._ask(ChooseChatModel(file=path) if role == "chat" else InstallModel(role=role, source=path))

    def _ask(self, request: Operation[Any]) -> None:
        self.write(request, lambda _: self.refresh())


def _update_banner(banner: Banner, message: str, hint: str, tone: Tone) -> None:
    """Updates a banner only if its message changed, or a screen reader would repeat it at each refresh."""
    if not message:
        banner.clear()
    elif message != banner.message.text():
        banner.say(message, hint, tone=tone)
