"""What a layout does to the labelled classes."""

import numpy as np

from truemap.classes.membership import NEAREST, Membership, NeighborLabels
from truemap.classes.separability import MIN_VECTORS, focus_separability, pair_separability
from truemap.contract.arrays import Floats, Indices
from truemap.contract.classes import Classes, ClassPair, DrawnClasses, PairMatrix, RareClass
from truemap.contract.report_requests import Scoring
from truemap.scores.drift import rms_radius
from truemap.space.space import Space

APART = 0.9
"""The separability from which two classes count as apart."""
MIN_CHANGE = 0.15
"""In separability. Small classes need more, as chance moves theirs further."""
MAX_RARE_CLASSES = 100
POINTS_OF_A_RARE_CLASS = 40
TOGETHER = 0.5
MIN_LOSS = 0.3
"""A rare class is lost if its same-class share was at least the first, and falls by the second."""


class ClassesInSpace:
    """The classes in one space."""

    def __init__(self, space: Space, membership: Membership, options: Scoring, sizes: list[int]) -> None:
        self._points = space.points
        self._membership = membership
        self._rows = membership.counts.sum(axis=0).astype(int)
        neighbor_labels = NeighborLabels(space, membership, max(NEAREST, *sizes))
        self.classes = Classes(
            accuracy=neighbor_labels.hit(1),
            neighbor_share=neighbor_labels.hit(NEAREST),
            neighborhood_hit={k: neighbor_labels.hit(k) for k in sizes},
            pairs=pair_separability(space, membership),
            focus=focus_separability(space, membership.only(options.focus)) if options.focus else None,
        )
        self._same_class_share: dict[int, float] = {}
        if rare := self._rare_classes():
            at = np.unique(np.concatenate([self._points_of(code)[:POINTS_OF_A_RARE_CLASS] for code in rare]))
            self._of_the_rare = NeighborLabels(space, membership, at=at)
            for code in rare:
                self._same_class_share[code] = self._of_the_rare.hit(
                    min(NEAREST, int(self._rows[code]) - 1), code
                )

    def against(self, original: "ClassesInSpace") -> DrawnClasses:
        """This space's classes, and where they differ from the original's."""
        changed = self._changed_pairs(original.classes.pairs)
        return DrawnClasses(
            **dict(self.classes),
            merged=[pair for pair in changed if pair.drawn < pair.original],
            parted=[pair for pair in changed if pair.drawn > pair.original],
            rare=[
                self._lost(code, before)
                for code, before in original._same_class_share.items()
                if before >= TOGETHER and self._same_class_share[code] <= before - MIN_LOSS
            ],
        )

    def measures(
        self, original: "ClassesInSpace", drawn: DrawnClasses, group_trust: float
    ) -> dict[str, float | None]:
        """What the verdict on class separation rests on."""
        _, before, after = self._both_ways(original.classes.pairs)
        apart = np.triu(np.maximum(before, after) >= APART).sum()
        return {
            "misdrawn_pairs": (len(drawn.merged) + len(drawn.parted)) / max(1, apart),
            "accuracy_gap": abs(drawn.accuracy - original.classes.accuracy),
            "lost_rare_classes": len(drawn.rare) / max(1, len(original._same_class_share)),
            # If no classes are apart, even a random plot agrees with that, so the plot must be faithful too.
            "structure": 1.0 if (np.minimum(before, after) >= APART).any() else group_trust,
        }

    def _both_ways(self, original: PairMatrix) -> tuple[list[str], Floats, Floats]:
        """The classes that were compared in both spaces, and their separability there and here."""
        names = [name for name in original.labels if name in self.classes.pairs.labels]
        return names, _among(original, names), _among(self.classes.pairs, names)

    def _changed_pairs(self, original: PairMatrix) -> list[ClassPair]:
        names, before, after = self._both_ways(original)
        if not names:
            return []
        sizes = self._membership.only(names).counts.sum(axis=0)
        by_chance = np.sqrt((sizes + sizes[:, None] + 1) / (12 * np.outer(sizes, sizes)))  # Mann and Whitney
        change = np.abs(after - before)
        changed = (np.maximum(before, after) >= APART) & (change >= np.maximum(MIN_CHANGE, 1.5 * by_chance))
        return [
            ClassPair(a=names[a], b=names[b], original=before[a, b], drawn=after[a, b])
            for a, b in sorted(np.argwhere(np.triu(changed)), key=lambda pair: -change[*pair])
        ]

    def _rare_classes(self) -> list[int]:
        rare = np.flatnonzero((self._rows >= MIN_VECTORS) & (self._rows < self._rows.mean() / 2))
        return rare[np.argsort(self._rows[rare], kind="stable")][:MAX_RARE_CLASSES].tolist()

    def _points_of(self, code: int) -> Indices:
        return np.random.default_rng(0).permutation(self._membership.counts[:, [code]].nonzero()[0])

    def _lost(self, code: int, before: float) -> RareClass:
        places = self._points.array
        names = self._membership.names
        scattered = rms_radius(places[self._points_of(code)]) > rms_radius(places) / 2
        return RareClass(
            label=names[code],
            rows=self._rows[code],
            fate="scattered" if scattered else "swallowed",
            among=names[self._of_the_rare.commonest_other(code)],
            original=before,
            drawn=self._same_class_share[code],
        )


def _among(matrix: PairMatrix, names: list[str]) -> Floats:
    places = [matrix.labels.index(name) for name in names]
    return np.array(matrix.separability, ndmin=2)[np.ix_(places, places)]
