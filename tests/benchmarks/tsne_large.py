"""t-SNE of 100,000 rows, beside the fastest of openTSNE and manifolds-rs."""

from tests.benchmarks import data
from tests.benchmarks.contestants import our_layout
from tests.benchmarks.tsne import compare
from truemap.methods.tsne import TsneOptions


def run():
    our_layout(data.views(), TsneOptions(max_iter=250))  # a run this long is timed once, so warm up first
    yield compare("patches 100,000 x 768", data.patches())
