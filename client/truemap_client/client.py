"""The client."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, cast
from urllib.parse import quote

import httpx
import numpy as np

from truemap_client import uploads
from truemap_client.bars import part_of, progress_bar
from truemap_client.connection import Connection
from truemap_client.errors import ServiceError, TruemapError
from truemap_client.findings import Calibration, Check
from truemap_client.mesh_files import Meshes, by_real_file, common_folder, in_batches, mesh_files
from truemap_client.points import Placement, Point
from truemap_client.reports import Projection, Report
from truemap_client.results import Embedding, Job, Rows, SetInfo, parsed
from truemap_client.staging import is_meshes, staged_copy, staged_meshes
from truemap_client.uploads import SET_MARK, Source, Texts, Vectors, texts

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """A truemap service, at `url` or else at `TRUEMAP_URL`.

    `api_key` is by default `TRUEMAP_API_KEY`. `timeout` bounds each request, not a job. `progress` shows
    bars: by default, only on a terminal.
    """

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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def info(self) -> dict[str, Any]:
        """The service's versions, device and limits."""
        return self._connection.json("GET", "/v1/info")

    def report(
        self,
        source: Source,
        *,
        ids: Texts = None,
        labels: Texts = None,
        projections: Sequence[str | Mapping[str, Any]] | None = None,
        **options: Any,
    ) -> Report:
        """Draw layouts, by default all four, and score them.

        An entry of `projections` is a method's name, or a dict as in the API. `options` are the other
        fields of `POST /v1/reports`, such as `metric`, `k` and `seeds`.
        """
        entries = None if projections is None else [_entry(each) for each in projections]
        return self._analyse("/v1/reports", source, ids, labels, {"projections": entries, **options})

    def project(
        self, source: Source, method: str, *, ids: Texts = None, labels: Texts = None, **options: Any
    ) -> Projection:
        """Draw one layout and score it. `options` are the other fields of `POST /v1/projections`."""
        if any(np.ndim(options.get(name, 0)) for name in ("perplexity", "n_neighbors", "min_dist")):
            raise TruemapError("A sweep gives several layouts. Pass it to report(), as one of `projections`.")
        return self._analyse(
            "/v1/projections", source, ids, labels, {"method": method, **options}
        ).projections[0]

    def point(self, layout: Projection, row_id: object, *, k: int | None = None) -> Point:
        """One row's scores in a layout, with its true, false and missed neighbours."""
        query = uploads.given({"id": str(row_id), "k": k})
        return parsed(Point, self._connection.json("GET", _layout_path(layout, "points"), params=query))

    def place(self, layout: Projection, source: Source, *, ids: Texts = None, **options: Any) -> Placement:
        """Place new vectors on a layout, each with a measure of how well it fits."""
        self._refuse_ambiguous(source)
        fields = {"ids": texts(ids), **options}
        return parsed(Placement, self._run(_layout_path(layout, "placements"), source, fields))

    def embed(
        self,
        name: str,
        meshes: Meshes,
        *,
        label: str | None = None,
        model: str | None = None,
        pose: str | None = None,
        up_axis: str | None = None,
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
            "id_prefix": id_prefix,
            "on_conflict": on_conflict,
            "encode": None if encode else False,
        }
        query = uploads.given(options)
        results, done = [], 0
        with progress_bar(self.progress) as watch:
            for batch in in_batches(files):
                with ExitStack() as stack:
                    result = self._connection.run_job(
                        _set_path(name, "meshes"),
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

    def check(
        self,
        source: Source | Meshes,
        *,
        against: str | None = None,
        ids: Texts = None,
        labels: Texts = None,
        projection: str | Mapping[str, Any] | None = None,
        copy: Source | None = None,
        **options: Any,
    ) -> Check:
        """Check vectors, a stored set, or meshes for duplicates, and for leaks from the set `against`.

        Meshes are files, folders and archives, and need no threshold. `projection` is a plot to audit, and
        `copy` a reduced copy of the vectors. `options` are the other fields of `POST /v1/checks`, such as
        `min_similarity` and `require`.
        """
        ids, entry = texts(ids), _entry(projection)
        if entry and copy is not None:
            raise TruemapError("A check audits one thing. Give a projection or a copy, not both.")
        self._refuse_ambiguous(source, folders_too=True)
        self._refuse_ambiguous(copy)
        files: dict[str, list[Path]] = {}
        with ExitStack() as stack:
            if is_meshes(self, cast(Source, source)):
                files = by_real_file(
                    mesh_files(cast(Meshes, source), self.info()["mesh_suffixes"], qualify=True)
                )
                sent = {name: paths[0] for name, paths in files.items()}
                options["folder"] = common_folder(sent)
                may_be_new = options.get("create_against", False)
                for_vectors = (
                    entry,
                    copy,
                    *map(options.get, ("min_similarity", "max_distance", "reduction")),
                )
                encode = any(each is not None for each in for_vectors)
                source = stack.enter_context(staged_meshes(self, sent, against, may_be_new, encode))
            source = cast(Source, source)
            if copy is not None:
                entry = {
                    "name": "copy",
                    "set": stack.enter_context(staged_copy(self, copy, source, ids, **options)),
                }
            fields = {"against": against, "ids": ids, "labels": texts(labels), "projection": entry, **options}
            return replace(parsed(Check, self._run("/v1/checks", source, fields)), files=files)

    def add_survivors(self, catalogue: str, check: Check) -> SetInfo:
        """Add the rows that a check kept, all at once. It is refused if the catalogue has changed since."""
        body = {"from_check": check.job}
        if not check.tolerance:
            return parsed(SetInfo, self._connection.json("POST", _set_path(catalogue, "vectors"), json=body))
        with progress_bar(self.progress) as watch:  # meshes are embedded only now
            result = parsed(
                Embedding, self._connection.run_job(_set_path(catalogue, "meshes"), watch, json=body)
            )
        if result.failed:
            raise TruemapError(
                f"{result.embedded} meshes were added, but {len(result.failed)} could not be embedded, such "
                f"as {result.failed[0].id}: {result.failed[0].detail}"
            )
        return replace(self.describe(catalogue), added=result.embedded)

    def calibrate(self, name: str, *, sample: int | None = None, seed: int | None = None) -> Calibration:
        """Measure thresholds on changed copies of a set's meshes. Checks of vectors default to the best."""
        fields = uploads.given({"sample": sample, "seed": seed})
        with progress_bar(self.progress) as watch:
            return parsed(
                Calibration, self._connection.run_job(_set_path(name, "calibrations"), watch, json=fields)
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
            _set_path(name),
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
                path = f"{_set_path(name, 'vectors')}?on_conflict={quote(on_conflict)}"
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
        return parsed(SetInfo, self._connection.json("GET", _set_path(name)))

    def rows(self, name: str) -> Rows:
        """A set's rows, exactly as they were sent."""
        arrays = self._arrays(_set_path(name, "vectors"))
        labels = [label or None for label in arrays["labels"].tolist()] if "labels" in arrays else None
        recipe = json.loads(str(arrays["recipe"])) if "recipe" in arrays else None
        model = str(arrays["model"]) if "model" in arrays else None
        return Rows(arrays["vectors"], arrays["ids"].tolist(), labels, str(arrays["metric"]), recipe, model)

    def delete_rows(self, name: str, ids: Iterable[str]) -> SetInfo:
        deleted, info, ids = 0, self.describe(name), texts(ids) or []
        for start in range(0, len(ids), 50):  # ids travel in the URL
            params = {"id": ids[start : start + 50]}
            info = parsed(SetInfo, self._connection.json("DELETE", _set_path(name, "vectors"), params=params))
            deleted += info.deleted
        return replace(info, deleted=deleted)

    def delete_set(self, name: str) -> None:
        self._connection.request("DELETE", _set_path(name))

    def renders(self, name: str, row_id: str) -> bytes:
        """A PNG of the eight views of one mesh."""
        return self._connection.request("GET", _set_path(name, "renders.png"), params={"id": row_id}).content

    def gallery(self, name: str, ids: Sequence[str]) -> bytes:
        """A PNG with one view each of several meshes."""
        return self._connection.request(
            "GET", _set_path(name, "gallery.png"), params={"id": list(ids)}
        ).content

    def figure(self, job: str, name: str, file_format: str = "png") -> bytes:
        """One of a report's figures: layouts, scores, focus, drift, distances or stress."""
        return self._connection.request("GET", _path("jobs", job, "figures", f"{name}.{file_format}")).content

    def page(self, job: str) -> bytes:
        """A report or a check as one HTML file, which opens offline."""
        return self._connection.request("GET", _path("jobs", job, "report.html")).content

    def layout(self, job: str, name: str) -> dict[str, Any]:
        """A layout's ids, labels, coordinates and per-point scores, as arrays."""
        return self._arrays(_path("jobs", job, "projections", name))

    def pairs(self, job: str) -> dict[str, Any]:
        """A sample of pairs with their original and drawn distances, as arrays."""
        return self._arrays(_path("jobs", job, "pairs"))

    def jobs(self) -> list[Job]:
        return [parsed(Job, each) for each in self._pages("jobs")]

    def job(self, job: str) -> Job:
        return parsed(Job, self._connection.json("GET", _path("jobs", job)))

    def cancel(self, job: str) -> Job:
        return parsed(Job, self._connection.json("POST", _path("jobs", job, "cancel")))

    def delete_job(self, job: str) -> None:
        self._connection.request("DELETE", _path("jobs", job))

    def _analyse(
        self, path: str, source: Source, ids: Texts, labels: Texts, fields: dict[str, Any]
    ) -> Report:
        self._refuse_ambiguous(source)
        result = self._run(path, source, {"ids": texts(ids), "labels": texts(labels), **fields})
        if fields.get("coordinates", True):
            for projection in result["projections"]:
                if (
                    projection["coordinates"] is None and projection["method"] != "supplied"
                ):  # too many for JSON
                    arrays = self.layout(result["job"], projection["name"])
                    projection["coordinates"], result["ids"] = arrays["coordinates"], arrays["ids"].tolist()
                    if result["classes"]:
                        result["labels"] = [label or None for label in arrays["labels"].tolist()]
        return parsed(Report, result)

    def _refuse_ambiguous(self, source: object, folders_too: bool = False) -> None:
        """Text that is a set's name, and also a path that would do as the source."""
        if not isinstance(source, str) or "/" in source or source in ("", ".", ".."):
            return
        if Path(source).is_file() or (folders_too and Path(source).is_dir()):
            with suppress(ServiceError):  # there is no such set
                self.describe(source)
                kind = "folder" if Path(source).is_dir() else "file"
                raise TruemapError(
                    f"{source!r} is ambiguous: it is a {kind} here, and a stored set. "
                    f"Write ./{source} for the {kind}, or {SET_MARK}{source} for the set."
                )

    def _run(self, path: str, source: Source, fields: dict[str, Any]) -> dict[str, Any]:
        with uploads.body(source, fields) as content, progress_bar(self.progress) as watch:
            result = self._connection.run_job(path, watch, **content)
        for layout in filter(None, [*result.get("projections", []), result.get("projection")]):
            layout["job"] = result["job"]
        return result

    def _write(self, method: str, path: str, vectors: Vectors, fields: dict[str, Any]) -> SetInfo:
        with uploads.body(Path(vectors) if isinstance(vectors, str) else vectors, fields) as content:
            return parsed(SetInfo, self._connection.json(method, path, **content))

    def _arrays(self, path: str) -> dict[str, Any]:
        with np.load(
            io.BytesIO(self._connection.request("GET", path, params={"format": "npz"}).content)
        ) as file:
            return dict(file)

    def _pages(self, kind: str) -> Iterator[dict[str, Any]]:
        page: dict[str, Any] = {"next_cursor": ""}
        while page["next_cursor"] is not None:
            page = self._connection.json("GET", _path(kind), params={"cursor": page["next_cursor"]})
            yield from page[kind]


def _entry(projection: str | Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    return {"method": projection} if isinstance(projection, str) else projection


def _layout_path(layout: Projection, rest: str) -> str:
    if not isinstance(layout, Projection):
        raise TruemapError('Give one layout of a report, such as report["tsne"].')
    return _path("jobs", layout.job, "projections", layout.name, rest)


def _set_path(name: str, *rest: str) -> str:
    return _path("sets", name, *rest)


def _path(*parts: str) -> str:
    """A name stays one part of the path, so that it can never reach another route."""
    for part in parts:
        if "/" in part or part in ("", ".", ".."):
            raise TruemapError(f"{part!r} cannot be a name.")
    return "/".join(["/v1", *(quote(part, safe="") for part in parts)])
