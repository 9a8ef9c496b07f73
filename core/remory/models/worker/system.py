"""What a worker asks of the operating system. Each request is a nicety that some systems lack."""

import contextlib
import ctypes
import mmap
import os
import signal
import sys
from pathlib import Path

from remory.base.heap import trim_heap

_BACKGROUND_NICENESS = 5  # a quarter of a busy core: queries come first, yet a loaded machine still gets there
_LOWEST_NICENESS = 10  # behind background embedding too
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def forbid_core_dumps() -> None:
    """Turn off core dumps, which would put memory text on disk."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(OSError):  # crash reporters that read dumps from a pipe ignore the limit
        Path("/proc/self/coredump_filter").write_text("0")


def lower_thread_priority() -> None:
    if sys.platform == "linux":  # elsewhere, niceness belongs to the whole process
        with contextlib.suppress(OSError):
            os.nice(_BACKGROUND_NICENESS)


def lower_process_priority() -> None:
    """Lower the whole process's priority. Call it before any thread starts, since on Linux each inherits it."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)  # -1: this process
    else:
        with contextlib.suppress(OSError):
            os.nice(_LOWEST_NICENESS)


def release_unused_memory(model: Path) -> None:
    """Give back what loading, or a long job, left behind.

    llama.cpp maps in the whole file, most of which is the vectors of tokens in other people's languages.
    The pages that are needed come back by themselves.
    """
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    trim_heap()
    with contextlib.suppress(OSError):
        for line in Path("/proc/self/maps").read_bytes().splitlines():
            addresses, permissions, *_, name = line.split(maxsplit=5)
            if name == os.fsencode(model.resolve()) and permissions == b"r--s":
                start, end = (int(address, 16) for address in addresses.split(b"-"))
                libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
