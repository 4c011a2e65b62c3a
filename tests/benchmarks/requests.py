"""Through HTTP: a layout with its scores beside peers in process, and a small request beside its compute."""

import statistics
import time
from functools import partial

from tests.benchmarks import data
from tests.benchmarks.contestants import s_gd2_sammon, scikit_learn_scores, tsne_peers, umap_fastest
from tests.benchmarks.timing import best, ratio, seconds, warm_service
from tests.cases import analyse


def median(work):
    times = []
    for _ in range(60):
        time.sleep(0.02)
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def small_request(client, case, vectors, compute):
    ours = median(lambda: client.project(vectors, "sammon"))
    return {
        "Request": case,
        "Beside": f"its compute, {seconds(compute)}",
        "Ours": seconds(ours),
        "Result": f"+{1000 * (ours - compute):.0f} ms",
    }


def run():
    peers = {
        "tsne": [work for name, work in tsne_peers(3000).items() if "manifolds" in name],
        "sammon": [s_gd2_sammon],
        "umap": [umap_fastest],
    }
    with warm_service() as (service, client):
        for case, vectors in data.cases(3000, 12_000):
            umap_fastest(vectors)
            for method, works in peers.items():
                if len(vectors) > 3000 and method != "umap":  # their peers take minutes there
                    continue
                drawing, layout = min(
                    (best(partial(work, vectors), runs=2) for work in works), key=lambda each: each[0]
                )
                theirs = drawing + best(partial(scikit_learn_scores, vectors, layout), runs=2)[0]
                ours, _ = best(partial(client.project, vectors, method, k=10), runs=5)
                yield {
                    "Request": f"{method}, {case}",
                    "Beside": f"peers, {seconds(theirs)}",
                    "Ours": seconds(ours),
                    "Result": ratio(theirs, ours),
                }
        small = data.sample(data.sentences, 100)
        compute = median(lambda: analyse(small, "sammon"))
        yield small_request(client, "sammon, 100 x 384", small, compute)
        client.put_set("long", data.fashion())
        endless = {"set": "long", "method": "tsne", "max_iter": 100_000}
        service.http.post("/v1/projections", json=endless, headers={"Prefer": "wait=1"})
        yield small_request(client, "the same during a long job", small, compute)
