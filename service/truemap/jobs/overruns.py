"""Noticing a job of the quick queue that turns out to be long.

A job's time is guessed from its size alone. A check can take a hundred times that if most pairs of its rows
match, which shows only once it runs.
"""

import math
import time
from contextlib import suppress

from truemap.contract.errors import Unavailable
from truemap.jobs.pools import COMPILING, ProcessPools
from truemap.jobs.process import STARTING, WAITING
from truemap.storage.store import Store

QUICK_SECONDS = 3.0


class Overrun(Exception):
    """Stops an attempt, so that its job can start again in the long queue."""


class OverrunWatch:
    """For one attempt in the quick queue."""

    def __init__(self, store: Store, pools: ProcessPools) -> None:
        self._store = store
        self._pools = pools
        self._began = time.monotonic()

    def check(self, stage: str, fraction: float) -> None:
        """Raises `Overrun` if the job is long, far from its end, and in the way of another."""
        has_begun = stage not in (WAITING, COMPILING, STARTING)
        if not (has_begun and self._pools.warm.is_set()):  # that time is not the job's own
            self._began = time.monotonic()
        seconds = time.monotonic() - self._began
        seconds_left = seconds * (1 - fraction) / fraction if fraction else math.inf
        if min(seconds, seconds_left) > QUICK_SECONDS:
            with suppress(Unavailable):
                if self._store.jobs.count_queued().get("quick") and self._has_somewhere_to_go():
                    raise Overrun

    def _has_somewhere_to_go(self) -> bool:
        if registry := self._store.registry:
            return any("long" in worker.queues for worker in registry.living())
        return self._pools.by_queue["long"] is not self._pools.by_queue["quick"]
