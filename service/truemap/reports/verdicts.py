"""From a layout's measures to what it can be used for. The method's name plays no part."""

from collections.abc import Mapping

from truemap.contract.classes import ClassPair, DrawnClasses
from truemap.contract.verdicts import BARS, Answer, Bar, Use, UseVerdict

Measures = Mapping[str, float | None]

ANSWERS: tuple[Answer, ...] = ("no", "caveat", "yes")
ADVICE: dict[Use, dict[Answer, str]] = {
    "cluster_triage": {
        "yes": "The groups that you see are real",
        "caveat": "Large groups are a fair guide, but check a group before you act on it",
        "no": "Do not look for groups here",
    },
    "reading_neighbors": {
        "yes": "A point's drawn neighbours are mostly its true ones",
        "caveat": "Look up a point's neighbours before you rely on them",
        "no": "Do not read neighbours off this plot",
    },
    "comparing_distances": {
        "yes": "What is drawn further apart mostly is further apart",
        "caveat": "Trust only large differences in distance",
        "no": "Do not compare distances, gaps or sizes here",
    },
    "class_separation": {
        "yes": "Classes are about as separate as they look",
        "caveat": "Most classes are about as separate as they look",
        "no": "Do not judge class separation from this plot",
    },
}
PAIRS_NAMED = 3


def judge(measures: Measures, k: int, classes: DrawnClasses | None) -> dict[Use, UseVerdict]:
    """A verdict for each use whose measures were taken."""
    verdicts = {}
    for use, bars in BARS.items():
        if bars.keys() <= measures.keys():
            evidence = {name: measures[name] for name in bars}
            answer = ANSWERS[min(_grade(evidence[name], bar) for name, bar in bars.items())]
            known = {name: value for name, value in evidence.items() if value is not None}
            facts = _facts(use, known, k, classes) if known == evidence else "its measures are undefined"
            reason = f"{ADVICE[use][answer]}: {facts}."
            verdicts[use] = UseVerdict(answer=answer, evidence=evidence, reason=reason)
    return verdicts


def best_for_each_use(layouts: Mapping[str, Mapping[Use, UseVerdict]]) -> dict[Use, str]:
    """The layout with the best answer, and among those the best measures, in the order of `BARS`."""

    def merit(use: Use, name: str) -> list[float]:
        verdict = layouts[name][use]
        values = (_oriented(verdict.evidence[measure], bar) for measure, bar in BARS[use].items())
        return [ANSWERS.index(verdict.answer), *values]

    uses = next(iter(layouts.values()))
    return {use: max(layouts, key=lambda name: merit(use, name)) for use in uses}


def _oriented(value: float | None, bar: Bar) -> float:
    """The value with a sign that makes more better."""
    return float("-inf") if value is None else value if bar.yes > bar.caveat else -value


def _grade(value: float | None, bar: Bar) -> int:
    return sum(_oriented(value, bar) >= _oriented(level, bar) for level in bar)


def _facts(use: Use, found: Mapping[str, float], k: int, classes: DrawnClasses | None) -> str:
    match use:
        case "cluster_triage":
            return (
                f"points drawn together are {found['group_trust']:.0%} as close as true neighbours, "
                f"and true neighbours are drawn {found['group_continuity']:.0%} as close as they could be"
            )
        case "reading_neighbors":
            return (
                f"{found['neighbor_recall']:.0%} of the {k} drawn nearest are truly among the {k} nearest, "
                f"and trustworthiness is {found['trustworthiness']:.3f}"
            )
        case "comparing_distances":
            return (
                f"drawn and true distances correlate at {found['spearman']:.2f} by rank "
                f"and {found['pearson']:.2f} by value"
            )
    assert classes is not None
    return _class_facts(found, classes)


def _class_facts(found: Mapping[str, float], classes: DrawnClasses) -> str:
    facts = [
        f"it {verb} {_some(pairs)}"
        for verb, pairs in (("merges", classes.merged), ("parts without cause", classes.parted))
        if pairs
    ] or ["it merges no pair of classes and parts none without cause"]
    if classes.rare:
        facts.append(f"it loses {len(classes.rare)} of the rare classes, such as {classes.rare[0].label!r}")
    if found["structure"] < BARS["class_separation"]["structure"].yes:
        facts.append("no two classes are clearly apart, and points drawn together are often not close")
    facts.append(
        f"nearest-neighbour accuracy is {100 * found['accuracy_gap']:.0f} points from the original's"
    )
    return "; ".join(facts)


def _some(pairs: list[ClassPair]) -> str:
    named = ", ".join(f"{pair.a!r} and {pair.b!r}" for pair in pairs[:PAIRS_NAMED])
    return named if len(pairs) <= PAIRS_NAMED else f"{len(pairs)} pairs, above all {named}"
