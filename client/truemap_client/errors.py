"""What the client raises. Each message is one line that names the cause."""


class TruemapError(Exception):
    pass


class Unreachable(TruemapError):
    """The service did not answer, even after retries."""


class ServiceError(TruemapError):
    """The service refused a request, or a job failed."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status
