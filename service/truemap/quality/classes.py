"""How well labelled classes stand apart in a space. Every row counts here, copies too."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from truemap.contract.arrays import Floats, Indices
from truemap.contract.reports import Separability
from truemap.quality.neighborhoods import rows_to_score
from truemap.space.points import Points

NEAREST = 5
FOLDS = 5
MOST_ROWS_FOR_AUC = 5000


@dataclass(frozen=True)
class Membership:
    """`counts[p, c]` is the number of rows at point p that have the label `names[c]`."""

    names: list[str]
    counts: csr_array

    @classmethod
    def of(cls, labels: list[str | None], point_of_row: Indices) -> "Membership":
        names = sorted({label for label in labels if label is not None})
        code_of: dict[str | None, int] = {name: code for code, name in enumerate(names)}
        codes = np.array([code_of.get(label, -1) for label in labels])
        labelled = codes >= 0
        entries = np.ones(labelled.sum()), (point_of_row[labelled], codes[labelled])
        return cls(names, csr_array(entries, shape=(point_of_row.max() + 1, len(names))))

    def only(self, names: list[str]) -> "Membership":
        return Membership(names, self.counts[:, [self.names.index(name) for name in names]])

    def centroids(self, places: Floats) -> Floats:
        """From (runs, points, axes) to (runs, classes, axes)."""
        return np.stack([self.counts.T @ run for run in places]) / self.counts.sum(axis=0)[:, None]


def neighbor_share(points: Points, membership: Membership) -> float:
    """The share of each labelled row's five nearest labelled rows that have its label.

    Where only some of the copies at a point fit among the five, each counts in part.
    """
    sizes = membership.counts.sum(axis=1)
    counts, labelled = membership.counts, np.flatnonzero(sizes)
    if len(labelled) < len(points):
        points, counts, sizes = Points(points.array[labelled]), counts[labelled], sizes[labelled]
    scored = rows_to_score(len(points), exact=False)
    rings = scored[:, None]
    if k := min(NEAREST, len(points) - 1):
        rings = np.hstack([rings, points.neighbors(scored, k).indices])
    groups = counts[scored].tocoo()
    rings = rings[groups.row]
    same = counts[rings.ravel(), np.repeat(groups.col, k + 1)].reshape(rings.shape)
    others = sizes[rings]
    same[:, 0] -= 1  # a row is not its own neighbour
    others[:, 0] -= 1
    taken = np.diff(np.minimum(others.cumsum(axis=1), NEAREST), axis=1, prepend=0)
    shares = (taken * same / np.maximum(others, 1)).sum(axis=1) / np.maximum(taken.sum(axis=1), 1)
    return float(np.average(shares, weights=groups.data))


def separability(points: Points, membership: Membership) -> Separability:
    """Both a local and a linear view of how far these classes stand apart from each other."""
    groups = membership.counts.tocoo()
    rows = np.repeat(np.arange(groups.nnz), groups.data.astype(int))
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS_FOR_AUC]]
    features, codes = points.array[groups.row[rows]], groups.col[rows]
    features = (features - features.mean(axis=0)) / (np.sqrt(features.var(axis=0).sum()) or 1.0)
    auc = {name: _auc(features, codes == code) for code, name in enumerate(membership.names)}
    return Separability(neighbor_share=neighbor_share(points, membership), auc=auc)


def _auc(features: Floats, inside: Indices) -> float | None:
    """None for a class too small to be cross-validated."""
    folds = min(FOLDS, int(inside.sum()), int((~inside).sum()))
    if folds < 2:
        return None
    areas = []
    for train, test in StratifiedKFold(folds).split(features, inside):
        model = LogisticRegression(C=10.0, max_iter=1000).fit(features[train], inside[train])
        areas.append(roc_auc_score(inside[test], model.decision_function(features[test])))
    return float(np.mean(areas))
