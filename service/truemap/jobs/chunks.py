"""Sharing a job's work on meshes among all the mesh workers of a cluster."""

import math
import time
from abc import abstractmethod
from typing import Any, ClassVar

from truemap.contract.errors import Problem, TruemapError
from truemap.contract.progress import Progress
from truemap.contract.schema import Schema
from truemap.jobs.attempt import MAX_GRANTS, Attempt
from truemap.storage.database import in_batches
from truemap.storage.jobs import Grant

POLL_SECONDS = 0.25
MAX_CHUNK_SIZE = 256
CHUNKS_PER_JOB = 64
"""Enough to keep many workers busy to the end. Beyond that, larger chunks pause the encoder less often."""


class MeshWork(Schema):
    """The same step for each of many items. Doing it twice is harmless."""

    type: str
    items: list[Any]
    min_chunk_size: ClassVar[int]
    """Fewer items take less time than to hand them over."""

    @abstractmethod
    def do(self, attempt: Attempt, progress: Progress) -> list[Any]:
        """Here. Returns an answer that JSON can hold for each item."""


class Chunk(Schema):
    grant: Grant
    work: dict[str, Any]


class ChunkResult(Schema):
    answers: list[Any] = []  # noqa: RUF012
    error: Problem | None = None
    """What fails the whole job."""


def share(attempt: Attempt, work: MeshWork, progress: Progress) -> list[Any]:
    """Have the work done: here, or by every mesh worker of a cluster."""
    if attempt.store.registry is None or len(work.items) <= work.min_chunk_size:
        return work.do(attempt, progress)
    size = min(MAX_CHUNK_SIZE, max(work.min_chunk_size, math.ceil(len(work.items) / CHUNKS_PER_JOB)))
    parts = [work.model_copy(update={"items": list(items)}) for items in in_batches(work.items, size)]
    ids = attempt.queues.add_chunks(
        [Chunk(grant=attempt.grant, work=part.model_dump(mode="json")).model_dump_json() for part in parts]
    )
    answers: dict[str, list[Any]] = {}
    while waiting := set(ids).difference(answers):
        progress(work.type, len(answers) / len(ids))
        time.sleep(POLL_SECONDS)
        answers |= {
            chunk_id: _answers_in(text) for chunk_id, text in attempt.queues.chunk_results(waiting).items()
        }
    return [answer for chunk_id in ids for answer in answers[chunk_id]]


def _answers_in(text: str | None) -> list[Any]:
    if text is None:
        raise TruemapError(f"Workers died over {MAX_GRANTS} times on one chunk of meshes, so it gave up.")
    result = ChunkResult.model_validate_json(text)
    if result.error:
        failure = TruemapError(result.error.detail)
        failure.status = result.error.status
        raise failure
    return result.answers
