"""What a kind of job declares. The runner and the executor do the rest."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from truemap.contract.check_results import Verdict
from truemap.contract.progress import Progress
from truemap.contract.schema import Schema
from truemap.jobs.attempt import Attempt
from truemap.storage.blobs import Blobs

Outputs = dict[str, bytes]
"""A job's files, by name."""
IDLE_BYTES = 0.5e9
"""What a compute process holds before it starts on a job."""


class Publication(NamedTuple):
    outputs: Outputs
    write: Callable[[sa.Connection], list[str]] | None = None
    """Changes a set in the transaction that ends the job, and returns the blobs that it lets go of."""


Finished = AbstractContextManager[Publication]
"""The executor enters it to publish, so that it can lock a set for just that long."""


class Needs(NamedTuple):
    """Rough guesses, from which the runner picks a queue, or refuses a job that cannot fit."""

    memory_bytes: float
    seconds: float
    """On two cores."""
    reads_meshes: bool = False


MESH_NEEDS = Needs(memory_bytes=0, seconds=0, reads_meshes=True)
"""Meshes pass through one at a time, each within its own limits."""


class Task(Schema):
    """A job's inputs. A class method, `plan`, fixes them when the job is accepted, and they are stored."""

    @abstractmethod
    def needs(self) -> Needs: ...

    @abstractmethod
    def run(self, attempt: Attempt) -> Finished:
        """Do the work, from the service's process. Anything heavy goes to `attempt.pools`."""

    def kept_blobs(self) -> Sequence[str]:
        """The inputs that the finished job still needs, as for its page."""
        return []

    def job_name(self, file_names: Mapping[str, str]) -> str | None:
        """What the job works on. `file_names` has those of the request's files, by their parts."""
        return file_names.get("file")

    def verdict_in(self, outputs: Outputs) -> Verdict | None:
        return None


class ComputeTask(Task):
    """A task whose work is one call in a compute process."""

    @abstractmethod
    def compute(self, blobs: Blobs, job_id: str, progress: Progress) -> Outputs:
        """The API process imports every task, so this imports the heavy modules itself."""

    def run(self, attempt: Attempt) -> Finished:
        work = partial(self.compute, attempt.store.blobs, attempt.job_id)
        return nullcontext(Publication(attempt.compute(attempt.progress, work)))
