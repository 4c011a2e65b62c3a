import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from truemap.shapes.matching import Matcher


def matcher(n_known, n, matches):
    asked = []

    def compare(links):
        asked.extend(links)
        return [matches(*link) for link in links]

    return Matcher(n_known, n, compare), asked


@given(st.integers(0, 5), st.integers(0, 999), st.floats(0.02, 0.6))
def test_with_every_candidate_it_is_the_greedy_choice(n_known, seed, density):
    rng = np.random.default_rng(seed)
    matches = rng.random((25, 25)) < density
    chooser, asked = matcher(n_known, 25, lambda item, other: matches[item, other])
    chooser.propose(
        [(item, other) for item in range(n_known, 25) for other in rng.permutation(item).tolist()]
    )
    kept = list(range(n_known))
    for item in range(n_known, 25):
        if not matches[item, kept].any():
            kept.append(item)
    assert sorted(chooser.match) == sorted(set(range(25)) - set(kept))
    for item, other in chooser.match.items():
        assert matches[item, other] and other in kept
        assert (other < n_known) == matches[item, :n_known].any()
    assert len(set(asked)) == len(asked)


def test_a_thousand_copies_take_two_comparisons_each(rng):
    chooser, asked = matcher(0, 1000, lambda item, other: True)
    chooser.propose([(item, other) for item in range(1000) for other in rng.permutation(item)[:32].tolist()])
    assert chooser.match == dict.fromkeys(range(1, 1000), 0)
    assert len(asked) < 2000
