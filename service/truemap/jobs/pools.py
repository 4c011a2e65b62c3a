"""The service's compute processes, and keeping them warm."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from truemap.contract.errors import InvalidInput, TruemapError
from truemap.contract.extras import has_extra, not_installed
from truemap.contract.jobs import Queue
from truemap.contract.limits import LIMITS
from truemap.contract.progress import Progress, silent
from truemap.contract.service import Devices
from truemap.jobs.presenter import Presenter
from truemap.jobs.process import WAITING, Closed, Pool, T, by_name, retire

VECTOR_QUEUES: tuple[Queue, ...] = ("quick", "long")
WARMING_ATTEMPTS = 3
MAX_RENDERERS = 16
COMPILING = "waiting for the kernels, which the first start compiles"
BACKGROUND = 10
"""The niceness of long work, so that small requests get the cores first."""

log = logging.getLogger(__name__)


class WarmUps(NamedTuple):
    """Each runs in a compute process, and loads or compiles kernels."""

    vectors: Callable[[Progress], None]
    meshes: Callable[[], None]
    halves: Sequence[Callable[[], None]] = ()
    """Two parts of `vectors` that have hardly a kernel in common."""


class ProcessPools:
    """A process starts when it is first needed. Only those of the `queues` served here are warmed."""

    def __init__(self, threads: int, queues: Collection[Queue], warm_ups: WarmUps, may_use_gpu: bool) -> None:
        self.queues = queues
        self._warm_ups = warm_ups
        # Reading is apart from encoding so that they overlap, and so that a parser's crash fails one file.
        self.renderers = Pool(min(MAX_RENDERERS, threads), threads=1, niceness=BACKGROUND)
        self.by_queue: dict[Queue, Pool] = {
            "quick": Pool(1, threads, on_loss=lambda: self._warm_again("quick")),
            "long": Pool(1, threads, BACKGROUND, on_loss=lambda: self._warm_again("long")),
            "mesh": self.renderers,
        }
        self.encoder = Pool(1, threads, BACKGROUND)
        self.presenter = Presenter()
        self.warm = threading.Event()
        self.devices = Devices()
        """The CPU for both, until `find_devices` has run."""
        self._has_found = not may_use_gpu
        self._finding = threading.Lock()
        self._warming: set[Queue] = {queue for queue in VECTOR_QUEUES if queue in queues}

    def start(self) -> None:
        _in_background(self._warm_all)

    def close(self) -> None:
        for pool in (*self.by_queue.values(), self.encoder):
            pool.close()
        self.presenter.close()

    def on_meshes(self, work: Callable[[], T]) -> T:
        """Run work on stored mesh files in a renderer, within the time that one mesh may take."""
        deadline = time.monotonic() + LIMITS.mesh_seconds

        def in_time(stage: str, fraction: float) -> None:
            if time.monotonic() > deadline:
                raise InvalidInput(f"The mesh took over {LIMITS.mesh_seconds} seconds.")

        return self.renderers.call(work, on_tick=in_time)

    def compute(self, queue: Queue, progress: Progress, work: Callable[[Progress], T]) -> T:
        """Only long jobs are offered the GPU, so that one process holds its memory."""
        if queue == "long" and self.devices.reports != "cpu":
            work = by_name("truemap.devices.fallback:on_gpu", work, retire)

        def explained(stage: str, fraction: float) -> None:
            progress(COMPILING if stage == WAITING and queue in self._warming else stage, fraction)

        return self.by_queue[queue].watch(explained, work)

    def find_devices(self) -> Devices:
        """Asked once, of a process that then ends, since torch is large and a failed test may break CUDA."""
        with self._finding:
            if not self._has_found:
                apart = self.by_queue["long"].call_apart
                encodes = "mesh" in self.queues and has_extra("meshes")
                if encodes:
                    self.devices = Devices(meshes=apart(by_name("truemap.meshes.inference:best_device")))
                may_have_a_card = self.devices.meshes == "cuda" or not encodes
                if "long" in self.queues and has_extra("gpu") and may_have_a_card:
                    gpu = apart(by_name("truemap.devices.fallback:tested_gpu"))
                    self.devices = self.devices._replace(reports=gpu or "cpu")
                log.info("Meshes are encoded on %s, and large reports run on %s", *self.devices)
                self._has_found = True
        return self.devices

    def require_gpu(self) -> None:
        if "long" in self.queues and not has_extra("gpu"):
            raise not_installed("gpu")
        devices = self.find_devices()
        by_queue = {"mesh": devices.meshes, "long": devices.reports}
        if any(by_queue.get(queue) == "cpu" for queue in self.queues):
            raise TruemapError(
                "--device is cuda, but no GPU works here. The log has the cause. Use --device auto to let "
                "the service run on the CPU."
            )

    def _warm_all(self) -> None:
        started = time.monotonic()
        # The two processes share the compiling of a default report, so that the first one can start soon.
        if len(self._warming) == len(self._warm_ups.halves):
            halves = zip(VECTOR_QUEUES, self._warm_ups.halves, strict=False)
            calls = [partial(self.by_queue[queue].call, half) for queue, half in halves]
            for half in [_in_background(partial(self._retry, call)) for call in calls]:
                half.join()
        beside = _in_background(self._warm_meshes)
        self._retry(self.find_devices)
        for queue in ("long", "quick"):  # in this order, so that small jobs do not wait for rarer kernels
            if queue in self._warming:
                self._warm(queue)
        beside.join()
        if not self._warming:
            log.info("Ready after %.0f s", time.monotonic() - started)
            self.warm.set()

    def _warm_meshes(self) -> None:
        if "mesh" in self.queues and has_extra("meshes"):
            self._retry(lambda: self.renderers.call_apart(self._warm_ups.meshes))

    def _warm(self, queue: Queue) -> None:
        if self._retry(lambda: self.compute(queue, silent, self._warm_ups.vectors)):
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


def _in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
