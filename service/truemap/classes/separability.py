"""How far classes stand apart, as the AUC of classifiers that never see the row they judge."""

import numpy as np
from numba import prange
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from truemap.classes.membership import NEAREST, Membership, NeighborLabels
from truemap.contract.arrays import Floats, Indices
from truemap.contract.classes import PairMatrix, Separability
from truemap.contract.sizes import EXACT_POINTS
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.points import Points
from truemap.space.space import Space

MIN_VECTORS = 3
MAX_CLASSES = 100
JUDGED_IN_A_CLASS = 200
JUDGED_IN_ALL = 2000
ROWS_BATCH_SIZE = 256
FOLDS = 5
MAX_ROWS_FOR_AUC = 5000


def pair_separability(space: Space, membership: Membership) -> PairMatrix:
    """For each pair of classes, the better of two classifiers: by the nearest vector, and by the centroid.

    The first follows curved classes, and the second sees a gap that the noise of many dimensions hides.
    A class's copies of a vector count once here, or they would vouch for each other.
    """
    sizes = (membership.counts > 0).sum(axis=0)
    largest = np.argsort(-sizes, kind="stable")[:MAX_CLASSES]
    names = [membership.names[code] for code in np.sort(largest) if sizes[code] >= MIN_VECTORS]
    if len(names) < 2:
        return PairMatrix(labels=[], separability=[])
    point, code, place = _shuffled_within_classes(membership.only(names))
    if len(point) > EXACT_POINTS:
        point, code, place = (each[place < EXACT_POINTS // len(names)] for each in (point, code, place))
    judged = np.flatnonzero(place < min(JUDGED_IN_A_CLASS, JUDGED_IN_ALL // len(names)))
    starts = np.searchsorted(code[judged], np.arange(len(names) + 1))
    costs = _to_nearest(space, point, code, judged), _to_centroids(space.points, point, code, judged)
    areas = np.maximum(*(_pairwise_auc(each, starts) for each in costs)).clip(0.5)
    return PairMatrix(labels=names, separability=areas.round(4).tolist())


def _shuffled_within_classes(membership: Membership) -> tuple[Indices, Indices, Indices]:
    """The point and the class of each member, class by class, and its place in its class."""
    members = membership.counts.tocoo()
    order = np.lexsort([np.random.default_rng(0).random(members.nnz), members.col])
    point = members.row[order].astype(int)
    code = members.col[order].astype(int)
    return point, code, np.arange(len(code)) - np.searchsorted(code, code)


def _to_nearest(space: Space, point: Indices, code: Indices, judged: Indices) -> Floats:
    """(judged, classes) the logarithm of the distance to each class's nearest other member."""
    columns, column_of_member = np.unique(point, return_inverse=True)
    among = (
        space if len(columns) == len(space) else Space.of(Points(space.points.array[columns]), space.device)
    )
    parts = [
        _least_by_class(
            space.device.get(among.distances.block(column_of_member[part])), part, column_of_member, code
        )
        for part in np.split(judged, range(ROWS_BATCH_SIZE, len(judged), ROWS_BATCH_SIZE))
    ]
    return np.log(np.concatenate(parts) + 1e-30)


def _to_centroids(points: Points, point: Indices, code: Indices, judged: Indices) -> Floats:
    """(judged, classes) the squared distance to the centroid of each class's other members."""
    sizes = np.bincount(code)
    centroids = csr_array((1 / sizes[code], (code, point)), (len(sizes), len(points))) @ points.array
    rows = points.array[point[judged]]
    own = code[judged]
    squares = np.square(rows).sum(axis=1)[:, None] - 2 * rows @ centroids.T + np.square(centroids).sum(axis=1)
    squares[np.arange(len(rows)), own] *= (sizes[own] / (sizes[own] - 1)) ** 2
    return squares


@parallel_kernel
def _least_by_class(distances: Floats, members: Indices, column_of_member: Indices, code: Indices) -> Floats:
    least = np.empty((len(members), code[-1] + 1))
    starts = np.searchsorted(code, np.arange(code[-1] + 2))
    for r in prange(len(members)):
        for c in range(len(starts) - 1):
            nearest = np.float32(np.inf)
            for member in range(starts[c], starts[c + 1]):
                distance = distances[r, column_of_member[member]]
                nearest = distance if distance < nearest and member != members[r] else nearest
            least[r, c] = nearest
    return least


@kernel
def _pairwise_auc(costs: Floats, starts: Indices) -> Floats:
    """How often a member of class a leans further toward a, against b, than a member of b does."""
    areas = np.full((costs.shape[1], costs.shape[1]), 0.5)
    for a in range(len(areas)):
        for b in range(a):
            ours = costs[starts[a] : starts[a + 1]]
            theirs = costs[starts[b] : starts[b + 1]]
            leanings = theirs[:, b] - theirs[:, a]
            wins = 0.0
            for own in ours[:, b] - ours[:, a]:
                for other in leanings:
                    wins += (own > other) + 0.5 * (own == other)
            areas[a, b] = areas[b, a] = wins / (len(ours) * len(theirs))
    return areas


def focus_separability(space: Space, membership: Membership) -> Separability:
    """Both a local and a linear view of how far these classes stand apart from each other."""
    groups = membership.counts.tocoo()
    rows = np.repeat(np.arange(groups.nnz), groups.data.astype(int))
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:MAX_ROWS_FOR_AUC]]
    features = space.points.array[groups.row[rows]]
    codes = groups.col[rows]
    features = (features - features.mean(axis=0)) / (np.sqrt(features.var(axis=0).sum()) or 1.0)
    auc = {name: _auc(features, codes == code) for code, name in enumerate(membership.names)}
    return Separability(neighbor_share=NeighborLabels(space, membership).hit(NEAREST), auc=auc)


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
