"""Parts of an open vault that work in the background, such as watchers and imports."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from remory.operations.vault import Notice

if TYPE_CHECKING:
    from remory.vault.vault import Vault


class Service:
    """Get one with `vault.service(Type)`. Each open vault has at most one of a type, and closes it."""

    def __init__(self, vault: "Vault") -> None:
        self.vault = vault

    def start_thread(self) -> None:
        """Called once it has been built."""

    def vault_changed(self) -> None:
        """After any change, and any progress of background work. Must return at once."""

    def settings_changed(self) -> None:
        """Must return at once, and not change the vault itself."""

    def pending(self) -> int:
        """The work that is running or able to run now."""
        return 0

    @property
    def pauses_learning(self) -> bool:
        """True while it stores turns whose notes are still to follow, so that none is learned twice."""
        return False

    def notices(self) -> Iterable[Notice]:
        """For the owner's status."""
        return ()

    def close(self) -> None:
        """Stop soon, and return when no thread of this service uses the vault any more."""


ServiceT = TypeVar("ServiceT", bound=Service)
