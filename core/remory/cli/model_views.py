"""How models, their checks and their prompts are shown."""

from pathlib import Path

from remory.cli.output import facts, megabytes, note, say, table, warn
from remory.models.catalogue import INSTALL_COMMANDS, title
from remory.operations.models import ModelInfo, ModelList, PromptList


def show_models(found: ModelList) -> None:
    table(
        ["ROLE", "NAME", "SIZE", "STATE", "WHERE"],
        [
            [each.role, each.name, megabytes(each.size) if each.size else "", _state(each), _where(each)]
            for each in found.models
        ],
    )
    for model in found.models:
        warn_if_remote(model)
        if model.problem:
            warn(model.problem, model.hint or "")
        if (newer := model.successor) and not model.activity:
            note(f"A newer {title(model.role)} is on offer: {newer.name}. Run `{INSTALL_COMMANDS[model.role]}`.")


def warn_if_remote(model: ModelInfo) -> None:
    if model.chosen and model.remote_host:
        unprotected = ", unencrypted" if (model.address or "").startswith("http:") else ""
        warn(f"The {title(model.role)} is not on this machine: memories are sent to {model.remote_host}{unprotected}.")


def _state(model: ModelInfo) -> str:
    if activity := model.activity:
        return f"{activity.stage.lower()} {activity.done / max(activity.total, 1):.0%}"
    score = f"{model.check.right}/{model.check.total}" if model.check else ""
    if model.in_use:
        return ", ".join(filter(None, ["in use", score, "insisted" * model.insisted]))
    if model.problem:
        return "failing" if model.chosen else "install failed"
    if model.chosen:
        return f"failed the check, {score}" if model.check else "not checked yet"
    return {"catalogue": "on offer", "installed": "installed"}.get(model.source, "off")


def _where(model: ModelInfo) -> str:
    return f"`{INSTALL_COMMANDS[model.role]}`" if model.source == "catalogue" else model.path or model.address or ""


def show_check(model: ModelInfo) -> None:
    if check := model.check:
        parts = [(part.name, f"{part.right}/{part.total}{'' if part.passed else '  too few'}") for part in check.parts]
        total = f"{check.right}/{check.total}  ({check.needed} needed)"
        facts([*parts, ("in all", total), ("an answer takes", f"{check.seconds_per_answer:g} s")])
    if check and check.passed:
        say((f"{model.name} is good enough, and is in use.", "green"))
    elif model.insisted:
        say(f"{model.name} {'is not good enough' if check else 'was not checked'}, but is in use because you insist.")
    else:
        say((f"{model.name} is not good enough, and is not used.", "yellow"))
        note("Choose a stronger one, or run `remory models chat --insist`.")


def show_prompts(found: PromptList) -> None:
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
