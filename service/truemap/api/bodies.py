"""Reading request bodies.

FastAPI would parse a body on the event loop and check a matrix number by number. These are called in a
thread, and leave files and large JSON to a reader process.
"""

import asyncio
import hashlib
import io
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import IO, Annotated, Any, TypeVar

import pyarrow as pa
from fastapi import Depends, Header, Request
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from truemap.api.context import ServicesDep
from truemap.api.errors import invalid
from truemap.contract.errors import InvalidInput, Stalled, TooLarge, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.limits import LIMITS
from truemap.contract.sets import SET_FIELDS, ColumnsRead, FileOptions, Rows, Source
from truemap.jobs.readers import Readers, SentFile, memory_file
from truemap.jobs.task import Task
from truemap.tables.bodies import other_columns_in, read_body
from truemap.tables.raw import NamedFile
from truemap.tables.reading import read_vector_file
from truemap.tables.table import Upload
from truemap.tables.validation import upload_of

T = TypeVar("T")
OWN_FIELDS = ("ids", "labels", "other_columns", *sorted(SET_FIELDS))
TEXT_FIELDS = (
    "set",
    "against",
    "other",
    "other_file",
    "from_check",
    "id_prefix",
    "ids_from",
    "encoding",
    "model",
    "folder",
)
FILE_PARTS = ("file", "metadata")
FileReader = Callable[..., dict[str, Any]]
JOB_NAME = "job_name"
MAX_NAME_LENGTH = 300
MAX_JSON_BYTES_HERE = 2**21
"""The parser holds the GIL, for about 10 ms at this size."""


@dataclass(frozen=True)
class RequestBody:
    """A request's body: a multipart form, or else JSON, whatever its Content-Type says."""

    request: Request
    json: IO[bytes] | None
    form: FormData
    idempotency_key: str | None
    readers: Readers

    def parse(
        self, schema: TypeAdapter[T], passing_over: Iterable[str] = (), reader: FileReader = read_vector_file
    ) -> T:
        """Check the fields. They can also be query parameters or form parts, and a part `file` has rows."""
        given = self.given(passing_over)
        with _as_invalid_input():
            fields = self._file_fields(given, reader) or self._json_fields()
            return schema.validate_python(fields | given)

    def parse_file(self, schema: TypeAdapter[T], given: dict[str, Any]) -> T:
        """The rows of `given["file"]` alone, for a request that brings a second set."""
        with _as_invalid_input():
            return schema.validate_python(self._file_fields(given, read_vector_file))

    def given(self, passing_over: Iterable[str] = ()) -> dict[str, Any]:
        """The query parameters and the form's parts. A browser sends a field that is left blank as empty."""
        given: dict[str, Any] = {}
        query = [(name, value) for name, value in self.request.query_params.multi_items() if name != JOB_NAME]
        parts = [(name, value) for name, value in self.form.multi_items() if value != ""]
        for name, value in [*query, *parts]:
            if name in given:
                raise InvalidInput(f"{quoted(name)} is given twice. Give several values as one JSON list.")
            if name not in passing_over:
                given[name] = _field(name, value)
        return given

    def job_name(self, task: Task) -> str | None:
        """Files are named without their folders, since a page that bears the name may be passed on."""
        file_names = {
            part: PureWindowsPath(file.filename).name
            for part, file in self.form.items()
            if isinstance(file, UploadFile) and file.filename
        }
        name = self.request.query_params.get(JOB_NAME) or task.job_name(file_names)
        return name and "".join(filter(str.isprintable, name))[:MAX_NAME_LENGTH]

    def idempotency(self) -> Idempotency | None:
        if self.idempotency_key is None:
            return None
        digest = hashlib.sha256(f"{self.request.url.path}?{self.request.url.query}".encode())
        if self.json:
            body: Any = self.json
            body.seek(0)
            hashlib.file_digest(body, lambda: digest)
        for name, value in self.form.multi_items():  # not the raw body, whose boundary differs each time
            if isinstance(value, UploadFile):
                file: Any = value.file
                value = f"{value.filename} {hashlib.file_digest(file, 'sha256').hexdigest()}"
                file.seek(0)
            digest.update(repr((name, value)).encode())
        return Idempotency(self.idempotency_key, digest.hexdigest())

    @property
    def has_json(self) -> bool:
        return self.json is not None and self.json.seek(0, io.SEEK_END) > 0

    def _json_fields(self) -> dict[str, Any]:
        if self.json is None:
            return {}
        if self.json.seek(0, io.SEEK_END) > MAX_JSON_BYTES_HERE:
            return self.readers.read(read_body, {"body": SentFile("The body", self.json)})
        self.json.seek(0)
        return read_body(NamedFile("The body", pa.py_buffer(self.json.read())))

    def _file_fields(self, given: dict[str, Any], reader: FileReader) -> dict[str, Any]:
        """What the part `file` holds, if there is one. It and its options are taken out of `given`."""
        taken = {name: given.pop(name) for name in (*FILE_PARTS, *FileOptions.model_fields) if name in given}
        if "file" not in taken:
            if taken:
                raise InvalidInput(
                    f"{quoted(min(taken))} goes with vectors that are sent as the multipart part 'file'."
                )
            return {}
        files = {part: _sent_file(part, taken.pop(part)) for part in FILE_PARTS if part in taken}
        fields = self.readers.read(reader, files, FileOptions.model_validate(taken))
        if isinstance(columns := fields.get("columns"), ColumnsRead):
            fields["columns"] = columns.without([role for role in ("id", "label") if f"{role}s" in given])
        return fields


def upload_in(body: Rows | Source) -> Upload:
    other = body.other_columns
    if other is not None and not isinstance(other, pa.Table):  # it came as a form's part
        other = other_columns_in(other)
    return upload_of(
        body.vectors, body.ids, body.labels, body.metric, body.recipe, body.columns, body.model, other
    )


def source_in(body: Source) -> str | Upload:
    """The name of the stored set that a request means, or the rows that it carries."""
    if (body.set is None) == (body.vectors is None):
        raise InvalidInput("Give exactly one of 'set', 'vectors' and a multipart part 'file'.")
    if body.set is None:
        return upload_in(body)
    if stray := [name for name in OWN_FIELDS if getattr(body, name) is not None]:
        raise InvalidInput(
            f"A stored set has its own {stray[0]}. Leave '{stray[0]}' out, or send the vectors."
        )
    return body.set


@contextmanager
def _as_invalid_input() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid(error.errors()) from None


def _field(name: str, value: str | UploadFile) -> Any:
    if name in FILE_PARTS or name in TEXT_FIELDS:
        return value
    if isinstance(value, UploadFile):
        raise InvalidInput(f"The part {quoted(name)} is a file. Send vectors in one part named 'file'.")
    try:
        return from_json(value)
    except ValueError:
        return value


def _sent_file(part: str, value: str | UploadFile) -> SentFile:
    if isinstance(value, str):
        raise InvalidInput(f"The part '{part}' is text, not a file. With curl, write -F {part}=@PATH.")
    return SentFile(value.filename or part, value.file)


async def _receive(
    request: Request,
    services: ServicesDep,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A retry with the same key gets the first answer.")
    ] = None,
) -> AsyncIterator[RequestBody]:
    request = _timed(request, services.settings.stall_seconds)
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        limited = _limited(request, LIMITS.body_bytes, "Send it in parts.")
        async with limited.form(
            max_files=LIMITS.files, max_fields=LIMITS.files, max_part_size=LIMITS.json_bytes
        ) as form:
            yield RequestBody(request, None, form, idempotency_key, services.readers)
    else:
        with memory_file() as body:
            async for chunk in _limited(request, LIMITS.json_bytes, "Send an .npy or Parquet file.").stream():
                body.write(chunk)
            yield RequestBody(request, body, FormData(), idempotency_key, services.readers)


def _timed(request: Request, seconds: float) -> Request:
    """The request, refusing its body once none of it has arrived for that long."""

    async def receive() -> Message:
        try:
            async with asyncio.timeout(seconds):
                return await request.receive()
        except TimeoutError:
            raise Stalled(
                f"No more of the body arrived for {seconds:g} seconds, so nothing was stored. Send it again."
            ) from None

    return Request(request.scope, receive)


def _limited(request: Request, limit: int, advice: str) -> Request:
    """The request, refusing its body as soon as that is known to pass `limit` bytes."""
    refusal = TooLarge(f"The body is larger than the limit of {limit:,} bytes. {advice}")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise refusal
        return message

    return Request(request.scope, receive)


Body = Annotated[RequestBody, Depends(_receive, scope="function")]
