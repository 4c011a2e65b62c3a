"""Outliers and shift, on cases whose truth is known."""

import numpy as np

from tests.benchmarks import data
from tests.comparisons.cases import shift_between, two_mixes
from tests.diagnoses.cases import data_of

N_DRAWS = 20


def _row(case, result):
    return {"Case": case, "Result": result}


def outliers(rng):
    questions, _ = data.labelled()["banking, MiniLM"]
    digits, _ = data.labelled()["digits"]
    clothes = data.fashion().reshape(-1, 28, 28)[:, 2:26, 2:26].reshape(-1, 8, 3, 8, 3).mean(axis=(2, 4))
    for case, rows, strangers in [
        ("banking questions, docstrings", questions, data.sentences()),
        ("docstrings, banking questions", data.sentences(), questions),
        ("digits, clothes", digits, clothes.reshape(-1, 64) / clothes.max()),
    ]:
        found = [
            data_of(
                np.vstack([rng.choice(strangers, 10, replace=False), rng.choice(rows, 1000, replace=False)])
            )
            for _ in range(N_DRAWS)
        ]
        hits = np.array([sum(int(row.id) < 10 for row in each.outliers[:10]) for each in found])
        listed = np.mean([each.n_outliers for each in found])
        yield _row(
            f"1,000 and 10 planted: {case}",
            f"{hits.mean():.1f} of the first ten, all ten in {(hits == 10).sum()} of {N_DRAWS} draws; "
            f"{listed:.1f} listed",
        )
    for dim in (2, 10, 50, 384):
        counts = [data_of(rng.standard_normal((1000, dim))).n_outliers for _ in range(N_DRAWS)]
        yield _row(
            f"1,000 Gaussian rows of {dim}", f"{np.mean(counts):.1f} listed, and at most {max(counts)}"
        )


def shifts(rng):
    questions, labels = data.labelled()["banking, MiniLM"]
    for case, pick in {
        "no copies": lambda: rng.permutation(3000)[:1000],
        "a third are copies": lambda: rng.choice(rng.permutation(3000)[:1100], 1000),
        "each row thrice in its own set": lambda: rng.permutation(3000)[:334].repeat(3),
    }.items():
        p_values = [shift_between(*np.split(questions[pick()], 2))[0].p_value for _ in range(200)]
        yield _row(
            f"200 random splits of 1,000 questions, {case}",
            f"p < 0.05 in {np.mean(np.less(p_values, 0.05)):.1%}",
        )
    in_topic = np.char.find(labels.astype(str), "transfer") >= 0
    n_found = n_named = 0
    for _ in range(100):
        first, other = two_mixes(in_topic, 500, (0.14, 0.34), rng)
        shift, members = shift_between(questions[first], questions[other])
        n_found += shift.p_value < 0.05
        n_named += any(
            region.after > region.before and in_topic[other[rows]].mean() > 0.5
            for region, rows in zip(shift.regions[:1], members, strict=False)
        )
    yield _row(
        "Transfers go from 14% of 500 questions to 34% of 500 others",
        f"found {n_found} times in 100; the first region is mostly transfers {n_named} times",
    )


def run():
    rng = np.random.default_rng(1)
    yield from outliers(rng)
    yield from shifts(rng)
