"""Deduplicating meshes by their surfaces. The slow steps are done elsewhere, by `MeshTools`."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.check_requests import CheckOptions
from truemap.contract.check_results import PairListName
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.meshes import FailedMesh
from truemap.contract.shapes import DEFAULT_TOLERANCE, MeshComparison, MeshFacts, Relation
from truemap.contract.signatures import SIGNATURE, Signatures
from truemap.duplicates.outcome import Deduplication
from truemap.duplicates.presence import Presence
from truemap.shapes.findings import Finding, MeshFindings
from truemap.shapes.matching import Link, Matcher
from truemap.tables.table import Table


class Aligned(NamedTuple):
    relation: Relation | None
    deviation: float
    scale: float


class MeshTools(Protocol):
    """Each takes mesh files by their keys. Text in place of an answer says why there is none."""

    def describe(self, sources: Sequence[str]) -> dict[str, bytes | str]: ...

    def align(self, pairs: Sequence[tuple[str, str]], tolerance: float) -> list[Aligned | str]: ...

    def shortlist_by_shape(self, signatures: Signatures, n_known: int) -> list[list[int]]: ...

    def shortlist_by_vector(self, vectors: Floats, n_known: int) -> list[list[int]]: ...


class MeshDeduplicator:
    """Its items are the catalogue's rows, and then the batch's in the order in which they are preferred."""

    def __init__(self, batch: Table, catalogue: Table, options: CheckOptions, tools: MeshTools) -> None:
        """Without a threshold, both tables may have vectors of no dimensions."""
        self._options = options
        self._tools = tools
        self._batch = batch
        self._tolerance = options.tolerance or DEFAULT_TOLERANCE
        self._presence = Presence(batch, options)
        self._result = Deduplication(tolerance=self._tolerance)
        self._own_rows: set[int] = set()
        self._catalogue = self._without_own_rows(catalogue)
        self._n_known = len(self._catalogue)
        self._signatures = self._describe()
        self._rows = self._preferred_rows()
        self._items = Table.join([self._catalogue, batch.prefixed(options.id_prefix).take(self._rows)])
        self._distinct = _DistinctPairs(options, self._items.ids, self._n_known)
        self._aligned: dict[tuple[str, str], Aligned | str] = {}
        self._findings: dict[Link, Finding] = {}

    def run(self, link: Callable[[PairListName], str]) -> Deduplication:
        matcher = Matcher(self._n_known, len(self._items), self._compare)
        items = range(len(self._items))
        first_with = {self._content(item): item for item in reversed(items)}
        copies = [(item, first_with[self._content(item)]) for item in items[self._n_known :]]
        matcher.propose(
            [
                *((item, first) for item, first in copies if item != first),
                *self._shortlist(sorted(first_with.values())),
            ]
        )
        # The copies of one part may have filled another's list, so look again among those that are left.
        while matcher.propose(
            self._shortlist([item for item in items[self._n_known :] if item not in matcher.match])
        ):
            pass
        self._decide(matcher.match, link)
        return self._result

    def _without_own_rows(self, catalogue: Table) -> Table:
        sources = set(filter(None, self._batch.sources))
        others = []
        for stored, source in enumerate(catalogue.sources):
            if source in sources and (row := self._presence.record_match(catalogue, stored)) is not None:
                self._own_rows.add(row)
            else:
                others.append(stored)
        return catalogue.take(others)

    def _describe(self) -> dict[str, Signatures]:
        both = Table.join([self._batch, self._catalogue])
        if None in both.sources and not self._options.threshold_or_none():
            raise InvalidInput(
                f"The row {quoted(both.ids[both.sources.index(None)])} was stored as a vector, with no mesh "
                "to compare. Embed its mesh, or give a threshold such as min_similarity=0.98."
            )
        described = self._tools.describe(list(dict.fromkeys(filter(None, both.sources))))
        for row, (row_id, source) in enumerate(zip(both.ids, both.sources, strict=True)):
            if source and isinstance(cause := described[source], str):
                if row < len(self._batch):
                    self._result.failed.append(FailedMesh(id=self._options.id_prefix + row_id, detail=cause))
                else:
                    self._result.doubts["leak_rate"] = (
                        f"The catalogue's mesh {quoted(row_id)} cannot be read, so a copy of it would not "
                        f"show. Embed it again, or delete that row. {cause}"
                    )
        return {
            source: np.frombuffer(record, SIGNATURE)
            for source, record in described.items()
            if isinstance(record, bytes)
        }

    def _preferred_rows(self) -> list[int]:
        """The batch's readable rows. Those that the catalogue has come first, since they stay in any case."""
        sources = self._batch.sources

        def rank(row: int) -> tuple[bool, bool, int]:
            facts = self._facts(sources[row]) if self._options.prefer == "best" else None
            return row not in self._own_rows, not (facts and facts.has_colors), -facts.faces if facts else 0

        return sorted(
            (row for row, source in enumerate(sources) if not source or source in self._signatures), key=rank
        )

    def _content(self, item: int) -> str | int:
        return self._items.sources[item] or item

    def _shortlist(self, items: list[int]) -> list[Link]:
        def links(among: list[int], lists: list[list[int]]) -> list[Link]:
            return [(item, among[at]) for item, places in zip(among, lists, strict=True) for at in places]

        def n_known(among: list[int]) -> int:
            return sum(item < self._n_known for item in among)

        described = [item for item in items if self._items.sources[item] in self._signatures]
        records = [self._signatures[str(self._items.sources[item])] for item in described]
        signatures = np.concatenate([np.empty(0, SIGNATURE), *records])
        found = links(described, self._tools.shortlist_by_shape(signatures, n_known(described)))
        if self._options.threshold_or_none():
            found += links(items, self._tools.shortlist_by_vector(self._items.vectors[items], n_known(items)))
        return found

    def _compare(self, links: Sequence[Link]) -> list[bool]:
        asked = [link for link in links if link not in self._distinct]
        files = [self._files(link) for link in asked]
        new = list(
            dict.fromkeys(pair for pair in files if pair and pair[0] != pair[1] and pair not in self._aligned)
        )
        self._aligned.update(zip(new, self._tools.align(new, self._tolerance), strict=True))
        self._findings |= {link: self._finding(link) for link in asked}
        matching = self._options.matching_relations()
        return [
            link in self._findings and self._findings[link].comparison.relation in matching for link in links
        ]

    def _files(self, link: Link) -> tuple[str, str] | None:
        """The earlier item's, and the later one's."""
        later, earlier = (self._items.sources[item] or "" for item in link)
        return (earlier, later) if earlier in self._signatures and later in self._signatures else None

    def _finding(self, link: Link) -> Finding:
        similarity, distance = self._closeness(link)
        options = self._options
        vectors_match = (options.min_similarity is not None and similarity >= options.min_similarity) or (
            options.max_distance is not None and distance <= options.max_distance
        )
        by_vectors: Relation | None = "lookalike" if vectors_match else None
        if (files := self._files(link)) is None:
            cause = "one of them was stored as a vector, with no mesh" if vectors_match else None
            return Finding(MeshComparison(relation=by_vectors), similarity, distance, cause)
        aligned = Aligned("same", 0.0, 1.0) if files[0] == files[1] else self._aligned[files]
        if isinstance(aligned, str):
            return Finding(MeshComparison(relation=by_vectors), similarity, distance, aligned)
        comparison = MeshComparison(
            relation=aligned.relation or by_vectors,
            deviation=aligned.deviation,
            scale=aligned.scale,
            meshes=tuple(map(self._facts, files)),
        )
        return Finding(comparison, similarity, distance)

    def _closeness(self, link: Link) -> tuple[float, float]:
        """The similarity and the distance, or NaN without vectors. A mesh set's metric is the cosine."""
        if not self._items.dim:
            return np.nan, np.nan
        a, b = (
            vector / np.linalg.norm(vector) for vector in self._items.vectors[list(link)].astype(np.float64)
        )
        distance = float(np.linalg.norm(a - b))
        return 1 - distance**2 / 2, distance

    def _facts(self, source: str | None) -> MeshFacts | None:
        if source not in self._signatures:
            return None
        [record] = self._signatures[source]
        return MeshFacts(
            size=record["diameter"], faces=record["faces"], has_colors=bool(record["has_colors"])
        )

    def _decide(self, match: dict[int, int], link: Callable[[PairListName], str]) -> None:
        row_of = dict(enumerate(self._rows, self._n_known))
        leaks = set()
        for item, other in match.items():
            if other < self._n_known:
                is_same = self._findings[item, other].comparison.relation == "same"
                own = self._presence.record_match(self._catalogue, other, row_of[item] if is_same else None)
                if own != row_of[item]:
                    leaks.add(item)
        present = self._presence.present()
        findings = MeshFindings(self._items, row_of, match, self._findings)
        result = self._result
        for item in sorted(row_of, key=row_of.__getitem__):
            if row_of[item] in self._own_rows or (item in match and row_of[item] in present):
                result.already_present.append(self._items.ids[item])
            elif item in match:
                result.drop.append(findings.dropped(item))
            else:
                result.keep.append(self._items.ids[item])
        result.n_leaks = len(leaks)
        result.n_rerun = len(self._presence.rerun)
        result.undecided = [
            self._options.id_prefix + self._batch.ids[row] for row in sorted(self._presence.undecided())
        ]
        findings.add_to(result, leaks if self._options.against else None, link)


class _DistinctPairs:
    """The user's pairs. A name stands for any row whose id or path ends in it."""

    def __init__(self, options: CheckOptions, ids: list[str], n_known: int) -> None:
        self._partners: dict[str, set[str]] = defaultdict(set)
        for a, b in options.distinct or []:
            self._partners[posixpath.normpath(a)].add(posixpath.normpath(b))
            self._partners[posixpath.normpath(b)].add(posixpath.normpath(a))
        self._options = options
        self._ids = ids
        self._n_known = n_known

    def __contains__(self, link: Link) -> bool:
        if not self._partners:
            return False
        ours, theirs = map(self._names, link)
        return any(self._partners[name] & theirs for name in ours & self._partners.keys())

    def _names(self, item: int) -> set[str]:
        path = row_id = self._ids[item]
        if item >= self._n_known:
            path = f"{self._options.folder or ''}/{row_id.removeprefix(self._options.id_prefix)}"
        return {row_id, path, *(path[at + 1 :] for at, character in enumerate(path) if character == "/")}
