"""A comparison's findings, in plain sentences. They call the first set old, and the other new."""

from truemap.comparisons.shift import SIGNIFICANT
from truemap.contract.check_results import Agreement
from truemap.contract.comparison_results import AccuracyChange, ClassChange, ModelChange, Region, Shift
from truemap.contract.errors import quoted

N_NAMED = 5
MIN_AGREEMENT = 0.5
"""Of both the recall and the precision, for a threshold to be offered."""
OTHER_MODEL = (
    "The two sets evidently come from different models, so this says nothing about a change in the data. To "
    "look for one, embed both with one model. To compare the models, give both sets the same rows and ids."
)
UNRELATED = (
    "A row's neighbours in the two sets have next to nothing in common. Either a model is broken, or the "
    "rows are paired wrongly: check that each vector is beside its own id, or that both are in one order."
)


def of_models(change: ModelChange, n_old: int, n_new: int, by_id: bool, has_threshold: bool) -> list[str]:
    sentences = [
        f"These are {change.n:,} rows under two models, paired by {'id' if by_id else 'position'}. A row "
        f"keeps {change.neighbors_kept.value:.0%} of its nearest neighbours."
    ]
    if change.n < max(n_old, n_new):
        sentences.append(
            f"{n_old - change.n:,} rows of the old set and {n_new - change.n:,} of the new one have no row "
            "with their id on the other side, and were left out."
        )
    if change.accuracy_change:
        sentences.append(_accuracy(change.accuracy_change))
    for word, labels in (("worse", change.worse), ("better", change.better)):
        classes = [each for each in change.by_class if each.label in labels]
        sentences += [_classes(word, classes if word == "worse" else classes[::-1])] if classes else []
    return sentences + ([_threshold(change.matching_threshold)] if has_threshold else [])


def _accuracy(accuracy: AccuracyChange) -> str:
    assert accuracy.interval is not None
    low, high = accuracy.interval
    finding = "is worse" if high < 0 else "is better" if low > 0 else "is not clearly better or worse"
    return (
        f"The new model {finding}: the share of the rows whose nearest has their label goes from "
        f"{accuracy.before:.1%} to {accuracy.after:.1%}."
    )


def _classes(word: str, classes: list[ClassChange]) -> str:
    named = [f"{quoted(each.label)} ({each.before:.0%} to {each.after:.0%})" for each in classes[:N_NAMED]]
    more = f", and {len(classes) - N_NAMED} more" if len(classes) > N_NAMED else ""
    return f"Classes that got {word}: {', '.join(named)}{more}."


def _threshold(match: Agreement | None) -> str:
    if match is None:
        return "The old set has no pairs at that threshold, so there is nothing to match it by."
    [(name, value)] = match.threshold.model_dump(exclude_none=True).items()
    recall = match.recall.value or 0.0
    precision = match.precision.value or 0.0
    figures = (
        f"{name} {value:.6g}, which finds {recall:.0%} of the old duplicate pairs. "
        f"{1 - precision:.0%} of the pairs that it finds were not duplicates before."
    )
    if min(recall, precision) < MIN_AGREEMENT:
        return f"No threshold finds much the same duplicates under the new model. The nearest is {figures}"
    return f"The threshold that best matches the old one is {figures}"


def of_shift(shift: Shift) -> list[str]:
    opening = "These were taken for different rows under one model."
    if shift.p_value > SIGNIFICANT:
        return [f"{opening} They differ no more than two random samples would (p = {shift.p_value:.2g})."]
    sentences = [
        f"{opening} They differ by more than chance (p = {shift.p_value:.2g}), with an effect size of "
        f"{shift.effect_size.value:.2f} on a scale from 0 to 1."
    ]
    sentences += map(_region, shift.regions[:N_NAMED])
    return (
        sentences if shift.regions else [*sentences, "No one region changed: the difference is spread out."]
    )


def _region(region: Region) -> str:
    verb = "is new, and went" if region.change == "new" else region.change
    side = "old" if region.change == "shrank" else "new"
    labels = [f"{quoted(each.label)} ({each.before:.1%} to {each.after:.1%})" for each in region.labels]
    return (
        f"The region around the {side} set's row {quoted(region.examples[0])} {verb} from "
        f"{region.before:.1%} to {region.after:.1%} of the rows."
        + (f" Within it, above all: {', '.join(labels)}." if labels else "")
    )
