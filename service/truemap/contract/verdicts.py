"""What a layout can be used for, and the thresholds that decide it."""

from typing import Literal, NamedTuple

from truemap.contract.schema import Schema, example

Use = Literal["cluster_triage", "reading_neighbors", "comparing_distances", "class_separation"]
Answer = Literal["yes", "caveat", "no"]

VERDICT_K = 10
"""The neighbourhood size behind verdicts, whatever sizes are asked for. A small set has a smaller one."""


class Bar(NamedTuple):
    """What a measure must reach for each answer. Where `yes` is below `caveat`, less is better."""

    yes: float
    caveat: float


BARS: dict[Use, dict[str, Bar]] = {
    "cluster_triage": {"group_trust": Bar(0.75, 0.5), "group_continuity": Bar(0.75, 0.5)},
    "reading_neighbors": {"neighbor_recall": Bar(0.6, 0.35), "trustworthiness": Bar(0.95, 0.85)},
    "comparing_distances": {"spearman": Bar(0.85, 0.65), "pearson": Bar(0.85, 0.65)},
    "class_separation": {
        "misdrawn_pairs": Bar(0.0, 0.1),
        "accuracy_gap": Bar(0.1, 0.3),
        "lost_rare_classes": Bar(0.0, 1.0),
        "structure": Bar(0.75, 0.5),
    },
}
"""A use gets the worst answer of its measures. They rank layouts in this order.

`cluster_triage` rests on a layout's groups, and on its bars only where there is no gap to test.
"""


class UseVerdict(Schema):
    """Whether a layout is fit for one use."""

    model_config = example(
        answer="caveat",
        evidence={"spearman": 0.78, "pearson": 0.8},
        reason="Trust only large differences in distance: drawn and true distances correlate at 0.78.",
    )

    answer: Answer
    """The answer."""
    evidence: dict[str, float | None]
    """The measures behind it. If the bars decide, one that is undefined makes the answer `no`."""
    reason: str
    """The same in plain words."""
