"""From measures to a verdict. Doubt is never a pass."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from truemap.contract.check_requests import Bounds, Measure
from truemap.contract.check_results import Rule, Verdict
from truemap.contract.scores import Estimate

UNDEFINED: dict[Measure, str] = {
    "duplicate_rate": "the batch has no rows",
    "leak_rate": "the batch has no rows",
    "review_rate": "the batch has no rows",
    "failure_rate": "the batch has no rows",
    "seed_drift": "only t-SNE, UMAP and Sammon, with several seeds, have drift",
    "accuracy_change": "the rows need labels, with at least two classes of two rows",
    "duplicate_recall": "the batch has no duplicate pairs to find",
    "duplicate_precision": "the copy finds no pairs",
}


class Rate(NamedTuple):
    """A measure that is counted, such as 4 of 13 "rows are duplicates"."""

    part: int
    whole: int
    what: str
    doubt: str | None = None
    """Why the true count may be higher."""

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        return f"{self.part:,} of {self.whole:,} {self.what}"


Measures = Mapping[Measure, Estimate | Rate]


def apply_rules(required: Mapping[Any, Bounds], measures: Measures) -> list[Rule]:
    rules = [
        _rule(measure, bounds, measures.get(measure, Estimate(value=None)))
        for measure, bounds in required.items()
    ]
    failures = measures.get("failure_rate")
    if (
        failures
        and failures.value
        and ("failure_rate" not in required or required["failure_rate"].max is None)
    ):
        detail = f"{failures}, so they were not checked. A rule such as failure_rate<=0.1 can allow that."
        rules.append(
            Rule(measure="failure_rate", value=failures.value, max=0, verdict="inconclusive", detail=detail)
        )
    return rules


def overall(rules: list[Rule]) -> Verdict:
    verdicts = {rule.verdict for rule in rules}
    return "fail" if "fail" in verdicts else "inconclusive" if "inconclusive" in verdicts else "pass"


def _rule(measure: Measure, bounds: Bounds, measured: Estimate | Rate) -> Rule:
    estimate = Estimate(value=measured.value) if isinstance(measured, Rate) else measured
    verdict = _verdict(bounds, estimate)
    if estimate.value is None:
        detail = f"It is undefined: {UNDEFINED.get(measure, 'see the notes of the projection')}."
    elif isinstance(measured, Rate) and measured.doubt and verdict == "pass":
        verdict = "inconclusive"
        detail = measured.doubt
    elif isinstance(measured, Rate):
        detail = _counted(measured, bounds)
    else:
        detail = _estimated(estimate, bounds, verdict)
    return Rule(measure=measure, verdict=verdict, detail=detail, **dict(bounds), **dict(estimate))


def _verdict(bounds: Bounds, estimate: Estimate) -> Verdict:
    if estimate.value is None:
        return "inconclusive"
    low, high = estimate.interval or (estimate.value, estimate.value)
    least = low if bounds.min is None else bounds.min
    most = high if bounds.max is None else bounds.max
    if high < least or low > most:
        return "fail"
    return "pass" if least <= low and high <= most else "inconclusive"


def _counted(rate: Rate, bounds: Bounds) -> str:
    if bounds == Bounds(max=0):
        return f"{rate}, and the rule allows none."
    return f"{rate} ({rate.value:.4g}), and the rule asks for {_wanted(bounds)}."


def _estimated(estimate: Estimate, bounds: Bounds, verdict: Verdict) -> str:
    interval = " (95% interval {:.3g} to {:.3g})".format(*estimate.interval) if estimate.interval else ""
    advice = " A larger batch would tell whether that holds." if verdict == "inconclusive" else ""
    return f"It is {estimate.value:.4g}{interval}, and the rule asks for {_wanted(bounds)}.{advice}"


def _wanted(bounds: Bounds) -> str:
    sides = {"at least": bounds.min, "at most": bounds.max}
    return " and ".join(f"{words} {bound:g}" for words, bound in sides.items() if bound is not None)
