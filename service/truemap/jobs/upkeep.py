"""The chores that go on beside the jobs: showing life, moving dead workers' work on, and clearing up."""

import logging
import threading
import time
from collections.abc import Callable

from truemap.jobs.task import Site
from truemap.storage.roster import Roster, Worker

BEATS_PER_TIMEOUT = 5
SECONDS_BETWEEN_PRUNINGS = 60
SECONDS_BETWEEN_SWEEPS = 3600
LONGEST_WRITE_SECONDS = 6 * 3600
"""A sweep cannot tell what a crash left from what another replica is writing, except by its age."""

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, site: Site, timeout: float) -> None:
        """A worker counts as dead once it has been silent for `timeout` seconds."""
        self._site, self._timeout = site, timeout
        self._beating: threading.Thread | None = None

    def join(self) -> None:
        """This comes before any work is taken, or others would take it back."""
        if (roster := self._site.store.roster) and self._site.workers.queues:
            self._beat(roster)
            self._beating = self._repeat(self._timeout / BEATS_PER_TIMEOUT, lambda: self._beat(roster))

    def start(self) -> None:
        self._repeat(SECONDS_BETWEEN_PRUNINGS, self.clear_up)
        if roster := self._site.store.roster:
            self._repeat(self._timeout / BEATS_PER_TIMEOUT, lambda: self._relieve_the_dead(roster))

    def clear_up(self) -> None:
        store = self._site.store
        self._site.queues.prune(store.jobs.fail_if_active)
        store.database.shrink()
        if store.roster and store.roster.claim_sweep(SECONDS_BETWEEN_SWEEPS):
            store.collector.sweep(before=time.time() - LONGEST_WRITE_SECONDS)

    def leave(self) -> None:
        """Let others take over at once what this worker leaves unfinished."""
        if (roster := self._site.store.roster) and self._beating:
            self._beating.join()
            self._try(lambda: roster.leave(self._site.queues.executor_id))

    def _beat(self, roster: Roster) -> None:
        workers = self._site.workers
        roster.renew(
            Worker(self._site.queues.executor_id, workers.queues, workers.mesh_device), self._timeout
        )

    def _relieve_the_dead(self, roster: Roster) -> None:
        queues = self._site.queues
        busy = queues.busy_executors()  # first, since a worker joins the roster before it takes work
        if dead := busy.difference([queues.executor_id], (worker.id for worker in roster.living())):
            log.warning("Moving on the work of %s, which stopped", ", ".join(sorted(dead)))
            queues.take_back(dead)

    def _repeat(self, seconds: float, chore: Callable[[], None]) -> threading.Thread:
        def loop() -> None:
            while not self._site.stopping.wait(seconds):
                self._try(chore)

        thread = threading.Thread(target=loop, daemon=True)
        thread.start()
        return thread

    def _try(self, chore: Callable[[], None]) -> None:
        try:
            chore()
        except Exception as error:  # such as the database being away; the next round tries again
            log.warning("A chore failed: %s", error)
