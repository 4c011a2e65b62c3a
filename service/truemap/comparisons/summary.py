"""A comparison's findings, in plain sentences."""

from truemap.comparisons.shift import SIGNIFICANT
from truemap.contract.comparison_results import ModelChange, Region, Shift
from truemap.contract.errors import quoted

N_NAMED = 5


def of_models(change: ModelChange, n_first: int, n_other: int, has_threshold: bool) -> list[str]:
    sentences = [
        f"These are {change.n:,} rows under two models. A row keeps {change.neighbors_kept.value:.0%} of its "
        "nearest neighbours."
    ]
    if change.n < max(n_first, n_other):
        sentences.append(
            f"{n_first - change.n:,} rows of the first set and {n_other - change.n:,} of the other have no "
            "row with their id on the other side, and were left out."
        )
    if accuracy := change.accuracy_change:
        assert accuracy.interval is not None
        low, high = accuracy.interval
        finding = "is worse" if high < 0 else "is better" if low > 0 else "is not clearly better or worse"
        sentences.append(
            f"The other model {finding}: the share of the rows whose nearest has their label goes from "
            f"{accuracy.before:.1%} to {accuracy.after:.1%}."
        )
    by_label = {each.label: each for each in change.by_class}
    for word, labels in (("worse", change.worse), ("better", change.better)):
        listed = [by_label[label] for label in labels[:N_NAMED] if label in by_label]
        named = [f"{quoted(each.label)} ({each.before:.0%} to {each.after:.0%})" for each in listed]
        more = f", and {len(labels) - len(named)} more" if len(labels) > len(named) else ""
        sentences += [f"Classes that got {word}: {', '.join(named)}{more}."] if named else []
    if match := change.matching_threshold:
        [(name, value)] = match.threshold.model_dump(exclude_none=True).items()
        sentences.append(
            f"The threshold that best matches the old one is {name} {value:.6g}. It finds "
            f"{match.recall.value:.0%} of the old pairs, and {match.precision.value:.0%} of its own are "
            "among them."
        )
    elif has_threshold:
        sentences.append("The first set has no pairs at that threshold, so there is nothing to match it by.")
    return sentences


def of_shift(shift: Shift) -> list[str]:
    opening = "These are different rows under one model."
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
    labels = f" Its commonest labels are {', '.join(map(quoted, region.labels))}." if region.labels else ""
    return (
        f"The region around {quoted(region.examples[0])} {verb} from {region.before:.1%} to "
        f"{region.after:.1%} of the rows.{labels}"
    )
