"""The table of scores. Results, rules, verdicts, exports and the page all go through it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import ConfigDict, Field, create_model

from truemap.contract.schema import Schema, example

Interval = tuple[float, float]


class Score(NamedTuple):
    name: str
    """Its field, its measure in a rule, and its function in `truemap.scores.formulas`."""
    title: str
    description: str
    by_k: bool
    """True if each point has a value for each neighbourhood size. False if it is one value, from pairs."""
    least: float = 0.0
    """Its least possible value. The greatest is 1."""


SCORES = (
    Score(
        "trustworthiness",
        "Trustworthiness",
        "1 if every drawn neighbour is a true one, about 0.5 at random.",
        True,
    ),
    Score(
        "continuity", "Continuity", "1 if every true neighbour is drawn as one, about 0.5 at random.", True
    ),
    Score(
        "neighbor_recall",
        "Neighbour recall",
        "The share of the k true nearest that are among the k drawn nearest.",
        True,
    ),
    Score("mrre_false", "MRRE, drawn", "1 less the mean relative rank error of the drawn neighbours.", True),
    Score("mrre_missing", "MRRE, true", "1 less the mean relative rank error of the true neighbours.", True),
    Score("spearman", "Spearman", "The rank correlation of original and drawn distances.", False, least=-1),
    Score("pearson", "Pearson", "The linear correlation of original and drawn distances.", False, least=-1),
    Score(
        "scale_normalized_stress",
        "Scale-normalised stress",
        "The distances' RMS error at the layout's best scale, over their RMS. 0 is best.",
        False,
    ),
)
NEIGHBOR_SCORES = [score for score in SCORES if score.by_k]
PAIR_SCORES = [score for score in SCORES if not score.by_k]


class Estimate(Schema):
    """A measure, and how sure it is."""

    model_config = example(value=0.93, interval=[0.81, 0.98])

    value: float | None
    """Null where it is undefined."""
    interval: Interval | None = None
    """The 95% interval, or null for a value that is exact."""


UNDEFINED = Estimate(value=None)


class _Scores(Schema):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    exact: bool
    """Whether the scores by k cover every row, and not a sample."""
    pairs: int
    """The number of pairs behind the other scores."""
    pairs_exact: bool
    """Whether those are all the pairs, and not a sample."""

    @classmethod
    def of(
        cls, by_k: dict[str, dict[int, Estimate]], by_pairs: dict[str, Estimate], **coverage: Any
    ) -> "Scores":
        fields: dict[str, Any] = {}
        for name, estimates in by_k.items():
            intervals = {k: each.interval for k, each in estimates.items() if each.interval}
            fields[name] = {k: each.value for k, each in estimates.items()}
            fields[_interval_field(name)] = None if coverage["exact"] else intervals
        for name, estimate in by_pairs.items():
            fields[name] = estimate.value
            fields[_interval_field(name)] = estimate.interval
        return cls(**fields, **coverage)

    @property
    def sizes(self) -> list[int]:
        """The values of k."""
        return list(vars(self)[NEIGHBOR_SCORES[0].name])

    def nearest_k(self, wanted: int) -> int:
        return min(self.sizes, key=lambda k: abs(k - wanted))

    def estimate(self, name: str, k: int | None = None) -> Estimate:
        """Of any score. Only those by k need `k`."""
        value = vars(self)[name]
        interval = vars(self)[_interval_field(name)]
        if isinstance(value, dict):
            return Estimate(value=value.get(k), interval=(interval or {}).get(k))
        return Estimate(value=value, interval=interval)


def _interval_field(name: str) -> str:
    return f"{name}_interval"


def _fields() -> dict[str, Any]:
    """Each has a default, so that a stored result still opens when a score is added."""
    fields: dict[str, Any] = {}
    for name, _, description, _, _ in NEIGHBOR_SCORES:
        by_k = f"By k: {description[0].lower()}{description[1:]}"
        fields[name] = dict[int, float | None], Field(default_factory=dict, description=by_k)
        interval = Field(None, description="By k, the 95% interval where rows were sampled.")
        fields[_interval_field(name)] = dict[int, Interval] | None, interval
    for name, _, description, _, _ in PAIR_SCORES:
        fields[name] = float | None, Field(None, description=description)
        interval = Field(None, description="The 95% interval where pairs were sampled.")
        fields[_interval_field(name)] = Interval | None, interval
    return fields


def _example() -> ConfigDict:
    fields: dict[str, Any] = {"exact": False, "pairs": 200_000, "pairs_exact": False}
    for score in SCORES:
        fields[score.name] = {"10": 0.9} if score.by_k else 0.7
        fields[_interval_field(score.name)] = {"10": [0.89, 0.91]} if score.by_k else [0.69, 0.71]
    return example(**fields)


if TYPE_CHECKING:
    Scores = _Scores
else:
    Scores = create_model(
        "Scores",
        __base__=_Scores,
        __doc__="How faithful a layout is. A score that is undefined is null, and a note says why.",
        __config__=_example(),
        __module__=__name__,
        **_fields(),
    )
