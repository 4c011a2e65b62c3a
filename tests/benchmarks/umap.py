"""UMAP from raw vectors, beside umap-learn's seeded default and its fastest mode (new layout, rinnd)."""

from functools import partial

from tests.benchmarks import data
from tests.benchmarks.contestants import our_layout, trust_at_10, umap_fastest, umap_seeded
from tests.benchmarks.timing import best, figures, ratio, seconds
from truemap.methods.umap import UmapOptions


def run():
    works = (umap_seeded, umap_fastest, partial(our_layout, options=UmapOptions()))
    for case, vectors in data.cases(3000, 12_000):
        for work in works:  # umap-learn compiles again as n grows
            work(vectors)
        (default, fastest, ours), layouts = zip(
            *(best(partial(work, vectors)) for work in works), strict=True
        )
        yield {
            "Data": case,
            "Default": seconds(default),
            "Fastest": seconds(fastest),
            "Ours": seconds(ours),
            "Ratios": f"{ratio(default, ours)}, {ratio(fastest, ours)}",
            "Trust, in that order": figures(trust_at_10(vectors, layout) for layout in layouts),
        }
