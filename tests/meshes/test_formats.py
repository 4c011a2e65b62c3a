import DracoPy
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.meshes.shapes import ELL, WEDGE, bottle, draco, exported, polygon_file, to_trimesh
from truemap.contract.errors import InvalidInput
from truemap.meshes.formats.draco import face_count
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


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian"])
def test_ply_strips_end_at_minus_one_and_with_their_row(encoding):
    vertices, strips = [[x, y, 0] for x in range(4) for y in (0, 1)], [[0, 1, 2, 3, -1, 4, 5, 6], [5, 6, 7]]
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex 8\nproperty int x\nproperty int y\nproperty int z\n"
        "element tristrips 2\nproperty list int int vertex_indices\nend_header\n"
    )
    rows = [*vertices, *([len(strip), *strip] for strip in strips)]
    text = "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
    body = text if encoding == "ascii" else np.concatenate(rows).astype("<i4").tobytes()
    assert area("a.ply", header.encode() + body) == pytest.approx(2)


@pytest.mark.parametrize(
    "options", [{}, {"preserve_order": True}, {"create_metadata": True}, {"compression_level": 10}]
)
def test_draco_faces_are_counted_from_the_header(options):
    data = draco(bottle(sides=40), **options)
    assert face_count(data) == len(read_mesh("a.drc", data).faces) == len(bottle(sides=40).faces)


def test_a_draco_point_cloud_says_so():
    with pytest.raises(InvalidInput, match="point cloud"):
        read_mesh("a.drc", DracoPy.encode(WEDGE.vertices))
