from io import BytesIO
from pathlib import Path
from zipfile import ZIP_STORED

import numpy as np
import pytest
import trimesh

from tests.meshes.shapes import FILES, WEDGE, WRITERS, chair, to_trimesh, triangles, zipped
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes import limits as mesh_limits
from truemap.meshes.archives import members
from truemap.meshes.read import read_mesh
from truemap.meshes.render import render_views

WITHOUT_SURFACE = {
    **dict.fromkeys(["point_cloud.obj", "face_in_group_name.obj", "points.ply"], "point cloud"),
    **dict.fromkeys(["points_ascii.ply", "points_emptyface.ply"], "point cloud"),
    "BoxTextured.glb": r"glTF 1\.0",
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_triangles(kind):
    name, data = FILES[kind]
    mesh = read_mesh(name.upper(), data)
    assert mesh.vertices.dtype == np.float64
    if kind == "drc":  # It rounds and reorders.
        assert triangles(mesh, digits=4) == triangles(WEDGE)
    else:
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


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.fbx", b"x", r"'\.fbx' is not supported.*\.off, \.obj, \.stl, \.ply, \.glb"),
        ("a", b"x", "no suffix"),
        ("a.tar.gz", b"x", "archive inside an archive"),
        ("a.obj", b" \n", "empty"),
        ("a.glb", b"<!DOCTYPE html>", "HTML"),
        ("a.dae", b"<?xml version='1.0'?><Error>Denied</Error>", "XML page"),
        ("a.gltf", b'{"meshes": {}}', r"glTF 1\.0"),
        ("a.3mf", b"solid", "not a whole zip"),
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


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(faces=71), "72 triangles, and the limit is 71"), (Limits(mesh_bytes=99), "limit is 99")],
)
def test_limits(monkeypatch, kind, limits, cause):
    name, write = WRITERS[kind]
    monkeypatch.setattr(mesh_limits, "LIMITS", limits)
    with pytest.raises(InvalidInput, match=cause):
        read_mesh(name, write(chair()))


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


def test_public_files_agree_with_trimesh_and_show_in_a_view(shared):
    files = {path: path.read_bytes() for path in (shared / "formats").rglob("*") if path.is_file()}
    archive = zipped({str(path): data for path, data in files.items()}, ZIP_STORED)
    found = {Path(path): data for path, data in members("a.zip", BytesIO(archive))}
    assert {path.suffix for path in files.keys() - found.keys()} == {".bin", ".png"}
    for path, data in found.items():
        if path.name in WITHOUT_SURFACE:
            with pytest.raises(InvalidInput, match=WITHOUT_SURFACE[path.name]):
                read_mesh(path.name, data)
            continue
        mesh = read_mesh(path.name, data)
        assert render_views(mesh.fitted()).min() < 255
        twin = path.with_stem("platonic_shelf_ascii") if path.stem == "platonic_shelf" else path
        mesh, expected = to_trimesh(mesh), trimesh.load_mesh(twin, process=False, skip_materials=True)
        np.testing.assert_allclose(mesh.bounds, expected.bounds, atol=1e-4, err_msg=path.name)
        if path.name != "polygonfaces.obj":  # Its one face is far from flat, so it has no one area.
            assert mesh.area == pytest.approx(expected.area, rel=1e-3), path.name


@pytest.mark.parametrize("path", ["trimesh/TestScene.gltf", "assimp/glTF2/draco/2CylinderEngine.gltf"])
def test_a_public_gltf_without_its_buffer_names_it(shared, path):
    with pytest.raises(InvalidInput, match=rf"{Path(path).stem}\.bin', which is missing"):
        read_mesh(path, (shared / "formats" / path).read_bytes())
