import numpy as np
import pytest

from truemap.duplicates.foreign import from_different_models

DIM = 96


def model(seed):
    """Ends in a layer normalisation with gains of its own, as a transformer does."""
    gains = np.random.default_rng(seed).uniform(0.3, 3, DIM)

    def embed(hidden):
        centred = hidden - hidden.mean(axis=1, keepdims=True)
        return gains * centred / centred.std(axis=1, keepdims=True)

    return embed


def topic(seed, n):
    """Its own mean, and its own principal axes."""
    rng = np.random.default_rng(seed)
    mixing = rng.standard_normal((DIM, DIM)) / np.arange(1, DIM + 1)[:, None] + 0.3 * np.eye(DIM)
    return 2 * rng.standard_normal(DIM) + rng.standard_normal((n, DIM)) @ mixing


@pytest.mark.parametrize(("n_batch", "n_catalogue"), [(5, 300), (300, 5), (200, 200)])
@pytest.mark.parametrize("seed", range(3))
def test_another_model_is_told_from_a_new_topic(seed, n_batch, n_catalogue):
    catalogue = model(0)(topic(seed, n_catalogue))
    assert from_different_models(model(1)(topic(seed, n_batch)), catalogue)
    assert not from_different_models(model(0)(topic(seed + 10, n_batch)), catalogue)


def test_data_with_no_such_sign_is_never_accused(rng):
    low_rank = [rng.standard_normal((300, 6)) @ rng.standard_normal((6, DIM)) for _ in range(2)]
    counts = [rng.poisson(2, (300, DIM)) * (np.arange(DIM) != unused) for unused in (0, 1)]
    repeated = [np.tile(topic(seed, DIM - 3), (3, 1)) for seed in (0, 1)]
    for first, second in (low_rank, counts, repeated, [topic(0, 300), topic(1, 300)], np.zeros((2, 20, DIM))):
        assert not from_different_models(first, second)


@pytest.mark.parametrize("n", [30, 1000])
def test_two_real_models_are_told_apart_and_no_intent_is_accused(banking, n):
    assert from_different_models(banking["e5"][:n], banking["minilm"][-n:])
    for name in ("minilm", "e5"):
        for intent in np.unique(banking["label"])[::8]:
            is_new = banking["label"] == intent
            assert not from_different_models(banking[name][is_new], banking[name][~is_new][:n])
