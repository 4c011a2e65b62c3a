"""From measures to a verdict. Doubt is never a pass."""

from collections.abc import Mapping

from truemap.contract.checks import Bounds, Measure
from truemap.contract.findings import Estimate, Rule, Verdict

UNDEFINED: dict[Measure, str] = {
    "duplicate_rate": "the batch has no rows",
    "leak_rate": "the batch has no rows",
    "failure_rate": "the batch has no rows",
    "seed_drift": "only t-SNE, UMAP and Sammon, with several seeds, have drift",
    "duplicate_recall": "the batch has no duplicate pairs to find",
    "duplicate_precision": "the copy finds no pairs",
}


def apply_rules(required: Mapping[Measure, Bounds], measures: Mapping[Measure, Estimate]) -> list[Rule]:
    rules = [
        _rule(measure, bounds, measures.get(measure, Estimate(value=None)))
        for measure, bounds in required.items()
    ]
    failure_rate = measures["failure_rate"].value
    if failure_rate and ("failure_rate" not in required or required["failure_rate"].max is None):
        detail = "Some meshes could not be embedded or checked. A rule on failure_rate can allow that."
        rules.append(
            Rule(measure="failure_rate", value=failure_rate, max=0, verdict="inconclusive", detail=detail)
        )
    return rules


def overall(rules: list[Rule]) -> Verdict:
    verdicts = {rule.verdict for rule in rules}
    return "fail" if "fail" in verdicts else "inconclusive" if "inconclusive" in verdicts else "pass"


def _rule(measure: Measure, bounds: Bounds, estimate: Estimate) -> Rule:
    verdict, detail = _judge(measure, bounds, estimate)
    return Rule(measure=measure, verdict=verdict, detail=detail, **dict(bounds), **dict(estimate))


def _judge(measure: Measure, bounds: Bounds, estimate: Estimate) -> tuple[Verdict, str]:
    if estimate.value is None:
        return (
            "inconclusive",
            f"It is undefined: {UNDEFINED.get(measure, 'see the notes of the projection')}.",
        )
    low, high = estimate.interval or (estimate.value, estimate.value)
    value = f"{estimate.value:.4g}" + (
        f" (95% interval {low:.3g} to {high:.3g})" if estimate.interval else ""
    )
    if bounds.min is not None and high < bounds.min:
        return "fail", f"{value} is below {bounds.min:g}."
    if bounds.max is not None and low > bounds.max:
        return "fail", f"{value} is above {bounds.max:g}."
    wanted = " and ".join(
        f"{words} {bound:g}"
        for words, bound in (("at least", bounds.min), ("at most", bounds.max))
        if bound is not None
    )
    if (bounds.min is not None and low < bounds.min) or (bounds.max is not None and high > bounds.max):
        return "inconclusive", f"{value} may or may not be {wanted}. A larger batch would tell."
    return "pass", f"{value} is {wanted}."
