"""The slow steps of a mesh check, in the renderer processes."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Literal, TypeVar

from truemap.contract.arrays import Floats
from truemap.contract.check_requests import Threshold
from truemap.contract.errors import DiskFull, TruemapError, Unavailable
from truemap.contract.progress import Cancelled, Progress, span
from truemap.contract.signatures import SIGNATURE_VERSION, Signatures
from truemap.jobs.attempt import Attempt
from truemap.jobs.chunks import MeshWork, share
from truemap.jobs.process import TICK_SECONDS, by_name
from truemap.shapes.deduplication import Aligned
from truemap.storage.database import in_batches
from truemap.tasks import mesh_steps

T = TypeVar("T")
MAX_RUN = 32
"""Items that one process takes in a row, since neighbouring pairs share meshes that it has read."""


class Describing(MeshWork):
    """Puts the mesh files' signatures into the cache. An answer says why a file gave none."""

    type: Literal["describing"] = "describing"
    items: list[str]
    min_chunk_size = 64

    def do(self, attempt: Attempt, progress: Progress) -> list[str | None]:
        def describe(sources: Sequence[str]) -> list[str | None]:
            answers = [_answer(attempt, mesh_steps.describe, source) for source in sources]
            records = {
                source: each for source, each in zip(sources, answers, strict=True) if isinstance(each, bytes)
            }
            attempt.store.meshes.cache(records, SIGNATURE_VERSION)
            return [each if isinstance(each, str) else None for each in answers]

        return _side_by_side(attempt, self, describe, progress)


class Aligning(MeshWork):
    """An answer is an `Aligned`, or says why there is none."""

    type: Literal["aligning"] = "aligning"
    items: list[tuple[str, str]]
    tolerance: float
    min_chunk_size = 32

    def do(self, attempt: Attempt, progress: Progress) -> list[Aligned | str]:
        def align(pairs: Sequence[tuple[str, str]]) -> list[Aligned | str]:
            return [_answer(attempt, mesh_steps.align, *pair, self.tolerance) for pair in pairs]

        return _side_by_side(attempt, self, align, progress)


class Renderers:
    """The `MeshTools` of one run of a check."""

    def __init__(self, attempt: Attempt, threshold: Threshold | None, progress: Progress) -> None:
        self._attempt = attempt
        self._threshold = threshold
        self._progress = progress
        self._done = 0.0

    def describe(self, sources: Sequence[str]) -> dict[str, bytes | str]:
        cache = self._attempt.store.meshes
        known = cache.cached(sources, SIGNATURE_VERSION)
        unknown = [source for source in sources if source not in known]
        causes = share(self._attempt, Describing(items=unknown), self._next_part(0.5))
        return {
            **dict(zip(unknown, causes, strict=True)),
            **known,
            **cache.cached(unknown, SIGNATURE_VERSION),
        }

    def align(self, pairs: Sequence[tuple[str, str]], tolerance: float) -> list[Aligned | str]:
        answers = share(self._attempt, Aligning(items=list(pairs), tolerance=tolerance), self._next_part(0.4))
        return [answer if isinstance(answer, str) else Aligned(*answer) for answer in answers]

    def shortlist_by_shape(self, signatures: Signatures, n_known: int) -> list[list[int]]:
        work = by_name("truemap.shapes.shortlist:by_shape", signatures, n_known)
        return self._attempt.compute(self._next_part(0.01), work)

    def shortlist_by_vector(self, vectors: Floats, n_known: int) -> list[list[int]]:
        assert self._threshold is not None
        work = by_name("truemap.shapes.shortlist:by_vector", vectors, "cosine", self._threshold, n_known)
        return self._attempt.compute(self._next_part(0.01), work)

    def _next_part(self, share_of_the_rest: float) -> Progress:
        """The number of rounds is not known in advance."""
        start = self._done
        self._done += share_of_the_rest * (1 - start)
        return span(self._progress, start, self._done)


def _answer(attempt: Attempt, function: Callable[..., T], *args: Any) -> T | str:
    """A mesh's fault, or a crash on it, fails that item alone."""
    if attempt.is_over:
        raise Cancelled
    try:
        return attempt.pools.on_meshes(partial(function, attempt.store.blobs, *args))
    except (Unavailable, DiskFull):
        raise
    except TruemapError as error:
        return str(error)


def _side_by_side(
    attempt: Attempt, work: MeshWork, step: Callable[[Sequence[Any]], list[T]], progress: Progress
) -> list[T]:
    n_processes = attempt.pools.renderers.size
    run_length = min(MAX_RUN, 1 + len(work.items) // (4 * n_processes))
    threads = ThreadPoolExecutor(n_processes)
    try:
        runs = [threads.submit(step, items) for items in in_batches(work.items, run_length)]
        for done, run in enumerate(runs):
            progress(work.type, done / len(runs))
            while wait([run], TICK_SECONDS).not_done:
                progress(work.type, done / len(runs))
            run.result()
        return [answer for run in runs for answer in run.result()]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
