"""Connecting and disconnecting agents, and managing their tokens and rights."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remory.cli import prompts
from remory.cli.invocation import Invocation
from remory.cli.output import Span, note, plain, say, show_json, table, warn
from remory.cli.section import Section
from remory.errors import InvalidInput
from remory.operations.agents import (
    Agent,
    AgentChanged,
    AgentList,
    Agents,
    IssuedToken,
    IssueToken,
    LimitAgent,
    Projects,
    RevokeAgent,
    Sight,
)
from remory.operations.clients import Clients, Connect, Connection, Disconnect

if TYPE_CHECKING:  # the rest is imported on use, which spares every other command
    from remory.features.connect.plan import Plan
    from remory.features.connect.server_entry import Transport


section = Section("Set-up")
agents_group = Section("Set-up", group="agents", summary="List agents, give them tokens, limit or revoke them.")

OnlyPrint = Annotated[bool, typer.Option("--print", help="Only print what would go into the files, or out of them.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
AgentName = Annotated[str, typer.Argument(help="The agent's name, such as claude-code.")]

_CLIENT_HELP = "claude-code, claude-desktop, codex, cursor, vscode, gemini, cline, openclaw, lm-studio, pi or opencode."
_DIFF_STYLES = {"--": "bold", "++": "bold", "-": "red", "+": "green"}


@section.command(
    "connect",
    Clients,
    "remory connect",
    "remory connect claude-code",
    "remory connect cursor --read-only --project shop --no-personal",
    "remory connect codex --print",
    also_calls=(Connect,),
)
def connect(
    cli: Invocation,
    client: Annotated[str | None, typer.Argument(metavar="[CLIENT]", help=_CLIENT_HELP)] = None,
    http: Annotated[
        bool | None, typer.Option("--http/--stdio", help="How it reaches Remory. By default as before, or stdio.")
    ] = None,
    read_only: Annotated[
        bool | None, typer.Option("--read-only/--no-read-only", help="Whether it is kept from writing.")
    ] = None,
    projects: Annotated[
        list[str] | None,
        typer.Option("--project", help="A project to keep it to. Repeat it for more, or give '' for all."),
    ] = None,
    personal: Annotated[
        bool | None,
        typer.Option("--personal/--no-personal", help="Whether it sees what is about you or belongs to no project."),
    ] = None,
    scopes: Annotated[
        list[str] | None, typer.Option("--scope", help="A scope to keep it to. Repeat it for more, or give '' for all.")
    ] = None,
    allow_reading: Annotated[
        bool | None,
        typer.Option(
            "--allow-reading/--no-allow-reading", help="Whether it uses Remory's reading tools without asking you."
        ),
    ] = None,
    preview: OnlyPrint = False,
    yes: Yes = False,
) -> None:
    """Connect an agent to Remory, or list the agents on this machine.

    Adds the MCP server, and hooks where the agent has them. Shows the change, and backs each file up.
    """
    from remory.features.connect import apply, places
    from remory.features.connect.client_settings import ClientSettings
    from remory.features.connect.clients import find_client
    from remory.features.connect.plan import choose_transport, plan_connect
    from remory.features.connect.survey import survey

    if client is None:
        if preview or any(each is not None for each in (http, read_only, projects, personal, scopes, allow_reading)):
            raise InvalidInput("No client was named.", "Give one of {client_help}", client_help=_CLIENT_HELP)
        _show_survey(cli, survey(cli.home))
        return
    chosen = find_client(client)
    if scopes is not None and (projects, personal) != (None, None):
        raise InvalidInput("--scope does not go with --project or --personal.", "Give one or the other.")
    scopes = cli.request(LimitAgent, name=chosen.name, scopes=scopes and [each for each in scopes if each]).scopes
    asked: Transport | None = None if http is None else "http" if http else "stdio"
    settings = ClientSettings(chosen, cli.home)
    choose_transport(settings, asked)
    may_ask = not (preview or yes or cli.as_json) and prompts.can_confirm()
    if allow_reading is None and settings.allows_reading is False and may_ask:
        allow_reading = prompts.confirm(f"Let {chosen.title} search and read your memory without asking each time?")
    elif allow_reading and settings.allows_reading is None:
        note(f"Remory has no permission to set in {chosen.title}, so --allow-reading changes nothing.")
    agents = cli.run(Agents()).agents if cli.home.vault.exists() and not preview else []
    known = next((each for each in agents if each.name == chosen.name), None)
    is_unlimited = (read_only, projects, personal, scopes) == (None, None, None, None)
    if may_ask and is_unlimited and not known:
        projects, personal, read_only = _ask_rights(cli, chosen.title)
    if (projects, personal) != (None, None):
        sight = _changed_sight(Sight.of(known.scopes if known else []), projects, personal)
        scopes = cli.request(LimitAgent, name=chosen.name, scopes=sight.scopes_for(chosen.name)).scopes
    # Read again: opening the vault may have waited for a passphrase.
    settings = ClientSettings(chosen, cli.home)
    plan = plan_connect(
        settings, agents, transport=asked, read_only=read_only, scopes=scopes, allow_reading=allow_reading
    )
    if preview:
        _print_entries(cli, plan, settings.excerpts())
        return
    if not places.is_installed(chosen):
        warn(f"{chosen.title} was not found on this machine.", "It will read these settings once it is installed.")
    if not plan.is_empty and not _agreed(cli, plan, yes):
        return
    backups = apply.connect(plan, cli.home, cli.run)
    agent = next(agent for agent in cli.run(Agents()).agents if agent.name == chosen.name)
    steps = apply.next_steps(plan, cli.home)
    if allow_reading is None and settings.allows_reading is False:
        steps.append(f"To let it read without asking each time: remory connect {chosen.name} --allow-reading")
    if cli.as_json:
        show_json(_report(plan, not plan.is_empty, backups) | {"agent": agent.to_json(), "next": steps})
        return
    _show_backups(backups)
    outcome = f"{chosen.title} is {'already ' if plan.is_empty else ''}connected"
    say((outcome, "bold"), f", by {plan.transport}. It {_rights(agent)}.")
    for step in steps:
        say(f"  - {step}")


def _ask_rights(cli: Invocation, title: str) -> tuple[list[str] | None, bool | None, bool | None]:
    """Asks what a new agent may see and do. Returns values for --project, --personal and --read-only."""
    if prompts.confirm(f"Let {title} see all your projects and personal notes, and add to them?", default=True):
        return None, None, None
    if cli.home.vault.exists() and (known := cli.run(Projects()).projects):
        note(f"Your projects: {', '.join(each.scope.removeprefix('project:') for each in known)}")
    names = prompts.ask("Which projects may it see? Put commas between them, or press Enter for all:")
    personal = prompts.confirm("May it see your personal notes, and all else that belongs to no project?")
    return [name.strip() for name in names.split(",")], personal, not prompts.confirm("May it add and change memories?")


def _changed_sight(sight: Sight, projects: list[str] | None, personal: bool | None) -> Sight:
    if projects is not None:
        chosen = tuple(f"project:{name.removeprefix('project:')}" for name in projects if name)
        sight = sight._replace(projects=chosen or None)
    return sight if personal is None else sight._replace(personal=personal)


@section.command("disconnect", None, "remory disconnect cursor", also_calls=(Disconnect,))
def disconnect(
    cli: Invocation,
    client: Annotated[str, typer.Argument(metavar="CLIENT", help=_CLIENT_HELP)],
    preview: OnlyPrint = False,
    yes: Yes = False,
) -> None:
    """Take Remory out of an agent's settings, and revoke its token. Its memories stay."""
    from remory.features.connect import apply
    from remory.features.connect.client_settings import ClientSettings
    from remory.features.connect.clients import find_client
    from remory.features.connect.plan import plan_disconnect

    plan = plan_disconnect(ClientSettings(find_client(client), cli.home))
    title = plan.client.title
    if preview:
        if cli.as_json:
            show_json(_report(plan, False, []))
        else:
            _show_diffs(plan)
            note("Nothing was changed." if plan.changes else f"Remory is not in {title}'s settings.")
        return
    if plan.changes and not _agreed(cli, plan, yes):
        return
    backups, revoked = apply.disconnect(plan, cli.home, cli.run)
    if cli.as_json:
        show_json(_report(plan, bool(plan.changes) or revoked, backups) | {"revoked": revoked})
        return
    _show_backups(backups)
    outcome = f"{title} is disconnected." if plan.changes else f"Remory is not in {title}'s settings."
    say((outcome, "bold"), " Its token is revoked." if revoked else "", " Its memories stay.")
    if plan.changes and plan.client.capture_source:
        say(f"  - If its conversations are being captured, to stop: remory capture off {plan.client.capture_source}")


def _agreed(cli: Invocation, plan: "Plan", yes: bool) -> bool:
    """Asks for consent. With no terminal, or with --json, the command itself is the consent."""
    if cli.as_json:
        return True
    _show_diffs(plan)
    if plan.request:
        say(_describe(plan.request))
    if yes or not prompts.can_confirm() or prompts.confirm("Go ahead?"):
        return True
    note("Nothing was changed.")
    return False


def _describe(request: IssueToken | LimitAgent | RevokeAgent) -> str:
    if isinstance(request, RevokeAgent):
        return f"The agent {request.name} will be revoked."
    effects = ["get a new token"] if isinstance(request, IssueToken) else []
    if request.read_only is not None:
        effects.append("be read-only" if request.read_only else "be allowed to write")
    if request.scopes is not None:
        effects.append(f"be kept to {plain(request.scopes)}" if request.scopes else "see every scope")
    return f"The agent {request.name} will {' and '.join(effects)}."


def _rights(agent: Agent) -> str:
    return f"{'only reads' if agent.read_only else 'reads and writes'} {plain(agent.scopes) or 'every scope'}"


def _show_diffs(plan: "Plan") -> None:
    for change in plan.changes:
        for line in (change.diff or f"{change.path} changes only in values that are hidden here.").split("\n"):
            say((line, _DIFF_STYLES.get(line[:2]) or _DIFF_STYLES.get(line[:1], "dim")))
        say()
    if plan.changes:
        say(("Only Remory's own entries are shown. The rest of each file stays as it is.", "dim"))


def _show_backups(backups: list[Path]) -> None:
    for backup in backups:
        say((f"Backup: {backup}", "dim"))


def _print_entries(cli: Invocation, plan: "Plan", excerpts: dict[Path, str]) -> None:
    if cli.as_json:
        show_json(_report(plan, False, []) | {"entries": {str(path): text for path, text in excerpts.items()}})
        return
    for path, excerpt in excerpts.items():
        say((f"# {path}", "bold"))
        say(excerpt)
    name = plan.client.name
    if plan.transport == "http":
        note(f"Nothing was changed, and no token was issued. `remory agents token {name}` issues one.")
    else:
        note(f"Nothing was changed. To set its rights without connecting, see `remory agents limit {name} --help`.")


def _report(plan: "Plan", changed: bool, backups: list[Path]) -> dict[str, object]:
    return {
        "client": plan.client.name,
        "transport": plan.transport,
        "changed": changed,
        "files": [{"path": str(change.path), "diff": change.diff} for change in plan.changes],
        "backups": [str(backup) for backup in backups],
    }


def _show_survey(cli: Invocation, connections: list[Connection]) -> None:
    if cli.as_json:
        show_json({"clients": [connection.to_json() for connection in connections]})
        return
    table(
        ["CLIENT", "STATE", "SETTINGS"],
        [[each.client, _state(each), (plain(each.files) if each.found else "", "dim")] for each in connections],
    )
    for connection in connections:
        for problem in connection.problems:
            warn(f"{connection.title}: {problem.message}", problem.hint)
    if waiting := [each.client for each in connections if each.found and not each.connected]:
        note(f"To connect one: remory connect {waiting[0]}")


def _state(connection: Connection) -> Span:
    if connection.connected:
        return f"connected ({connection.transport})", "yellow" if connection.problems else "green"
    return "found" if connection.found else ("not found", "dim")


@agents_group.command("list", Agents)
def list_agents(cli: Invocation) -> None:
    """List the agents and what each may do."""
    cli.show(cli.run(Agents()), _show_agents)


def _show_agents(known: AgentList) -> None:
    if not known.agents:
        note("No agents yet. `remory agents token NAME` adds one.")
        return
    table(
        ["NAME", "TOKEN", "SINCE", "RIGHTS"],
        [
            [each.name, plain(each.has_token), (plain(each.created), "dim"), _rights_or_revoked(each)]
            for each in known.agents
        ],
    )


def _rights_or_revoked(agent: Agent) -> str:
    if agent.revoked:
        return "revoked"
    return f"{'reads' if agent.read_only else 'reads and writes'} {plain(agent.scopes) or 'every scope'}"


@agents_group.command("token", IssueToken, "remory agents token cursor --read-only --scope global --scope project:shop")
def token(cli: Invocation, name: AgentName, **options: object) -> None:
    """Give an agent a new token for HTTP, in place of its old one."""
    cli.show(cli.call(IssueToken, name=name, **options), _show_token)


def _show_token(issued: IssuedToken) -> None:
    note(f"{issued.agent.name} {_rights_or_revoked(issued.agent)}. Its token is shown only now:")
    say((issued.token, "bold"))


@agents_group.command(
    "limit", LimitAgent, "remory agents limit cursor --read-only", "remory agents limit cursor --scope ''"
)
def limit(cli: Invocation, name: AgentName, **options: object) -> None:
    """Change what an agent may do, from its next call on."""
    cli.show(cli.call(LimitAgent, name=name, **options), _show_rights)


@agents_group.command("revoke", RevokeAgent)
def revoke(cli: Invocation, name: AgentName) -> None:
    """Shut an agent out: its token, and bridges that act as it."""
    cli.show(cli.call(RevokeAgent, name=name), _show_rights)


def _show_rights(changed: AgentChanged) -> None:
    say(f"{changed.agent.name}: {_rights_or_revoked(changed.agent)}")
