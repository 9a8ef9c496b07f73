"""What the steps of one dream share."""

from collections import Counter
from dataclasses import dataclass, field

from remory.base.settings import Settings
from remory.vault.vault import Vault


@dataclass
class DreamRun:
    vault: Vault
    settings: Settings
    now: int
    counts: Counter[str] = field(default_factory=Counter)
    """For the diary."""

    def checkpoint(self) -> None:
        """Gives way to reads, and raises Locked once the vault is closing. Call it outside transactions."""
        self.vault.checkpoint()
