"""Plots whose number of real groups is right, on sets whose truth is known by construction."""

from collections import Counter

import numpy as np

from tests.cases import layouts
from tests.groups.families import DEFAULT, FAMILIES, SHATTERING

SEEDS_BY_ROWS = {300: 4, 1000: 3, 3000: 2, 20_000: 1}
SHATTERED = 3
"""A plot is shattered if it has this many more islands than the data has groups."""


def tally(family, n, seed, entries=(*DEFAULT, *SHATTERING)):
    """Planted groups are counted for t-SNE and UMAP alone, since PCA and Sammon may well overlap them."""
    vectors = family.make(np.random.default_rng([seed, n]), n)
    counts = Counter()
    for layout in layouts(vectors, *entries, k=10, pairs=10_000, baseline=False):
        groups = layout.groups
        is_yes = layout.verdicts["cluster_triage"].answer == "yes"
        is_shattered = groups.drawn >= family.n_groups + SHATTERED
        counts.update(shattered=is_shattered, shattered_yes=is_shattered and is_yes)
        counts.update(yes=is_yes, wrong_yes=is_yes and groups.drawn != family.n_groups)
        if family.n_groups == 1 or layout.method in ("tsne", "umap"):
            is_right = groups.real == family.n_groups
            counts.update({"plots": 1, "right": is_right, f"wrong at {n:,}": not is_right})
        if family.n_groups == 1:
            counts.update(false_hidden=groups.hidden > 0)
    return counts


def _row(name, truth, counts):
    return {
        "Family": name,
        "Groups": truth,
        "Right": f"{counts['right']} of {counts['plots']} ({counts['right'] / counts['plots']:.1%})",
        "Wrong by rows": " / ".join(str(counts[f"wrong at {n:,}"]) for n in SEEDS_BY_ROWS),
        "Shattered, with `yes`": f"{counts['shattered']}, {counts['shattered_yes']}",
        "`yes`, wrongly": f"{counts['yes']}, {counts['wrong_yes']}",
        "False hidden groups": counts["false_hidden"],
    }


def run():
    totals = {}
    for name, family in FAMILIES.items():
        counts = Counter()
        for n, n_seeds in SEEDS_BY_ROWS.items():
            for seed in range(n_seeds):
                counts.update(tally(family, n, seed))
        kind = "tuned on" if family.tuned else "held out", "1" if family.n_groups == 1 else "2 or more"
        totals.setdefault(kind, Counter()).update(counts)
        yield _row(name, family.n_groups, counts)
    for (use, truth), counts in totals.items():
        yield _row(f"All {use}", truth, counts)
