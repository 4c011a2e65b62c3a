import struct

import pytest

from tests.meshes.scenes import gltf_and_buffer
from truemap_client import mesh_files as module
from truemap_client.mesh_files import in_batches, mesh_files


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def batches(meshes):
    return [list(batch) for batch in in_batches(mesh_files(meshes, [".gltf", ".glb"]))]


def test_a_folder_of_gltf_files_is_embedded_with_its_buffers(client, name, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "BATCH_FILES", 1)
    scene, buffer = gltf_and_buffer("../data/Zoë%201.BIN")
    glb = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(scene), len(scene), b"JSON") + scene
    write(tmp_path, {"a/x.gltf": scene, "b/x.glb": glb, "data/Zoë 1.bin": buffer, "weights.bin": b"1"})
    assert batches(tmp_path) == [["./a/x.gltf", "data/Zoë 1.BIN"], ["./b/x.glb", "data/Zoë 1.BIN"]]
    result = client.embed(name, tmp_path)
    assert (result.embedded, result.failed, client.rows(name).ids) == (2, [], ["a/x.gltf", "b/x.glb"])


def test_buffers_of_one_name_go_in_separate_requests_and_never_alone(tmp_path):
    scene, buffer = gltf_and_buffer("scene.bin")
    write(tmp_path, {"a/a.gltf": scene, "a/scene.bin": buffer, "b/b.gltf": scene, "b/scene.bin": buffer})
    given = [tmp_path / name for name in ("a/scene.bin", "a/a.gltf", "b/b.gltf")]
    assert batches(given) == [["a.gltf", "scene.bin"], ["b.gltf", "scene.bin"]]


@pytest.mark.parametrize("uri", ["../private.bin", "{}/private.bin", "notes.txt", "lost.bin", "\0.bin"])
def test_only_buffers_within_the_folder_are_sent(tmp_path, uri):
    scene, buffer = gltf_and_buffer(uri.format(tmp_path))
    write(
        tmp_path,
        {"in/a.gltf": scene, "in/cut.gltf": scene[:99], "in/notes.txt": buffer, "private.bin": buffer},
    )
    assert batches(tmp_path / "in") == [["./a.gltf", "./cut.gltf"]]


def test_a_link_to_a_folder_above_sends_nothing_twice(tmp_path):
    (tmp_path / "a.off").touch()
    (tmp_path / "again").symlink_to(tmp_path)
    assert list(mesh_files(tmp_path, [".off"])) == ["./a.off"]
