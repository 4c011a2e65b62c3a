"""Requests for comparisons."""

from typing import Literal, Self

from pydantic import Field, model_validator

from truemap.contract.check_requests import Bounds, Threshold
from truemap.contract.schema import example
from truemap.contract.sets import SetName, Source

ComparisonKind = Literal["same_rows", "different_rows"]
ComparisonMeasure = Literal["accuracy_change", "neighbors_kept", "p_value", "effect_size"]
KIND_OF_MEASURE: dict[ComparisonMeasure, ComparisonKind] = {
    "accuracy_change": "same_rows",
    "neighbors_kept": "same_rows",
    "p_value": "different_rows",
    "effect_size": "different_rows",
}
N_PERMUTATIONS = 1999


class ComparisonOptions(Threshold):
    """How to compare. A threshold is the first set's, and asks for the one that matches it in the other."""

    kind: ComparisonKind | None = None
    """`same_rows` under two models, or `different_rows` under one. By default the rows decide."""
    require: dict[ComparisonMeasure, Bounds] = Field(default_factory=dict)
    """The rules. By default `accuracy_change` must be at least -0.01, or `p_value` at least 0.01."""

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if len(self._kinds()) > 1:
            raise ValueError(
                "accuracy_change, neighbors_kept and a threshold are for the same rows under two models, "
                "while p_value and effect_size are for different rows; ask for one kind"
            )
        least = self.require["p_value"].min if "p_value" in self.require else None
        if least is not None and least <= 1 / (N_PERMUTATIONS + 1):
            raise ValueError(
                f"p_value is never below {1 / (N_PERMUTATIONS + 1)}, so that rule could not fail"
            )
        return self

    def stated_kind(self) -> ComparisonKind | None:
        return next(iter(self._kinds()), None)

    def _kinds(self) -> set[ComparisonKind]:
        kinds = {KIND_OF_MEASURE[measure] for measure in self.require}
        if self.threshold_or_none():
            kinds.add("same_rows")
        return kinds | {self.kind} if self.kind else kinds


class ComparisonRequest(ComparisonOptions, Source):
    """Two sets to compare: the old or earlier one, and `other`."""

    model_config = example(set="old-model", other="new-model", require={"accuracy_change": {"min": -0.01}})

    other: SetName | None = None
    """The stored set with the new or later vectors. A form may send them as `other_file` instead."""
