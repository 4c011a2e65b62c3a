"""Trustworthiness and continuity @10 from raw vectors, beside the faster of scikit-learn and ZADU."""

from functools import partial

import numpy as np
from zadu import ZADU

from tests.benchmarks import data
from tests.benchmarks.contestants import our_layout, scikit_learn_scores
from tests.benchmarks.timing import best, ratio, seconds
from tests.cases import single_threaded_blas
from truemap.contract.progress import silent
from truemap.devices.cpu import CPU
from truemap.methods.pca import PcaOptions
from truemap.methods.sammon import SammonOptions
from truemap.methods.tsne import TsneOptions
from truemap.methods.umap import UmapOptions
from truemap.scores.neighborhoods import score_neighborhoods
from truemap.space.prepared import prepare
from truemap.space.space import Space


def ours(vectors, layouts):
    with single_threaded_blas():
        prepared = prepare(vectors, "euclidean")
        original = Space.of(prepared.points, CPU, all_pairs=True)
        drawn = [Space.of(prepared.drawn(layout), CPU) for layout in layouts]
        found, _ = score_neighborhoods(original, drawn, [10], np.arange(len(original)), silent)
    return [[each[name].estimate(10).value for name in ("trustworthiness", "continuity")] for each in found]


def scikit_learn(vectors, layouts):
    return [scikit_learn_scores(vectors, layout) for layout in layouts]


def zadu(vectors, layouts):
    scorer = ZADU([{"id": "tnc", "params": {"k": 10}}], vectors)  # it keeps its work on the original
    return [tuple(scorer.measure(layout)[0].values()) for layout in layouts]


def run():
    for case, vectors in data.cases(3000, 12_000):
        vectors = np.unique(vectors, axis=0)  # the peers' answers for copies depend on the row order
        every = [
            our_layout(vectors, options())
            for options in (TsneOptions, PcaOptions, UmapOptions, SammonOptions)
        ]
        for layouts in (every[:1], every):
            # ZADU is the slower one at 3,000 rows, and takes minutes at 12,000.
            rivals = (scikit_learn, zadu) if len(vectors) <= 3000 else (scikit_learn,)
            peers = {peer.__name__: best(partial(peer, vectors, layouts), runs=2) for peer in rivals}
            fastest = min(peers, key=lambda name: peers[name][0])
            took, values = best(partial(ours, vectors, layouts))
            yield {
                "Data": case,
                "Layouts": len(layouts),
                "Faster peer": f"{fastest.replace('_', '-')}, {seconds(peers[fastest][0])}",
                "Ours": seconds(took),
                "Ratio": ratio(peers[fastest][0], took),
                "Largest difference": f"{np.abs(np.subtract(values, peers[fastest][1])).max():.0e}",
            }
