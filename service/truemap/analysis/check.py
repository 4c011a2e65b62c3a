"""A check: is this batch free of duplicates and leaks, and does a copy of it keep its duplicates?"""

from collections.abc import Callable, Mapping
from typing import get_args

from truemap.analysis.auditing import audit, smallest_pca
from truemap.analysis.details import Details
from truemap.analysis.listing import Listings
from truemap.analysis.presence import Presence
from truemap.analysis.report import report
from truemap.analysis.rules import Measures, Rate, apply_rules, overall
from truemap.analysis.screened import Screening
from truemap.analysis.screening import Catalogue, Screen
from truemap.contract.checks import CheckOptions, LayoutMeasure, Measure
from truemap.contract.entries import SetEntry
from truemap.contract.findings import Audit, Check, Estimate, PairListName, Rule
from truemap.contract.progress import Progress, span
from truemap.contract.reports import Projection, Report
from truemap.contract.sets import Origin
from truemap.duplicates.vectors import Copies, Limit
from truemap.space.compiled import single_threaded_blas
from truemap.tables.pairs import PairTable
from truemap.tables.table import Table


def check(
    table: Table,
    origin: Origin,
    options: CheckOptions,
    catalogue: Catalogue | None,
    supplied: Mapping[str, Table],
    link: Callable[[PairListName], str],
    progress: Progress,
    screening: Screening | None = None,
) -> tuple[Check, dict[PairListName, PairTable], tuple[Report, Details] | None]:
    """Returns the result, the whole of each list of pairs that it links to, and the projection's report.

    Meshes come with their `screening`, since that is shared among processes.
    """
    batch = table.prefixed(options.id_prefix)
    threshold = options.given()
    limit = Limit.of(threshold) if threshold and len(table) else None
    listings = Listings(batch.ids, link)
    reported = projection = audited = reduction = None
    notes = []
    with single_threaded_blas():
        if screening is None and limit:
            batch.check_metric("cosine" if limit.by_similarity else origin.metric)
            screen = Screen(batch, origin.metric, limit, listings, Presence(table, options))
            share = 0.4 if options.projection or options.reduction else 1.0
            screening = screen.run(catalogue, span(progress, 0, share))
        elif screening is None:
            screening = Screening(keep=batch.ids)
            if not threshold:
                notes.append("With no threshold nothing was searched, so every row is listed in keep.")
        if options.projection and (scoring := options.report_options(_count_distinct(table))):
            prefixed = {name: rows.prefixed(options.id_prefix) for name, rows in supplied.items()}
            scored, details = reported = report(batch, origin, scoring, prefixed, span(progress, 0.4, 0.7))
            [projection] = scored.projections
            if limit:
                audited = audit(
                    table.vectors,
                    details.layout(projection.name)["coordinates"],
                    origin.metric,
                    limit,
                    _limit_for_the_copy(options, limit),
                    listings,
                    span(progress, 0.7, 0.8),
                )
        if limit and options.reduction:
            reduction = smallest_pca(
                table.vectors, origin.metric, limit, options.reduction, span(progress, 0.8, 1)
            )
            if reduction is None:
                notes.append(
                    "No centred PCA meets the reduction's goal, at any width."
                    if screening.duplicates and screening.duplicates.n_pairs
                    else "There are no duplicate pairs for a reduction to keep."
                )
    failed = [failure.model_copy(update={"id": options.id_prefix + failure.id}) for failure in origin.failed]
    failed += screening.failed
    measures: Measures = {**_rates(screening, len(failed)), **_layout_measures(projection, audited)}
    rules = apply_rules(options.rules(), measures)
    if audited and isinstance(options.projection, SetEntry):
        rules += _doubts_about_the_copy(audited, options)
    result = Check(
        verdict=overall(rules),
        rules=rules,
        n=screening.n,
        metric=origin.metric,
        columns=origin.columns,
        threshold=threshold,
        tolerance=screening.tolerance,
        id_prefix=options.id_prefix,
        keep=screening.keep,
        drop=screening.drop,
        review=screening.review,
        already_present=screening.already_present,
        rerun=bool(screening.n_rerun),
        undecided=screening.undecided,
        label_conflicts=sum(dropped.has_label_conflict for dropped in screening.drop),
        comparable=screening.comparable,
        failed=failed,
        duplicates=screening.duplicates,
        leaks=screening.leaks,
        projection=projection,
        audit=audited,
        reduction=reduction,
        notes=notes + _presence_notes(screening, options) + _unjudged(rules, measures, audited),
    )
    return result, screening.pair_tables | listings.tables, reported


def _count_distinct(table: Table) -> int:
    return len(Copies.among(table.vectors).first_rows)


def _doubts_about_the_copy(audited: Audit, options: CheckOptions) -> list[Rule]:
    """A copy that goes wrong does not pass just because no rule speaks of it."""
    lost = audited.lost.n_pairs
    invented = audited.invented.n_pairs
    if not (lost or invented) or options.require.keys() & set(get_args(LayoutMeasure)):
        return []
    detail = (
        f"The copy loses {lost:,} duplicate pairs and invents {invented:,}. Rules on duplicate_recall and "
        "duplicate_precision can allow that."
    )
    measure: Measure = "duplicate_recall" if lost else "duplicate_precision"
    estimate = audited.recall if lost else audited.precision
    return [Rule(measure=measure, min=1, verdict="inconclusive", detail=detail, **dict(estimate))]


def _presence_notes(screening: Screening, options: CheckOptions) -> list[str]:
    notes = []
    if screening.n_rerun:
        allowed = options.allow_rerun or options.same_id == "keep"
        notes.append(
            f"This is a rerun: an earlier run of this batch added {screening.n_rerun:,} of its rows to the "
            "catalogue. They are not dropped, and not added again. "
            + ("They do not count as leaks." if allowed else "They count as leaks, unless you allow reruns.")
        )
    if undecided := screening.undecided:
        notes.append(
            f"The catalogue has {len(undecided):,} of these rows with the same id and content. Each could "
            "be a leak or the very same item, so none is dropped until same_id says keep or drop."
        )
    return notes


def _unjudged(rules: list[Rule], measures: Measures, audited: Audit | None) -> list[str]:
    """Notes on what was found, but has no part in the verdict."""
    judged = {rule.measure for rule in rules}
    notes = []
    if measures["duplicate_rate"].value and "duplicate_rate" not in judged:
        notes.append(
            "There are duplicates, but no rule on duplicate_rate, so they do not affect the verdict."
        )
    if audited and not judged.intersection(get_args(LayoutMeasure)):
        notes.append(
            "The verdict is of the original vectors alone. To judge the copy or the plot, require "
            "duplicate_recall and duplicate_precision."
        )
    return notes


def _limit_for_the_copy(options: CheckOptions, limit: Limit) -> Limit | None:
    """A pipeline would apply its own threshold to another set. It has none for a plot."""
    if given := options.copy_threshold and options.copy_threshold.given():
        return Limit.of(given)
    return limit if isinstance(options.projection, SetEntry) else None


def _rates(screening: Screening, failed: int) -> dict[Measure, Rate]:
    n = screening.n
    duplicates = sum(dropped.reason == "duplicate" for dropped in screening.drop)
    rates: dict[Measure, Rate] = {
        "duplicate_rate": Rate(duplicates, n, "rows are duplicates"),
        "leak_rate": Rate(screening.n_leaks, n, "rows match the catalogue"),
        "review_rate": Rate(screening.n_to_review, n, "meshes are related to another, and listed for review"),
        "failure_rate": Rate(failed, n + failed, "meshes could not be read"),
    }
    return {measure: rate._replace(doubt=screening.doubts.get(measure)) for measure, rate in rates.items()}


def _layout_measures(projection: Projection | None, audited: Audit | None) -> dict[Measure, Estimate]:
    if projection is None:
        return {}
    scores = projection.scores
    [k] = scores.trustworthiness
    measures: dict[Measure, Estimate] = {
        "spearman": Estimate(value=scores.spearman, interval=scores.spearman_interval),
        "seed_drift": Estimate(value=projection.drift.relative if projection.drift else None),
    }
    for measure in ("trustworthiness", "continuity", "neighbor_recall"):
        intervals = getattr(scores, f"{measure}_interval") or {}
        measures[measure] = Estimate(value=getattr(scores, measure)[k], interval=intervals.get(k))
    if audited:
        measures |= {"duplicate_recall": audited.recall, "duplicate_precision": audited.precision}
    return measures
