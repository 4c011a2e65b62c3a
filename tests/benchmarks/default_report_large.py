"""The default report of 100,000 rows through HTTP, beside the fastest peer's one t-SNE."""

from tests.benchmarks import data
from tests.benchmarks.default_report import compare
from tests.benchmarks.timing import warm_service


def run():
    with warm_service() as (_, client):
        yield compare(client, "patches 100,000 x 768", data.patches())
        yield compare(client, "words 100,000 x 384", data.words())
