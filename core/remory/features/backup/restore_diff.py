"""What going back to a backup means: the changes that are lost, in figures and in words."""

from collections.abc import Iterator

from remory.operations.backup import Restored
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store.database import Connection, get_meta, scalar
from remory.store.journal import JOURNAL_KEY
from remory.store.verify.journal_head import holds


def compare(present: Connection, backup: Connection, result: Restored) -> None:
    """Fills `result` with what replacing the present vault by the backup would lose."""
    result.of_another_vault = not is_same_vault(present, backup)
    if not result.of_another_vault:
        now, then = (set(vault.execute("SELECT key, value FROM setting")) for vault in (present, backup))
        result.settings_changed = sorted({str(key) for key, _ in now ^ then})
    result.changes_lost = scalar(present, "SELECT count(*) FROM journal WHERE n > ?", shared_entries(present, backup))


def is_same_vault(present: Connection, backup: Connection) -> bool:
    return bool(get_meta(present, JOURNAL_KEY) == get_meta(backup, JOURNAL_KEY))


def shared_entries(present: Connection, backup: Connection) -> int:
    """Returns the last journal entry that both share, by bisecting on seals: a restore may have forked them."""
    low, high = 0, scalar(backup, "SELECT max(n) FROM journal") or 0
    while low < high:
        middle = (low + high + 1) // 2
        seal = scalar(backup, "SELECT seal FROM journal WHERE n = ?", middle)
        low, high = (middle, high) if holds(present, (middle, seal)) else (low, middle - 1)
    return low


def notices_for(result: Restored, *, has_unread_vault: bool) -> Iterator[Notice]:
    if result.of_another_vault and result.changes_lost:
        yield Notice(
            code="other_vault",
            message="It is a backup of another vault, and takes the present one's place: the two are not joined.",
            hint="To have the memories of both, export one vault and import that into the other.",
        )
    if has_unread_vault:
        yield Notice(
            code="not_compared",
            message="The present vault cannot be read in full: it is missing or damaged, or its key is not at hand. "
            "What was erased, made private or revoked after the backup was made may come back.",
            hint="If it is only locked, unlock it before restoring. Otherwise erase and revoke those again.",
        )
    elif result.changes_lost is None or result.of_another_vault:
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
                "Changes that are not in the backup: {changes_lost:,}.",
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
    if result.stay_erased:
        yield Notice(
            code="stay_erased",
            message=Phrase("Items that you erased since stay erased: {count:,}.", count=result.stay_erased),
            hint="The backup itself still holds them, until you delete it.",
        )
    if result.stay_private:
        yield Notice(
            code="stay_private",
            message=Phrase("Memories that you made private since stay private: {count:,}.", count=result.stay_private),
            hint="",
        )
    if result.agents_stay_limited:
        yield Notice(
            code="agents_stay_limited",
            message=Phrase(
                "These agents get no earlier token or right back: {names}.", names=", ".join(result.agents_stay_limited)
            ),
            hint="",
        )
