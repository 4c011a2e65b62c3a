import numpy as np
import pytest
from pydantic import ValidationError
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from tests.cases import analyse, blobs, brute_force_order, layouts
from truemap.contract.check_requests import CheckOptions
from truemap.contract.errors import InvalidInput
from truemap.contract.report_requests import ReportOptions
from truemap.devices.cpu import ranks

VECTORS = blobs(150)[0]


def test_each_value_gives_the_layout_that_it_gives_alone_and_they_are_compared():
    report, _ = analyse(VECTORS, "pca", {"method": "tsne", "perplexity": [2, 30]})
    [sweep], (_, low, high) = report.sweeps, report.projections
    assert sweep.layouts == [low.name, high.name] == ["tsne-perplexity-2", "tsne-perplexity-30"]
    assert low.coordinates == layouts(VECTORS, {"method": "tsne", "perplexity": 2})[0].coordinates
    assert sweep.best["reading_neighbors"] == high.name
    first, second = (brute_force_order(np.array(each.coordinates))[:, :10] for each in (low, high))
    shared = np.mean([len({*a} & {*b}) / 10 for a, b in zip(first, second, strict=True)])
    correlation = spearmanr(pdist(low.coordinates), pdist(high.coordinates)).statistic
    assert (sweep.agreement[0].shared_neighbors, sweep.agreement[0].spearman) == pytest.approx(
        (shared, correlation)
    )


def test_two_lists_give_every_combination_on_one_graph(monkeypatch):
    searches, nearest = [], ranks.nearest
    monkeypatch.setattr(
        ranks, "nearest", lambda block, *rest: searches.append(block) or nearest(block, *rest)
    )
    entry = {"method": "umap", "name": "u", "n_neighbors": [5, 40], "min_dist": [0, 0.5], "n_epochs": 20}
    report, _ = analyse(VECTORS, entry, k=3)
    tried = [(each.params["n_neighbors"], each.params["min_dist"]) for each in report.projections]
    assert tried == [(5, 0), (5, 0.5), (40, 0), (40, 0.5)]
    assert report.projections[1].name == "u-n_neighbors-5-min_dist-0.5"
    assert len(report.sweeps[0].agreement) == 6
    assert sum(block.points.shape[1] == 20 for block in searches) == 1


def test_what_cannot_be_swept_is_refused():
    with pytest.raises(InvalidInput, match="at most 149"):
        analyse(VECTORS, {"method": "tsne", "perplexity": [5, 200]})
    with pytest.raises(ValidationError, match="60 layouts"):
        ReportOptions(
            projections=[{"method": "umap", "n_neighbors": list(range(2, 22)), "min_dist": [0, 0.1, 1]}]
        )
    with pytest.raises(ValidationError, match="its own name"):
        ReportOptions(
            projections=[
                {"method": "tsne", "perplexity": [5]},
                {"method": "pca", "name": "tsne-perplexity-5"},
            ]
        )
    with pytest.raises(ValidationError, match="one value of perplexity"):
        CheckOptions(projection={"method": "tsne", "perplexity": [5, 10]})
