"""Rendering meshes in some processes while another encodes them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import TruemapError, Unavailable
from truemap.contract.meshes import ModelName
from truemap.contract.progress import Progress
from truemap.jobs import compute
from truemap.jobs.process import TICK_SECONDS
from truemap.jobs.workers import Workers

T = TypeVar("T")
MESHES_PER_BATCH = {"cpu": 2, "cuda": 16}


def encode_all(
    workers: Workers, model: ModelName, items: Sequence[T], render: Callable[[T], Pixels], progress: Progress
) -> Iterator[tuple[dict[T, Floats], dict[T, str]]]:
    """Batch by batch: the items' vectors, and the causes for those that could not be rendered."""
    if not items:
        return
    threads = ThreadPoolExecutor(workers.renderers.size)
    submissions = ((item, threads.submit(render, item)) for item in items)
    try:
        rendering = deque(islice(submissions, workers.renderers.size))
        batch_size = MESHES_PER_BATCH[workers.encoder.watch(progress, compute.load_encoder, model)]
        for first in range(0, len(items), batch_size):
            rendering.extend(
                islice(submissions, max(0, 2 * batch_size + workers.renderers.size - len(rendering)))
            )
            views, failures = {}, {}
            for _ in range(min(batch_size, len(rendering))):
                item, future = rendering.popleft()
                try:
                    views[item] = _result(future, progress, first / len(items))
                except Unavailable:
                    raise
                except TruemapError as error:
                    failures[item] = str(error)
            vectors = list(workers.encoder.call(compute.encode, model, list(views.values()))) if views else []
            yield dict(zip(views, vectors, strict=True)), failures
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _result(future: Future[Pixels], progress: Progress, fraction: float) -> Pixels:
    while True:
        progress("embedding", fraction)
        try:
            return future.result(TICK_SECONDS)
        except TimeoutError:
            continue
