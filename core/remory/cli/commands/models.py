"""Installing, listing, choosing and checking models. Installing and listing need no vault."""

import contextlib
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.base.unicode import well_formed
from remory.cli import prompts
from remory.cli.input import piped_secret
from remory.cli.invocation import Invocation
from remory.cli.output import megabytes, note, progress_bar, say, table, warn
from remory.cli.section import Section
from remory.client.http import HttpClient
from remory.errors import Conflict, InvalidInput, Locked, ModelError, NeedsPassphrase, Unreachable
from remory.models.catalogue import DEFAULTS, INSTALL_COMMANDS, Role, title
from remory.models.files import find_current
from remory.operations.base import Result
from remory.operations.models import (
    CHAT_TASKS,
    CancelInstall,
    ChatChosen,
    CheckChatModel,
    CheckPart,
    ChooseChatModel,
    InstallModel,
    ListModels,
    ListPrompts,
    ModelInfo,
    ModelList,
    PromptList,
)
from remory.operations.vault import RetryJobs

section = Section("Set-up", group="models", summary="Install, choose and check the models.")


_POLL_SECONDS = 0.2


class Model(Result):
    role: str
    name: str
    path: str
    size: int


@section.command(
    "install",
    InstallModel,
    "remory models install",
    "remory models install --chat",
    "remory models install --reranker --from ./reranker.gguf",
)
def install_model(
    cli: Invocation,
    reader: Annotated[bool, typer.Option("--reader", help="The reader alone, and no embedder.")] = False,
    reranker: Annotated[bool, typer.Option("--reranker", help="The reranker, which --deep uses, instead.")] = False,
    chat: Annotated[bool, typer.Option("--chat", help="The chat model, a download of 2.5 GB, instead.")] = False,
    background: Annotated[bool, typer.Option("--background", help="Leave it to the running engine.")] = False,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="A model's folder or a GGUF file, in place of the download."),
    ] = None,
) -> None:
    """Download, convert and check the embedder and the reader, which share one download.

    An interrupted download resumes. An installed model is kept, unless it is outdated or --from names another.
    """
    from remory.masking.rule_set import load_rule_set
    from remory.models.install import install_with_reader, installed

    if reader + reranker + chat > 1:
        raise InvalidInput("--reader, --reranker and --chat each name a model.", "Install one at a time.")
    role: Role = "chat" if chat else "reranker" if reranker else "reader" if reader else "embedder"
    if background:
        if not find_engine(cli.home):
            raise Unreachable("Remory is not running.", "Start it, or leave out --background.")
        started = cli.call(InstallModel, role=role, source=str(source.absolute()) if source else None)
        cli.show(started, lambda _: say("Started. `remory models list` shows how far it is."))
        return
    stages: set[str] = set()
    before = installed(cli.home.models)
    with progress_bar(as_percent=True) as show_progress:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages and not sys.stderr.isatty():
                note(f"{stage}...")
            stages.add(stage)
            show_progress(stage, done, total)

        model, *others = install_with_reader(role, cli.home.models, source=source, progress=report)
    load_rule_set()  # compiled now, or the first text with a random word in it would wait seconds
    _tell_engine(cli.home)

    def show(_: Model) -> None:
        for each in (model, *others):
            verb = "Already installed:" if each in before and not (source and each is model) else "Installed"
            say(f"{verb} the {title(each.role)} {well_formed(each.name)} ({megabytes(each.size)})")

    described = Model(role=role, name=well_formed(model.name), path=well_formed(str(model.path)), size=model.size)
    cli.show(described, show)
    if role == "embedder" and not others and not find_current("reader", cli.home.models):
        note("Remory learns from conversations only with the reader. `remory models install` downloads it.")
    if chat and stages:
        note("It is used for the tasks that it passes in the check. `remory models chat --installed` runs that now.")


def _tell_engine(home: Home) -> None:
    # An engine that is locked or stopping looks for models when it next opens the vault.
    with contextlib.suppress(Locked, Unreachable):
        if endpoint := find_engine(home):
            HttpClient(endpoint).run(RetryJobs())


@section.command("cancel", CancelInstall, "remory models cancel chat")
def cancel_install(
    cli: Invocation, role: Annotated[str, typer.Argument(help="embedder, reader, reranker or chat.")] = "embedder"
) -> None:
    """Stop an install that runs in the background. Its download is kept, and resumes."""
    request = cli.request(CancelInstall, role=role)
    cli.show(cli.run(request), lambda _: say(f"No {title(request.role)} is being installed any more."))


@section.command("list", ListModels)
def list_models(cli: Invocation) -> None:
    """List the models that are in use, installed or on offer."""
    from remory.models.listing import installed_or_default_info

    found = None
    if cli.home.vault.exists():
        with contextlib.suppress(Locked, NeedsPassphrase):
            found = cli.client.run(ListModels())
    cli.show(
        found or ModelList(models=[installed_or_default_info(role, cli.home.models) for role in DEFAULTS]), _show_models
    )


@section.command(
    "chat",
    ChooseChatModel,
    "remory models chat --file ./model.gguf",
    "remory models chat --base-url http://localhost:11434 --model qwen3:4b-instruct",
    "remory models chat --off",
)
def choose_chat_model(
    cli: Invocation,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="PATH", help="A GGUF file, which is used where it lies.")
    ] = None,
    api_key: Annotated[
        bool, typer.Option("--api-key", help="The endpoint wants a key: type it hidden, or pipe it in.")
    ] = False,
    **options: Any,
) -> None:
    """Choose the chat model, and check it. It is used for the tasks that it passes."""
    path = str(file.absolute()) if file else None
    request = cli.request(ChooseChatModel, file=path, api_key=_ask_key() if api_key else None, **options)
    if request.off:
        cli.show(cli.run(request), lambda _: say("No chat model is used. `remory models chat` turns it on again."))
        return
    if not request.insist:
        cli.share_engine()
    _follow_check(cli, cli.run(request))


@section.command("check", CheckChatModel)
def check_chat_model(cli: Invocation) -> None:
    """Score the chat model on examples of each task, in English and Chinese. No memory is sent."""
    cli.share_engine()
    _follow_check(cli, cli.run(CheckChatModel()))


def _ask_key() -> str:
    key = (piped_secret() or (prompts.ask_secret("API key") if prompts.can_ask_secret() else "")).strip()
    if not key:
        raise InvalidInput("No API key was given.", "Run this in a terminal, or pipe the key in.")
    return key


def _follow_check(cli: Invocation, found: ModelList) -> None:
    """Shows the check's progress and result. Exits with 1 unless the model ends up in use."""
    if not cli.as_json:
        _warn_if_remote(_chat_model(found))
    with progress_bar() as show_progress:
        while activity := _chat_model(found).activity:
            show_progress(activity.stage, activity.done, activity.total)
            time.sleep(_POLL_SECONDS)
            found = found.model_copy(update={"models": cli.client.run(ListModels()).models})
    model = _chat_model(found)
    if model.problem and not (model.in_use and isinstance(found, ChatChosen)):
        raise ModelError(model.problem, model.hint or "")
    cli.show(found, lambda _: _show_check(model))
    if not model.in_use:
        raise SystemExit(1)


def _chat_model(found: ModelList) -> ModelInfo:
    for model in found.models:
        if model.role == "chat" and model.chosen:
            return model
    raise Conflict("The chat model was turned off meanwhile.", "Run `remory models chat`.")


@section.command("prompts", ListPrompts)
def list_prompts(cli: Invocation) -> None:
    """List the chat model's prompts, and where to override them."""
    cli.show(cli.run(ListPrompts()), _show_prompts)


def _show_models(found: ModelList) -> None:
    table(
        ["ROLE", "NAME", "SIZE", "STATE", "WHERE"],
        [
            [each.role, each.name, megabytes(each.size) if each.size else "", _state(each), _where(each)]
            for each in found.models
        ],
    )
    for model in found.models:
        _warn_if_remote(model)
        if model.problem:
            warn(model.problem, model.hint or "")
        if model.in_use and model.check and not model.insisted:
            note(f"{model.name} is used for {model.check.passed_tasks()}.")
        if model.untried:
            note(f"Remory has never been run with {model.name}. After the download, a check says what it can do.")
        if (newer := model.successor) and not model.activity:
            note(f"A newer {title(model.role)} is on offer: {newer.name}. Run `{INSTALL_COMMANDS[model.role]}`.")


def _warn_if_remote(model: ModelInfo) -> None:
    if model.chosen and model.remote_host:
        unprotected = ", unencrypted" if (model.address or "").startswith("http:") else ""
        warn(f"The {title(model.role)} is not on this machine: memories are sent to {model.remote_host}{unprotected}.")


def _state(model: ModelInfo) -> str:
    if activity := model.activity:
        return f"{activity.stage.lower()} {activity.done / max(activity.total, 1):.0%}"
    if model.in_use:
        return "in use, insisted" if model.insisted else "in use"
    if model.problem:
        return "failing" if model.chosen else "install failed"
    if model.chosen:
        return "failed the check" if model.check else "not checked yet"
    return {"catalogue": "on offer", "installed": "installed"}.get(model.source, "off")


def _where(model: ModelInfo) -> str:
    return f"`{INSTALL_COMMANDS[model.role]}`" if model.source == "catalogue" else model.path or model.address or ""


def _show_check(model: ModelInfo) -> None:
    if check := model.check:
        scores = {(part.name, part.language): _score(part) for part in check.parts}
        rows = [[task, scores[task, "en"], scores[task, "zh"], purpose] for task, purpose in CHAT_TASKS.items()]
        table(["TASK", "ENGLISH", "CHINESE", "WHAT IT IS"], rows)
        say(f"An answer takes {check.seconds_per_answer:g} s.")
        if cut_off := sum(part.cut_off for part in check.parts):
            warn(
                f"{cut_off} of {check.total} answers were cut off at their length limit.",
                "Choose a model that thinks less before it answers.",
            )
    if model.insisted:
        say(f"{model.name} is used for every task because you insist.")
    elif check and check.passed:
        say((f"{model.name} is used for {check.passed_tasks()}.", "green"))
    else:
        say((f"{model.name} passed no task, and is not used.", "yellow"))
        note("Choose a stronger one, or run `remory models chat --insist`.")


def _score(part: CheckPart) -> str:
    return f"{'passed' if part.passed else 'cut off' if part.cut_off else 'failed'} {part.right}/{part.total}"


def _show_prompts(found: PromptList) -> None:
    rows = [
        [each.name, "yours" if each.overridden else "built-in", " ".join(f"${name}" for name in each.placeholders)]
        for each in found.prompts
    ]
    table(["NAME", "IN FORCE", "PLACEHOLDERS"], rows)
    for prompt in found.prompts[:1]:
        note(f"To override one, copy NAME.md from {Path(prompt.built_in).parent} to {Path(prompt.override).parent}.")
    for prompt in found.prompts:
        if prompt.problem:
            warn(prompt.problem)
