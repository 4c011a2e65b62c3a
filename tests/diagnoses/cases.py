"""Real sets with faults planted in them, for the tests and the benchmarks."""

import numpy as np

from tests.cases import analyse


def data_of(vectors, labels=None, **options):
    return analyse(vectors, "pca", labels=labels, k=1, pairs=100, baseline=False, **options)[0].data


def flipped(labels, rng, share=0.05):
    """The labels as codes, with some moved to another class at random, and which those are."""
    names, codes = np.unique(labels, return_inverse=True)
    is_flipped = rng.permutation(len(codes)) < share * len(codes)
    return np.where(
        is_flipped, (codes + rng.integers(1, len(names), len(codes))) % len(names), codes
    ), is_flipped


def f1(named, is_flipped):
    return 2 * is_flipped[named].sum() / (len(named) + is_flipped.sum())


def suspects(data):
    return [int(each.id) for each in data.suspect_labels]
