"""A check: is this batch free of duplicates and leaks, and does a copy of it keep its duplicates?"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from truemap.audits.audit import audit, smallest_pca
from truemap.checks.rules import Measures, Rate, apply_rules, overall
from truemap.contract.arrays import Floats, Indices
from truemap.contract.check_requests import HOW_TO_CHOOSE, LAYOUT_MEASURES, CheckOptions, Measure
from truemap.contract.check_results import Audit, Check, PairListName, Rule
from truemap.contract.entries import SetEntry
from truemap.contract.errors import InvalidInput
from truemap.contract.meshes import FailedMesh
from truemap.contract.progress import Progress, silent, span
from truemap.contract.report_results import Projection
from truemap.contract.scores import SCORES, Estimate
from truemap.contract.sets import Metric
from truemap.devices import choose_device
from truemap.diagnoses.health import Sample
from truemap.duplicates.deduplication import Catalogue, Deduplicator
from truemap.duplicates.listing import Listings
from truemap.duplicates.outcome import Deduplication
from truemap.duplicates.presence import Presence
from truemap.duplicates.vectors import Cutoff, DistinctRows
from truemap.reports.report import Reported, report
from truemap.tables.pairs import PairTable
from truemap.tables.table import Table
from truemap.tables.validation import upload_of


class Checked(NamedTuple):
    result: Check
    pair_tables: dict[PairListName, PairTable]
    """The whole of each list of pairs that the result links to."""
    reported: Reported | None
    """The report on the projection."""


def check(
    vectors: Floats, options: CheckOptions, against: Floats | None = None, metric: Metric = "euclidean"
) -> Check:
    """For plain arrays. The batch's ids are its row numbers, and the catalogue's are c0, c1 and so on."""
    catalogue = None
    if against is not None:
        options = options.model_copy(update={"against": "catalogue"})
        catalogue = Catalogue(len(against), [upload_of(against).table.prefixed("c")])
    return check_rows(upload_of(vectors).table, options, metric, catalogue).result


def check_rows(
    rows: Table,
    options: CheckOptions,
    metric: Metric,
    catalogue: Catalogue | None = None,
    *,
    supplied: Mapping[str, Floats] | None = None,
    failed: Sequence[FailedMesh] = (),
    deduplication: Deduplication | None = None,
    order: Indices | None = None,
    link: Callable[[PairListName], str] = str,
    progress: Progress = silent,
) -> Checked:
    """Find the duplicates and the leaks, score and audit the projection, and apply the rules.

    `failed` has the meshes that gave no row. Meshes come with their `deduplication`, since several processes
    share that work. `order` has the rows by preference. `link` says where a list of pairs can be fetched.
    """
    if (
        deduplication is None
        and options.needs_a_threshold(by_shape=False)
        and not options.threshold_or_none()
    ):
        raise InvalidInput(HOW_TO_CHOOSE)
    batch = rows.prefixed(options.id_prefix)
    threshold = options.threshold_or_none()
    cutoff = Cutoff.of(threshold) if threshold and len(rows) else None
    listings = Listings(batch.ids, link)
    notes = [*choose_device(len(rows)).notes]

    if deduplication is None and cutoff:
        batch.check_metric("cosine" if cutoff.by_similarity else metric)
        deduplicator = Deduplicator(batch, metric, cutoff, listings, Presence(rows, options), order)
        share = 0.4 if options.projection or options.reduction else 1.0
        deduplication = deduplicator.run(catalogue, span(progress, 0, share))
    elif deduplication is None:
        deduplication = Deduplication(keep=batch.ids)
        if not threshold:
            notes.append("With no threshold nothing was searched, so every row is listed in keep.")

    reported = _report_on_the_projection(batch, options, metric, supplied, span(progress, 0.4, 0.7))
    projection = reported.result.projections[0] if reported else None
    audited = None
    if reported and projection and cutoff:
        copy = reported.arrays.layout(projection.name)["coordinates"]
        judged_at = _cutoff_for_the_copy(options, cutoff)
        audited = audit(rows.vectors, copy, metric, cutoff, judged_at, listings, span(progress, 0.7, 0.8))

    reduction = None
    if cutoff and options.reduction:
        reduction = smallest_pca(rows.vectors, metric, cutoff, options.reduction, span(progress, 0.8, 1))
        notes += [] if reduction else [_why_no_reduction(deduplication)]

    failures = [each.model_copy(update={"id": options.id_prefix + each.id}) for each in failed]
    failures += deduplication.failed
    measures: Measures = {**_rates(deduplication, len(failures)), **_layout_measures(projection, audited)}
    rules = apply_rules(options.rules(), measures)
    if audited and isinstance(options.projection, SetEntry):
        rules += _doubts_about_the_copy(audited, options)
    result = Check(
        verdict=overall(rules),
        rules=rules,
        n=deduplication.n,
        metric=metric,
        threshold=threshold,
        tolerance=deduplication.tolerance,
        id_prefix=options.id_prefix,
        keep=deduplication.keep,
        drop=deduplication.drop,
        review=deduplication.review,
        already_present=deduplication.already_present,
        rerun=bool(deduplication.n_rerun),
        undecided=deduplication.undecided,
        updates=deduplication.updates,
        label_conflicts=sum(dropped.has_label_conflict for dropped in deduplication.drop),
        comparable=deduplication.comparable,
        failed=failures,
        duplicates=deduplication.duplicates,
        leaks=deduplication.leaks,
        projection=projection,
        audit=audited,
        reduction=reduction,
        warnings=Sample(rows.vectors, metric).warnings() if rows.vectors.size and threshold else [],
        notes=notes + _presence_notes(deduplication, options) + _unjudged(rules, measures, audited),
    )
    return Checked(result, deduplication.pair_tables | listings.tables, reported)


def _report_on_the_projection(
    batch: Table,
    options: CheckOptions,
    metric: Metric,
    supplied: Mapping[str, Floats] | None,
    progress: Progress,
) -> Reported | None:
    if options.projection is None:
        return None
    report_options = options.report_options(n=len(DistinctRows.among(batch.vectors).first_rows))
    return report(
        batch.vectors,
        report_options,
        ids=batch.ids,
        labels=batch.labels,
        metric=metric,
        supplied=supplied,
        progress=progress,
    )


def _why_no_reduction(deduplication: Deduplication) -> str:
    if deduplication.duplicates and deduplication.duplicates.n_pairs:
        return "No centred PCA meets the reduction's goal, at any width."
    return "There are no duplicate pairs for a reduction to keep."


def _doubts_about_the_copy(audited: Audit, options: CheckOptions) -> list[Rule]:
    """A copy that goes wrong does not pass just because no rule speaks of it."""
    lost = audited.lost.n_pairs
    invented = audited.invented.n_pairs
    if not (lost or invented) or options.require.keys() & set(LAYOUT_MEASURES):
        return []
    detail = (
        f"The copy loses {lost:,} duplicate pairs and invents {invented:,}. Rules on duplicate_recall and "
        "duplicate_precision can allow that."
    )
    measure: Measure = "duplicate_recall" if lost else "duplicate_precision"
    estimate = audited.recall if lost else audited.precision
    return [Rule(measure=measure, min=1, verdict="inconclusive", detail=detail, **dict(estimate))]


def _presence_notes(deduplication: Deduplication, options: CheckOptions) -> list[str]:
    notes = []
    if deduplication.n_rerun:
        allowed = options.allow_rerun or options.same_id_is_same_item()
        notes.append(
            f"This is a rerun: an earlier run of this batch added {deduplication.n_rerun:,} of its rows to "
            "the catalogue. They are not dropped, and not added again. "
            + (
                "They do not count as leaks."
                if allowed
                else "They count as leaks, unless you allow reruns, as --add-survivors does."
            )
        )
    if undecided := deduplication.undecided:
        notes.append(
            f"The catalogue has {len(undecided):,} of these rows with the same id and content. Each could "
            "be a leak or the very same item, so none is dropped until same_id says keep or drop."
        )
    if updates := deduplication.updates:
        outcome = (
            "Those that are kept replace the catalogue's when the survivors are added."
            if options.same_id == "update"
            else "If they are new versions of its rows, give same_id='update'."
        )
        notes.append(
            f"The catalogue has the ids of {len(updates):,} of these rows with other vectors. {outcome}"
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
    if audited and not judged.intersection(LAYOUT_MEASURES):
        notes.append(
            "The verdict is of the original vectors alone. To judge the copy or the plot, require "
            "duplicate_recall and duplicate_precision."
        )
    return notes


def _cutoff_for_the_copy(options: CheckOptions, cutoff: Cutoff) -> Cutoff | None:
    """A pipeline would apply its own threshold to another set. It has none for a plot."""
    if given := options.copy_threshold and options.copy_threshold.threshold_or_none():
        return Cutoff.of(given)
    return cutoff if isinstance(options.projection, SetEntry) else None


def _rates(deduplication: Deduplication, failed: int) -> dict[Measure, Rate]:
    n = deduplication.n
    duplicates = sum(dropped.reason == "duplicate" for dropped in deduplication.drop)
    rates: dict[Measure, Rate] = {
        "duplicate_rate": Rate(duplicates, n, "rows are duplicates"),
        "leak_rate": Rate(deduplication.n_leaks, n, "rows match the catalogue"),
        "review_rate": Rate(
            deduplication.n_to_review, n, "meshes are related to another, and listed for review"
        ),
        "failure_rate": Rate(failed, n + failed, "meshes could not be read"),
    }
    return {
        measure: rate._replace(doubt=deduplication.doubts.get(measure)) for measure, rate in rates.items()
    }


def _layout_measures(projection: Projection | None, audited: Audit | None) -> dict[Measure, Estimate]:
    if projection is None:
        return {}
    [k] = projection.scores.sizes
    measures = {score.name: projection.scores.estimate(score.name, k) for score in SCORES}
    measures["seed_drift"] = Estimate(value=projection.drift.relative if projection.drift else None)
    if audited:
        measures |= {"duplicate_recall": audited.recall, "duplicate_precision": audited.precision}
    return measures
