"""Meshes to vectors: from the cache, or by rendering in some processes while another encodes."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import DiskFull, TruemapError, Unavailable
from truemap.contract.meshes import Recipe, Subject
from truemap.contract.progress import Progress
from truemap.jobs import compute
from truemap.jobs.batches import MeshWork, share
from truemap.jobs.metrics import MESH_CACHE
from truemap.jobs.process import TICK_SECONDS
from truemap.jobs.task import Attempt
from truemap.jobs.thumbnails import keep_thumbnail

MESHES_PER_BATCH = {"cpu": 2, "cuda": 16}


@dataclass(frozen=True)
class Encoded:
    vectors: dict[Subject, Floats]
    causes: dict[Subject, str]
    """Why each of the others gave no vector."""
    cached: set[Subject]


def encode_all(attempt: Attempt, recipe: Recipe, subjects: Sequence[Subject], progress: Progress) -> Encoded:
    """Here, or with every mesh worker of a cluster."""
    known = attempt.store.meshes.vectors(subjects, recipe)
    unknown = [subject for subject in dict.fromkeys(subjects) if subject not in known]
    MESH_CACHE.labels("hit").inc(len(known))
    MESH_CACHE.labels("miss").inc(len(unknown))
    causes = share(attempt, Encoding(recipe=recipe, items=unknown), progress)
    vectors = known | attempt.store.meshes.vectors(unknown, recipe)
    failed = {
        subject: cause for subject, cause in zip(unknown, causes, strict=True) if subject not in vectors
    }
    return Encoded(vectors, failed, set(known))


class Encoding(MeshWork):
    """Puts the meshes' vectors into the cache. An answer says why a mesh gave none."""

    type: Literal["embedding"] = "embedding"
    recipe: Recipe
    items: list[Subject]
    min_batch_size = 8

    def do(self, attempt: Attempt, progress: Progress) -> list[str | None]:
        cache = attempt.store.meshes
        known = cache.vectors(self.items, self.recipe)  # as from a worker that died on the same batch
        causes: dict[Subject, str] = {}
        if unknown := [subject for subject in self.items if subject not in known]:
            with closing(_steps(attempt, self.recipe, unknown, progress)) as steps:
                for vectors, failures in steps:
                    cache.remember(vectors, self.recipe)  # at once, so that a resumed job finds them
                    causes.update(failures)
        return [causes.get(subject) for subject in self.items]


def _steps(
    attempt: Attempt, recipe: Recipe, subjects: Sequence[Subject], progress: Progress
) -> Generator[tuple[dict[Subject, Floats], dict[Subject, str]], None, None]:
    workers = attempt.workers

    def render(subject: Subject) -> Pixels:
        views = workers.render(subject, recipe)
        if subject.change is None:
            keep_thumbnail(attempt.store, subject.source, recipe, views)
        return views

    n_renderers = max(1, workers.renderers.size // 2)  # the encoder needs the other cores
    threads = ThreadPoolExecutor(n_renderers)
    submissions = ((subject, threads.submit(render, subject)) for subject in subjects)
    try:
        rendering = deque(islice(submissions, n_renderers))
        batch_size = MESHES_PER_BATCH[workers.encoder.watch(progress, compute.load_encoder, recipe.model)]
        for first in range(0, len(subjects), batch_size):
            rendering.extend(islice(submissions, 2 * batch_size + n_renderers - len(rendering)))
            views, causes = {}, {}
            for _ in range(min(batch_size, len(rendering))):
                subject, future = rendering.popleft()
                try:
                    views[subject] = _result(future, progress, first / len(subjects))
                except (Unavailable, DiskFull):
                    raise
                except TruemapError as error:
                    causes[subject] = str(error)
            vectors = (
                list(workers.encoder.call(compute.encode, recipe.model, list(views.values())))
                if views
                else []
            )
            yield dict(zip(views, vectors, strict=True)), causes
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _result(future: Future[Pixels], progress: Progress, fraction: float) -> Pixels:
    while True:
        progress("embedding", fraction)
        try:
            return future.result(TICK_SECONDS)
        except TimeoutError:
            continue
