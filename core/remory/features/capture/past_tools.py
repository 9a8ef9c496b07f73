"""Logging the tool calls of past conversations from their transcripts, as hooks would have at the time."""

from collections.abc import Iterable
from pathlib import Path

from remory.base.clock import DAY
from remory.features.capture import settings
from remory.features.capture.event_log import Activity, store_signal
from remory.features.capture.formats.base import ToolUse
from remory.features.capture.tool_signals import signals_of
from remory.store.database import Connection, scalar
from remory.store.records import as_json
from remory.store.withheld import HIDDEN
from remory.vault.vault import Vault

# An episode shows that the conversation was followed as it went on.
_MAY_BE_LOGGED = f"""SELECT NOT (
    EXISTS (SELECT 1 FROM tool_event WHERE conversation = ?1) OR EXISTS (SELECT 1 FROM episode WHERE conversation = ?1)
    OR EXISTS (SELECT 1 FROM memory WHERE conversation = ?1 AND {HIDDEN}))"""
_SCOPE_OF_TURN = (
    "SELECT scope FROM memory WHERE conversation = ? AND source = ? AND source_id = ? AND +status = 'active'"
)


def log(vault: Vault, source: str, uses: Iterable[ToolUse]) -> None:
    """Logs those that are young enough, of conversations that the log does not know and that have no hidden turn.

    Each goes to the scope of the turn before it. Where that turn is not stored, as in a fork's copy, it is left out.
    """
    oldest = vault.clock() - vault.settings[settings.EVENT_DAYS] * DAY
    if not (recent := [use for use in uses if use.time > oldest]):
        return
    with vault.database.read() as connection:
        new = _new_conversations(connection, recent)

    def is_excluded(path: Path) -> bool:
        return settings.is_excluded(vault.settings, str(path))

    # Masking is slow, so it is done before the write lock is taken.
    wanted = (use for use in recent if use.after.conversation in new)
    read = [(use, signals_of(use.event, Path(use.folder) if use.folder else None, is_excluded)) for use in wanted]
    if not read:
        return
    with vault.database.write() as connection:
        new = _new_conversations(connection, recent)
        for use, signals in read:
            conversation, id = use.after[:2]
            if conversation in new and (scope := scalar(connection, _SCOPE_OF_TURN, conversation, source, id)):
                for signal in signals:
                    store_signal(connection, Activity(use.time, source, conversation, scope), signal)


def forget(connection: Connection, turns: Iterable[int]) -> None:
    """Takes back what `log` stored of these turns' conversations."""
    connection.execute(
        "DELETE FROM tool_event WHERE conversation IN "
        "(SELECT conversation FROM memory WHERE n IN (SELECT value FROM json_each(?))) "
        "AND conversation NOT IN (SELECT conversation FROM episode)",
        (as_json(turns),),
    )


def _new_conversations(connection: Connection, uses: Iterable[ToolUse]) -> set[str]:
    return {each for each in {use.after.conversation for use in uses} if scalar(connection, _MAY_BE_LOGGED, each)}
