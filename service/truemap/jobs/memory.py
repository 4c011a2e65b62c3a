"""Ending one compute process before the container runs out of memory.

Kubernetes has the kernel kill every process of such a container, and not only the largest.
"""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from truemap.settings import CGROUP, memory_quota

POLL_SECONDS = 0.05
MARGIN_SHARE = 0.1
MAX_MARGIN_BYTES = 2**29
"""More than a process can fill between two looks."""
SECONDS_TO_FREE = 2.0
"""The kernel's counts can lag by this much."""
UNRECLAIMABLE = ("anon", "shmem", "total_rss", "total_shmem")
"""Entries of `memory.stat`, in cgroups v2 and v1. Cached files are left out, since the kernel drops them."""

log = logging.getLogger(__name__)


@contextmanager
def guarding_memory(cgroup: Path = CGROUP) -> Iterator[None]:
    """Does nothing where there is no quota."""
    is_over = threading.Event()
    if quota := memory_quota(cgroup):
        threading.Thread(target=_guard, args=(*quota, is_over), daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _guard(controller: Path, limit: int, is_over: threading.Event) -> None:
    margin = min(MARGIN_SHARE * limit, MAX_MARGIN_BYTES)
    while not is_over.wait(POLL_SECONDS):
        used = _used_bytes(controller)
        if used > limit - margin and (children := multiprocessing.active_children()):
            log.warning(
                "Ending the largest compute process: %.1f of %.1f GB are in use", used / 1e9, limit / 1e9
            )
            max(children, key=lambda child: _resident_bytes(child.pid)).kill()
            is_over.wait(SECONDS_TO_FREE)


def _used_bytes(controller: Path) -> int:
    entries = map(str.split, (controller / "memory.stat").read_text().splitlines())
    return sum(int(size) for name, size in entries if name in UNRECLAIMABLE)


def _resident_bytes(pid: int | None) -> int:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).memory_info().rss
    return 0
