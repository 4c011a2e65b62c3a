"""Sharing a job's meshes among all the mesh workers of a cluster. The vectors come back through the cache."""

import math
import time
from collections.abc import Sequence

from truemap.contract.errors import Problem, TruemapError
from truemap.contract.meshes import Recipe, Subject
from truemap.contract.progress import Progress
from truemap.contract.schema import Schema
from truemap.jobs.queues import MOST_ATTEMPTS, POLL_SECONDS
from truemap.jobs.task import Attempt
from truemap.storage.database import in_batches
from truemap.storage.jobs import Run

FEWEST_MESHES, MOST_MESHES = 8, 256
BATCHES_PER_JOB = 64
"""Enough to keep many workers busy to the end. Beyond that, larger batches pause the encoder less often."""


class Batch(Schema):
    run: Run
    recipe: Recipe
    subjects: list[Subject]


class Outcome(Schema):
    causes: list[tuple[Subject, str]] = []  # noqa: RUF012
    """The meshes that gave no vector."""
    error: Problem | None = None
    """What fails the whole job."""


def worth_sharing(attempt: Attempt, subjects: Sequence[Subject]) -> bool:
    return attempt.store.roster is not None and len(subjects) > FEWEST_MESHES


def share(
    attempt: Attempt, recipe: Recipe, subjects: Sequence[Subject], progress: Progress
) -> dict[Subject, str]:
    """Have the meshes encoded. Returns why each that has no vector afterwards gave none."""
    size = min(MOST_MESHES, max(FEWEST_MESHES, math.ceil(len(subjects) / BATCHES_PER_JOB)))
    orders = [
        Batch(run=attempt.run, recipe=recipe, subjects=list(part)).model_dump_json()
        for part in in_batches(subjects, size)
    ]
    waiting, causes = set(attempt.queues.add_batches(orders)), dict[Subject, str]()
    while waiting:
        progress("embedding", 1 - len(waiting) / len(orders))
        time.sleep(POLL_SECONDS)
        for batch_id, text in attempt.queues.outcomes(waiting).items():
            waiting.remove(batch_id)
            causes.update(_causes_in(text))
    return causes


def _causes_in(text: str | None) -> list[tuple[Subject, str]]:
    if text is None:
        raise TruemapError(f"Workers died over {MOST_ATTEMPTS} times on one batch of meshes, so it gave up.")
    outcome = Outcome.model_validate_json(text)
    if outcome.error:
        failure = TruemapError(outcome.error.detail)
        failure.status = outcome.error.status
        raise failure
    return outcome.causes
