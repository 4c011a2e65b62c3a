import gzip
import stat
import struct
import tarfile
import tracemalloc
import zipfile
from io import BytesIO

import numpy as np
import pytest

from tests.meshes.shapes import zipped
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes import archives, limits, zips
from truemap.meshes.archives import folder_label, is_archive, members
from truemap.meshes.read import READERS

KINDS = ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz"]
FILES = {f"chair/{index}.off": np.random.default_rng(index).bytes(700) for index in range(3)}


def packed(kind, files):
    """The files, beside a folder and a link that are both named like meshes."""
    buffer = BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.mkdir("folder.obj")
            link = zipfile.ZipInfo("link.off")
            link.external_attr = stat.S_IFLNK << 16
            archive.writestr(link, "chair/0.off")
            for path, data in files.items():
                archive.writestr(path, data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:" + kind[4:]) as archive:
            for path, entry_type in {"folder.obj": tarfile.DIRTYPE, "link.off": tarfile.SYMTYPE}.items():
                info = tarfile.TarInfo(path)
                info.type = entry_type
                archive.addfile(info)
            for path, data in files.items():
                info = tarfile.TarInfo(path)
                info.size = len(data)
                archive.addfile(info, BytesIO(data))
    return buffer.getvalue()


def unpacked(kind, data):
    return dict(members(f"a.{kind}", BytesIO(data)))


def test_archives_are_known_by_suffix():
    assert all(map(is_archive, ["a.ZIP", "a.tar", "a.Tar.Gz", "a.tgz", "a.tar.bz2", "a.tar.xz"]))
    assert not any(map(is_archive, ["a.off", "zip", "a.zip.obj"]))


def test_every_format_with_a_reader_is_unpacked():
    assert set(archives.READABLE) == set(READERS)


@pytest.mark.parametrize(
    ("path", "label"),
    [("set/chair/train/a.off", "chair"), ("Test/sofa/a.off", "sofa"), ("test/a.off", None), ("a.off", None)],
)
def test_folder_label(path, label):
    assert folder_label(path) == label


@pytest.mark.parametrize("kind", KINDS)
def test_meshes_are_kept_and_clutter_is_not(kind):
    kept = ["Zoë/B.STL", "c.fbx", "d.gltf", "inner.zip"]
    clutter = ["__MACOSX/a.off", "x/._a.off", ".git/a.obj", "README.md", "a.mtl", "wood.png"]
    found = unpacked(kind, packed(kind, {path: path.encode() for path in ["./a.off", *clutter, *kept]}))
    assert found == {"a.off": b"./a.off", **{path: path.encode() for path in kept}}


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_archive_is_never_taken_for_a_smaller_one(kind):
    data = packed(kind, FILES)
    end = len(data.rstrip(b"\0")) if kind == "tar" else len(data)
    for length in [*range(0, end, 128), end - 1]:
        with pytest.raises(InvalidInput, match="damaged or truncated"):
            unpacked(kind, data[:length])


def test_a_garbled_tar_header_is_not_taken_for_the_end():
    with pytest.raises(InvalidInput, match="garbled"):
        unpacked("tar", packed("tar", FILES).replace(b"chair/1", b"chair/X"))


def test_a_wrong_gzip_checksum_is_found():
    data = packed("tar.gz", FILES)
    with pytest.raises(InvalidInput, match="CRC"):
        unpacked("tar.gz", data[:-8] + bytes(4) + data[-4:])


def test_a_damaged_zip_entry_fails_alone():
    found = unpacked("zip", packed("zip", FILES).replace(FILES["chair/1.off"], bytes(700)))
    assert "CRC" in str(found.pop("chair/1.off"))
    assert found == {path: FILES[path] for path in ["chair/0.off", "chair/2.off"]}


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_an_archive_with_no_mesh_says_so(kind):
    with pytest.raises(InvalidInput, match="no mesh"):
        unpacked(kind, packed(kind, {"README": b"hello"}))


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(files=4), "more than 4 entries"), (Limits(archive_bytes=2000), "2,000 bytes")],
)
def test_limits_of_the_whole_are_met_before_the_first_file(monkeypatch, kind, limits, cause):
    monkeypatch.setattr(archives, "LIMITS", limits)
    with pytest.raises(InvalidInput, match=cause):
        next(members(f"a.{kind}", BytesIO(packed(kind, FILES))))


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_a_file_over_the_limit_fails_alone(monkeypatch, kind):
    monkeypatch.setattr(limits, "LIMITS", Limits(mesh_bytes=100))
    found = unpacked(kind, packed(kind, {"large.off": bytes(101), "small.off": bytes(100)}))
    assert "limit is 100" in str(found["large.off"])
    assert found["small.off"] == bytes(100)


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_one_name_in_two_folders_is_two_files(kind):
    files = {"a/model.obj": b"1", "b/deep/er/model.obj": b"2", "椅子/model.obj": b"3"}
    assert unpacked(kind, packed(kind, files)) == files


@pytest.mark.parametrize(
    ("path", "encoding"), [("椅子/Zoë.off", "utf-8"), ("Stühle\\Zoë.off", "cp437")], ids=["macOS", "Windows"]
)
def test_zip_names_that_state_no_encoding(path, encoding):
    written = path.encode(encoding)
    data = zipped({"x" * len(written): b"1"}).replace(b"x" * len(written), written)
    assert unpacked("zip", data) == {path.replace("\\", "/"): b"1"}


def test_a_tar_name_that_is_not_utf8_stays_in_its_folder():
    assert list(unpacked("tar", packed("tar", {"a/Zo\udceb.off": b"1"}))) == ["a/Zo\\xeb.off"]


def claiming(size, data):
    """The zip, with another unpacked size for its last entry."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_a_zip_entry_that_understates_its_size_is_not_unpacked_in_full(method):
    assert unpacked("zip", zipped(FILES, method)) == FILES
    data = claiming(10, zipped({"a.off": bytes(range(256)) * 32_000}, method))
    tracemalloc.start()
    found = unpacked("zip", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "CRC" in str(found["a.off"])
    assert peak < 4e6 + 2**23 * (method == zipfile.ZIP_LZMA)  # which has a dictionary


def test_a_zip_entry_that_overstates_its_size_is_refused_unread():
    found = unpacked("zip", claiming(2**31, zipped({"a.off": b"1", "b.off": b"2"})))
    assert (found["a.off"], "2,147,483,648 bytes, and the limit" in str(found["b.off"])) == (b"1", True)


def test_a_zip_directory_is_measured_before_it_is_read(monkeypatch):
    monkeypatch.setattr(zips, "LIMITS", Limits(files=2))
    with pytest.raises(InvalidInput, match="directory is larger than that of 2 entries"):
        unpacked("zip", zipped({f"{index}.off": b"" for index in range(30)}))


@pytest.mark.parametrize(
    ("entry_type", "size", "cause"),
    [
        (tarfile.REGTYPE, 2**40, "unpacks to more than"),
        (tarfile.REGTYPE, 2**29, "damaged or truncated"),
        (tarfile.XHDTYPE, 2**32, "damaged"),
        (tarfile.GNUTYPE_LONGNAME, 2**32, "damaged"),
    ],
)
def test_a_tar_header_that_claims_more_than_follows(entry_type, size, cause):
    info = tarfile.TarInfo("a.off")
    info.type, info.size = entry_type, size
    with pytest.raises(InvalidInput, match=cause):
        unpacked("tgz", gzip.compress(info.tobuf(tarfile.GNU_FORMAT) + bytes(2000)))
