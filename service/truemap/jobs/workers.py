"""The service's compute processes, and keeping them warm."""

import logging
import threading
import time
from collections.abc import Callable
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

OUR_METHODS = ("pca", "tsne", "sammon")
ALL_METHODS = (*OUR_METHODS, "umap")
WARMING_ATTEMPTS = 3
BACKGROUND = 10
"""The niceness of long work, so that small requests get the cores first."""

log = logging.getLogger(__name__)


class Workers:
    def __init__(self, blobs: Blobs, threads: int) -> None:
        self._blobs = blobs
        self.vectors: dict[Queue, Pool] = {
            "quick": Pool(1, threads, on_loss=lambda: self._warm_again("quick")),
            "long": Pool(1, threads, BACKGROUND, on_loss=lambda: self._warm_again("long")),
        }
        # Reading is apart from encoding so that they overlap, and so that a parser's crash fails one file.
        self.renderers = Pool(min(8, max(1, threads // 2)), threads=1, niceness=BACKGROUND)
        self.encoder = Pool(1, threads, BACKGROUND)
        self.presenter = Pool(1, threads=1)
        self.warm = threading.Event()
        self._closed = False
        self._warming = False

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
        # One at a time, so that each finds in numba's cache what the one before compiled. The quick queue
        # serves as soon as our own kernels are loaded, and never waits for UMAP's.
        started, quick, long = time.monotonic(), self.vectors["quick"], self.vectors["long"]
        steps = [
            lambda: quick.call(compute.warm, OUR_METHODS),
            lambda: long.call(compute.warm, ALL_METHODS),
            lambda: quick.renew(compute.warm, ALL_METHODS),
        ]
        if all(self._persist(step) for step in steps):
            log.info("Workers are warm after %.0f s", time.monotonic() - started)
            self.warm.set()

    def _warm_again(self, queue: Queue) -> None:
        def warm() -> None:
            self._persist(lambda: self.vectors[queue].call(compute.warm, ALL_METHODS))

        if not self._warming:  # a process that dies while warming is not warmed again and again
            threading.Thread(target=warm, daemon=True).start()

    def _persist(self, warm: Callable[[], None]) -> bool:
        self._warming = True
        try:
            for _ in range(WARMING_ATTEMPTS):
                try:
                    warm()
                    return True
                except TruemapError as error:
                    if self._closed:
                        break
                    log.warning("A worker did not warm up: %s", error)
            return False
        finally:
            self._warming = False
