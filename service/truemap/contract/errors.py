"""Errors that users see. Each message names the cause and the way out."""

import errno
from http import HTTPStatus

from truemap.contract.schema import Schema, example


class Problem(Schema):
    """An error, as RFC 9457 describes."""

    model_config = example(
        type="about:blank", title="Not Found", status=404, detail="There is no set named 'chairs'."
    )

    type: str = "about:blank"
    """Always `about:blank`: the status says what kind of problem this is."""
    title: str
    """The status's name."""
    status: int
    """The HTTP status."""
    detail: str
    """The cause and the way out."""

    @classmethod
    def of(cls, status: int, detail: str) -> "Problem":
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail)


class TruemapError(Exception):
    status = 500

    @property
    def problem(self) -> Problem:
        return Problem.of(self.status, str(self))

    @classmethod
    def unexpected(cls, error: Exception) -> "TruemapError":
        """An error that we did not raise, as users should see it."""
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return DiskFull()
        if isinstance(error, MemoryError):
            return cls("The service ran out of memory. Send less at a time, or give it more.")
        # An OSError's own text has the server's paths.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)[:300]
        return cls(f"{type(error).__name__}: {cause} (the service's log has the details)")


class Damaged(TruemapError):
    """Something that the service stored is missing, or is not what it wrote."""

    @classmethod
    def of(cls, subject: str, remedy: str) -> "Damaged":
        return cls(
            f"{subject} is damaged in the service's storage. Restore the storage from a backup, or {remedy}."
        )


class NotFound(TruemapError):
    status = 404


class Stalled(TruemapError):
    status = 408


class Conflict(TruemapError):
    status = 409


class TooLarge(TruemapError):
    status = 413


class InvalidInput(TruemapError):
    status = 422


class QueueFull(TruemapError):
    status = 429


class Unavailable(TruemapError):
    """The request is sound, but this machine lacks something that it needs."""

    status = 503


class NotInstalled(Unavailable):
    status = 501


class StorageDown(Unavailable):
    pass


class DiskFull(TruemapError):
    status = 507

    def __str__(self) -> str:
        return (
            "The service's disk is full, so this was not stored. Earlier data is whole. "
            "Delete sets or jobs, or give the service more space."
        )


def quoted(value: object, width: int = 80) -> str:
    """A user's value for a message, cut short so that an error never echoes a whole input."""
    text = repr(value)
    return text if len(text) <= width else f"{text[: width - 3]}..."
