import json
from io import BytesIO

import pytest
import trimesh

from tests.meshes.scenes import INDICES, POSITIONS, gltf_and_buffer, gltf_parts
from tests.meshes.shapes import WEDGE, from_trimesh, triangles
from tests.meshes.test_archives import packed, unpacked
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes import limits, side_files
from truemap.meshes.read import read_mesh
from truemap.meshes.side_files import SideFiles

SCENE, BUFFER = gltf_and_buffer("a.bin")


def joined(scene, *files):
    return SideFiles((path, lambda data=data: data) for path, data in files).joined("x/a.gltf", lambda: scene)


@pytest.mark.parametrize("kind", ["zip", "tar.xz"])
def test_each_gltf_file_in_an_archive_finds_its_own_buffer(kind):
    doubled = gltf_parts([2 * POSITIONS, INDICES])[1]
    files = {"1/a.bin": BUFFER, "2/a.gltf": SCENE, "1/a.gltf": SCENE, "3/a.gltf": SCENE, "2/a.bin": doubled}
    found = unpacked(kind, packed(kind, files))
    assert "'a.bin', which is missing" in str(found.pop("3/a.gltf"))
    sizes = {path: read_mesh(path, data).vertices.max() for path, data in found.items()}
    assert sizes == {"1/a.gltf": 3, "2/a.gltf": 6}


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("my%20scene.bin", "x/my scene.bin"),
        ("./Data\\A.BIN", "./x/data/a.bin"),
        ("../shared/a.dat", "shared/a.dat"),
        ("Zoë.bin", "x/Zoe\u0308.bin"),
    ],
)
def test_names_as_exporters_and_file_systems_write_them(uri, path):
    assert triangles(read_mesh("a.gltf", joined(gltf_and_buffer(uri)[0], (path, BUFFER)))) == triangles(WEDGE)


def test_several_buffers_become_one_glb_that_trimesh_reads():
    description = gltf_parts(buffers=[{"uri": "a.bin"}, {"uri": "A.bin"}])[0]
    description["bufferViews"][1] |= {"buffer": 1, "byteOffset": 2}
    files = ("x/a.bin", POSITIONS.tobytes() + b"1"), ("x/A.bin", b"12" + INDICES.tobytes())
    loaded = trimesh.load_mesh(BytesIO(joined(json.dumps(description).encode(), *files)), file_type="glb")
    assert triangles(from_trimesh(loaded)) == triangles(WEDGE)


@pytest.mark.parametrize(
    ("files", "cause"),
    [([("x/a.bin", BUFFER[:-1])], "truncated"), ([("x/a.bin", BUFFER)] * 2, "Several files are named")],
)
def test_a_buffer_that_may_be_wrong_is_refused(files, cause):
    with pytest.raises(InvalidInput, match=cause):
        joined(SCENE, *files)


def test_buffers_count_against_the_limits(monkeypatch):
    monkeypatch.setattr(side_files, "LIMITS", Limits(archive_bytes=100))
    found = unpacked("zip", packed("zip", {"a.bin": BUFFER, **{f"{n}.gltf": SCENE for n in range(3)}}))
    assert [isinstance(content, bytes) for content in found.values()] == [True, True, False]
    assert "more than 100 bytes" in str(found["2.gltf"])
    monkeypatch.setattr(limits, "LIMITS", Limits(mesh_bytes=71))
    with pytest.raises(InvalidInput, match="72 bytes, and the limit is 71"):
        joined(SCENE, ("x/a.bin", BUFFER))
