"""The job behind comparisons."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import orjson

from truemap.contract.check_results import Excerpts, Verdict
from truemap.contract.comparable import require_comparable
from truemap.contract.comparison_requests import ComparisonOptions
from truemap.contract.comparison_results import Comparison
from truemap.contract.errors import InvalidInput
from truemap.contract.methods import MIN_ROWS
from truemap.contract.progress import Progress
from truemap.contract.sizes import BLOCK_BYTES
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import IDLE_BYTES, ComputeTask, Needs, Outputs
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import RESULT
from truemap.storage.segments import Snapshot
from truemap.tables.table import Upload
from truemap.tasks.outputs import EXCERPTS

ROWS_PER_SECOND = 2500


class ComparisonTask(ComputeTask):
    type: Literal["comparison"] = "comparison"
    source: Snapshot
    other: Snapshot
    options: ComparisonOptions

    @classmethod
    def plan(
        cls, inputs: Inputs, source: str | Upload, other: str | Upload, request: ComparisonOptions
    ) -> "ComparisonTask":
        # Vectors that are sent along without a metric take that of the stored set beside them.
        stored = [inputs.pin(each).metric for each in (source, other) if isinstance(each, str)]
        sent = [each.metric for each in (source, other) if isinstance(each, Upload)]
        metric = next(filter(None, [*sent, *stored]), None)
        first, second = (
            inputs.add_source(each if isinstance(each, str) else replace(each, metric=each.metric or metric))
            for each in (source, other)
        )
        if (n := min(first.n, second.n)) < MIN_ROWS:
            raise InvalidInput(f"A comparison needs at least {MIN_ROWS} rows in each set, and one has {n}.")
        options = {field: getattr(request, field) for field in ComparisonOptions.model_fields}
        sides = ("The first set has", first.kind), ("the other has", second.kind)
        if request.stated_kind() == "different_rows":
            require_comparable(*sides)
        elif not first.kind.is_comparable_with(second.kind):
            options["kind"] = "same_rows"
        return cls(source=first, other=second, options=ComparisonOptions(**options))

    def needs(self) -> Needs:
        sides = self.source, self.other
        stored = sum(side.n * (1000 + 8 * side.dim) for side in sides)
        prepared = max(24 * side.n * side.dim for side in sides)
        return Needs(
            IDLE_BYTES + 2 * BLOCK_BYTES + stored + prepared, (self.source.n + self.other.n) / ROWS_PER_SECOND
        )

    def job_name(self, file_names: Mapping[str, str]) -> str:
        first = self.source.name or file_names.get("file", "vectors")
        other = self.other.name or file_names.get("other_file")
        return f"{first} and {other}" if other else first

    def verdict_in(self, outputs: Outputs) -> Verdict:
        return orjson.loads(outputs[RESULT])["verdict"]

    def compute(self, blobs: Blobs, job_id: str, progress: Progress) -> Outputs:
        from truemap.comparisons.comparison import compare
        from truemap.comparisons.pairing import Measured

        first, other = (Measured(side.load(blobs), side.metric) for side in (self.source, self.other))
        result = compare(first, other, self.options, progress)
        other_columns = list(dict.fromkeys([*self.source.other_columns, *self.other.other_columns]))
        about_the_rows = {
            "set": result.set.model_copy(update={"name": self.source.name}),
            "other": result.other.model_copy(update={"name": self.other.name}),
            "other_columns": other_columns,
        }
        outputs = {RESULT: result.model_copy(update=about_the_rows).model_dump_json().encode()}
        if other_columns:
            outputs[EXCERPTS] = self._excerpts(blobs, result).model_dump_json().encode()
        return outputs

    def _excerpts(self, blobs: Blobs, result: Comparison) -> Excerpts:
        """The first set's rows are the `batch`, and the other's the `catalogue`."""
        from truemap.checks.excerpts import excerpts_of

        named = {row.id for row in result.model_change.moved} if result.model_change else set()
        named.update(row_id for picture in result.layouts for row_id in picture.ids)
        first, other = (
            excerpts_of(side.pieces(blobs, with_other=True), named) for side in (self.source, self.other)
        )
        return Excerpts(batch=first, catalogue=other)
