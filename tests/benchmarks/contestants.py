"""Our steps and the peers', each from raw vectors to an answer."""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness

from tests.cases import draw, layouts, single_threaded_blas
from truemap.space.prepared import prepare


def our_layout(vectors, options):
    with single_threaded_blas():
        space = prepare(vectors, "euclidean").denoised()
        layout = draw(space.points, options)
    return layout.coordinates[space.point_of_row] * (space.normalization.unit if options.keeps_units else 1)


def trust_at_10(vectors, layout):
    """Over distinct rows, so that no method gains or loses by what it does with copies."""
    rows = np.unique(vectors, axis=0, return_index=True)[1]
    return layouts(vectors[rows], np.asarray(layout)[rows], k=10, pairs=100)[0].scores.trustworthiness[10]


def scikit_learn_scores(vectors, layout, k=10):
    return trustworthiness(vectors, layout, n_neighbors=k), trustworthiness(layout, vectors, n_neighbors=k)


def tsne_peers(n):
    import manifolds_rs
    import openTSNE

    peers = {
        f"manifolds-rs {approx}": lambda vectors, approx=approx: manifolds_rs.TSNE(
            approx=approx, ann="kmknn" if n <= 12_000 else "nndescent"
        ).fit_transform(vectors)
        for approx in ("barnes_hut", "qd", "fft_3k")[n > 12_000 :]
    }
    if n <= 12_000:
        peers["scikit-learn"] = lambda vectors: TSNE(random_state=0, n_jobs=-1).fit_transform(vectors)
    peers["openTSNE"] = lambda vectors: openTSNE.TSNE(random_state=0, n_jobs=-1).fit(vectors)
    return peers


def umap_seeded(vectors, **options):
    from umap import UMAP

    return UMAP(random_state=42, **options).fit_transform(vectors)


def umap_fastest(vectors):
    return umap_seeded(vectors, compatibility_layout=False, nearest_neighbor_backend="auto")


def s_gd2_sammon(vectors):
    import s_gd2

    distances = np.maximum(pdist(vectors), 1e-6)
    return s_gd2.mds_direct(len(vectors), distances, w=1 / distances, random_seed=0)


def newton_sammon(vectors, max_iter=500, tol=1e-9):
    """Sammon's own method as the article runs it: diagonal Newton steps, halved until the stress falls."""
    vectors, rows = np.unique(vectors, axis=0, return_inverse=True)  # it cannot leave its start with a copy
    true = pdist(vectors)
    layout = PCA(2, random_state=0).fit_transform(vectors).astype(float)
    layout *= true.mean() / pdist(layout).mean()
    identity = np.eye(len(vectors))
    inverse_true = 1 / (squareform(true) + identity)

    def stress(at):
        return ((true - pdist(at)) ** 2 / true).sum() / true.sum()

    current = stress(layout)
    for _ in range(max_iter):
        inverse = 1 / (squareform(pdist(layout)) + identity)
        excess, cubed = inverse - inverse_true, inverse * inverse * inverse - identity
        slope = excess.sum(axis=1)[:, None] * layout - excess @ layout
        bend = cubed @ layout**2 - 2 * layout * (cubed @ layout) + layout**2 * cubed.sum(axis=1)[:, None]
        step = slope / np.abs(excess.sum(axis=1)[:, None] - bend)
        for _ in range(20):
            if (lower := stress(layout + step)) < current:
                break
            step /= 2
        if current - lower < tol * current:
            break
        layout, current = layout + step, lower
    return layout[rows]
