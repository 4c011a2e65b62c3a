"""95% intervals for scores that come from a sample."""

import numpy as np
from scipy.special import ndtri, stdtrit

from truemap.contract.arrays import Floats
from truemap.contract.scores import Interval


def half_width(values: Floats) -> float:
    """Half of Student's interval for the mean of independent values."""
    return float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))


def mean_interval(sample: Floats, population: int) -> Interval:
    """For the mean of a score from 0 to 1, from a sample drawn without replacement."""
    mean = float(sample.mean())
    half = half_width(sample) * (1 - len(sample) / population) ** 0.5
    return max(0.0, mean - half), min(1.0, mean + half)


def share_interval(share: float, trials: int) -> Interval:
    """Wilson's interval, which stays honest at shares of 0 and 1 and for few trials."""
    pull = ndtri(0.975) ** 2 / trials
    centre = share + pull / 2
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (
        0.0 if share == 0 else (centre - half) / (1 + pull),
        1.0 if share == 1 else (centre + half) / (1 + pull),
    )
