"""Giving freed memory back to the system, which glibc does not do by itself for a threaded program."""

import ctypes
import sys

_M_ARENA_MAX = -8


def limit_arenas() -> None:
    """Limits malloc to two arenas. Call it before threads start: each would otherwise keep its own peak."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 2)


def trim_heap() -> None:
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
