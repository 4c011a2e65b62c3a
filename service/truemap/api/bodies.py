"""Reading request bodies.

FastAPI would parse a body on the event loop and check a matrix number by number. These read it in a thread.
"""

import codecs
import hashlib
import io
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from truemap.api.errors import invalid
from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.limits import LIMITS
from truemap.contract.sets import ColumnsRead, FileOptions, Rows, Source
from truemap.tables.json_text import parse_document
from truemap.tables.reading import NamedFile, read_vector_file
from truemap.tables.table import Upload
from truemap.tables.validation import upload_of
from truemap.tables.writing import SET_FIELDS

T = TypeVar("T")
TEXT_FIELDS = ("set", "against", "from_check", "id_prefix", "ids_from", "encoding", "model", "folder")
FILE_PARTS = ("file", "metadata")


@dataclass(frozen=True)
class RequestBody:
    """A request's body: a multipart form, or else JSON, whatever its Content-Type says."""

    request: Request
    json: bytes
    form: FormData
    idempotency_key: str | None

    def parse(self, schema: TypeAdapter[T], passing_over: Iterable[str] = ()) -> T:
        """Check the fields. They can also be query parameters or form parts, and a part `file` has rows."""
        extras = [*self.request.query_params.multi_items(), *self.form.multi_items()]
        given: dict[str, Any] = {}
        for name, value in extras:
            if name in given:
                raise InvalidInput(f"{quoted(name)} is given twice. Give several values as one JSON list.")
            if name not in passing_over:
                given[name] = _field(name, value)
        try:
            fields = _take_file(given) or (self._json_fields() if not self.form else {})
            return schema.validate_python(fields | given)
        except ValidationError as error:
            raise invalid(error.errors()) from None

    def idempotency(self) -> Idempotency | None:
        if self.idempotency_key is None:
            return None
        digest = hashlib.sha256(f"{self.request.url.path}?{self.request.url.query}".encode())
        digest.update(self.json)
        for name, value in self.form.multi_items():  # not the raw body, whose boundary differs each time
            if isinstance(value, UploadFile):
                file: Any = value.file
                value = f"{value.filename} {hashlib.file_digest(file, 'sha256').hexdigest()}"
                file.seek(0)
            digest.update(repr((name, value)).encode())
        return Idempotency(self.idempotency_key, digest.hexdigest())

    def _json_fields(self) -> dict[str, Any]:
        try:
            fields = parse_document(self.json.removeprefix(codecs.BOM_UTF8) or b"{}")
        except ValueError as error:
            raise InvalidInput(
                f"The body is not valid JSON: {error}. Send a file as the multipart part 'file'."
            ) from None
        if not isinstance(fields, dict):
            raise InvalidInput('The body must be a JSON object, such as {"vectors": [[1, 2], [3, 4]]}.')
        return fields


def upload_in(body: Rows | Source) -> Upload:
    return upload_of(body.vectors, body.ids, body.labels, body.metric, body.recipe, body.columns, body.model)


def source_in(body: Source) -> str | Upload:
    """The name of the stored set that a request means, or the rows that it carries."""
    if (body.set is None) == (body.vectors is None):
        raise InvalidInput("Give exactly one of 'set', 'vectors' and a multipart part 'file'.")
    if body.set is None:
        return upload_in(body)
    if stray := [name for name in ("ids", "labels", *sorted(SET_FIELDS)) if getattr(body, name) is not None]:
        raise InvalidInput(
            f"A stored set has its own {stray[0]}. Leave '{stray[0]}' out, or send the vectors."
        )
    return body.set


def _field(name: str, value: str | UploadFile) -> Any:
    if name in FILE_PARTS or name in TEXT_FIELDS:
        return value
    if isinstance(value, UploadFile):
        raise InvalidInput(f"The part {quoted(name)} is a file. Send vectors in one part named 'file'.")
    try:
        return from_json(value)
    except ValueError:
        return value


def _take_file(given: dict[str, Any]) -> dict[str, Any]:
    """The fields that the part `file` holds, if there is one. It and its options are taken out of `given`."""
    taken = {name: given.pop(name) for name in (*FILE_PARTS, *FileOptions.model_fields) if name in given}
    if "file" not in taken:
        if taken:
            raise InvalidInput(
                f"{quoted(min(taken))} goes with vectors that are sent as the multipart part 'file'."
            )
        return {}
    files = {part: _named_file(part, taken.pop(part)) for part in FILE_PARTS if part in taken}
    fields = read_vector_file(files["file"], FileOptions.model_validate(taken), files.get("metadata"))
    if isinstance(columns := fields.get("columns"), ColumnsRead):
        fields["columns"] = columns.without([role for role in ("id", "label") if f"{role}s" in given])
    return fields


def _named_file(part: str, value: str | UploadFile) -> NamedFile:
    if isinstance(value, str):
        raise InvalidInput(f"The part '{part}' is text, not a file. With curl, write -F {part}=@PATH.")
    return NamedFile(value.filename or part, value.file)


async def _receive(
    request: Request,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A retry with the same key gets the first answer.")
    ] = None,
) -> AsyncIterator[RequestBody]:
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        limited = _limited(request, LIMITS.body_bytes, "Send it in parts.")
        async with limited.form(
            max_files=LIMITS.files, max_fields=LIMITS.files, max_part_size=LIMITS.json_bytes
        ) as form:
            yield RequestBody(request, b"", form, idempotency_key)
    else:
        body = io.BytesIO()  # joining the chunks at the end would stall the event loop
        async for chunk in _limited(request, LIMITS.json_bytes, "Send an .npy or Parquet file.").stream():
            body.write(chunk)
        yield RequestBody(request, body.getvalue(), FormData(), idempotency_key)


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
