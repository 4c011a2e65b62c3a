"""glTF, 3MF and COLLADA: their transforms, instances and dialects."""

import numpy as np
import pytest

from tests.meshes import scenes
from tests.meshes.scenes import (
    INDICES,
    POSITIONS,
    WEDGE_3MF,
    collada,
    embedded,
    gltf_parts,
    model_3mf,
    three_mf,
)
from tests.meshes.shapes import ELL, WEDGE, draco, to_trimesh, triangles, zipped
from truemap.contract.errors import InvalidInput
from truemap.contract.limits import Limits
from truemap.meshes import limits as mesh_limits
from truemap.meshes.mesh import Mesh
from truemap.meshes.read import read_mesh

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]
X, Y, Z = WEDGE.vertices.T
# The wedge with x doubled, turned a quarter about Z and lifted by 5, beside itself; then both moved by 1.
PAIR = sorted(
    triangles(Mesh(np.column_stack([1 - Y, 2 * X, Z + 5]), WEDGE.faces))
    + triangles(Mesh(np.column_stack([X + 1, Y, Z]), WEDGE.faces))
)
MOVES = {"scale": [2, 1, 1], "rotation": QUARTER_TURN, "translation": [0, 0, 5]}
SHIFT = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]
GPU_MOVES = [
    np.float32([[2, 1, 1], [1, 1, 1]]),
    np.float32([QUARTER_TURN, [0, 0, 0, 1]]),
    np.float32([[0, 0, 5], [0, 0, 0]]),
]
GPU_INSTANCES = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 2, "ROTATION": 3, "TRANSLATION": 4}}}
COMPONENTS = """<object id='1'><components><component p:path='/3D/Objects/Zo%C3%AB.model' objectid='1'/>
    <component p:path='/3D/Objects/Zo%C3%AB.model' objectid='1' transform='0 2 0 -1 0 0 0 0 1 0 0 5'/>
    </components></object>"""
PAIRS = {
    "nodes.gltf": embedded(
        *gltf_parts(nodes=[{"mesh": 0, "matrix": SHIFT, "camera": 0, "children": [1]}, {"mesh": 0, **MOVES}])
    ),
    "instances.gltf": embedded(
        *gltf_parts(
            [POSITIONS, INDICES, *GPU_MOVES],
            nodes=[{"mesh": 0, "matrix": SHIFT, "extensions": GPU_INSTANCES}],
        )
    ),
    "parts.3mf": zipped(
        {
            "_rels/.rels": "<all><Relationship Type='a/3dmodel' Target='/Root.model'/></all>",
            "root.model": model_3mf(COMPONENTS, "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 1 0 0'/>"),
            "3D/Objects/Zoë.model": model_3mf(),
        }
    ),
    "nodes.dae": collada(
        """<node><matrix>1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url='#wedge'/>
        <node><translate>0 0 5</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>
        <instance_node url='#wedge'/></node></node>""",
        libraries="<library_nodes><node id='wedge'><instance_geometry url='#g'/></node></library_nodes>",
    ),
}


def read_gltf(description, buffer):
    return read_mesh("a.gltf", embedded(description, buffer))


@pytest.mark.parametrize("name", PAIRS)
def test_nested_transforms_are_applied_to_instances(name):
    assert triangles(read_mesh(name, PAIRS[name]), digits=5) == PAIR


@pytest.mark.parametrize("kind", ["gltf", "3mf", "dae"])
def test_instances_are_counted_before_they_are_made(monkeypatch, kind):
    assert len(read_mesh(*scenes.doubled(kind, 5)).faces) == 4 * 2**5
    with pytest.raises(InvalidInput, match="more than 5,000,000 nodes after instancing"):
        read_mesh(*scenes.doubled(kind, 100))
    monkeypatch.setattr(mesh_limits, "LIMITS", Limits(faces=127))
    with pytest.raises(InvalidInput, match="128 triangles, and the limit is 127"):
        read_mesh(*scenes.doubled(kind, 5))


@pytest.mark.parametrize(
    ("name", "limits", "cause"),
    [
        ("nodes.gltf", Limits(scene_items=20), "more than 20 JSON values"),
        ("nodes.dae", Limits(scene_items=20), "more than 20 XML tags"),
        ("parts.3mf", Limits(scene_items=2), "more than 2 objects"),
        ("parts.3mf", Limits(mesh_bytes=len(PAIRS["parts.3mf"])), "unpacks to at least"),
    ],
)
def test_limits_on_what_is_parsed(monkeypatch, name, limits, cause):
    monkeypatch.setattr(mesh_limits, "LIMITS", limits)
    with pytest.raises(InvalidInput, match=cause):
        read_mesh(name, PAIRS[name])


@pytest.mark.parametrize(
    ("mode", "faces"), [(5, [[0, 1, 2], [1, 2, 3]]), (6, [[0, 1, 2], [0, 2, 3]])], ids=["strip", "fan"]
)
def test_gltf_strips_and_fans(mode, faces):
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}, "mode": each} for each in (mode, 0, 1)]}]
    assert triangles(read_gltf(*gltf_parts(meshes=meshes))) == triangles(
        Mesh(WEDGE.vertices, np.array(faces))
    )


def test_gltf_normalised_positions_with_padding_between_them():
    description, buffer = gltf_parts(
        [np.int16([[0, 0, 0, 9], [32767, 0, 0, 9], [0, -32768, 0, 9]]), INDICES[:3]]
    )
    description["accessors"][0] |= {"type": "VEC3", "normalized": True}
    description["bufferViews"][0]["byteStride"] = 8
    assert read_gltf(description, buffer).vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, -1, 0]]


@pytest.mark.parametrize("base", [{"bufferView": 0}, {}], ids=["over data", "over zeros"])
def test_gltf_sparse_positions(base):
    description, buffer = gltf_parts([2 * POSITIONS, INDICES, POSITIONS[1:], np.uint8([[1], [2], [3]])])
    sparse = {"count": 3, "values": {"bufferView": 2}, "indices": {"bufferView": 3, "componentType": 5121}}
    description["accessors"][0] = {
        "componentType": 5126,
        "count": 4,
        "type": "VEC3",
        "sparse": sparse,
        **base,
    }
    assert triangles(read_gltf(description, buffer)) == triangles(WEDGE)


def test_gltf_with_draco():
    description, buffer = gltf_parts([np.frombuffer(draco(WEDGE), np.uint8)[:, None]])
    description["accessors"] = [{"componentType": 5126, "count": 4, "type": "VEC3"}]
    compressed = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
    description["meshes"][0]["primitives"][0]["extensions"] = compressed
    assert triangles(read_gltf(description, buffer), digits=4) == triangles(WEDGE)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda gltf: gltf.update(extensionsRequired=["EXT_meshopt_compression"]), "meshopt-compressed"),
        (lambda gltf: gltf["meshes"][0]["primitives"][0].update(mode=0), "point cloud"),
        (lambda gltf: gltf["nodes"][0].update(children=[0]), "contains itself"),
        (lambda gltf: gltf["nodes"][0].update(scale=[1, 1, np.nan]), "NaN"),
        (lambda gltf: gltf["accessors"][0].update(count=5), "declares 5 values"),
        (lambda gltf: gltf["accessors"][0].update(count=10**9), "1,000,000,000 vertices"),
        (lambda gltf: gltf["accessors"][1].update(count=3 * 10**9), "1,000,000,000 triangles"),
        (lambda gltf: gltf["accessors"][0].pop("bufferView"), "no data"),
        (lambda gltf: gltf["bufferViews"][1].update(byteLength=99), "truncated"),
    ],
)
def test_gltf_that_would_give_a_wrong_shape_is_refused(edit, cause):
    description, buffer = gltf_parts()
    edit(description)
    with pytest.raises(InvalidInput, match=cause):
        read_gltf(description, buffer)


@pytest.mark.parametrize(
    ("faces", "area"),
    [
        ("<polylist count='2'>{input}<vcount>6 3</vcount><p>0 1 2 3 4 5 0 1 2</p></polylist>", 3.5),
        ("<polygons count='1'>{input}<p>0 1 2 3 4 5</p></polygons><triangles count='0'/>", 3),
        ("<trifans count='1'>{input}<p>5 0 1 2 3 4</p></trifans><linestrips/>", 3),
        ("<tristrips count='1'>{input}<p>0 1 5 2</p></tristrips>", 1.5),
    ],
)
def test_collada_polygons_far_from_the_origin(faces, area):
    data = collada(vertices=np.add(ELL, 1e9), faces=faces)
    assert to_trimesh(read_mesh("a.dae", data)).area == pytest.approx(area)


def test_collada_with_a_lost_material_or_no_scene():
    material = """<bind_material><technique_common>
        <instance_material target='#lost'/></technique_common></bind_material>"""
    library = collada().partition(b"<library_visual_scenes>")[0] + b"</COLLADA>"
    for data in (
        collada(f"<node><instance_geometry url='#g'>{material}</instance_geometry></node>"),
        library,
    ):
        assert triangles(read_mesh("a.dae", data)) == triangles(WEDGE)


def test_a_collada_skin_stands_in_its_bind_pose():
    def source(name, kind, values):
        access = "<technique_common><accessor><param name='X'/></accessor></technique_common>"
        return f"<source id='{name}'><{kind}_array>{values}</{kind}_array>{access}</source>"

    skin = f"""<library_controllers><controller id='c'><skin source='#g'>
        <bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>
        {source("j", "Name", "hip")}{source("m", "float", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1")}
        {source("w", "float", "1")}
        <joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#m'/></joints>
        <vertex_weights><input semantic='JOINT' source='#j' offset='0'/>
        <input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v>
        </vertex_weights></skin></controller></library_controllers>"""
    data = collada("<node><instance_controller url='#c'/></node>", libraries=skin)
    assert triangles(read_mesh("a.dae", data)) == triangles(Mesh(2 * WEDGE.vertices, WEDGE.faces))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.dae", collada(vertices=WEDGE.vertices * [1, 1, np.nan]), "NaN"),
        ("a.dae", collada(faces="<triangles>{input}<p>0 1 -2</p></triangles>"), "out of range"),
        ("a.dae", collada(faces="<polygons>{input}<ph/></polygons>"), "holes"),
        ("a.dae", collada("<node><instance_geometry url='other.dae#g'/></node>"), "other.dae"),
        ("a.dae", collada("<node/>"), "no faces"),
        ("a.3mf", three_mf(build="<item objectid='2'/>"), "lacks its object '2'"),
        ("a.3mf", three_mf(build="<item p:path='/b.model' objectid='1'/>"), "lacks its part 'b.model'"),
        ("a.3mf", three_mf(WEDGE_3MF.replace("v1='1'", "v1='4'")), "out of range"),
        ("a.3mf", three_mf("<object id='1'><component objectid='1'/></object>"), "contains itself"),
        ("a.3mf", zipped({"3D/3dmodel.model": model_3mf()[:-8]}), "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(name, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_mesh(name, data)


def test_no_format_reads_a_file_that_it_names(tmp_path):
    """Each would be a whole wedge if it did."""
    doctype = "<!DOCTYPE a [<!ENTITY outside SYSTEM '{}'>]>".format
    (tmp_path / "object").write_text(WEDGE_3MF)
    (tmp_path / "numbers").write_text(" ".join(map(str, WEDGE.vertices.ravel())))
    (tmp_path / "wedge.bin").write_bytes(gltf_parts()[1])
    files = [
        (
            "a.3mf",
            zipped({"3D/3dmodel.model": doctype(tmp_path / "object") + model_3mf("&outside;")}),
            "DOCTYPE",
        ),
        ("a.dae", doctype(tmp_path / "numbers").encode() + collada(vertices=["&outside;"]), "DOCTYPE"),
        ("a.gltf", scenes.gltf_and_buffer(str(tmp_path / "wedge.bin"))[0], "missing"),
        (str(tmp_path / "a.gltf"), scenes.gltf_and_buffer("wedge.bin")[0], "missing"),
    ]
    for name, data, cause in files:
        with pytest.raises(InvalidInput, match=cause):
            read_mesh(name, data)
