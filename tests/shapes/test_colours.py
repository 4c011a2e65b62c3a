"""One wedge, painted in each format."""

import io
from base64 import b64encode

import numpy as np
import pytest
import trimesh
from PIL import Image

from tests.meshes.scenes import INDICES, POSITIONS, WEDGE_3MF, collada, embedded, gltf_parts, three_mf
from tests.meshes.shapes import WEDGE, zipped
from truemap.meshes.archives import members
from truemap.meshes.read import read_mesh
from truemap.shapes.relations import Painted, relate
from truemap.shapes.shape import Shape

RED, BLUE = (255, 0, 0), (0, 0, 255)
CORNERS = "".join(f"v {x} {y} {z}\n" for x, y, z in WEDGE.vertices)


def unit(colour):
    return [value / 255 for value in colour]


def words(values):
    return " ".join(map(str, values))


def atlas(left, right=(0, 255, 0)):
    file = io.BytesIO()
    Image.fromarray(np.uint8([[left, right]])).save(file, "png")
    return file.getvalue()


def gltf(material, arrays=(), attributes=None, **fields):
    primitive = {"attributes": {"POSITION": 0, **(attributes or {})}, "indices": 1, "material": 0}
    meshes = [{"primitives": [primitive]}]
    return embedded(*gltf_parts((POSITIONS, INDICES, *arrays), meshes=meshes, materials=[material], **fields))


def textured_gltf(uri, u=0.25):
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    uvs = np.full((4, 2), u, np.float32)
    return gltf(material, [uvs], {"TEXCOORD_0": 2}, textures=[{"source": 0}], images=[{"uri": uri}])


def obj(material="paint", u=0.25):
    faces = "".join(f"f {words(f'{corner + 1}/-1' for corner in face)}\n" for face in WEDGE.faces)
    return f"mtllib my parts.mtl\n{CORNERS}vt {u} 0.5\nusemtl {material}\n{faces}"


def ply(colour):
    return trimesh.Trimesh(WEDGE.vertices, WEDGE.faces, vertex_colors=colour).export(file_type="ply")


def off(colour):
    faces = "".join(f"3 {words(face)} {words(colour)}\n" for face in WEDGE.faces)
    return f"OFF\n4 4 0\n{CORNERS.replace('v ', '')}{faces}"


def dae(colour):
    binding = "<instance_material symbol='s' target='#m'/>"
    binding = f"<bind_material><technique_common>{binding}</technique_common></bind_material>"
    libraries = (
        "<library_materials><material id='m'><instance_effect "
        "url='#e'/></material></library_materials><library_effects><effect "
        f"id='e'><diffuse><color>{words(unit(colour))} 1</color></diffuse></effect></library_effects>"
    )
    nodes = f"<node><instance_geometry url='#g'>{binding}</instance_geometry></node>"
    return collada(nodes, libraries=libraries).replace(b"<triangles ", b"<triangles material='s' ")


def coloured_3mf(colour):
    group = f"<basematerials id='9'><base displaycolor='#{bytes(colour).hex()}'/></basematerials>"
    return three_mf(group + WEDGE_3MF.replace("id='1'", "id='1' pid='9' pindex='0'"))


PAINTED = {
    "gltf factor": lambda colour: {
        "a.gltf": gltf({"pbrMetallicRoughness": {"baseColorFactor": [*unit(colour), 1]}})
    },
    "gltf vertices": lambda colour: {"a.gltf": gltf({}, [np.float32([unit(colour)] * 4)], {"COLOR_0": 2})},
    "gltf texture": lambda colour: {
        "a.gltf": textured_gltf(f"data:image/png;base64,{b64encode(atlas(colour)).decode()}")
    },
    "gltf beside": lambda colour: {"a.gltf": textured_gltf("t/a%20b.png"), "t/a b.png": atlas(colour)},
    "obj": lambda colour: {"a.obj": obj(), "my parts.mtl": f"newmtl paint\nKd {words(unit(colour))}\n"},
    "obj texture": lambda colour: {
        "a.obj": obj(),
        "my parts.mtl": "newmtl paint\r\nKd 0.8 0.8 0.8\r\nmap_Kd -bm 1 t\\a.png\r\n",
        "t/a.png": atlas(colour),
    },
    "ply": lambda colour: {"a.ply": ply(colour)},
    "off": lambda colour: {"a.off": off(colour)},
    "dae": lambda colour: {"a.dae": dae(colour)},
    "3mf": lambda colour: {"a.3mf": coloured_3mf(colour)},
}


def painted(files):
    [(name, data)] = members("a.zip", io.BytesIO(zipped(files)))
    return Painted(Shape(read_mesh(name, data)))


def relation(first, second):
    return relate(painted(first), painted(second), 0.0025).relation


@pytest.mark.parametrize("kind", PAINTED)
def test_each_format_gives_its_colours(kind):
    red = PAINTED[kind](RED)
    wedge = painted(red)
    assert np.allclose(wedge.colouring.at(wedge.shape.samples).colours, [1, 0, 0, 1])
    assert relation(red, PAINTED[kind](BLUE)) == "recolored"
    assert relation(red, PAINTED["ply"](RED)) == "same"
    assert (
        relation(red, {"a.stl": trimesh.Trimesh(WEDGE.vertices, WEDGE.faces).export(file_type="stl")})
        == "same"
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"a.obj": obj("red")}, {"a.obj": obj("blue")}, "recolored"),
        ({"a.obj": obj("red.001")}, {"a.obj": obj("red.002")}, "same"),
        ({"a.obj": obj(u=0.25)}, {"a.obj": obj(u=0.3)}, "recolored"),
        ({"a.gltf": textured_gltf("oak.png")}, {"a.gltf": textured_gltf("ash.png")}, "recolored"),
        ({"a.gltf": textured_gltf("a.png", 0.25)}, {"a.gltf": textured_gltf("a.png", 0.75)}, "recolored"),
        ({"a.obj": obj()}, PAINTED["ply"](RED), "same"),
        (
            {"a.gltf": gltf({})},
            {"a.gltf": gltf({"pbrMetallicRoughness": {"metallicFactor": 0}})},
            "recolored",
        ),
        (
            {"a.gltf": gltf({})},
            {"a.gltf": gltf({"pbrMetallicRoughness": {"baseColorFactor": "red"}})},
            "recolored",
        ),
        (
            {"a.gltf": gltf({})},
            {"a.gltf": gltf({"pbrMetallicRoughness": {"baseColorTexture": {"index": 7}}})},
            "recolored",
        ),
    ],
    ids=range(9),
)
def test_what_is_not_at_hand_is_compared_by_its_name_and_its_place(first, second, expected):
    assert relation(first, second) == expected


def test_the_same_colours_in_other_places_are_another_look():
    def two_tone(*colours):
        return {
            "a.ply": trimesh.Trimesh(WEDGE.vertices, WEDGE.faces, face_colors=colours).export(file_type="ply")
        }

    assert relation(two_tone(RED, RED, BLUE, BLUE), two_tone(BLUE, BLUE, RED, RED)) == "recolored"
