"""A comparison as a whole, and its rules."""

from typing import Any

from truemap.checks.rules import apply_rules, overall
from truemap.comparisons import summary
from truemap.comparisons.models import TwoModels
from truemap.comparisons.pairing import Likeness, Measured, Pairing, are_the_same_rows
from truemap.comparisons.pictures import pictures_of_models, pictures_of_shift
from truemap.comparisons.shift import SIGNIFICANT, Pool, find_shift
from truemap.contract.check_requests import Bounds
from truemap.contract.check_results import Rule
from truemap.contract.comparison_requests import ComparisonOptions
from truemap.contract.comparison_results import Comparison, Side
from truemap.contract.errors import InvalidInput
from truemap.contract.progress import Progress, silent, span
from truemap.contract.scores import UNDEFINED, Estimate
from truemap.diagnoses.health import Sample
from truemap.duplicates.foreign import from_different_models

MAX_ACCURACY_LOSS = 0.01
MIN_NEIGHBORS_KEPT = 0.9
MIN_P_VALUE = 0.01
MIN_ROWS_TO_PASS = 30


def compare(
    first: Measured, other: Measured, options: ComparisonOptions, progress: Progress = silent
) -> Comparison:
    progress("pairing", 0.0)
    pairing = Pairing.of(first.rows, other.rows)
    likeness = Likeness.of(first, other, pairing)
    kind = options.stated_kind()
    if kind is None:
        kind = (
            "same_rows" if are_the_same_rows(first.rows, other.rows, pairing, likeness) else "different_rows"
        )
    if kind == "different_rows":
        fields = _different_rows(first, other, options, progress)
    elif likeness.has_like_neighbors or likeness.has_like_labels:
        fields = _same_rows(first, other, pairing, options, progress)
        is_unrelated = not likeness.has_like_neighbors and len(pairing.first) >= MIN_ROWS_TO_PASS
        fields["summary"] = [summary.UNRELATED] * is_unrelated + fields["summary"]
    else:
        raise InvalidInput(
            f"These are not the same rows: paired by {'id' if pairing.by_id else 'position'}, they have "
            "other labels and neighbours. Give each row one id in both sets, or put them in one order."
        )
    sides = {"set": _side(first), "other": _side(other)}
    fields["summary"] += [
        f"In the {word} set: {warning.message}"
        for word, side in zip(("old", "new"), sides.values(), strict=True)
        for warning in side.warnings
    ]
    return Comparison(verdict=overall(fields["rules"]), kind=kind, **sides, **fields)


def _side(side: Measured) -> Side:
    warnings = Sample(side.rows.vectors, side.metric).warnings()
    return Side(name=None, n=len(side.rows), dim=side.rows.dim, warnings=warnings)


def _same_rows(
    first: Measured, other: Measured, pairing: Pairing, options: ComparisonOptions, progress: Progress
) -> dict[str, Any]:
    models = TwoModels(first, other, pairing.first, pairing.other)
    threshold = options.threshold_or_none()
    change = models.change(threshold, span(progress, 0, 0.9))
    accuracy = change.accuracy_change or UNDEFINED
    measures = {
        "accuracy_change": Estimate(value=accuracy.value, interval=accuracy.interval),
        "neighbors_kept": change.neighbors_kept,
    }
    required: dict[str, Bounds] = (
        {"accuracy_change": Bounds(min=-MAX_ACCURACY_LOSS)} if change.accuracy_change else {}
    )
    rules = apply_rules(required | options.require, measures)
    if not rules:
        [rule] = apply_rules({"neighbors_kept": Bounds(min=MIN_NEIGHBORS_KEPT)}, measures)
        doubt = (
            "Without labels, nothing says whether that is for the better. Give labels, or a rule of your own."
        )
        rules = [rule if rule.verdict == "pass" else _in_doubt(rule, doubt)]
    return {
        "rules": rules,
        "summary": summary.of_models(
            change, len(first.rows), len(other.rows), pairing.by_id, bool(threshold)
        ),
        "model_change": change,
        "layouts": pictures_of_models(models, (first, other), change.worse, span(progress, 0.9, 1)),
    }


def _different_rows(
    first: Measured, other: Measured, options: ComparisonOptions, progress: Progress
) -> dict[str, Any]:
    pool = Pool(first, other)
    shift, region_of = find_shift(pool, span(progress, 0, 0.7))
    measures = {"p_value": Estimate(value=shift.p_value), "effect_size": shift.effect_size}
    rules = apply_rules(options.require or {"p_value": Bounds(min=MIN_P_VALUE)}, measures)
    if pool.smaller_side() < MIN_ROWS_TO_PASS and not pool.is_one_set:
        doubt = f"But one set has under {MIN_ROWS_TO_PASS} distinct rows, which is too few to show a shift."
        rules = [_in_doubt(rule, doubt) if rule.verdict == "pass" else rule for rule in rules]
    is_foreign = shift.p_value <= SIGNIFICANT and from_different_models(
        first.rows.vectors, other.rows.vectors
    )
    return {
        "rules": rules,
        "summary": [summary.OTHER_MODEL] if is_foreign else summary.of_shift(shift),
        "shift": shift,
        "layouts": pictures_of_shift(pool, region_of, span(progress, 0.7, 1)),
    }


def _in_doubt(rule: Rule, why: str) -> Rule:
    return rule.model_copy(update={"verdict": "inconclusive", "detail": f"{rule.detail} {why}"})
