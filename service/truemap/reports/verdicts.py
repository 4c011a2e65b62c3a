"""From a layout's measures to what it can be used for. The method's name plays no part."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from truemap.contract.classes import ClassPair, DrawnClasses
from truemap.contract.groups import Groups
from truemap.contract.verdicts import BARS, Answer, Bar, Use, UseVerdict
from truemap.reports.triage import judge_groups

ANSWERS: tuple[Answer, ...] = ("no", "caveat", "yes")
ADVICE: dict[Use, dict[Answer, str]] = {
    "cluster_triage": {
        "yes": "Rows that are grouped here are grouped in the data",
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


@dataclass(frozen=True)
class Findings:
    """What was found out about one layout."""

    measures: Mapping[str, float | None]
    k: int
    classes: DrawnClasses | None = None
    why_undefined: Mapping[Use, str] = field(default_factory=dict)
    """The uses that cannot be judged, each with the cause."""


def judge(found: Findings, groups: Groups | None = None) -> dict[Use, UseVerdict]:
    """A verdict for each use whose measures were taken."""
    verdicts = {
        use: _by_bars(use, found) for use, bars in BARS.items() if bars.keys() <= found.measures.keys()
    }
    if groups and "cluster_triage" not in found.why_undefined:
        keeps_distances = verdicts["comparing_distances"].answer == "yes"
        verdicts["cluster_triage"] = judge_groups(groups, verdicts["cluster_triage"], keeps_distances)
    return verdicts


def best_for_each_use(layouts: Mapping[str, Mapping[Use, UseVerdict]]) -> dict[Use, str | None]:
    """The layout with the best answer, and among those the best measures, in the order of `BARS`."""

    def merit(use: Use, name: str) -> list[float]:
        verdict = layouts[name][use]
        misdrawn = verdict.evidence.get("misdrawn_rows") or 0.0
        values = (_oriented(verdict.evidence[measure], bar) for measure, bar in BARS[use].items())
        return [ANSWERS.index(verdict.answer), -misdrawn, *values]

    def best(use: Use) -> str | None:
        fit = [name for name, verdicts in layouts.items() if verdicts[use].answer != "no"]
        return max(fit, key=lambda name: merit(use, name), default=None)

    return {use: best(use) for use in next(iter(layouts.values()))}


def _by_bars(use: Use, found: Findings) -> UseVerdict:
    bars = BARS[use]
    evidence = {name: None if use in found.why_undefined else found.measures[name] for name in bars}
    answer = ANSWERS[min(_grade(evidence[name], bar) for name, bar in bars.items())]
    known = {name: value for name, value in evidence.items() if value is not None}
    if known == evidence:
        facts = _facts(use, known, found)
    else:
        cause = found.why_undefined.get(use, "there are too few distinct vectors")
        facts = f"{cause}, so the measures are undefined"
    return UseVerdict(answer=answer, evidence=evidence, reason=f"{ADVICE[use][answer]}: {facts}.")


def _oriented(value: float | None, bar: Bar) -> float:
    """The value with a sign that makes more better."""
    return float("-inf") if value is None else value if bar.yes > bar.caveat else -value


def _grade(value: float | None, bar: Bar) -> int:
    return sum(_oriented(value, bar) >= _oriented(level, bar) for level in bar)


def _facts(use: Use, values: Mapping[str, float], found: Findings) -> str:
    match use:
        case "cluster_triage":
            trust = _how_often(values["group_trust"], BARS[use]["group_trust"])
            continuity = _how_often(values["group_continuity"], BARS[use]["group_continuity"])
            return (
                f"rows that are drawn together are {trust} close in the data, and rows that are close in the "
                f"data are {continuity} drawn together"
            )
        case "reading_neighbors":
            facts = (
                f"on average, {found.k * values['neighbor_recall']:.1f} of the {found.k} points drawn "
                f"nearest to a point are among its {found.k} nearest in the data"
            )
            if values["trustworthiness"] < BARS[use]["trustworthiness"].yes:
                facts += ", and the others can be far from it"
            return facts
        case "comparing_distances":
            return (
                f"distances in the plot and in the data correlate at {values['spearman']:.2f} by rank "
                f"and {values['pearson']:.2f} by value, where 1 is perfect"
            )
    assert found.classes is not None
    return _class_facts(values, found.classes)


def _how_often(value: float, bar: Bar) -> str:
    return ("often not", "only roughly", "mostly")[_grade(value, bar)]


def _class_facts(values: Mapping[str, float], classes: DrawnClasses) -> str:
    facts = []
    if classes.merged:
        facts.append(f"it mixes classes that are apart in the data ({_some(classes.merged)})")
    if classes.parted:
        facts.append(f"it separates classes that are mixed in the data ({_some(classes.parted)})")
    if not facts:
        facts.append("no pair of classes is drawn much more or less separate than it is")
    if classes.rare:
        facts.append(
            f"it scatters or buries {len(classes.rare)} of the rare classes, such as "
            f"{classes.rare[0].label!r}"
        )
    if values["structure"] < BARS["class_separation"]["structure"].yes:
        facts.append("no two classes are clearly apart, and rows that are drawn together are often not close")
    facts.append(
        f"a row's nearest neighbour has its label {classes.accuracy:.0%} of the time in the plot, "
        f"{100 * values['accuracy_gap']:.0f} percentage points from the figure in the data"
    )
    return "; ".join(facts)


def _some(pairs: list[ClassPair]) -> str:
    named = ", ".join(f"{pair.a!r} and {pair.b!r}" for pair in pairs[:PAIRS_NAMED])
    return named if len(pairs) <= PAIRS_NAMED else f"{len(pairs)} pairs, above all {named}"
