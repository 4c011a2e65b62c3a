"""The client."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import numpy as np

from truemap_client import uploads
from truemap_client.bars import progress_bar
from truemap_client.calibrations import Calibration, PairCalibration
from truemap_client.comparisons import Comparison
from truemap_client.errors import TruemapError
from truemap_client.findings import Check
from truemap_client.frames import is_frame
from truemap_client.mesh_files import Meshes, by_real_file, common_folder, mesh_files
from truemap_client.paths import api_path, set_path
from truemap_client.points import Placement, Point
from truemap_client.reports import Projection, Report
from truemap_client.results import Embedding, Job, SetInfo, parsed
from truemap_client.sets import SetsClient
from truemap_client.staging import Staging, is_meshes
from truemap_client.text import some
from truemap_client.uploads import SET_MARK, Source, Texts, set_named, texts

MAX_PADDING = 2**24
"""In characters, of four bytes each."""


class Client(SetsClient):
    """A truemap service, at `url` or else at `TRUEMAP_URL`.

    `api_key` is by default `TRUEMAP_API_KEY`. `timeout` bounds each request, not a job. `progress` shows
    bars: by default, only on a terminal.
    """

    def methods(self) -> dict[str, list[str]]:
        """The service's projection methods, each with the options that it can sweep."""
        return {method["name"]: method["sweepable"] for method in self._connection.json("GET", "/v1/methods")}

    def report(
        self,
        source: Source,
        *,
        ids: Texts = None,
        labels: Texts = None,
        projections: Sequence[str | Mapping[str, Any]] | None = None,
        **options: Any,
    ) -> Report:
        """Draw layouts, by default one by each method, and score them.

        An entry of `projections` is a method's name, or a dict as in the API. `options` are the other
        fields of `POST /v1/reports`, such as `metric`, `k` and `seeds`.
        """
        entries = None if projections is None else [_entry(each) for each in projections]
        return self._run_report("/v1/reports", source, ids, labels, {"projections": entries, **options})

    def project(
        self, source: Source, method: str, *, ids: Texts = None, labels: Texts = None, **options: Any
    ) -> Projection:
        """Draw one layout and score it. `options` are the other fields of `POST /v1/projections`."""
        lists = {name for name, value in options.items() if np.ndim(value)}
        if lists and lists.intersection(self.methods().get(method, [])):
            raise TruemapError("A sweep gives several layouts. Pass it to report(), as one of `projections`.")
        report = self._run_report("/v1/projections", source, ids, labels, {"method": method, **options})
        return report.projections[0]

    def point(self, layout: Projection, row_id: object, *, k: int | None = None) -> Point:
        """One row's scores in a layout, with its true, false and missed neighbours."""
        query = uploads.given({"id": str(row_id), "k": k})
        return parsed(Point, self._connection.json("GET", _layout_path(layout, "points"), params=query))

    def place(self, layout: Projection, source: Source, *, ids: Texts = None, **options: Any) -> Placement:
        """Place new vectors on a layout, each with a measure of how well it fits."""
        self._refuse_ambiguous(source)
        fields = {"ids": texts(ids), **options}
        return parsed(Placement, self._run(_layout_path(layout, "placements"), source, fields))

    def check(
        self,
        source: Source | Meshes,
        *,
        against: Source | None = None,
        ids: Texts = None,
        labels: Texts = None,
        projection: str | Mapping[str, Any] | None = None,
        copy: Source | None = None,
        **options: Any,
    ) -> Check:
        """Check vectors, a stored set, or meshes for duplicates, and for leaks from `against`.

        Meshes are files, folders and archives, and need no threshold. `against` is a stored set, vectors, or
        a folder. `projection` is a plot to audit, and `copy` a reduced copy of the vectors, which may be
        another column of the source. `options` are the other fields of `POST /v1/checks`, such as
        `min_similarity` and `require`.
        """
        ids = texts(ids)
        entry = _entry(projection)
        if entry and copy is not None:
            raise TruemapError("A check audits one thing. Give a projection or a copy, not both.")
        self._refuse_ambiguous(source, folders_too=True)
        self._refuse_ambiguous(copy)
        path = _named("/v1/checks", source, "against", against)
        may_be_new = options.get("create_against", False)
        catalogue = self.stored_catalogue(against, may_be_new)
        is_staged = against is not None and catalogue is None
        files: dict[str, list[Path]] = {}
        notes = []
        with ExitStack() as stack:
            staging = stack.enter_context(Staging(self, source, options))
            if is_meshes(self, cast(Source, source)):
                found = mesh_files(cast(Meshes, source), self.info()["mesh_suffixes"], qualify=True)
                files = by_real_file(found)
                sent = {name: paths[0] for name, paths in files.items()}
                options["folder"] = common_folder(sent)
                vector_options = map(options.get, ("min_similarity", "max_distance", "reduction"))
                encode = any(each is not None for each in (entry, copy, *vector_options))
                if is_staged:
                    known = staging.mesh_catalogue(Path(cast(str, against)), sent, encode)
                    catalogue = known.set
                    notes = some([f"Not compared with {each.id}: {each.detail}" for each in known.failed])
                source = staging.meshes(sent, catalogue, may_be_new, encode)
                staging = stack.enter_context(Staging(self, source, options))
            elif is_staged:
                stored = staging.catalogue(cast(Source, against))
                catalogue = stored.name
                if not (stored.columns and stored.columns.id):  # a row's number says nothing of what it is
                    options["same_id"] = options.get("same_id") or "drop"
            if copy is not None:
                entry = {"name": "copy", "set": staging.copy(copy, ids)}
            fields = {"against": catalogue, "ids": ids, "labels": texts(labels), "projection": entry}
            result = self._run(path, cast(Source, source), fields | options)
        return replace(parsed(Check, self._with_excerpts(result)), files=files, notes=result["notes"] + notes)

    def compare(
        self, source: Source, other: Source, *, ids: Texts = None, labels: Texts = None, **options: Any
    ) -> Comparison:
        """Compare the same rows under two models, or different rows under one.

        Each is a stored set, a file, an array or a table, and `other` may be another column of the source.
        `ids` and `labels` are the source's. `options` are the other fields of `POST /v1/comparisons`, such as
        `require`, and `other_vector_columns` if the other's vectors are in a column of another name.
        """
        self._refuse_ambiguous(source)
        self._refuse_ambiguous(other)
        column = options.pop("other_vector_columns", None)
        with Staging(self, source, options) as staging:
            fields = {
                "other": staging.other(other, column, texts(ids)),
                "ids": texts(ids),
                "labels": texts(labels),
            }
            if set_named(source):  # then they were for the other alone
                options = {name: value for name, value in options.items() if name not in uploads.FILE_OPTIONS}
            result = self._run(_named("/v1/comparisons", source, "and", other), source, fields | options)
        for side, given in (("set", source), ("other", other)):  # and not the name of a temporary set
            result[side]["name"] = os.fspath(given) if isinstance(given, str | os.PathLike) else None
        return parsed(Comparison, self._with_excerpts(result))

    def kept(self, job: str, file_format: str = "parquet") -> bytes:
        """A check's batch without the rows to drop, as a "parquet", "csv", "npz" or "json" file."""
        params = {"format": file_format}
        return self._connection.request("GET", api_path("jobs", job, "kept"), params=params).content

    def add_survivors(self, catalogue: str, check: Check) -> SetInfo:
        """Add the rows that a check kept, all at once. It is refused if the catalogue has changed since."""
        body = {"from_check": check.job}
        if not check.tolerance:
            return parsed(SetInfo, self._connection.json("POST", set_path(catalogue, "vectors"), json=body))
        with progress_bar(self.progress) as watch:  # meshes are embedded only now
            result = parsed(
                Embedding, self._connection.run_job(set_path(catalogue, "meshes"), watch, json=body)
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
                Calibration, self._connection.run_job(set_path(name, "calibrations"), watch, json=fields)
            )

    def calibrate_by_pairs(self, source: Source, pairs: Any, **options: Any) -> PairCalibration:
        """Measure precision and recall on labelled pairs. Checks against a stored set default to the best.

        `pairs` is a file, a table or a list. Each of its rows has two ids, and whether they are duplicates.
        `options` say how to read a source that is not a stored set.
        """
        self._refuse_ambiguous(source)
        with Staging(self, source, options) as staging:
            path = set_path(staging.source(texts(options.get("ids"))).name, "calibrations")
            if isinstance(pairs, str | os.PathLike) or is_frame(pairs):
                result = self._run(path, Path(pairs) if isinstance(pairs, str) else pairs, {})
            else:
                body = uploads.to_json({"pairs": list(pairs)})
                with progress_bar(self.progress) as watch:
                    result = self._connection.run_job(path, watch, content=body)
        return replace(parsed(PairCalibration, result), set=set_named(source))

    def figure(
        self,
        job: str,
        name: str,
        file_format: str = "png",
        *,
        color: str | None = None,
        layout: str | None = None,
    ) -> bytes:
        """One of a report's figures: layouts, scores, focus, drift, distances or stress.

        `color` is "class" or "group", for the layouts. `layout` names one to draw alone, as a slide.
        """
        path = api_path("jobs", job, "figures", f"{name}.{file_format}")
        params = uploads.given({"color": color, "layout": layout})
        return self._connection.request("GET", path, params=params).content

    def page(self, job: str, *, show: str | Sequence[str] = ()) -> bytes:
        """A report, check or comparison as one HTML file, which opens offline. Other columns need `show`."""
        params = {"show": show}
        return self._connection.request("GET", api_path("jobs", job, "report.html"), params=params).content

    def layout(self, job: str, name: str, *, show: str | Sequence[str] = ()) -> dict[str, Any]:
        """A layout's ids, labels, coordinates, per-point scores and columns to `show`, as arrays.

        An array of texts has the type `object` if padding each to the longest would waste much memory.
        """
        columns = self._arrays(api_path("jobs", job, "projections", name), show=show)
        return {key: _text_array(each) if isinstance(each, list) else each for key, each in columns.items()}

    def pairs(self, job: str) -> dict[str, Any]:
        """A sample of pairs with their original and drawn distances, as arrays."""
        return self._arrays(api_path("jobs", job, "pairs"))

    def jobs(self) -> list[Job]:
        return [parsed(Job, each) for each in self._pages("jobs")]

    def job(self, job: str) -> Job:
        return parsed(Job, self._connection.json("GET", api_path("jobs", job)))

    def cancel(self, job: str) -> Job:
        return parsed(Job, self._connection.json("POST", api_path("jobs", job, "cancel")))

    def delete_job(self, job: str) -> None:
        self._connection.request("DELETE", api_path("jobs", job))

    def delete_jobs(
        self, *, older_than_days: float, status: str | None = None, kind: str | None = None
    ) -> int:
        """Delete the jobs that ended over that many days ago, and return how many. 0 days means all.

        `status` and `kind` narrow the choice. Jobs that are queued or running always stay.
        """
        query = uploads.given({"older_than_days": older_than_days, "status": status, "kind": kind})
        return self._connection.json("DELETE", api_path("jobs"), params=query)["deleted"]

    def _run_report(
        self, path: str, source: Source, ids: Texts, labels: Texts, fields: dict[str, Any]
    ) -> Report:
        self._refuse_ambiguous(source)
        result = self._run(path, source, {"ids": texts(ids), "labels": texts(labels), **fields})
        if fields.get("coordinates", True):
            for projection in result["projections"]:
                is_too_large_for_json = (
                    projection["coordinates"] is None and projection["method"] != "supplied"
                )
                if is_too_large_for_json:
                    arrays = self._arrays(api_path("jobs", result["job"], "projections", projection["name"]))
                    projection["coordinates"] = arrays["coordinates"]
                    result["ids"] = list(arrays["ids"])
                    if result["classes"]:
                        result["labels"] = [label or None for label in arrays["labels"]]
        for projection in result["projections"]:
            projection |= {"ids": result["ids"], "labels": result["labels"]}
        return parsed(Report, self._with_excerpts(result))

    def stored_catalogue(self, against: Source | None, may_be_new: bool = False) -> str | None:
        """The set that `against` names, if any. It wins over a folder, since it is often named after one."""
        if not isinstance(against, str) or "/" in against or against in (".", ".."):
            return None
        is_a_place = set_named(against) is None or (Path(against).is_dir() and not may_be_new)
        return None if is_a_place and not self.has_set(against) else against.removeprefix(SET_MARK)

    def _refuse_ambiguous(self, source: object, folders_too: bool = False) -> None:
        """Text that is a set's name, and also a path that would do as the source."""
        if not isinstance(source, str) or "/" in source or source in ("", ".", ".."):
            return
        kind = "folder" if Path(source).is_dir() else "file"
        if (Path(source).is_file() or (folders_too and kind == "folder")) and self.has_set(source):
            raise TruemapError(
                f"{source!r} is ambiguous: it is a {kind} here, and a stored set. "
                f"Write ./{source} for the {kind}, or {SET_MARK}{source} for the set."
            )

    def _with_excerpts(self, result: dict[str, Any]) -> dict[str, Any]:
        if result.get("other_columns"):
            result["excerpts"] = self._connection.json("GET", api_path("jobs", result["job"], "excerpts"))
        return result

    def _run(self, path: str, source: Source, fields: dict[str, Any]) -> dict[str, Any]:
        with uploads.body(source, fields) as content, progress_bar(self.progress) as watch:
            result = self._connection.run_job(path, watch, **content)
        for layout in filter(None, [*result.get("projections", []), result.get("projection")]):
            layout["job"] = result["job"]
        return result


def _named(path: str, source: object, word: str, other: object) -> str:
    """The service would name the job after the temporary sets that files are stored in."""
    names = [
        Path(each).absolute().name.removeprefix(uploads.SET_MARK) if isinstance(each, str | Path) else "rows"
        for each in (source, other)
        if each is not None
    ]
    return f"{path}?job_name={quote(os.fsencode(f' {word} '.join(names)))}"


def _entry(projection: str | Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    return {"method": projection} if isinstance(projection, str) else projection


def _text_array(values: list[str]) -> Any:
    lengths = list(map(len, values))
    padding = max(lengths, default=0) * len(lengths) - sum(lengths)
    return np.array(values, object if padding > MAX_PADDING else str)


def _layout_path(layout: Projection, rest: str) -> str:
    if not isinstance(layout, Projection):
        raise TruemapError('Give one layout of a report, such as report["tsne"].')
    return api_path("jobs", layout.job, "projections", layout.name, rest)
