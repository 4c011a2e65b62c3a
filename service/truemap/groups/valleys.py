"""Whether the data thins out between two sets of points that touch in its neighbour graph.

The points on either side of the seam are projected on the line between their two centroids, which averages
away the noise of many dimensions. A gap shows there as a valley in their density. Only the points within a
few steps of the seam take part, because a curved sheet is nearly straight so close by.
"""

from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel

PATCH_STEPS = 2
MIN_PATCH = 40
MAX_PATCH = 400
CLOSE_PATCH = 25
THIN_SEAM = 25
"""Links. At a seam this thin a smaller patch is tried too, which follows a narrow bend."""
VALLEY_DEPTH = 0.6
"""A valley is what lies below this share of the density on both sides. Less may come of a bend."""

# The log-likelihood ratio that a valley must reach is the sum of three terms, each for a way in which
# clustering finds valleys by chance. `tests/groups/families.py` says on which sets they were chosen.
FOR_THE_SEAM = 0.5
MAX_SEAM = 30
"""Times the logarithm of the links across the seam, up to this many."""
FOR_THE_LEAK = 3.0
MAX_LEAK = 0.5
"""Times the share of the smaller side's links that cross. In noise, some such side always looks apart."""
FOR_A_CHAIN = 0.7
"""Times log(n), if the points lie along the line. A chain is cut at the widest of its n spacings."""


class Graph(NamedTuple):
    """Undirected, in the layout of a CSR matrix."""

    starts: Indices
    neighbors: Indices


class Seam(NamedTuple):
    """Where two clusters touch."""

    a: int
    b: int
    """The ends of the link that crosses it where the data is densest."""
    n_links: float
    leak: float


def gap_strength(points: Floats, graph: Graph, cluster_of: Indices, seam: Seam) -> float:
    """The evidence of a valley, over what is needed to trust it. So 1 or more is a gap."""
    needed = FOR_THE_SEAM * np.log1p(min(seam.n_links, MAX_SEAM)) + FOR_THE_LEAK * min(seam.leak, MAX_LEAK)
    a = _patch(*graph, cluster_of, seam.a, seam.b)
    b = _patch(*graph, cluster_of, seam.b, seam.a)
    strength = 0.0
    for size in (MAX_PATCH, CLOSE_PATCH) if seam.n_links <= THIN_SEAM else (MAX_PATCH,):
        of_a, of_b, share_along = _along_centroids(points, a[:size], b[:size])
        for_a_chain = FOR_A_CHAIN * np.log(len(points)) * share_along**1.5
        strength = max(strength, valley(of_a, of_b) / (needed + for_a_chain + 1e-3))
    return strength


@kernel
def valley(a: Floats, b: Floats) -> float:
    """The log-likelihood ratio for a valley between two samples on a line, of which `a` is the lower.

    The sparsest run of 1, 2, 4 and so on spacings between their medians is compared with the middle of each.
    Spacings are taken for exponential. The side that is less clearly denser decides.
    """
    if min(len(a), len(b)) < 3:
        return 0.0
    both = np.sort(np.concatenate((a, b)))
    first = np.searchsorted(both, np.median(a))
    last = np.searchsorted(both, np.median(b))
    count_a, width_a = _middle(a, both)
    count_b, width_b = _middle(b, both)
    best = 0.0
    run = 1
    while run <= last - first:
        width = VALLEY_DEPTH * (both[first + run : last + 1] - both[first : last + 1 - run]).max()
        best = max(best, min(_sparser(run, width, count_a, width_a), _sparser(run, width, count_b, width_b)))
        run *= 2
    return best


@kernel
def _middle(side: Floats, both: Floats) -> tuple[int, float]:
    """The number of spacings in the middle three fifths of one side, and their width."""
    ordered = np.sort(side)
    low = ordered[len(side) // 5]
    high = ordered[len(side) - 1 - len(side) // 5]
    return np.searchsorted(both, high) - np.searchsorted(both, low), high - low


@kernel
def _sparser(count: int, width: float, other_count: int, other_width: float) -> float:
    """The log-likelihood ratio for the first of two Poisson rates being the lower."""
    if count * other_width >= other_count * width:
        return 0.0
    pooled = (count + other_count) / (width + other_width)
    return count * np.log(count / width / pooled) + other_count * np.log(other_count / other_width / pooled)


@kernel
def _patch(starts: Indices, neighbors: Indices, cluster_of: Indices, origin: int, across: int) -> Indices:
    """The points of the origin's cluster within a few steps of it, in the order of their steps.

    The steps may lead through the cluster across the seam, as the origin can be a stray among its points.
    """
    own = cluster_of[origin]
    is_open = (cluster_of == own) | (cluster_of == cluster_of[across])
    is_open[origin] = False
    reached = [origin]
    patch = [origin]
    done = steps = 0
    while done < len(reached) and (steps < PATCH_STEPS or len(patch) < MIN_PATCH):
        frontier = reached[done:]
        done = len(reached)
        for point in frontier:
            for other in neighbors[starts[point] : starts[point + 1]]:
                if is_open[other]:
                    is_open[other] = False
                    reached.append(other)
                    if cluster_of[other] == own:
                        patch.append(other)
        steps += 1
    return np.array(patch)


@kernel
def _along_centroids(points: Floats, a: Indices, b: Indices) -> tuple[Floats, Floats, float]:
    """Both sides' places on the line from a to b, and the share of their variance that lies along it."""
    centre_a = _centroid(points, a)
    centre_b = _centroid(points, b)
    of_a, variance_a = _toward(points, a, centre_a, centre_b)
    of_b, variance_b = _toward(points, b, centre_b, centre_a)
    return of_a, -of_b, min(1.0, (of_a.var() + of_b.var()) / (variance_a + variance_b + 1e-300))


@kernel
def _centroid(points: Floats, members: Indices) -> Floats:
    total = np.zeros(points.shape[1])
    for member in members:
        for axis in range(len(total)):
            total[axis] += points[member, axis]
    return total / len(members)


@kernel
def _toward(points: Floats, members: Indices, centre: Floats, other: Floats) -> tuple[Floats, float]:
    """Each member's place from the midpoint toward the other centroid, and the members' total variance.

    A member is left out of its own centroid. In many dimensions it would otherwise pull the line its way.
    """
    line = other - centre
    line_squared = (line * line).sum()
    pull = 1 / max(1, len(members) - 1)
    places = np.empty(len(members))
    variance = 0.0
    for at, member in enumerate(members):
        along = squared = 0.0
        for axis in range(len(line)):
            offset = points[member, axis] - centre[axis]
            along += offset * line[axis]
            squared += offset * offset
        # Without the member, its centroid is `centre - pull * offset`, and the line `line + pull * offset`.
        length = np.sqrt(max(line_squared + 2 * pull * along + pull**2 * squared, 1e-300))
        places[at] = ((1 + pull / 2) * (along + pull * squared) - (line_squared + pull * along) / 2) / length
        variance += squared / len(members)
    return places, variance
