"""A report's `data`, from the neighbour graph that its methods use."""

from typing import Any, NamedTuple

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.diagnoses import MAX_LISTED_ROWS, Data, Outlier, SuspectLabel
from truemap.contract.sets import Metric
from truemap.contract.verdicts import VERDICT_K
from truemap.diagnoses.health import Sample, hubness
from truemap.diagnoses.labels import N_VOTERS, LabelDiagnosis, has_classes
from truemap.diagnoses.outliers import find_outliers
from truemap.diagnoses.summary import summary
from truemap.space.prepared import Prepared
from truemap.space.space import Space

N_NEIGHBORS = N_VOTERS


class Diagnosed(NamedTuple):
    data: Data
    by_row: dict[str, Floats]


def diagnose(
    vectors: Floats,
    metric: Metric,
    ids: list[str],
    labels: list[str | None],
    prepared: Prepared,
    space: Space,
) -> Diagnosed:
    """`space` has the points of `prepared`."""
    sample = Sample(vectors, metric)
    point_of_row = prepared.point_of_row
    if len(space) == 1:
        data = Data(summary=[], health=sample.health(None, None), outliers=[], n_outliers=0)
        return Diagnosed(data.model_copy(update={"summary": summary(data, len(ids), None)}), {})

    k = min(N_NEIGHBORS, len(space) - 1)
    space = space.with_full_graph(k)
    graph = space.full_graph(k)
    nearest_rows = prepared.row_of_point[graph.indices[point_of_row[sample.rows], 0]]
    outliers = find_outliers(space.points, graph)
    scores = outliers.scores[point_of_row]
    worst = sorted(np.flatnonzero(outliers.stands_out[point_of_row]), key=lambda row: -scores[row])
    by_row = {"outlier_score": scores}

    diagnosis = LabelDiagnosis(space, labels, point_of_row) if has_classes(labels) else None
    if diagnosis:
        by_row["label_doubt"] = np.full(len(ids), np.nan)
        by_row["label_doubt"][diagnosis.rows] = diagnosis.doubts()
    data = Data(
        summary=[],
        health=sample.health(nearest_rows, hubness(graph.indices[:, :VERDICT_K])),
        outliers=[Outlier(id=ids[row], score=scores[row]) for row in worst[:MAX_LISTED_ROWS]],
        n_outliers=len(worst),
        **_label_fields(diagnosis, ids) if diagnosis else {},
    )
    sentences = summary(data, len(ids), diagnosis.chance() if diagnosis else None)
    return Diagnosed(data.model_copy(update={"summary": sentences}), by_row)


def _label_fields(diagnosis: LabelDiagnosis, ids: list[str]) -> dict[str, Any]:
    doubts = diagnosis.doubts()
    suspects = sorted(np.flatnonzero(diagnosis.is_suspect()), key=lambda at: -doubts[at])
    return {
        "accuracy": diagnosis.accuracy(),
        "by_class": diagnosis.by_class(),
        "confused": diagnosis.confusions(),
        "suspect_labels": [
            SuspectLabel(
                id=ids[diagnosis.rows[at]],
                label=diagnosis.names[diagnosis.codes[at]],
                suggested=diagnosis.names[diagnosis.votes.suggested[at]],
                score=doubts[at],
            )
            for at in suspects[:MAX_LISTED_ROWS]
        ],
        "n_suspect_labels": len(suspects),
    }
