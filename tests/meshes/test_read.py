from contextlib import suppress

import numpy as np
import pytest
import trimesh

from tests.meshes.shapes import WEDGE, chair, exported, polygon_file, to_trimesh
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes.read import READERS, read_mesh

FILES = {
    **{kind: polygon_file(kind, WEDGE.vertices, WEDGE.faces) for kind in ["off", "obj", "ply", "<", ">"]},
    "stl": ("a.stl", exported(WEDGE, "stl")),
    "text stl": ("a.stl", exported(WEDGE, "stl_ascii")),
    "glb": ("a.glb", exported(WEDGE, "glb")),
}
WITHOUT_SURFACE = {
    **dict.fromkeys(["point_cloud.obj", "face_in_group_name.obj", "points.ply"], "point cloud"),
    **dict.fromkeys(["points_ascii.ply", "points_emptyface.ply"], "point cloud"),
    "BoxTextured.glb": r"glTF 1\.0",
    "Box_Draco.glb": "Draco-compressed",
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_triangles(kind):
    name, data = FILES[kind]
    mesh = read_mesh(name.upper(), data)
    assert mesh.vertices.dtype == np.float64
    np.testing.assert_array_equal(mesh.vertices[mesh.faces], WEDGE.vertices[WEDGE.faces])


@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "obj"])
def test_a_cut_file_is_never_a_partial_mesh(kind):
    name, data = FILES[kind]
    end = data.rindex(b"endsolid") + 8 if kind == "text stl" else len(data.rstrip())
    for length in range(end):
        with pytest.raises(InvalidInput):
            read_mesh(name, data[:length])
    with pytest.raises(InvalidInput, match="truncated"):
        read_mesh(name, data[: end - 2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", FILES)
def test_a_garbled_file_is_refused_or_sound(kind):
    name, data = FILES[kind]
    random = np.random.default_rng(0)
    scraps = [b"", b"-", b"9", b"\n", b" ", b".5", b"nan", b"1e999", b"99999999999", b"\xff", b"\0", b"#"]
    for _ in range(400):
        garbled = bytearray(data)
        for at in random.integers(len(data), size=2):
            garbled[at : at + random.integers(2)] = scraps[random.integers(len(scraps))]
        with suppress(InvalidInput):
            mesh = read_mesh(name, bytes(garbled))
            assert np.isfinite(mesh.vertices).all()
            np.testing.assert_array_equal(np.unique(mesh.faces), np.arange(len(mesh.vertices)))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.fbx", b"x", r"'\.fbx' is not supported.*\.off, \.obj, \.stl, \.ply, \.glb"),
        ("a", b"x", "no suffix"),
        ("a.tar.gz", b"x", "archive inside an archive"),
        ("a.obj", b" \n", "empty"),
        ("a.glb", b"<!DOCTYPE html>", "HTML"),
        ("a.stl", b"version git-lfs/spec/v1\noid sha256:0", "Git LFS"),
        ("a.obj", b"\x7fELF\x02\x01\xff\xfe", "not a Wavefront OBJ"),
        ("a.off", b"OFF BINARY\n", "Binary"),
        ("a.obj", b"v 0 0 0\nv 1,5 0 0\n", "'1,5' where a number belongs"),
        ("a.obj", b"v 0 0 1.#QNAN\n", "QNAN"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n", "out of range"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "truncated"),
        ("a.obj", b"v 1 1 1\nf 1 1 1\n", "no area"),
    ],
)
def test_the_message_names_the_cause(name, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_mesh(name, data)


@pytest.mark.parametrize("file_type", ["off", "obj", "ply", "stl", "glb"])
def test_the_limit_on_faces(monkeypatch, file_type):
    monkeypatch.setattr("truemap.meshes.mesh.LIMITS", Limits(faces=71))
    with pytest.raises(InvalidInput, match="72 triangles, and the limit is 71"):
        read_mesh(f"a.{file_type}", exported(chair(), file_type))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty.obj", "empty"),
        ("error-page.stl", "HTML"),
        ("index-out-of-range.off", "out of range"),
        ("nan-vertex.off", "NaN"),
        ("no-area.off", "no area"),
        ("truncated.off", "truncated"),
        ("truncated.stl", "truncated"),
    ],
)
def test_broken_files(shared, name, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_mesh(name, (shared / "hazards/broken" / name).read_bytes())


def test_public_files_agree_with_trimesh(shared):
    paths = [path for path in (shared / "formats").rglob("*") if path.suffix.lower() in READERS]
    assert len(paths) > 50
    for path in paths:
        if path.name in WITHOUT_SURFACE:
            with pytest.raises(InvalidInput, match=WITHOUT_SURFACE[path.name]):
                read_mesh(path.name, path.read_bytes())
            continue
        mesh = to_trimesh(read_mesh(path.name, path.read_bytes()))
        twin = path.with_stem("platonic_shelf_ascii") if path.stem == "platonic_shelf" else path
        expected = trimesh.load_mesh(twin, process=False, skip_materials=True)
        np.testing.assert_allclose(mesh.bounds, expected.bounds, atol=1e-4, err_msg=path.name)
        if path.name != "polygonfaces.obj":  # Its one face is far from flat, so it has no one area.
            assert mesh.area == pytest.approx(expected.area, rel=1e-3), path.name
