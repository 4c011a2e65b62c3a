import json
import struct

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from tests.meshes.shapes import ELL, WEDGE, exported, polygon_file, to_trimesh
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes.read import read_mesh

POLYGON_FORMATS = ["off", "obj", "ply", "<", ">"]


def area(name, data):
    return to_trimesh(read_mesh(name, data)).area


@pytest.mark.parametrize("kind", POLYGON_FORMATS)
def test_a_concave_face_keeps_its_notch_from_any_corner(kind):
    for first in range(6):
        outline = np.roll(range(6), first)
        assert area(*polygon_file(kind, ELL, [outline, outline[::-1]])) == pytest.approx(6)


@pytest.mark.parametrize("kind", POLYGON_FORMATS)
def test_tilted_stars_of_mixed_sizes_have_the_shoelace_area(kind):
    random = np.random.default_rng(0)
    vertices, polygons, expected = [], [], 0
    for size in random.integers(3, 20, size=60):
        x, y = random.uniform(0.1, 1, size) * [
            f(2 * np.pi * np.arange(size) / size) for f in (np.cos, np.sin)
        ]
        expected += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        polygons.append(len(vertices) + np.arange(size))
        vertices.extend(Rotation.from_quat(random.normal(size=4)).apply(np.column_stack([x, y, 0 * x])))
    assert area(*polygon_file(kind, vertices, polygons)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "data",
    [
        b"OFF4 1 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n4 0 1 2 3",
        b"\xef\xbb\xbfOFF\r\n# a\r\n4 1 0\r\n\r\n0 0 0\r\n2 0 0 # here\r\n2 1 0\r\n0 1 0\r\n4 0 1 2 3\r\n",
        b"OFF\r4 2 0\r0 0 0\r2 0 0\r2 1 0\r0 1 0\r3 0\r1 2\r3\r0 2\r3\r",
        b"COFF 4 2\n0 0 0 9 9 9\n2 0 0 9 9 9\n2 1 0 9 9 9\n0 1 0 9 9 9\n3 0 1 2 .5 .5 .5\n3 0 2\n3 1 1 1\n",
        b"5 2 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\nnan 0 0\n2 0 1\n4 0 1 2 3\n",
    ],
    ids=["fused", "comments", "wrapped", "colours", "no keyword, an edge and an unused NaN"],
)
def test_off_dialects(data):
    assert area("a.off", data) == pytest.approx(2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_obj_indices_count_back_from_their_own_line(encoding):
    text = (
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf -3//1 -2//1 -1//1\ng the café of f 1 2 3\n"
        "v 0 0 1\nv 2 0 1 .5 .5 .5\n\tv 0 2 1\nf -3/1 5/1/1 \\\n -1\nl 1 2\n"
    )
    assert area("a.obj", text.encode(encoding)) == pytest.approx(0.5 + 2)


def test_binary_stl_may_start_with_solid_and_end_with_padding():
    assert area("a.stl", b"solid" + exported(WEDGE, "stl")[5:] + bytes(7)) == pytest.approx(9)


def test_text_stl_cut_in_its_second_solid():
    solid = exported(WEDGE, "stl_ascii") + b"\n"
    assert area("a.stl", solid * 2) == pytest.approx(18)
    with pytest.raises(InvalidInput, match="truncated"):
        read_mesh("a.stl", solid + solid[:200])


def two_instances():
    scene = trimesh.Scene()
    scene.add_geometry(
        to_trimesh(WEDGE), node_name="parent", geom_name="wedge", transform=np.diag([2, 2, 2, 1])
    )
    shift = trimesh.transformations.translation_matrix([0, 0, 5])
    scene.graph.update("child", "parent", matrix=shift, geometry="wedge")
    return scene.export(file_type="glb")


def test_glb_applies_nested_transforms_to_instances():
    mesh = to_trimesh(read_mesh("a.glb", two_instances()))
    assert mesh.area == pytest.approx(2 * 4 * 9)
    np.testing.assert_allclose(mesh.bounds, [[0, 0, 0], [6, 4, 12]])


def test_glb_counts_instances_against_the_limit(monkeypatch):
    monkeypatch.setattr("truemap.meshes.mesh.LIMITS", Limits(faces=7))
    with pytest.raises(InvalidInput, match="8 triangles"):
        read_mesh("a.glb", two_instances())


def edited_glb(edit):
    data = exported(WEDGE, "glb")
    end = 20 + int.from_bytes(data[12:16], "little")
    description = json.loads(data[20:end])
    edit(description)
    text = json.dumps(description).encode()
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(data) - end, len(text), b"JSON")
    return header + text + data[end:]


def test_glb_never_reads_another_file(tmp_path):
    outside = tmp_path / "wedge.bin"
    outside.write_bytes(exported(WEDGE, "glb").partition(b"BIN\0")[2])
    with pytest.raises(InvalidInput, match="in another file"):
        read_mesh("a.glb", edited_glb(lambda glb: glb["buffers"][0].update(uri=str(outside))))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda glb: glb.update(extensionsRequired=["EXT_meshopt_compression"]), "meshopt-compressed"),
        (lambda glb: glb.update(extensionsUsed=["EXT_mesh_gpu_instancing"]), "gpu_instancing"),
        (lambda glb: glb["meshes"][0]["primitives"][0].update(mode=0), "point cloud"),
        (lambda glb: glb["meshes"][0]["primitives"][0].update(mode=6), "triangle fans"),
        (lambda glb: [accessor.update(sparse={}) for accessor in glb["accessors"]], "sparse"),
    ],
)
def test_glb_features_that_would_give_a_wrong_shape_are_refused(edit, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_mesh("a.glb", edited_glb(edit))
