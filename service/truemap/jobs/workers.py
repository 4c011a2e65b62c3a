"""The service's compute processes, and keeping them warm."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import Concatenate

from truemap.contract.arrays import Pixels
from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.jobs import Queue
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import Recipe, Subject
from truemap.contract.progress import Progress
from truemap.jobs import compute
from truemap.jobs.process import Closed, P, Pool, T
from truemap.storage.blobs import Blobs

OUR_METHODS = ("pca", "tsne", "sammon")
ALL_METHODS = (*OUR_METHODS, "umap")
WARMING_ATTEMPTS = 3
MAX_RENDERERS = 16
BACKGROUND = 10
"""The niceness of long work, so that small requests get the cores first."""

log = logging.getLogger(__name__)


class Workers:
    """A process starts when it is first needed. Only those of the `queues` served here are warmed."""

    def __init__(self, blobs: Blobs, threads: int, queues: Collection[Queue]) -> None:
        self._blobs, self.queues = blobs, queues
        self.vectors: dict[Queue, Pool] = {
            "quick": Pool(1, threads, on_loss=lambda: self._warm_again("quick")),
            "long": Pool(1, threads, BACKGROUND, on_loss=lambda: self._warm_again("long")),
        }
        # Reading is apart from encoding so that they overlap, and so that a parser's crash fails one file.
        self.renderers = Pool(min(MAX_RENDERERS, threads), threads=1, niceness=BACKGROUND)
        self.encoder = Pool(1, threads, BACKGROUND)
        self.presenter = Pool(1, threads=1)
        self.warm = threading.Event()
        self.mesh_device: str | None = None
        """Known once `device` has been asked."""
        self._warming: set[Queue] = {queue for queue in self.vectors if queue in queues}

    def start(self) -> None:
        _in_background(self._warm_all)

    def close(self) -> None:
        for pool in (*self.vectors.values(), self.renderers, self.encoder, self.presenter):
            pool.close()

    def render(self, subject: Subject, recipe: Recipe) -> Pixels:
        return self.on_meshes(compute.render, subject, recipe)

    def on_meshes(
        self, function: Callable[Concatenate[Progress, Blobs, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function of stored mesh files in a renderer, within the time that one mesh may take."""
        deadline = time.monotonic() + LIMITS.mesh_seconds

        def in_time(stage: str, fraction: float) -> None:
            if time.monotonic() > deadline:
                raise InvalidInput(f"The mesh took over {LIMITS.mesh_seconds} seconds.")

        return self.renderers.watch(in_time, function, self._blobs, *args, **kwargs)

    def device(self) -> str:
        """Asked of a process that then ends, since torch is large and the encoder may be busy for minutes."""
        self.mesh_device = self.mesh_device or self.presenter.call_apart(compute.device)
        return self.mesh_device

    def _warm_all(self) -> None:
        started, threads = time.monotonic(), []
        if "mesh" in self.queues:
            threads.append(_in_background(self._announce_device))
        # Our own kernels first and in one process, so that the others find them in numba's cache.
        if "quick" in self.queues:
            self._persist(partial(self.vectors["quick"].call, compute.warm, OUR_METHODS))
        threads += [_in_background(partial(self._warm, queue)) for queue in list(self._warming)]
        for thread in threads:
            thread.join()
        if not self._warming:
            log.info("Ready after %.0f s", time.monotonic() - started)
            self.warm.set()

    def _announce_device(self) -> None:
        if self._persist(self.device):
            gpu = self.mesh_device == "cuda"
            log.info("Meshes are encoded on the %s", "GPU" if gpu else "CPU, since no usable GPU was found")

    def _warm(self, queue: Queue) -> None:
        """In a new process, so that no job waits for UMAP's kernels unless it needs them."""
        if self._persist(partial(self.vectors[queue].renew, compute.warm, ALL_METHODS)):
            self._warming.discard(queue)

    def _warm_again(self, queue: Queue) -> None:
        # A process that dies while warming is not warmed again and again.
        if queue in self.queues and queue not in self._warming:
            self._warming.add(queue)
            _in_background(partial(self._warm, queue))

    def _persist(self, warm: Callable[[], object]) -> bool:
        for _ in range(WARMING_ATTEMPTS):
            try:
                warm()
                return True
            except Closed:
                break
            except TruemapError as error:
                log.warning("A worker did not warm up", exc_info=error)
        return False


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
