import io

import numpy as np
import pytest
import trimesh
from PIL import Image

from tests.meshes.scenes import gltf_and_buffer
from tests.meshes.shapes import FILES, zipped
from tests.service import SMALL_MODEL


def box(*extents, file_type="off"):
    data = trimesh.creation.box(extents).export(file_type=file_type)
    return data.encode() if isinstance(data, str) else data


def parts(files):
    return [("files", item) for item in files.items()]


def test_every_format_gives_one_vector_and_a_bad_file_fails_alone(service, name):
    files = {f"box.{kind}": box(1, 2, 3, file_type=kind) for kind in ("off", "obj", "stl", "ply", "glb")}
    files |= {"cut.off": box(1, 1, 1)[:60], "slab.off": box(9, 5, 0.1), "torn.zip": b"PK not really"}
    result = service.result(
        f"/v1/sets/{name}/meshes?pose=upright", files=parts(files), data={"labels": "box"}
    )
    assert result["embedded"] == 6
    assert {failure["id"] for failure in result["failed"]} == {"cut.off", "torn.zip"}
    rows = service.http.get(f"/v1/sets/{name}/vectors").json()
    assert (rows["metric"], rows["recipe"]["model"], set(rows["labels"])) == ("cosine", SMALL_MODEL, {"box"})
    similarity = np.array(rows["vectors"]) @ rows["vectors"][0]
    assert similarity[:5].min() > 0.999 > 0.95 > similarity[5]


def test_archives_give_ids_and_labels_and_nothing_is_encoded_twice(service, name):
    archive = zipped(
        {"m/tall/train/a.off": box(1, 1.1, 7), "m/flat/test/a.off": box(7, 6.1, 1), "m/README": "hi"}
    )
    first, again = (
        service.result(f"/v1/sets/{each}/meshes", files=parts({"m.zip": archive}))
        for each in (name, f"{name}-2")
    )
    assert [(each["embedded"], each["cached"], each["failed"]) for each in (first, again)] == [
        (2, 0, []),
        (2, 2, []),
    ]
    rows, copy = (service.http.get(f"/v1/sets/{each}/vectors").json() for each in (name, f"{name}-2"))
    assert (rows["ids"], rows["labels"]) == (["m/tall/train/a.off", "m/flat/test/a.off"], ["tall", "flat"])
    assert rows == copy
    other_recipe = service.result(f"/v1/sets/{name}-3/meshes?pose=upright", files=parts({"m.zip": archive}))
    assert other_recipe["cached"] == 0


def test_another_mesh_of_the_same_name_overwrites_nothing(service, name):
    path = f"/v1/sets/{name}/meshes"
    service.result(path, files=parts({"model.off": box(1, 2, 3)}))
    before = service.http.get(f"/v1/sets/{name}/vectors").json()
    second = parts({"model.off": box(9, 5, 0.1)})
    [failure] = service.result(path, files=second)["failed"]
    assert "on_conflict=replace" in failure["detail"]
    assert service.http.get(f"/v1/sets/{name}/vectors").json() == before
    assert service.http.get(f"/v1/sets/{name}").json()["failed"] == [failure]
    forgotten = service.http.delete(f"/v1/sets/{name}/failed").json()
    assert (forgotten["failed"], forgotten["n"]) == ([], 1)
    assert service.result(f"{path}?id_prefix=2/", files=second)["n"] == 2
    assert service.result(f"{path}?on_conflict=replace", files=second)["embedded"] == 1
    assert service.http.get(f"/v1/sets/{name}").json()["failed"] == []
    assert service.http.get(f"/v1/sets/{name}/vectors").json()["vectors"][0] != before["vectors"][0]


def test_a_set_keeps_one_recipe_through_an_export(service, http, name):
    files = parts({"a.off": box(1, 2, 3)})
    service.result(f"/v1/sets/{name}/meshes?pose=upright&up_axis=y", files=files)
    exported = http.get(f"/v1/sets/{name}/vectors?format=npz").content
    copy = http.put(f"/v1/sets/{name}-copy", files={"file": exported}).json()
    assert (copy["recipe"]["up_axis"], copy["metric"]) == ("y", "cosine")
    assert http.post(f"/v1/sets/{name}-copy/meshes?pose=canonical", files=files).status_code == 409
    assert http.post(f"/v1/sets/{name}/vectors", json={"vectors": [[1.0] * 384]}).status_code == 409
    assert service.result(f"/v1/sets/{name}-copy/meshes", files=parts({"b.off": box(1, 2, 3)}))["cached"] == 1


def test_renders_last_as_long_as_the_row(service, http, name):
    before = service.blobs()
    job = http.post(f"/v1/sets/{name}/meshes", files=parts({"a/b c.off": box(1, 2.5, 3.5)})).json()
    http.delete(f"/v1/jobs/{job['id']}")
    sheet = np.array(
        Image.open(io.BytesIO(http.get(f"/v1/sets/{name}/renders.png", params={"id": "a/b c.off"}).content))
    )
    assert sheet.shape == (448, 896, 3)
    assert sheet[::224, ::224].min() == 255 > sheet[112::224, 112::224].max()
    assert http.get(f"/v1/sets/{name}/renders.png?id=other").status_code == 404
    http.delete(f"/v1/sets/{name}")
    assert service.blobs() <= before


def test_more_files_than_a_stock_form_allows(service, name):
    data = box(1, 2, 3)
    result = service.result(
        f"/v1/sets/{name}/meshes", files=parts({f"{index}.off": data for index in range(1100)})
    )
    assert result["embedded"] == 1100


@pytest.mark.parametrize(
    ("query", "data", "cause"),
    [
        ("model=some/other", {}, "facebook/dinov2-base"),
        ("poses=upright", {}, "'poses'"),
        ("", {"labels": ["a", "b"]}, "2 labels for 1"),
    ],
)
def test_bad_options_are_refused_at_once(http, name, query, data, cause):
    answer = http.post(f"/v1/sets/{name}/meshes?{query}", files=parts({"a.off": b"OFF"}), data=data)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)


def test_a_gltf_file_takes_its_side_files_from_the_other_parts(service, http, name):
    scene, buffer = gltf_and_buffer("data/wedge.bin", images=[{"uri": "wood.png"}])
    files = {"wood.png": b"PNG", "data/wedge.bin": buffer, "a.gltf": scene, "b/a.gltf": scene, "c.bin": b"1"}
    files |= {f"{kind}-{file}": data for kind, (file, data) in FILES.items() if kind in ("drc", "3mf", "dae")}
    job = http.post(f"/v1/sets/{name}/meshes", files=parts(files)).json()
    missing, stray = job["result"]["failed"]
    assert (missing["id"], stray["id"]) == ("b/a.gltf", "c.bin")
    assert "'data/wedge.bin', which is missing" in missing["detail"]
    vectors = np.array(http.get(f"/v1/sets/{name}/vectors").json()["vectors"])
    assert (len(vectors), (vectors @ vectors.T).min() > 0.999) == (4, True)
    http.delete(f"/v1/jobs/{job['id']}")  # and with it the parts
    assert http.get(f"/v1/sets/{name}/renders.png?id=a.gltf").status_code == 200


def test_each_broken_file_names_its_cause_and_the_batch_goes_on(shared, client, name):
    broken = sorted((shared / "hazards/broken").iterdir())
    result = client.embed(name, [*broken, shared / "hazards/same/plain.off"])
    assert (result.embedded, [failure.id for failure in result.failed]) == (1, [path.name for path in broken])
    assert len({failure.detail for failure in result.failed}) == len(broken)
