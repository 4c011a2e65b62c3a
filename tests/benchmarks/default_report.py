"""The default report through HTTP (16 layouts and every score), beside the fastest peer's one t-SNE."""

from functools import partial

from tests.benchmarks import data
from tests.benchmarks.contestants import trust_at_10, tsne_peers
from tests.benchmarks.timing import best, figures, seconds, warm_service


def compare(client, case, vectors):
    # scikit-learn and openTSNE take several times as long as these, as `tsne` shows.
    peers = {name: work for name, work in tsne_peers(len(vectors)).items() if "manifolds" in name}
    timed = {name: best(partial(work, vectors), runs=1) for name, work in peers.items()}
    fastest = min(timed, key=lambda name: timed[name][0])
    theirs, their_layout = timed[fastest]
    ours, report = best(partial(client.report, vectors), runs=2)
    layouts = (their_layout, report["tsne"].coordinates)
    return {
        "Data": case,
        "Fastest peer's t-SNE": f"{fastest}, {seconds(theirs)}",
        "Our report": seconds(ours),
        "Share": f"{ours / theirs:.0%}",
        "t-SNE's trust, peer / ours": figures(trust_at_10(vectors, layout) for layout in layouts),
    }


def run():
    with warm_service() as (_, client):
        yield from (compare(client, *case) for case in data.cases(7500, 12_000))
