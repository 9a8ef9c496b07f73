"""Runs every check, even after one fails."""

from collections.abc import Callable, Iterable, Iterator

from remory.base.home import Home
from remory.cli.doctor import chat, machine, real_vault, scratch
from remory.cli.doctor.findings import Finding, failed, ok, warning
from remory.cli.doctor.real_vault import Observed
from remory.errors import RemoryError
from remory.features.connect.survey import survey

_STATES = {"watching": "is being watched", "polling": "is being polled", "waiting": "has no transcripts yet"}


def examine(home: Home) -> Iterator[Finding]:
    observed = Observed()
    checks: dict[str, Callable[[], Iterable[Finding]]] = {
        "data folder": lambda: machine.check_folder(home),
        "vault": lambda: real_vault.check_vault(home, observed),
        "keyring": lambda: machine.check_keyring(home),
        "write and recall": lambda: scratch.check_round_trip(home, has_other_embedder=observed.has_other_embedder),
        "chat model": lambda: chat.check_chat(home, observed.chat),
        "port": lambda: machine.check_port(home),
        "file events": lambda: machine.check_file_events(),
        "watchers": lambda: _check_watchers(observed),
        "connections": lambda: _check_connections(home, observed),
    }
    for name, check in checks.items():
        try:
            yield from check()
        except RemoryError as error:
            yield failed(name, error.message, error.hint)
        except OSError as error:
            yield failed(name, f"Reading or writing failed: {error}.", "Check the free space and permissions.")
        except Exception as error:  # a broken install fails in ways of its own, and the other checks still help
            yield failed(name, f"The check stopped with {error!r:.200}.", "Install Remory again, then repeat this.")


def _check_watchers(observed: Observed) -> Iterator[Finding]:
    name = "watchers"
    if observed.captured is None:
        yield warning(name, "Not checked, since the vault is not open.", "Run `remory unlock`, then repeat this.")
        return
    if not observed.captured:
        yield ok(name, "No source is captured. `remory capture on SOURCE` turns one on.")
        return
    if observed.is_paused:
        yield warning(name, "Capture is paused.", "Run `remory capture resume`.")
    if not observed.watchers:
        yield warning(
            name,
            f"Remory is not running, so {', '.join(observed.captured)} will be caught up only when it starts.",
            "Start it with `remory` or `remory serve`.",
        )
    for watcher in observed.watchers:
        if watcher.problem or watcher.state not in _STATES:
            report = warning if watcher.state in _STATES else failed
            problem = watcher.problem or f"Its watcher is {watcher.state}."
            yield report(name, f"{watcher.name}: {problem}", watcher.hint or "Restart Remory.")
        else:
            yield ok(name, f"{watcher.name} {_STATES[watcher.state]}, in {watcher.folder}.")


def _check_connections(home: Home, observed: Observed) -> Iterator[Finding]:
    connections = survey(home, observed.agents)
    for each in connections:
        for problem in each.problems:
            yield (failed if problem.is_fault else warning)(each.client, problem.message, problem.hint)
        if each.connected and not each.problems:
            unknown = " Whether it is revoked is not known." if observed.agents is None else ""
            waiting = " No hook has run yet: start a new conversation in it." if each.awaits_first_hook else ""
            yield ok(each.client, f"Connected by {each.transport}.{waiting}{unknown}")
    if not any(each.connected for each in connections):
        found = [each.client for each in connections if each.found]
        hint = f"Run `remory connect {found[0]}`." if found else "`remory connect` lists those that it knows."
        yield warning("connections", "No agent is connected.", hint)
