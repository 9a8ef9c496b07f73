"""Boot memories: those at a few fixed paths in `global`. They open every context, so they are protected."""

import re

from remory.errors import Forbidden
from remory.store.database import Connection
from remory.store.records import MemoryRecord, select

SHARED_PATHS = ("boot/agent", "boot/soul", "boot/user")
BOOT_SCOPE = "global"

_PATH = re.compile(r"boot/(?:soul|user|agent(?:/[a-z0-9][a-z0-9._-]{0,63})?)")
_DREAM = "dream"


def is_boot_path(path: str | None) -> bool:
    return bool(path and _PATH.fullmatch(path))


def is_boot(memory: MemoryRecord) -> bool:
    return memory.scope == BOOT_SCOPE and is_boot_path(memory.path)


def path_for_agent(name: str) -> str:
    return f"boot/agent/{name}"


def pinned_if_boot(memory: MemoryRecord) -> MemoryRecord:
    """Gives a boot memory priority 0 and no expiry, so that it never fades, expires or is pruned."""
    return memory._replace(priority=0, expires=None) if is_boot(memory) else memory


def protect_from_dream(actor: str, memory: MemoryRecord) -> None:
    """Raises Forbidden if a dream is about to change a boot memory. `pins.py` protects them from agents."""
    if actor == _DREAM and memory.status == "active" and is_boot(memory):
        raise Forbidden(
            "Dream may not change the boot memory {path}.", "Edit it yourself, with update.", path=memory.path
        )


def boot_memories(connection: Connection, now: int) -> dict[str, MemoryRecord]:
    """Returns the live boot memories of every agent, by path."""
    filed = "SELECT n FROM memory WHERE scope = ? AND path >= 'boot/' AND path < 'boot0' AND status = 'active'"
    found = select(connection, MemoryRecord, f"n IN ({filed}) ORDER BY path", BOOT_SCOPE)
    return {each.path: each for each in found if each.path and is_boot(each) and each.is_live(now)}
