import numpy as np
import pytest

from truemap.contract.progress import silent
from truemap.duplicates.calibration import calibrate


def tilted(similarities):
    """Row i at the given cosine to the i-th axis, and at right angles to every other row's axis."""
    return np.hstack([np.diag(similarities), np.diag(np.sqrt(1 - np.square(similarities)))])


@pytest.mark.parametrize(("neighbours_at", "recommended"), [(0.91, 0.97), (0.987, 0.99)])
def test_it_goes_as_low_as_the_copies_need_and_the_neighbours_allow(neighbours_at, recommended):
    originals = tilted(np.ones(10))
    vectors = np.vstack([originals, originals[:3], tilted(np.full(10, neighbours_at))])
    changed = {
        "rotated": (originals, originals),
        "noised": (originals, tilted(np.array([0.992] * 6 + [0.972] * 4))),
    }
    result = calibrate(vectors, changed, 10, [], silent)
    steps = {step.min_similarity: step for step in result.thresholds}
    assert [steps[at].recall["noised"].value for at in (0.995, 0.99, 0.97)] == [0, 0.6, 1]
    assert (steps[0.999].merged_pairs, steps[0.9].merged_pairs, steps[0.9].merged_share) == (0, 10, 0.5)
    assert result.recommended == recommended
