"""Sammon from raw vectors, beside s_gd2 with weights 1/D."""

from functools import partial

from tests.benchmarks import data
from tests.benchmarks.contestants import our_layout, s_gd2_sammon
from tests.benchmarks.timing import best, figures, ratio, seconds
from tests.cases import sammon_stress
from truemap.methods.sammon import SammonOptions


def run():
    for case, vectors in data.cases(500, 3000):
        theirs, their_layout = best(partial(s_gd2_sammon, vectors))
        ours, layout = best(partial(our_layout, vectors, SammonOptions()), runs=5)
        yield {
            "Data": case,
            "s_gd2": seconds(theirs),
            "Ours": seconds(ours),
            "Ratio": ratio(theirs, ours),
            "Stress, s_gd2 / ours": figures(sammon_stress(vectors, each) for each in (their_layout, layout)),
        }
