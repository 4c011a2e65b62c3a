"""The study's summary: our numbers beside the published ones."""

import re
from statistics import fmean

from truemap_client.reports import USES, Drift, Report, Separability
from truemap_client.study import article
from truemap_client.study.claims import focus_of
from truemap_client.study.results import Study
from truemap_client.study.sample import Sample
from truemap_client.text import number, printable, table


def summary(study: Study, sample: Sample, figures: dict[str, str]) -> str:
    report = study.report
    recipe = study.report.provenance["recipe"]
    engines = (
        "scikit-learn's t-SNE and umap-learn's 0.5 layout"
        if report["tsne"].params["reference"]
        else "truemap's fast t-SNE and UMAP"
    )
    remarks = [*sample.remarks, *(f"Left out {failure.id}: {failure.detail}" for failure in study.failed)]
    sections = [
        "# The study, regenerated",
        f'A replication of "{article.TITLE}" on a different sample: {_text(sample.origin)}. '
        f"It has {report.n} meshes ({report.n_distinct} distinct vectors) of {len(set(report.labels or []))} "
        f"classes, listed in `manifest.csv`, embedded by {recipe['model']} as stored, and drawn with "
        f"{engines}.",
        "\n".join(f"- {_text(remark)}" for remark in remarks),
        "## Table 1",
        "Ours, with the published figure in brackets. The article's trustworthiness and continuity are at "
        f"k = 10, its Spearman is over {article.PAIRS:,} pairs, and its seconds are from its own machine.",
        scores_table(report),
        "## Table 2",
        "What each layout is fit for, as computed from these meshes, with the article's advice in brackets. "
        "`report.html` has the numbers behind each answer.",
        _verdicts_table(report),
        "## Its claims",
        table(
            ["Claim", "Outcome", "Evidence"],
            [[_text(each.statement), each.outcome, each.evidence] for each in study.claims],
        ),
        "## The focus classes",
        "Among their rows alone: the same-class share of the five nearest, and each class's "
        "cross-validated AUC against the others by logistic regression.",
        _focus_table(report),
        "## t-SNE's seed drift",
        "Mean movement over the other seeds, in the layout's units.",
        _drift_table(study.drifts),
        "## Figures",
        *(f"![{caption}](figures/{name})" for name, caption in figures.items()),
    ]
    return "\n\n".join(section for section in sections if section) + "\n"


def scores_table(report: Report) -> str:
    k = report.nearest_k(10)
    rows = []
    for name, published in article.TABLE_1.items():
        scores = report[name].scores
        rows.append(
            [
                published.title,
                f"{number(scores.trustworthiness[k])} ({published.trustworthiness:.3f})",
                f"{number(scores.continuity[k])} ({published.continuity:.3f})",
                f"{number(scores.spearman)} ({published.spearman:.3f})",
                f"{report[name].seconds:.2f} ({published.seconds:.2f})",
            ]
        )
    return table(["Ours (published)", f"Trust @{k}", f"Continuity @{k}", "Spearman", "Seconds"], rows)


def _verdicts_table(report: Report) -> str:
    def cell(name: str, use: str) -> str:
        return f"{report[name].verdicts[use].answer} ({article.TABLE_2.get(use, {}).get(name, 'not given')})"

    rows = [[each.title, *(cell(name, use) for use in report.best)] for name, each in article.TABLE_1.items()]
    return table(["Ours (published)", *(USES[use] for use in report.best)], rows)


def _focus_table(report: Report) -> str:
    spaces: dict[str, Separability] = {f"{report.dim}-D": focus_of(report.classes)}
    spaces |= {published.title: focus_of(report[name].classes) for name, published in article.TABLE_1.items()}
    header = ["Space", "Same-class share", *(f"AUC {_text(label)}" for label in focus_of(report.classes).auc)]
    rows = [
        [space, *(number(value, 2) for value in (each.neighbor_share, *each.auc.values()))]
        for space, each in spaces.items()
    ]
    return table(header, rows)


def _drift_table(drifts: list[Drift]) -> str:
    rows = []
    for each in drifts:
        centroids = fmean(each.by_label.values()), fmean(each.raw_by_label.values())
        rows.append([each.start, *(number(value, 2) for value in (each.mean, each.raw_mean, *centroids))])
    return table(["Start", "Points, aligned", "Points, raw", "Centroids, aligned", "Centroids, raw"], rows)


def _text(text: str) -> str:
    """Users' text, which Markdown must not take for a tag or a link."""
    return re.sub(r"[<\[*`]", r"\\\g<0>", printable(text))
