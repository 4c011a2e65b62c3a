"""Meshes to vectors: from the cache, or by rendering in some processes while another encodes."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import DiskFull, TruemapError, Unavailable
from truemap.contract.meshes import Recipe, RenderTarget
from truemap.contract.progress import Progress
from truemap.jobs.attempt import Attempt
from truemap.jobs.chunks import MeshWork, share
from truemap.jobs.metrics import MESH_CACHE
from truemap.jobs.process import TICK_SECONDS
from truemap.tasks import mesh_steps
from truemap.tasks.thumbnails import keep_thumbnail

MESHES_PER_BATCH = {"cpu": 2, "cuda": 16}


@dataclass(frozen=True)
class Encoded:
    vectors: dict[RenderTarget, Floats]
    causes: dict[RenderTarget, str]
    """Why each of the others gave no vector."""
    cached: set[RenderTarget]


def encode_all(
    attempt: Attempt, recipe: Recipe, targets: Sequence[RenderTarget], progress: Progress
) -> Encoded:
    """Here, or with every mesh worker of a cluster."""
    known = attempt.store.meshes.vectors(targets, recipe)
    unknown = [target for target in dict.fromkeys(targets) if target not in known]
    MESH_CACHE.labels("hit").inc(len(known))
    MESH_CACHE.labels("miss").inc(len(unknown))
    causes = share(attempt, Encoding(recipe=recipe, items=unknown), progress)
    vectors = known | attempt.store.meshes.vectors(unknown, recipe)
    failed = {target: cause for target, cause in zip(unknown, causes, strict=True) if target not in vectors}
    return Encoded(vectors, failed, set(known))


class Encoding(MeshWork):
    """Puts the meshes' vectors into the cache. An answer says why a mesh gave none."""

    type: Literal["embedding"] = "embedding"
    recipe: Recipe
    items: list[RenderTarget]
    min_chunk_size = 8

    def do(self, attempt: Attempt, progress: Progress) -> list[str | None]:
        cache = attempt.store.meshes
        known = cache.vectors(self.items, self.recipe)  # as from a worker that died on the same batch
        causes: dict[RenderTarget, str] = {}
        if unknown := [target for target in self.items if target not in known]:
            with closing(_steps(attempt, self.recipe, unknown, progress)) as steps:
                for vectors, failures in steps:
                    cache.remember(vectors, self.recipe)  # at once, so that a resumed job finds them
                    causes.update(failures)
        return [causes.get(target) for target in self.items]


def _steps(
    attempt: Attempt, recipe: Recipe, targets: Sequence[RenderTarget], progress: Progress
) -> Generator[tuple[dict[RenderTarget, Floats], dict[RenderTarget, str]], None, None]:
    pools = attempt.pools

    def render(target: RenderTarget) -> Pixels:
        views = pools.on_meshes(partial(mesh_steps.render, attempt.store.blobs, target, recipe))
        if target.change is None:
            keep_thumbnail(attempt.store, target.source, recipe, views)
        return views

    # On the CPU, the encoder needs half of the cores.
    n_renderers = max(1, pools.renderers.size // (1 if pools.devices.meshes == "cuda" else 2))
    threads = ThreadPoolExecutor(n_renderers)
    submissions = ((target, threads.submit(render, target)) for target in targets)
    try:
        rendering = deque(islice(submissions, n_renderers))
        device = pools.encoder.watch(progress, partial(mesh_steps.load_encoder, recipe))
        batch_size = MESHES_PER_BATCH[device]
        for first in range(0, len(targets), batch_size):
            rendering.extend(islice(submissions, 2 * batch_size + n_renderers - len(rendering)))
            views = {}
            causes = {}
            for _ in range(min(batch_size, len(rendering))):
                target, future = rendering.popleft()
                try:
                    views[target] = _result(future, progress, first / len(targets))
                except (Unavailable, DiskFull):
                    raise
                except TruemapError as error:
                    causes[target] = str(error)
            encode = partial(mesh_steps.encode, recipe, list(views.values()))
            vectors = list(pools.encoder.call(encode)) if views else []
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
