"""The part of the client that connects, and stores vectors and meshes in sets."""

import io
import json
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx
import numpy as np

from truemap_client import uploads
from truemap_client.bars import part_of, progress_bar
from truemap_client.connection import Connection
from truemap_client.errors import ServiceError, TruemapError, Unreachable
from truemap_client.local import LocalService
from truemap_client.mesh_files import Meshes, in_batches, mesh_files
from truemap_client.paths import api_path, set_path
from truemap_client.results import Embedding, Rows, SetInfo, parsed
from truemap_client.uploads import Texts, Vectors, texts

DEFAULT_URL = "http://127.0.0.1:8000"
EXPORT_FORMATS = ("parquet", "csv", "npz", "json")


class SetsClient:
    """`Client` adds reports, checks and jobs, some of which store sets for a while."""

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 120.0,
        retries: int = 3,
        progress: bool | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._connection = Connection(
            url or os.environ.get("TRUEMAP_URL") or DEFAULT_URL, timeout, retries, transport, api_key
        )
        self.progress = progress
        self._stop_service: Callable[[], str | None] = lambda: None

    @classmethod
    def local(cls, data_dir: str | os.PathLike[str] | None = None, **options: Any) -> Self:
        """A client with a service of its own, which stops when the client is closed or Python ends.

        Sets and jobs are kept in `data_dir`, or else deleted then. `options` are those of `Client`.
        """
        service = LocalService(data_dir)
        client = cls(service.url, api_key=service.api_key, **options)
        client._stop_service = weakref.finalize(client, service.stop)
        with ExitStack() as on_failure:
            on_failure.enter_context(client)
            try:
                client._connection.request("GET", "/healthz", retries=0)
            except Unreachable:
                raise TruemapError(f"The local service did not start. {client._stop_service()}") from None
            on_failure.pop_all()
        return client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        self._stop_service()

    def is_connected(self) -> bool:
        """Whether a truemap service answers at the URL."""
        return self._connection.finds_a_service()

    def info(self) -> dict[str, Any]:
        """The service's versions, device and limits."""
        return self._connection.json("GET", "/v1/info")

    def embed(
        self,
        name: str,
        meshes: Meshes,
        *,
        label: str | None = None,
        model: str | None = None,
        pose: str | None = None,
        up_axis: str | None = None,
        reference: bool | None = None,
        id_prefix: str | None = None,
        on_conflict: str | None = None,
        encode: bool = True,
    ) -> Embedding:
        """Embed meshes into a set, a batch at a time. Without `label`, a file's folder is its label."""
        files = mesh_files(meshes, self.info()["mesh_suffixes"])
        options = {
            "model": model,
            "pose": pose,
            "up_axis": up_axis,
            "reference": reference,
            "id_prefix": id_prefix,
            "on_conflict": on_conflict,
            "encode": None if encode else False,
        }
        query = uploads.given(options)
        results = []
        done = 0
        with progress_bar(self.progress) as watch:
            for batch in in_batches(files):
                with ExitStack() as stack:
                    result = self._connection.run_job(
                        set_path(name, "meshes"),
                        part_of(watch, done / len(files), len(batch) / len(files)),
                        params=query,
                        files=[
                            ("files", ("mesh", stack.enter_context(path.open("rb"))))
                            for path in batch.values()
                        ],
                        data={"names": [os.fsencode(each) for each in batch], "labels": label or ""},
                    )
                results.append(parsed(Embedding, result))
                done += len(batch)
        return replace(
            results[-1],
            embedded=sum(each.embedded for each in results),
            cached=sum(each.cached for each in results),
            failed=[failure for each in results for failure in each.failed],
        )

    def put_set(
        self,
        name: str,
        vectors: Vectors,
        *,
        ids: Texts = None,
        labels: Texts = None,
        metric: str | None = None,
        **options: Any,
    ) -> SetInfo:
        """Create a set or replace it. This is one request, so that a failure leaves the old set whole."""
        return self._write(
            "PUT",
            set_path(name),
            vectors,
            {"ids": texts(ids), "labels": texts(labels), "metric": metric, **options},
        )

    def append(
        self,
        name: str,
        vectors: Vectors,
        *,
        ids: Texts = None,
        labels: Texts = None,
        metric: str | None = None,
        on_conflict: str = "error",
        **options: Any,
    ) -> SetInfo:
        """Add rows, creating the set if need be. A large array goes in batches, each whole or not at all."""
        results: list[SetInfo] = []
        for part, columns in uploads.row_batches(vectors, {"ids": texts(ids), "labels": texts(labels)}):
            try:
                path = f"{set_path(name, 'vectors')}?on_conflict={quote(on_conflict)}"
                results.append(self._write("POST", path, part, {**columns, "metric": metric, **options}))
            except TruemapError as error:
                if sent := sum(each.added + each.unchanged + each.replaced for each in results):
                    error.args = (f"The first {sent} rows are stored, and rows count from there: {error}",)
                raise
        counts: dict[str, Any] = {
            count: sum(getattr(each, count) for each in results)
            for count in ("added", "unchanged", "replaced")
        }
        return replace(results[-1], **counts)

    def sets(self) -> list[SetInfo]:
        return [parsed(SetInfo, each) for each in self._pages("sets")]

    def describe(self, name: str) -> SetInfo:
        return parsed(SetInfo, self._connection.json("GET", set_path(name)))

    def has_set(self, name: str) -> bool:
        try:
            self.describe(name)
        except ServiceError as error:
            if error.status in (404, 422):  # the second is for what cannot be a set's name
                return False
            raise
        return True

    def export(self, name: str, file_format: str = "parquet") -> bytes:
        """A set as a "parquet", "csv", "npz" or "json" file."""
        params = {"format": file_format}
        return self._connection.request("GET", set_path(name, "vectors"), params=params).content

    def rows(self, name: str) -> Rows:
        """A set's rows, exactly as they were sent."""
        arrays = self._arrays(set_path(name, "vectors"))
        labels = [label or None for label in arrays["labels"]] if "labels" in arrays else None
        recipe = json.loads(str(arrays["recipe"])) if "recipe" in arrays else None
        model = str(arrays["model"]) if "model" in arrays else None
        other = json.loads(arrays["other_columns"].item()) if "other_columns" in arrays else {}
        metric = str(arrays["metric"])
        return Rows(arrays["vectors"], list(arrays["ids"]), labels, metric, recipe, model, other)

    def delete_rows(self, name: str, ids: Iterable[str]) -> SetInfo:
        deleted = 0
        info = self.describe(name)
        ids = texts(ids) or []
        for start in range(0, len(ids), 50):  # ids travel in the URL
            params = {"id": ids[start : start + 50]}
            info = parsed(SetInfo, self._connection.json("DELETE", set_path(name, "vectors"), params=params))
            deleted += info.deleted
        return replace(info, deleted=deleted)

    def delete_set(self, name: str) -> None:
        self._connection.request("DELETE", set_path(name))

    def renders(self, name: str, row_id: str) -> bytes:
        """A PNG of the eight views of one mesh."""
        return self._connection.request("GET", set_path(name, "renders.png"), params={"id": row_id}).content

    def gallery(self, name: str, ids: Sequence[str]) -> bytes:
        """A PNG with one view each of several meshes."""
        return self._connection.request(
            "GET", set_path(name, "gallery.png"), params={"id": list(ids)}
        ).content

    def _write(self, method: str, path: str, vectors: Vectors, fields: dict[str, Any]) -> SetInfo:
        with uploads.body(Path(vectors) if isinstance(vectors, str) else vectors, fields) as content:
            return parsed(SetInfo, self._connection.json(method, path, **content))

    def _arrays(self, path: str, **query: Any) -> dict[str, Any]:
        """Ids and labels come as lists, since an array would pad each to the length of the longest."""
        response = self._connection.request("GET", path, params={"format": "npz", "texts": "json", **query})
        arrays = {}
        with np.load(io.BytesIO(response.content)) as file:
            for name, member in file.items():
                if isinstance(member, bytes):
                    arrays[name.removesuffix(".json")] = json.loads(member)
                else:
                    arrays[name] = member
        return arrays

    def _pages(self, kind: str) -> Iterator[dict[str, Any]]:
        page: dict[str, Any] = {"next_cursor": ""}
        while page["next_cursor"] is not None:
            page = self._connection.json("GET", api_path(kind), params={"cursor": page["next_cursor"]})
            yield from page[kind]


def format_of(path: Path) -> str:
    """The format of export that a file's name asks for."""
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in EXPORT_FORMATS:
        raise TruemapError(
            f"Rows cannot be saved as {path}. End the name with .parquet, .csv, .npz or .json."
        )
    return file_format
