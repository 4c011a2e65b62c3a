"""Taking items in order, and matching each to a kept one before it, with few comparisons.

Comparisons are slow and run side by side, so they are asked for in rounds. Each round replays the choice from
the start with what is known by then.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

Link = tuple[int, int]
"""An item, and an earlier one."""


class Matcher:
    def __init__(self, n_known: int, n: int, compare: Callable[[Sequence[Link]], Iterable[bool]]) -> None:
        """The first `n_known` of the `n` items are the catalogue's. `compare` says which links match."""
        self._n_known = n_known
        self._n = n
        self._compare = compare
        self._candidates: dict[int, dict[int, None]] = defaultdict(dict)
        self._matches: dict[Link, bool] = {}
        self.match: dict[int, int] = {}
        """For each item that is not kept, the kept item that it was found to match."""

    def propose(self, links: Iterable[Link]) -> bool:
        """Add candidates, the likeliest first, and settle every item. Returns whether any was new."""
        new = [(item, other) for item, other in links if other not in self._candidates[item]]
        for item, other in new:
            self._candidates[item][other] = None
        per_item = 1  # a copy's first candidate is nearly always its match, and then the others are needless
        while wanted := self._replay(per_item):
            self._matches.update(zip(wanted, self._compare(wanted), strict=True))
            per_item *= 2
        return bool(new)

    def _replay(self, per_item: int) -> list[Link]:
        """Returns the comparisons that it lacks."""
        self.match = {}
        stand_in: dict[
            int, int
        ] = {}  # for an item that is dropped, or is likely to be, the item to try instead
        wanted: list[Link] = []
        for item in range(self._n_known, self._n):
            candidates = self._candidates[item]
            others = dict.fromkeys(stand_in.get(other, other) for other in candidates)
            unknown = []
            for other in sorted(others, key=lambda other: other >= self._n_known):  # a leak comes first
                if (item, other) not in self._matches:
                    unknown.append((item, other))
                elif self._matches[item, other]:
                    self.match[item] = stand_in[item] = other
                    break
            if item in self.match:  # it is dropped in any case, but may yet turn out to be a leak
                is_leak = self.match[item] < self._n_known
                unknown = [link for link in unknown if link[1] < self._n_known and not is_leak]
            elif unknown and (twins := [other for other in candidates if self._matches.get((item, other))]):
                likely = stand_in.get(twins[0], twins[0])
                if (item, likely) in unknown:
                    stand_in[item] = likely
                    unknown = [(item, likely)]
            wanted += unknown[:per_item]
        return wanted
