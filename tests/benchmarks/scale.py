"""Time and memory of the default report, through the client, as the rows grow tenfold."""

from sklearn.decomposition import PCA

from tests.benchmarks import data
from tests.benchmarks.timing import best, peak_memory, seconds, warm_service
from truemap.contract.report_requests import ReportOptions
from truemap.storage.segments import Snapshot
from truemap.tasks.reports import report_needs


def run():
    patches = data.patches()
    narrow = data.blends(PCA(64, random_state=0).fit_transform(patches), 1_000_000)
    for name, vectors in [
        ("patches", patches[:10_000]),
        ("patches", patches),
        ("blends", narrow[:100_000]),
        ("blends", narrow),
    ]:
        with warm_service() as (service, client), peak_memory(service) as peak:
            client.put_set("large", vectors)
            rows = Snapshot(n=len(vectors), dim=vectors.shape[1], segments=[])
            took, report = best(lambda: client.report("large", coordinates=False), runs=1)
            yield {
                "Data": f"{name} {len(vectors):,} x {vectors.shape[1]}",
                "Report": seconds(took),
                **{each.name: seconds(each.seconds) for each in report.projections},
                "Largest process": peak(),
                "Estimate": f"{report_needs(rows, ReportOptions(), {}).memory_bytes / 1e9:.1f} GB",
                "t-SNE trust": f"{report['tsne'].scores.trustworthiness[10]:.4f}",
            }
