import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from tests.cases import blobs, near_copies


def test_three_nights_and_a_rerun_leave_a_clean_and_whole_catalogue(truemap, client, name, rng, tmp_path):
    things = rng.standard_normal((90, 64))
    nights = [rng.integers(0, end, 40) for end in (30, 60, 90)]
    for night, shown in enumerate(nights):
        np.save(
            tmp_path / f"{night}.npy",
            (things[shown] + 0.01 * rng.standard_normal((40, 64))).astype(np.float32),
        )
    kept = {}
    for night in (0, 1, 1, 2):
        flags = [
            "--min-similarity",
            0.98,
            "--id-prefix",
            f"{night}/",
            "--create",
            "--add-survivors",
            "--keep-list",
            "keep.txt",
        ]
        result = json.loads(
            truemap("check", f"{night}.npy", "--against", name, *flags, "--json", status=1).stdout
        )
        listed = [f"{night}/{row}" for row in (tmp_path / "keep.txt").read_text().split()]
        assert kept.setdefault(night, listed) == listed
        assert not {dropped["id"] for dropped in result["drop"]} & set(client.rows(name).ids)
    catalogue = client.rows(name)
    assert catalogue.ids == kept[0] + kept[1] + kept[2]
    assert pdist(catalogue.vectors, "cosine").min() > 0.02
    assert sorted((catalogue.vectors @ things.T).argmax(axis=1)) == sorted(set(np.concatenate(nights)))


def test_a_mesh_batch_finds_a_turned_copy_and_leaves_no_set_behind(truemap, client, name, seats, tmp_path):
    client.embed(name, seats / "chair")
    batch = shutil.copytree(seats / "sofa/train", tmp_path / "batch")
    chair = trimesh.load(seats / "chair/train/chair_0001.off")
    trimesh.Trimesh(
        25.4 * Rotation.random(random_state=1).apply(np.array(chair.vertices)), chair.faces
    ).export(batch / "turned.stl")
    before = {each.name for each in client.sets()}
    command = ["check", "batch", "--against", name, "--min-similarity", 0.99]
    assert (
        "Drop turned.stl: leak of train/chair_0001.off"
        in truemap(*command, "--add-survivors", status=1).stdout
    )
    assert client.renders(name, "sofa_0001.off").startswith(b"\x89PNG")
    (batch / "broken.obj").touch()
    done = truemap(*command, "--require", "leak_rate<=1", status=3)
    assert "Failed broken.obj: The file is empty" in done.stdout
    assert (
        "INCONCLUSIVE: 0 rows" in truemap("check", "batch/broken.obj", "--min-similarity", 1, status=3).stdout
    )
    assert "Failed broken.obj: The file is empty" in truemap("check", "batch", status=3).stdout
    assert {each.name for each in client.sets()} == before


def test_a_copy_without_ids_is_audited_in_the_sources_order(truemap, client, rng, tmp_path):
    vectors = near_copies(rng, 300, 20, noises=[0.01])
    np.savez(tmp_path / "batch.npz", vectors=vectors, ids=[f"row {row}" for row in range(300)])
    np.save(tmp_path / "half.npy", vectors.astype(np.float16))
    np.save(tmp_path / "flat.npy", vectors[:, :2])
    before = len(client.sets())
    command = ["check", "batch.npz", "--min-similarity", 0.99, "--require", "duplicate_precision>=0.9"]
    assert "A PCA needs" in truemap(*command, "--copy", "half.npy", "--reduction", 0.9, 0.9).stdout
    assert "At its best" in truemap(*command, "--copy", "flat.npy", status=1).stdout
    assert len(client.sets()) == before


def test_rules_come_from_toml_and_flags_and_go_to_junit(truemap, tmp_path):
    np.save(tmp_path / "v.npy", np.tile(blobs(20)[0], (2, 1)))
    rules = 'max_distance = 0.1\nprojection = { method = "pca" }\n[require]\nduplicate_rate = { max = 0.5 }\n'
    (tmp_path / "rules.toml").write_text(rules, encoding="utf-8-sig", newline="\r\n")
    command = ["check", "v.npy", "--rules", "rules.toml", "--junit", "out/junit.xml"]
    truemap(*command)
    truemap(
        *command,
        "--require",
        "duplicate_rate <= 0.4",
        "--require",
        "seed_drift<=1",
        "--require",
        "spearman>=0",
        status=1,
    )
    cases = ElementTree.parse(tmp_path / "out/junit.xml").iter("testcase")
    assert {case.get("name"): [child.tag for child in case] for case in cases} == {
        "duplicate_rate": ["failure"],
        "seed_drift": ["error"],
        "spearman": [],
    }
    truemap(*command, "--against", "absent", status=2)
    assert not (tmp_path / "out/junit.xml").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--require", "duplicate_rate"], "MEASURE<=NUMBER"),
        (["--add-survivors"], "needs --against"),
        (["--rules", "v.npz"], "not valid TOML"),
        (["--keep-list", "keep.txt"], "line break"),
    ],
)
def test_what_it_cannot_do_exits_2(truemap, tmp_path, flags, cause):
    np.savez(tmp_path / "v.npz", vectors=np.eye(2), ids=["a\nb", "c"])
    assert cause in truemap("check", "v.npz", "--min-similarity", 1, *flags, status=2).stderr


def test_two_archives_in_a_folder_keep_their_members_apart(client, seats, tmp_path):
    for archive in ("chair/one", "two"):
        shutil.make_archive(tmp_path / archive, "gztar", seats / "chair/train")
    result = client.check(tmp_path, min_similarity=1)
    assert next((each.id, each.matched) for each in result.drop) == (
        "two.tar.gz/chair_0001.off",
        "chair/one.tar.gz/chair_0001.off",
    )


def test_a_keep_list_is_written_through_a_link(truemap, tmp_path):
    np.save(tmp_path / "v.npy", np.eye(2))
    (tmp_path / "target").write_text("stale")
    (tmp_path / "link").symlink_to("target")
    truemap("check", "v.npy", "--min-similarity", 1, "--keep-list", "link")
    assert (tmp_path / "target").read_text() == "0\n1\n"
