"""t-SNE from raw vectors, beside the fastest of scikit-learn, openTSNE and manifolds-rs."""

import sys
from functools import partial

from tests.benchmarks import data
from tests.benchmarks.contestants import our_layout, trust_at_10, tsne_peers
from tests.benchmarks.timing import best, figures, ratio, seconds
from truemap.methods.tsne import TsneOptions


def compare(case, vectors):
    peers = {name: best(partial(work, vectors), runs=2) for name, work in tsne_peers(len(vectors)).items()}
    print({name: seconds(took) for name, (took, _) in peers.items()}, file=sys.stderr, flush=True)
    fastest = min(peers, key=lambda name: peers[name][0])
    ours, layout = best(partial(our_layout, vectors, TsneOptions()))
    trust = {name: trust_at_10(vectors, theirs) for name, (_, theirs) in peers.items()}
    return {
        "Data": case,
        "Fastest peer": f"{fastest}, {seconds(peers[fastest][0])}",
        "Ours": seconds(ours),
        "Ratio": ratio(peers[fastest][0], ours),
        "Trust: that peer / best peer / ours": figures(
            [trust[fastest], max(trust.values()), trust_at_10(vectors, layout)]
        ),
    }


def run():
    return (compare(*case) for case in data.cases(500, 3000, 12_000))
