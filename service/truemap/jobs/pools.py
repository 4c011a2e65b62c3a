"""The service's compute processes, and keeping them warm."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial

from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.jobs import Queue
from truemap.contract.limits import LIMITS
from truemap.contract.methods import methods
from truemap.jobs.process import Closed, Pool, T, by_name

VECTOR_QUEUES: tuple[Queue, ...] = ("quick", "long")
WARMING_ATTEMPTS = 3
MAX_RENDERERS = 16
BACKGROUND = 10
"""The niceness of long work, so that small requests get the cores first."""

log = logging.getLogger(__name__)


class ProcessPools:
    """A process starts when it is first needed. Only those of the `queues` served here are warmed."""

    def __init__(self, threads: int, queues: Collection[Queue], warm_up: Callable[[list[str]], None]) -> None:
        """`warm_up` runs in a compute process, and loads the kernels of the methods that it is given."""
        self.queues = queues
        self._warm_up = warm_up
        # Reading is apart from encoding so that they overlap, and so that a parser's crash fails one file.
        self.renderers = Pool(min(MAX_RENDERERS, threads), threads=1, niceness=BACKGROUND)
        self.by_queue: dict[Queue, Pool] = {
            "quick": Pool(1, threads, on_loss=lambda: self._warm_again("quick")),
            "long": Pool(1, threads, BACKGROUND, on_loss=lambda: self._warm_again("long")),
            "mesh": self.renderers,
        }
        self.encoder = Pool(1, threads, BACKGROUND)
        self.presenter = Pool(1, threads=1)
        self.warm = threading.Event()
        self.mesh_device: str | None = None
        """Known once `device` has been asked."""
        self._warming: set[Queue] = {queue for queue in VECTOR_QUEUES if queue in queues}

    def start(self) -> None:
        _in_background(self._warm_all)

    def close(self) -> None:
        for pool in (*self.by_queue.values(), self.encoder, self.presenter):
            pool.close()

    def on_meshes(self, work: Callable[[], T]) -> T:
        """Run work on stored mesh files in a renderer, within the time that one mesh may take."""
        deadline = time.monotonic() + LIMITS.mesh_seconds

        def in_time(stage: str, fraction: float) -> None:
            if time.monotonic() > deadline:
                raise InvalidInput(f"The mesh took over {LIMITS.mesh_seconds} seconds.")

        return self.renderers.call(work, on_tick=in_time)

    def device(self) -> str:
        """Asked of a process that then ends, since torch is large and the encoder may be busy for minutes."""
        self.mesh_device = self.mesh_device or self.presenter.call_apart(
            by_name("truemap.meshes.inference:best_device")
        )
        return self.mesh_device

    def _warm_all(self) -> None:
        started = time.monotonic()
        threads = []
        if "mesh" in self.queues:
            threads.append(_in_background(self._announce_device))
        # The quick kernels first and in one process, so that the others find them in numba's cache.
        if "quick" in self.queues:
            soon_ready = [name for name, method in methods().items() if not method.compiles_slowly]
            self._retry(lambda: self.by_queue["quick"].call(partial(self._warm_up, soon_ready)))
        threads += [_in_background(partial(self._warm, queue)) for queue in list(self._warming)]
        for thread in threads:
            thread.join()
        if not self._warming:
            log.info("Ready after %.0f s", time.monotonic() - started)
            self.warm.set()

    def _announce_device(self) -> None:
        if self._retry(self.device):
            gpu = self.mesh_device == "cuda"
            log.info("Meshes are encoded on the %s", "GPU" if gpu else "CPU, since no usable GPU was found")

    def _warm(self, queue: Queue) -> None:
        """In a new process, so that no job waits for a slow method's kernels unless it needs them."""
        if self._retry(lambda: self.by_queue[queue].renew(partial(self._warm_up, list(methods())))):
            self._warming.discard(queue)

    def _warm_again(self, queue: Queue) -> None:
        # A process that dies while warming is not warmed again and again.
        if queue in self.queues and queue not in self._warming:
            self._warming.add(queue)
            _in_background(partial(self._warm, queue))

    def _retry(self, warm: Callable[[], object]) -> bool:
        for _ in range(WARMING_ATTEMPTS):
            try:
                warm()
                return True
            except Closed:
                break
            except TruemapError as error:
                log.warning("A compute process did not warm up", exc_info=error)
        return False


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
