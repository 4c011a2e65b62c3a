"""Meshes are dropped for their surfaces, never for their looks."""

import csv
import json
import tarfile

import pytest
import trimesh

from tests.shapes import copies
from tests.shapes.test_relations import HOOK
from truemap_client import ServiceError


@pytest.fixture
def folder(tmp_path, rng):
    """A hook, and one file of each relation to it."""
    folder = tmp_path / "parts"
    folder.mkdir()
    meshes = {
        "a-hook.stl": HOOK,
        "b-finer.obj": copies.disguised(HOOK, rng),
        "c-left.stl": copies.mirrored(HOOK),
        "d-large.ply": copies.scaled(HOOK, 1.5),
        "e-drilled.stl": copies.with_hole(HOOK, rng, size=0.05),
        "f-ball.stl": copies.symmetric_shapes()["coarse ball"],
    }
    for name, mesh in meshes.items():
        (folder / name).write_bytes(copies.saved(mesh, name[-4:]))
    return folder


def cache_lookups(http):
    return sum(
        float(line.split()[1])
        for line in http.get("/metrics").text.splitlines()
        if line.startswith("truemap_mesh_cache_total")
    )


def test_only_the_same_surface_is_dropped_and_no_encoder_runs(client, http, folder):
    before = cache_lookups(http)
    check = client.check(folder)
    assert cache_lookups(http) == before
    [dropped] = check.drop
    assert (dropped.id, dropped.matched, dropped.relation) == ("a-hook.stl", "b-finer.obj", "same")
    assert dropped.deviation < 1e-3 and [mesh.faces > 36 for mesh in dropped.meshes] == [True, False]
    beside_the_hook = {pair.b: pair.relation for pair in check.review if pair.a == "b-finer.obj"}
    assert beside_the_hook == {
        "c-left.stl": "mirrored",
        "d-large.ply": "rescaled",
        "e-drilled.stl": "similar",
    }
    [larger] = [pair for pair in check.review if (pair.a, pair.b) == ("c-left.stl", "d-large.ply")]
    assert (larger.scale, larger.meshes[1].size / larger.meshes[0].size) == pytest.approx((1.5, 1.5))
    assert check.duplicates.groups[0].ids == ["a-hook.stl", "b-finer.obj"]
    assert http.get(check.duplicates.all_pairs).text.splitlines()[1] == "a-hook.stl,b-finer.obj,,"
    page = client.page(check.job).decode()
    assert "Mirror images" in page and "Where they differ" in page and "36 faces" in page


def test_the_options_choose_what_counts_and_what_stays(truemap, folder, tmp_path):
    def dropped(*flags, status=1):
        return {
            row["id"][0]
            for row in json.loads(truemap("check", "parts", "--json", *flags, status=status).stdout)["drop"]
        }

    assert dropped("--prefer", "first") == {"b"}
    assert dropped("--prefer", "first", "--match", "same,rescaled") == {"b", "d"}
    assert dropped("--prefer", "first", "--match", "all") == {"b", "c", "d", "e"}
    (tmp_path / "rules.toml").write_text('distinct = [["parts/a-hook.stl", "b-finer.obj"]]')
    assert dropped("--rules", "rules.toml", status=0) == set()
    pair = ["check", "parts/a-hook.stl", "parts/c-left.stl"]
    assert "Review a-hook.stl and c-left.stl (mirrored, up to 0.00% apart; sizes" in truemap(*pair).stdout
    truemap(*pair, "--require", "review_rate<=0", status=1)


def test_a_threshold_adds_lookalikes_and_drops_none_of_them(client, folder):
    options = {"min_similarity": -1, "prefer": "first"}
    check = client.check(folder, **options)
    assert [(row.id, row.similarity > 0.9) for row in check.drop] == [("b-finer.obj", True)]
    assert {pair.relation for pair in check.review if pair.b == "f-ball.stl"} == {"lookalike"}
    assert client.check(folder, match="all", **options).keep == ["a-hook.stl"]


def test_the_file_with_colours_survives_and_other_colours_are_kept(client, tmp_path, rng):
    (tmp_path / "a.stl").write_bytes(copies.saved(copies.retriangulated(HOOK, rng), ".stl"))
    for name, colour in (("red", "1 0 0"), ("blue", "0 0 1")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "hook.obj").write_bytes(
            b"mtllib hook.mtl\nusemtl paint\n" + copies.saved(HOOK, ".obj")
        )
        (tmp_path / name / "hook.mtl").write_text(f"newmtl paint\nKd {colour}\n")
    check = client.check([tmp_path / "a.stl", tmp_path / "red/hook.obj", tmp_path / "blue/hook.obj"])
    assert (check.failed, check.drop_list()) == ([], [str(tmp_path / "a.stl")])
    assert [(pair.a, pair.b, pair.relation) for pair in check.review] == [
        ("red/hook.obj", "blue/hook.obj", "recolored")
    ]
    assert str(tmp_path / "red/hook.mtl") in check.keep_list()


def test_survivors_are_embedded_as_they_join_and_are_then_found(client, name, folder, tmp_path, rng):
    first = client.check([folder / "a-hook.stl", folder / "b-finer.obj"], against=name, create_against=True)
    assert client.add_survivors(name, first).added == client.add_survivors(name, first).added == 1
    assert client.rows(name).vectors.shape == (1, 384)
    second = client.check([folder / "a-hook.stl", folder / "c-left.stl"], against=name)
    assert [(row.id, row.reason, row.matched) for row in second.drop] == [
        ("a-hook.stl", "leak", "b-finer.obj")
    ]
    assert [(pair.a, pair.b, pair.in_catalogue) for pair in second.review] == [
        ("c-left.stl", "b-finer.obj", True)
    ]
    (tmp_path / "b-finer.obj").write_bytes(copies.saved(copies.disguised(HOOK, rng), ".obj"))
    exported_again = client.check(tmp_path / "b-finer.obj", against=name)
    assert (exported_again.drop, exported_again.undecided) == ([], ["b-finer.obj"])


def test_left_hands_do_not_hide_the_copies_of_a_right_hand(client, tmp_path, rng):
    for at in range(44):
        mesh = copies.reposed(HOOK if at < 40 else copies.mirrored(HOOK), rng, units=[1])
        (tmp_path / f"{at:02}.stl").write_bytes(copies.saved(mesh, ".stl"))
    check = client.check(tmp_path)
    assert (check.keep, [pair.relation for pair in check.review]) == (["00.stl", "40.stl"], ["mirrored"])


def test_a_catalogue_without_its_meshes_gives_no_pass(client, name, folder):
    client.embed(name, folder / "a-hook.stl")
    rows = client.rows(name)
    client.put_set(name, rows.vectors, ids=["only a vector"], recipe=rows.recipe)
    with pytest.raises(ServiceError, match="no mesh to compare"):
        client.check(folder / "b-finer.obj", against=name)
    check = client.check(folder / "b-finer.obj", against=name, min_similarity=0.9)
    assert (check.verdict, check.drop, check.review[0].relation) == ("inconclusive", [], "lookalike")


def test_options_for_meshes_and_sets_without_vectors_are_refused_elsewhere(client, name, folder):
    with pytest.raises(ServiceError, match="match is for meshes"):
        client.check(trimesh.creation.box().vertices, min_similarity=1, match="all")
    client.embed(name, folder, encode=False)
    for use in (client.report, client.rows, client.calibrate):
        with pytest.raises(ServiceError, match="no vectors"):
            use(name)


def test_real_parts_get_their_true_relations(client, shared, tmp_path):
    with tarfile.open(shared / "parts.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    check = client.check(tmp_path / "parts")
    survivor = {row.id: row.matched for row in check.drop}
    review = {frozenset([pair.a, pair.b]): pair.relation for pair in check.review}
    with (shared / "parts.tsv").open() as listing:
        for pair in csv.DictReader(listing, delimiter="\t"):
            kept = frozenset(survivor.get(pair[side], pair[side]) for side in "ab")
            found = "same" if len(kept) == 1 else review.get(kept)
            allowed = {"borderline": ["same", "similar"], "different": ["similar", None]}
            assert found in allowed.get(pair["truth"], [pair["truth"]]), pair
    assert len(check.drop) == 13
