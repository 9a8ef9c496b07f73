"""How the vault is doing."""

from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import counted, facts, megabytes, note, plain, say, table, warn
from remory.cli.section import Section
from remory.client.http import HttpClient
from remory.operations.agents import ProjectList, Projects
from remory.operations.vault import EngineState, RetryJobs, State, Statistics, Stats, Status, VaultStatus

section = Section("Status")


@section.command("status", Status, "remory add-messages chat.json && remory status --wait", also_calls=(State,))
def status(
    cli: Invocation,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until the background jobs are done.")] = False,
) -> None:
    """Show whether the vault is open, and what needs attention."""
    if wait:
        cli.share_engine()
    state = cli.client.run(State())
    if state.state != "open":
        cli.show(state, lambda closed: _show_closed(cli, closed))
    else:
        cli.show(cli.wait_for_jobs() if wait else cli.run(Status()), lambda status: _show_status(cli, status))


def _whereabouts(cli: Invocation) -> list[tuple[str, object]]:
    endpoint = cli.client.endpoint if cli.engine_is_running and isinstance(cli.client, HttpClient) else None
    engine = f"{endpoint.url} (process {endpoint.pid})" if endpoint else "not running"
    return [("folder", cli.home.folder), ("engine", engine)]


def _show_closed(cli: Invocation, state: EngineState) -> None:
    facts([("vault", "not created yet" if state.state == "new" else "locked"), *_whereabouts(cli)])
    show_problem(state)


def _show_status(cli: Invocation, status: VaultStatus) -> None:
    elsewhere = f" (not on this machine: {status.chat_host})" if status.chat_host else ""
    facts(
        [
            ("vault", "open"),
            *_whereabouts(cli),
            ("project", status.project),
            ("memories", status.memories),
            ("questions", f"{status.questions:,} (remory review)" if status.questions else None),
            ("embedder", status.embedder or "none"),
            ("reranker", status.reranker),
            ("chat model", status.chat_model and status.chat_model + elsewhere),
            ("pending jobs", status.pending_jobs),
            ("failed jobs", status.failed_jobs or None),
        ]
    )
    show_notices(status)


def show_problem(state: EngineState) -> None:
    if state.problem:
        warn(state.problem, state.hint or "")


def show_notices(status: VaultStatus) -> None:
    for notice in status.notices:
        warn(notice.message, notice.hint)


@section.command("stats", Stats)
def stats(cli: Invocation, **options: object) -> None:
    """Count memories by status, kind, scope, topic and tag."""
    cli.show(cli.call(Stats, **options), _show_statistics)


def _show_statistics(figures: Statistics) -> None:
    breakdowns = {
        "By status": figures.by_status,
        "By kind": figures.by_kind,
        "By scope": figures.by_scope,
        "Top topics": figures.top_topics,
        "Top tags": figures.top_tags,
    }
    for heading, counts in breakdowns.items():
        if counts:
            say((heading, "bold"))
            facts(counts.items())
            say()
    facts(
        [
            ("conversations", figures.conversations),
            ("links", figures.links),
            ("embedded", figures.embedded),
            ("oldest", figures.oldest),
            ("newest", figures.newest),
            ("vault size", figures.vault_bytes and megabytes(figures.vault_bytes)),
        ]
    )


@section.command("projects", Projects)
def projects(cli: Invocation) -> None:
    """List the projects and their scopes."""
    cli.show(cli.run(Projects()), _show_projects)


def _show_projects(known: ProjectList) -> None:
    if not known.projects:
        note("No projects yet. Remembering something inside a git repository makes one.")
        return
    table(
        ["SCOPE", "MEMORIES", "KNOWN BY"],
        [[project.scope, plain(project.memories), plain(project.aliases)] for project in known.projects],
    )


@section.command("retry-jobs", RetryJobs)
def retry_jobs(cli: Invocation) -> None:
    """Look for new models, and queue failed background jobs again."""
    cli.show(cli.run(RetryJobs()), lambda result: say(f"Queued {counted(result.retried, 'job')} again."))
