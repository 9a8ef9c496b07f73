"""The models: choosing, installing and checking them."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from remory.operations.base import Explained, Operation, Result

ModelRole = Literal["embedder", "reader", "reranker", "chat"]
ChatTask = Literal["rewrite", "answer", "summary", "insight", "topic", "describe", "relations", "distil"]
CHAT_TASKS: dict[ChatTask, str] = {
    "rewrite": "Making a note stand without its conversation",
    "answer": "Answering a question from memories",
    "summary": "Summing up a project, and drafting boot memories",
    "insight": "Dream's insights",
    "topic": "Filing a memory under a topic",
    "describe": "A question to find a memory by",
    "relations": "Relations for the graph",
    "distil": "Joining sentences when distilling",
}
SettingText = Annotated[str, Field(min_length=1, max_length=10_000)]


class CheckPart(Result):
    name: ChatTask
    language: Literal["en", "zh"]
    right: int
    total: int = Field(description="The examples that were asked. Asking stops once the task is failed")
    passed: bool = Field(description="The model is used for this task in this language")
    cut_off: int = Field(0, description="Answers that reached their length limit, as when a model thinks too long")


class CheckResult(Result):
    passed: bool = Field(description="Any part is")
    right: int
    total: int
    parts: list[CheckPart]
    seconds_per_answer: float
    time: datetime

    def passed_tasks(self) -> str:
        """Words such as "rewrite, topic in English; topic in Chinese"."""
        if all(part.passed for part in self.parts):
            return "every task"
        passed = {
            name: [part.name for part in self.parts if part.passed and part.language == language]
            for language, name in (("en", "English"), ("zh", "Chinese"))
        }
        return "; ".join(f"{', '.join(tasks)} in {name}" for name, tasks in passed.items() if tasks)


class Activity(Result):
    stage: Literal["Waiting", "Downloading", "Converting", "Copying", "Checking"]
    done: int
    total: int


class Successor(Result):
    name: str
    size: int = Field(description="Bytes to download")


class ModelInfo(Explained):
    role: ModelRole
    name: str
    source: Literal["catalogue", "installed", "file", "endpoint"] = Field(
        description="`catalogue`: on offer, and not installed. `file` and `endpoint` are named in the settings"
    )
    installed: bool = Field(description="It is in the model folder")
    chosen: bool = Field(description="It is the one for its role")
    in_use: bool = Field(description="Chosen, not failing and, for a chat model, passed for some task or insisted on")
    path: str | None = None
    address: str | None = None
    remote_host: str | None = Field(None, description="Memory text leaves this machine for that host")
    size: int | None = Field(None, description="Bytes on disk or, in the catalogue, to download")
    successor: Successor | None = Field(None, description="The newer default, with which an install replaces it")
    untried: bool = Field(False, description="It is on offer, though Remory has never been run with it")
    check: CheckResult | None = None
    insisted: bool = False
    activity: Activity | None = Field(None, description="An install or a check that is under way")
    problem: str | None = None
    hint: str | None = None


class ModelList(Result):
    models: list[ModelInfo]


class ListModels(Operation[ModelList], name="models"):
    """List the models that are installed, named in the settings or on offer, with any install or check under way."""


class InstallModel(Operation[ModelList], name="install_model"):
    """Start to install a model in the background; `models` shows the progress, or why it failed. An interrupted
    download resumes. Without `source`, a role that has a model keeps it, unless it has a `successor`. The reader comes
    with the embedder."""

    role: ModelRole = "embedder"
    source: SettingText | None = Field(
        None, description="The full path of a GGUF file or a model's folder, in place of the download"
    )


class CancelInstall(Operation[ModelList], name="cancel_install"):
    """Stop an install that runs in the background. What it has downloaded is kept for the next one."""

    role: ModelRole = "embedder"


class ChatChosen(ModelList):
    batch: str


class ChooseChatModel(Operation[ChatChosen], name="choose_chat_model"):
    """Choose the chat model: a GGUF file, an endpoint, the installed one or, with none of these, the last choice.
    One that has not been checked yet is checked in the background, and is used for the tasks that it passes."""

    file: SettingText | None = Field(None, description="The full path of a GGUF file, which is used where it lies")
    base_url: SettingText | None = Field(None, description="An endpoint. The text of memories is sent to it")
    model: SettingText | None = Field(None, description="The model's name at that endpoint")
    provider: Literal["openai_compatible", "openai_responses", "anthropic"] | None = Field(
        None, description="That endpoint's protocol; openai_compatible unless given"
    )
    api_key: SettingText | None = Field(None, description="The stored one is kept only for the same `base_url`")
    installed: bool = Field(False, description="Use the one in the model folder")
    off: bool = Field(False, description="Use no chat model, but keep the choice")
    insist: bool = Field(
        False,
        description="Use it at once for every task, whatever a check says, until it is chosen again without this",
    )

    @model_validator(mode="after")
    def _names_one_model(self) -> Self:
        if bool(self.file) + bool(self.base_url) + self.installed + self.off > 1:
            raise ValueError("Give only one of `file`, `base_url`, `installed` and `off`")
        if not self.base_url and (self.model or self.provider or self.api_key):
            raise ValueError("`model`, `provider` and `api_key` need `base_url`")
        return self


class CheckChatModel(Operation[ModelList], name="check_chat_model"):
    """Start to score the chosen chat model on examples of each task in English and Chinese; `models` shows the
    progress and the result. No memory is sent."""


class PromptInfo(Result):
    name: str
    placeholders: list[str] = Field(description="An override must hold each, as $name")
    built_in: str = Field(description="The file to copy")
    override: str = Field(description="Where to put the copy")
    overridden: bool
    problem: str | None = Field(None, description="Why the override is passed over")


class PromptList(Result):
    prompts: list[PromptInfo]


class ListPrompts(Operation[PromptList], name="prompts"):
    """List the chat model's prompts, and where a file of the owner's overrides each."""
