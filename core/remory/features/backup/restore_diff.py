"""What going back to a backup means: the changes that are lost, and the erasures and revocations that are undone."""

from collections.abc import Iterator

from remory.operations.backup import Restored
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store.database import Connection, get_meta, scalar
from remory.store.journal import JOURNAL_KEY
from remory.store.records import AgentRecord, select
from remory.store.verify.journal_head import holds

_MOST_IDS = 100
_IDS_IN_WORDS = 10


def compare(present: Connection, backup: Connection, result: Restored) -> None:
    """Fills `result` with what replacing the present vault by the backup would lose or bring back."""
    shared = _shared_entries(present, backup)
    result.of_another_vault = get_meta(present, JOURNAL_KEY) != get_meta(backup, JOURNAL_KEY)
    if not result.of_another_vault:
        now, then = (set(vault.execute("SELECT key, value FROM setting")) for vault in (present, backup))
        result.settings_changed = sorted({str(key) for key, _ in now ^ then})
        for id in _erased_since(present, backup, shared, "memory"):
            result.erased_return += 1
            if len(result.erased_ids) < _MOST_IDS:
                result.erased_ids = [*result.erased_ids, id]
        # A reference is also destroyed when it expires, and that one stays unreadable.
        unexpired = f"expires > {scalar(present, 'SELECT max(time) FROM batch') or 0}"
        for table, where in (("diary_entry", "1"), ("reference", unexpired)):
            result.erased_entries_return += sum(1 for _ in _erased_since(present, backup, shared, table, where))
    before = {agent.name: agent for agent in select(backup, AgentRecord, "1")}
    result.agents_regain = [
        agent.name
        for agent in select(present, AgentRecord, "1 ORDER BY name")
        if _regains(agent, before.get(agent.name, AgentRecord(0, agent.name, 0)))
    ]
    result.changes_lost = scalar(present, "SELECT count(*) FROM journal WHERE n > ?", shared)


def _shared_entries(present: Connection, backup: Connection) -> int:
    """Returns the last journal entry that both share, by bisecting on seals: a restore may have forked them."""
    low, high = 0, scalar(backup, "SELECT max(n) FROM journal") or 0
    while low < high:
        middle = (low + high + 1) // 2
        seal = scalar(backup, "SELECT seal FROM journal WHERE n = ?", middle)
        low, high = (middle, high) if holds(present, (middle, seal)) else (low, middle - 1)
    return low


def _erased_since(present: Connection, backup: Connection, shared: int, table: str, where: str = "1") -> Iterator[str]:
    erased = (
        "SELECT subject FROM journal AS erasure WHERE n > ?1 AND +entity = ?2 AND salt IS NULL "
        "AND subject IN (SELECT subject FROM journal WHERE entity = ?2 AND subject = erasure.subject AND n <= ?1)"
    )
    for (n,) in present.execute(f"{erased} GROUP BY subject", (shared, table)):
        if id := scalar(backup, f"SELECT id FROM {table} WHERE n = ? AND {where}", n):
            yield id


def _regains(now: AgentRecord, then: AgentRecord) -> bool:
    had_other_token = then.token_digest not in (None, now.token_digest)
    was_limited_since = now.read_only > then.read_only or now.scopes not in (None, then.scopes)
    return not then.revoked and bool(now.revoked or had_other_token or was_limited_since)


def notices_for(result: Restored) -> Iterator[Notice]:
    if result.of_another_vault and result.changes_lost:
        yield Notice(
            code="other_vault",
            message="It is a backup of another vault, and takes the present one's place: the two are not joined.",
            hint="To have the memories of both, export one vault and import that into the other.",
        )
    if result.changes_lost is None or result.of_another_vault:
        yield Notice(
            code="not_compared",
            message="Memories that were erased after the backup was made come back, and tokens that were revoked "
            "after it work again.",
            hint="Erase or revoke them again; `remory agents list` shows the agents.",
        )
    if result.changes_lost:
        yield Notice(
            code="changes_lost",
            message=Phrase(
                "Changes that are not in the backup: {changes_lost:,}. A token issued since stops working.",
                changes_lost=result.changes_lost,
            ),
            hint="The replaced vault keeps them, and `remory restore` takes its folder.",
        )
    if result.settings_changed:
        yield Notice(
            code="settings_changed",
            message=Phrase(
                "These settings go back to the values that they had then: {keys}.",
                keys=", ".join(result.settings_changed),
            ),
            hint="Set them again if you still want the later ones.",
        )
    if result.erased_return:
        ids = ", ".join(result.erased_ids[:_IDS_IN_WORDS]) + (", ..." if result.erased_return > _IDS_IN_WORDS else "")
        yield Notice(
            code="erased_return",
            message=Phrase(
                "Memories that you erased come back: {erased_return:,} ({ids}).",
                erased_return=result.erased_return,
                ids=ids,
            ),
            hint="Erase them again with `remory erase ID`.",
        )
    if result.erased_entries_return:
        yield Notice(
            code="erased_entries_return",
            message=Phrase(
                "Diary entries and references that you erased come back: {count:,}.", count=result.erased_entries_return
            ),
            hint="Erase them again with `remory erase-diary` and `remory erase-references`.",
        )
    if result.agents_regain:
        yield Notice(
            code="agents_regain",
            message=Phrase(
                "These agents get back a revoked token or wider rights: {agents_regain}.",
                agents_regain=", ".join(result.agents_regain),
            ),
            hint="Run `remory agents revoke NAME` or `remory agents limit NAME` again.",
        )
