"""Any file is refused with a message, or gives a sound mesh."""

import re
from contextlib import suppress
from io import BytesIO
from random import Random

import numpy as np
import pytest

from tests.meshes.scenes import gltf_and_buffer, model_3mf
from tests.meshes.shapes import FILES, zipped
from tests.meshes.test_archives import packed
from tests.meshes.test_scenes import PAIRS
from truemap.contract.errors import InvalidInput
from truemap.meshes.archives import members
from truemap.meshes.read import read_mesh

SCRAPS = [b"", b"-", b"-1", b"0", b"9", b"\n", b" ", b".5", b"nan", b"1e999", b"99999999999", b"\xff", b"\0"]
SCRAPS += [b"#", b"null", b"[]", b"{}", b'""']
WORD = re.compile(rb'-?[\d.]+|"[^"]*"')
SCENE, BUFFER = gltf_and_buffer("a.bin")


def garbled(data, random):
    """With a few bytes, numbers or strings replaced."""
    for _ in range(random.randint(1, 2)):
        start = random.randrange(len(data))
        word = WORD.search(data, start) if random.random() < 0.5 else None
        start, end = word.span() if word else (start, start + random.randint(0, 1))
        data = data[:start] + random.choice([*SCRAPS, random.randbytes(1)]) + data[end:]
    return data


def check_mesh(name, data):
    with suppress(InvalidInput):
        mesh = read_mesh(name, data)
        assert np.isfinite(mesh.vertices).all()
        assert mesh.vertices.shape[1:] == mesh.faces.shape[1:] == (3,)
        assert np.array_equal(np.unique(mesh.faces), np.arange(len(mesh.vertices)))


def check_archive(name, data):
    with suppress(InvalidInput):
        for path, content in members(name, BytesIO(data)):
            if not isinstance(content, InvalidInput):
                check_mesh(path, content)


CASES = {
    **{kind: (data, lambda data, name=name: check_mesh(name, data)) for kind, (name, data) in FILES.items()},
    **{name: (data, lambda data, name=name: check_mesh(name, data)) for name, data in PAIRS.items()},
    "3mf model": (model_3mf().encode(), lambda data: check_mesh("a.3mf", zipped({"3D/3dmodel.model": data}))),
    "side file": (SCENE, lambda data: check_archive("a.zip", zipped({"a.gltf": data, "a.bin": BUFFER}))),
    "zip": (zipped({"a.gltf": SCENE, "a.bin": BUFFER}), lambda data: check_archive("a.zip", data)),
    "tar": (packed("tar", {"ë.off": b"1"})[:4096], lambda data: check_archive("a.tar", data)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", CASES)
def test_a_garbled_file_is_refused_or_sound(kind):
    (data, check), random = CASES[kind], Random(0)
    for _ in range(300):
        check(garbled(data, random))
