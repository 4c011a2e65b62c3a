"""The study's analysis of 500 x 768: four layouts, five k, five t-SNE seeds. Ours goes through the client."""

from scipy.spatial import procrustes
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr, spearmanr
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from tests.benchmarks import data
from tests.benchmarks.contestants import newton_sammon, scikit_learn_scores, umap_seeded
from tests.benchmarks.timing import best, figures, ratio, seconds, warm_service
from tests.cases import sammon_stress


def stock_steps(vectors):
    layouts = {}

    def tsne():
        first, *others = (TSNE(random_state=seed).fit_transform(vectors) for seed in range(5))
        layouts["tsne"] = first
        return [procrustes(first, other) for other in others]

    def scores():
        true = pdist(vectors)
        for layout in layouts.values():
            drawn = pdist(layout)
            yield spearmanr(true, drawn), pearsonr(true, drawn)
            yield [scikit_learn_scores(vectors, layout, k) for k in (5, 10, 20, 50, 100)]

    return layouts, {
        "PCA": lambda: layouts.update(pca=PCA(2, random_state=0).fit_transform(vectors)),
        "t-SNE": tsne,
        "UMAP": lambda: layouts.update(umap=umap_seeded(vectors)),
        "Sammon": lambda: layouts.update(sammon=newton_sammon(vectors)),
        "scores": lambda: list(scores()),
    }


def run():
    entries = ["pca", {"method": "tsne", "seeds": 5}, {"method": "umap", "seed": 42}, "sammon"]
    with warm_service() as (_, client):
        for case, vectors in data.cases(500):
            layouts, steps = stock_steps(vectors)
            stock = {step: best(work, runs=2)[0] for step, work in steps.items()}
            ours, report = best(
                lambda vectors=vectors: client.report(vectors, projections=entries, seeds=1), runs=5
            )
            trust = [
                scikit_learn_scores(vectors, each)[0]
                for each in (layouts["tsne"], report["tsne"].coordinates)
            ]
            stress = [
                sammon_stress(vectors, each) for each in (layouts["sammon"], report["sammon"].coordinates)
            ]
            yield {
                "Data": case,
                "Stock": seconds(sum(stock.values())),
                "Of which": ", ".join(f"{step} {took:.2f}" for step, took in stock.items()),
                "Ours": seconds(ours),
                "Ratio": ratio(sum(stock.values()), ours),
                "t-SNE trust, stock / ours": figures(trust),
                "Stress, stock / ours": figures(stress),
            }
