import numpy as np
import pytest

from tests.cases import analyse, arrays_with, brute_force_order
from truemap.contract.errors import InvalidInput, NotFound
from truemap.reports.lookup import look_up
from truemap.space.prepared import prepare


@pytest.mark.parametrize("seed", range(3))
def test_ten_moved_points_are_the_worst(seed):
    rng = np.random.default_rng(seed)
    vectors, moved = rng.random((400, 2)), rng.choice(400, 10, replace=False)
    layout = vectors.copy()
    layout[moved] = (layout[moved] + 0.5) % 1
    report, details = analyse(vectors, layout, k=50)
    assert sorted(int(point.id) for point in report.projections[0].worst) == sorted(moved)
    assert sorted(details.layouts["given-0"]["error"].argsort()[-10:]) == sorted(moved)


def test_a_points_neighbours_are_those_of_brute_force(rng):
    vectors = rng.standard_normal((120, 6)) * 100
    report, details = analyse(vectors, {"method": "tsne", "seeds": 2}, k=[7, 10])
    layout = details.layouts["tsne"]
    true_order, drawn_order = brute_force_order(vectors), brute_force_order(layout["coordinates"])
    for row in (0, 57, 119):
        point = look_up(prepare(vectors, "euclidean"), details, "tsne", str(row), 7)
        true, drawn = true_order[row].tolist(), drawn_order[row].tolist()
        assert [int(each.id) for each in point.true] == true[:7]
        assert [int(each.id) for each in point.false] == [each for each in drawn[:7] if each not in true[:7]]
        assert [int(each.id) for each in point.missed] == [each for each in true[:7] if each not in drawn[:7]]
        for each in point.true + point.false:
            assert (each.rank, each.drawn_rank) == (
                true.index(int(each.id)) + 1,
                drawn.index(int(each.id)) + 1,
            )
            assert each.distance == pytest.approx(np.linalg.norm(vectors[row] - vectors[int(each.id)]))
        assert (point.trustworthiness, point.continuity, point.drift) == pytest.approx(
            [layout[name][row] for name in ("trustworthiness_7", "continuity_7", "drift")]
        )
    worst = report.projections[0].worst[0]
    assert (
        dict(worst).items()
        <= dict(look_up(prepare(vectors, "euclidean"), details, "tsne", worst.id, None)).items()
    )


def test_an_unknown_id_and_too_large_a_k_are_named(rng):
    vectors = rng.standard_normal((20, 3))
    arrays = arrays_with(vectors[:, :2])
    with pytest.raises(NotFound, match="'nobody'"):
        look_up(prepare(vectors, "euclidean"), arrays, "given", "nobody", None)
    with pytest.raises(InvalidInput, match="20 distinct"):
        look_up(prepare(vectors, "euclidean"), arrays, "given", "0", 10)
