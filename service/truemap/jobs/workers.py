"""The service's compute processes, and keeping them warm."""

import logging
import threading
import time
from functools import cached_property
from typing import Literal

from truemap.contract.arrays import Pixels
from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import Recipe, Subject
from truemap.jobs import compute
from truemap.jobs.process import Pool
from truemap.storage.blobs import Blobs

Queue = Literal["quick", "long", "mesh"]
"""Each has its own processes, so that a small request never waits behind a long one."""

WARMING_ATTEMPTS = 3
BACKGROUND = 10
"""The niceness of long work, so that small requests get the cores first."""

log = logging.getLogger(__name__)


class Workers:
    def __init__(self, blobs: Blobs, threads: int) -> None:
        self._blobs = blobs
        self.vectors: dict[Queue, Pool] = {
            "quick": Pool(1, threads, on_loss=lambda: self._warm_later("quick")),
            "long": Pool(1, threads, BACKGROUND, on_loss=lambda: self._warm_later("long")),
        }
        # Reading is apart from encoding so that they overlap, and so that a parser's crash fails one file.
        self.renderers = Pool(min(8, max(1, threads // 2)), threads=1, niceness=BACKGROUND)
        self.encoder = Pool(1, threads, BACKGROUND)
        self.presenter = Pool(1, threads=1)
        self.warm = threading.Event()
        self._closed = False
        self._warming: dict[Queue, bool] = {}

    def start(self) -> None:
        threading.Thread(target=self._warm_all, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        for pool in (*self.vectors.values(), self.renderers, self.encoder, self.presenter):
            pool.close()

    def render(self, subject: Subject, recipe: Recipe) -> Pixels:
        deadline = time.monotonic() + LIMITS.mesh_seconds

        def in_time(stage: str, fraction: float) -> None:
            if time.monotonic() > deadline:
                raise InvalidInput(f"The mesh took over {LIMITS.mesh_seconds} seconds to read and render.")

        return self.renderers.watch(in_time, compute.render, self._blobs, subject, recipe)

    @cached_property
    def device(self) -> str:
        """Asked of the presenter, since the encoder may be busy for minutes."""
        return self.presenter.call(compute.device)

    def _warm_all(self) -> None:
        # One at a time, so that the second finds in numba's cache what the first compiled. UMAP compiles
        # longest, and does so in the long queue's process while the quick one already serves.
        started = time.monotonic()
        ours = ("pca", "tsne", "sammon")
        if self._warm("quick", *ours) and self._warm("long", *ours, "umap") and self._warm("quick", "umap"):
            log.info("Workers are warm after %.0f s", time.monotonic() - started)
            self.warm.set()

    def _warm_later(self, queue: Queue) -> None:
        if not self._warming.get(queue):  # a process that dies while warming is not warmed again and again
            threading.Thread(
                target=self._warm, args=(queue, "pca", "tsne", "sammon", "umap"), daemon=True
            ).start()

    def _warm(self, queue: Queue, *methods: str) -> bool:
        self._warming[queue] = True
        try:
            for _ in range(WARMING_ATTEMPTS):
                try:
                    self.vectors[queue].call(compute.warm, methods)
                    return True
                except TruemapError as error:
                    if self._closed:
                        break
                    log.warning("The %s worker did not warm up: %s", queue, error)
            return False
        finally:
            self._warming[queue] = False
