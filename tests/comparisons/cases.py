"""Comparisons in process, and pairs of sets whose truth is known."""

import numpy as np

from tests.cases import single_threaded_blas
from truemap.comparisons.comparison import compare
from truemap.comparisons.pairing import Measured
from truemap.comparisons.shift import Pool, find_shift
from truemap.contract.comparison_requests import ComparisonOptions
from truemap.contract.progress import silent
from truemap.tables.validation import upload_of


def measured(vectors, labels=None, ids=None, metric="euclidean"):
    return Measured(upload_of(vectors, ids=ids, labels=labels).table, metric)


def compared(first, other, **options):
    first, other = (each if isinstance(each, Measured) else measured(each) for each in (first, other))
    with single_threaded_blas():
        return compare(first, other, ComparisonOptions(**options))


def shift_between(first, other):
    """With the rows of the other that are in each region."""
    pool = Pool(measured(first), measured(other))
    with single_threaded_blas():
        shift, region_of = find_shift(pool, silent)
    ids = np.array(pool.ids, int)
    return shift, [ids[pool.is_other & (region_of == at)] for at in range(len(shift.regions))]


def two_mixes(in_topic, n, shares, rng):
    """The rows of two sets of n that have none in common, and these shares of the topic."""
    topic, rest = (list(rng.permutation(np.flatnonzero(in_topic == each))) for each in (True, False))
    return [
        rng.permutation([(topic if place < share * n else rest).pop() for place in range(n)])
        for share in shares
    ]
