"""What a check's page says and lists: the rows to drop, and the pairs that need a person's eye."""

from collections.abc import Iterator, Mapping
from typing import Any

from truemap.contract.check_results import Check, Dropped, Pair, PairList
from truemap.contract.shapes import MeshComparison, MeshFacts, Relation
from truemap.presentation.legends import counted
from truemap.presentation.listings import Column, Listing, Side, card, group_listing, listing

NEAR_SIMILARITY = 0.02
NEAR_DISTANCE = 1.2
"""A pair nearly matches if its cosine falls short by no more than the first, or its distance is within this
many times the threshold."""
RELATIONS: dict[Relation, str] = {
    "same": "The same surface",
    "recolored": "The same surface in other colours",
    "rescaled": "The same shape at another size",
    "mirrored": "Mirror images",
    "similar": "Close, but not the same",
    "lookalike": "Only their vectors match",
}
OPENINGS = {
    "pass": "This batch passes.",
    "fail": "This batch fails.",
    "inconclusive": "This check cannot say whether the batch passes.",
}
UNDECIDED = "The catalogue has this id too. Say with same_id whether it is the same item or a leak."
LABELS_DIFFER = "The row is to be dropped, but its match has another label. One label is probably wrong."
NEAR = "They nearly match. If they are copies, loosen the threshold."
CLOSENESS = (Column("Similarity", "similarity", "number"), Column("Distance", "distance", "number"))
DIFFERENCE = Column("Where they differ", None, "picture")

Differences = Mapping[tuple[str, str], str]


def check_lists(check: Check, differences: Differences) -> dict[str, Listing]:
    """`differences` has the pictures of similar meshes, in base 64."""
    drop = (Column("Drop this row", "id", "row"), Column("It matches", "matched", "row"))
    pair = (Column("Row", "id", "row"), Column("Other row", "other", "row"))
    why = Column("Why", "reason")
    evidence = (*CLOSENESS, DIFFERENCE)
    leaks_first = sorted(check.drop, key=lambda row: row.reason != "leak")
    failed = ((failure.id, failure.detail) for failure in check.failed)
    audit = check.audit
    groups = check.duplicates.groups if check.duplicates else []
    return {
        "drop": listing(
            "drop",
            [*drop, why, Column("Relation", "relation"), *evidence],
            (_dropped(check, row, differences) for row in leaks_first),
        ),
        "review": listing("review", [*pair, why, *evidence], _to_review(check, differences)),
        "failed": listing("failed", [Column("File", "id"), Column("Why", "reason")], failed),
        "groups": group_listing(group.ids for group in groups if len(group.ids) > 2),
        "lost": listing("lost", pair + CLOSENESS, _audited(check, audit.lost if audit else None)),
        "invented": listing("invented", pair + CLOSENESS, _audited(check, audit.invented if audit else None)),
    }


def verdict_in_words(check: Check, n_to_review: int) -> str:
    sentences = [OPENINGS[check.verdict]]
    n_leaks = sum(row.reason == "leak" for row in check.drop)
    causes = {"leak": n_leaks, "duplicate": len(check.drop) - n_leaks}
    if check.drop:
        counts = " and ".join(counted(count, cause) for cause, count in causes.items() if count)
        sentences.append(f"Drop {len(check.drop):,} of its {counted(check.n, 'row')}: {counts}.")
    elif check.duplicates and check.n:
        sentences.append(f"None of its {counted(check.n, 'row')} is to be dropped.")
    if n_to_review:
        sentences.append(f"Review {counted(n_to_review, 'pair')}.")
    if check.failed:
        sentences.append(f"{counted(len(check.failed), 'file')} could not be read.")
    return " ".join(sentences)


def near_misses(check: Check) -> list[tuple[Pair, Side]]:
    """The nearest pairs that were let through, but only those that came close and whose rows both stay."""
    dropped = {row.id for row in check.drop}
    found: list[tuple[Pair, Side]] = []
    if check.leaks:
        found += [(pair, "catalogue") for pair in check.leaks.just_outside]
    if check.duplicates:
        found += [(pair, "batch") for pair in check.duplicates.just_outside if pair.b not in dropped]
    return [(pair, side) for pair, side in found if pair.a not in dropped and _is_near(check, pair)]


def _is_near(check: Check, pair: Pair) -> bool:
    threshold = check.threshold
    if threshold and threshold.min_similarity is not None and pair.similarity is not None:
        return pair.similarity >= threshold.min_similarity - NEAR_SIMILARITY
    if threshold and threshold.max_distance is not None and pair.distance is not None:
        return pair.distance <= threshold.max_distance * NEAR_DISTANCE
    return False


def _dropped(check: Check, row: Dropped, differences: Differences) -> list[Any]:
    is_leak = row.reason == "leak"
    of_match, own = row.meshes or (None, None)
    return [
        card(row.id, "batch", row.label, _facts(own)),
        card(row.matched, _side(is_leak), row.matched_label, _facts(of_match, is_leak)),
        row.reason,
        _relation(row),
        *_closeness(check, row),
        differences.get((row.id, row.matched) if is_leak else (row.matched, row.id)),
    ]


def _to_review(check: Check, differences: Differences) -> Iterator[list[Any]]:
    in_catalogue = _facts(None, in_catalogue=True)
    for row_id in check.undecided:
        yield [card(row_id), card(row_id, "catalogue", note=in_catalogue), UNDECIDED, None, None, None]
    for row in check.drop:
        if row.has_label_conflict:
            own, match, _, _, *measured = _dropped(check, row, differences)
            yield [own, match, LABELS_DIFFER, *measured]
    for related in check.review:
        of_a, of_b = related.meshes or (None, None)
        a = card(related.a, note=_facts(of_a))
        b = card(related.b, _side(related.in_catalogue), note=_facts(of_b, related.in_catalogue))
        yield [a, b, _relation(related), None, None, differences.get((related.a, related.b))]
    for pair, side in near_misses(check):
        b = card(pair.b, side, note=_facts(None, side == "catalogue"))
        yield [card(pair.a), b, NEAR, *_closeness(check, pair), None]


def _audited(check: Check, found: PairList | None) -> list[list[Any]]:
    return [[card(pair.a), card(pair.b), *_closeness(check, pair)] for pair in (found.pairs if found else [])]


def _closeness(check: Check, pair: Pair | Dropped) -> tuple[float | None, float | None]:
    """Only the measure that the threshold is in."""
    is_by_distance = check.threshold and check.threshold.min_similarity is None
    return (None, pair.distance) if is_by_distance else (pair.similarity, None)


def _relation(pair: MeshComparison) -> str | None:
    if pair.relation is None:
        return None
    words = f"{RELATIONS[pair.relation]}."
    if pair.deviation is not None and pair.scale is not None:
        words += f" Up to {pair.deviation:.2%} apart, at a scale of {pair.scale:.4g}."
    return words


def _facts(mesh: MeshFacts | None, in_catalogue: bool = False) -> str:
    facts = ["in the catalogue"] if in_catalogue else []
    facts += [f"{mesh.size:.4g} across", f"{mesh.faces:,} faces"] if mesh else []
    return ", ".join(facts)


def _side(in_catalogue: bool) -> Side:
    return "catalogue" if in_catalogue else "batch"
