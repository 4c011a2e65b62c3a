"""Mesh files that could give the wrong surface without any error."""

import numpy as np
import pytest
import trimesh

from tests.meshes.scenes import WEDGE_3MF, collada, embedded, gltf_parts, model_3mf
from tests.meshes.shapes import WEDGE, zipped
from truemap.contract.errors import InvalidInput
from truemap.meshes.read import read_mesh

TRIANGLES = WEDGE.vertices[WEDGE.faces]
SECOND = WEDGE_3MF.replace("id='1'", "id='2'")
BOTH = "<object id='3'><components><component objectid='1'/><component objectid='2'/></components></object>"
TWO_ITEMS = "<item objectid='1'/><item objectid='2'/>"
LATTICE = "http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02"


def triangles(name, data):
    mesh = read_mesh(name, data)
    return mesh.vertices[mesh.faces]


def prusa(kind):
    volume = f"<metadata type='volume' key='volume_type' value='{kind}'/>"
    config = f"<config><object id='1'><volume firstid='1' lastid='2'>{volume}</volume></object></config>"
    return zipped({"3D/3dmodel.model": model_3mf(), "Metadata/Slic3r_PE_model.config": config})


def orca(kind):
    config = f"<config><object id='3'><part id='1'/><part id='2' subtype='{kind}'/></object></config>"
    model = model_3mf(WEDGE_3MF + SECOND + BOTH, "<item objectid='3'/>")
    return zipped({"3D/3dmodel.model": model, "Metadata/model_settings.config": config})


@pytest.mark.parametrize("kind", ["ParameterModifier", "SupportBlocker", "SupportEnforcer"])
def test_prusas_helper_volumes_are_no_part_of_the_shape(kind):
    assert np.array_equal(triangles("a.3mf", prusa(kind)), TRIANGLES[[0, 3]])
    assert len(triangles("a.3mf", prusa("ModelPart"))) == 4


@pytest.mark.parametrize("kind", ["modifier_part", "support_blocker", "support_enforcer"])
def test_orcas_helper_parts_are_no_part_of_the_shape(kind):
    assert np.array_equal(triangles("a.3mf", orca(kind)), TRIANGLES)
    assert len(triangles("a.3mf", orca("normal_part"))) == 8


@pytest.mark.parametrize(
    "helper",
    [
        SECOND.replace("id='2'", "id='2' type='support'"),
        SECOND.replace("<mesh>", "<metadata name='cura:infill_mesh'>True</metadata><mesh>"),
    ],
    ids=["support", "cura"],
)
def test_a_helper_object_is_no_part_of_the_shape(helper):
    data = zipped({"3D/3dmodel.model": model_3mf(WEDGE_3MF + helper, TWO_ITEMS)})
    assert np.array_equal(triangles("a.3mf", data), TRIANGLES)


@pytest.mark.parametrize("data", [prusa("NegativeVolume"), orca("negative_part")], ids=["prusa", "orca"])
def test_a_negative_volume_is_refused(data):
    with pytest.raises(InvalidInput, match="negative volume"):
        read_mesh("a.3mf", data)


@pytest.mark.parametrize("slicer", ["prusa", "orca"])
@pytest.mark.parametrize("part", "ab")
def test_real_projects_give_their_plain_part(shared, slicer, part):
    names = [f"{slicer}-modifier-{part}.3mf", f"plain-part-{part}.stl"]
    project, plain = (triangles(name, (shared / "field" / name).read_bytes()) for name in names)
    assert np.allclose(project, plain)


@pytest.mark.parametrize(
    "model",
    [
        model_3mf().replace("<model ", f"<model xmlns:b='{LATTICE}' requiredextensions='b' "),
        model_3mf().replace("</mesh>", f"<beamlattice xmlns='{LATTICE}'/></mesh>"),
    ],
    ids=["declared", "undeclared"],
)
def test_an_extension_that_shapes_the_part_is_refused(model):
    with pytest.raises(InvalidInput, match=r"extension .*beamlattice"):
        read_mesh("a.3mf", zipped({"3D/3dmodel.model": model}))


def test_the_production_extension_may_be_required():
    uri = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
    model = model_3mf().replace("xmlns:p='production'", f"xmlns:p='{uri}' requiredextensions='p'")
    assert np.array_equal(triangles("a.3mf", zipped({"3D/3dmodel.model": model})), TRIANGLES)


@pytest.mark.parametrize(
    ("values", "accessor", "first_param"),
    [
        (np.column_stack([WEDGE.vertices, np.full((4, 3), 9)]), 'stride="6"', ""),
        (np.append([7, 8, 9], WEDGE.vertices), 'stride="3" offset="3"', ""),
        (np.column_stack([np.full(4, 9), WEDGE.vertices]), 'stride="4"', "<param/>"),
    ],
    ids=["stride", "offset", "unnamed"],
)
def test_colladas_accessor_says_where_the_positions_are(values, accessor, first_param):
    data = collada(vertices=values).replace(b'stride="3">', f'count="4" {accessor}>{first_param}'.encode())
    assert np.array_equal(triangles("a.dae", data), TRIANGLES)


def test_colladas_lookat_points_minus_z_at_the_target():
    """From (5, 0, 0) towards the origin with +Z up: x goes to +Y, y to +Z, and z to +X."""
    data = collada("<node><lookat>5 0 0  0 0 0  0 0 1</lookat><instance_geometry url='#g'/></node>")
    assert np.allclose(triangles("a.dae", data), TRIANGLES[..., [2, 0, 1]] + [5, 0, 0])


def test_a_skinned_mesh_ignores_the_transforms_of_its_nodes():
    nodes = [
        {"children": [1, 3], "scale": [1, 1, 5]},
        {"mesh": 0, "skin": 0, "scale": [3, 1, 1]},
        {},
        {"mesh": 0},
    ]
    data = embedded(*gltf_parts(nodes=nodes, skins=[{"joints": [2]}], scenes=[{"nodes": [0, 2]}]))
    found = sorted(triangles("a.gltf", data).reshape(2, 4, 3, 3), key=np.sum)
    assert np.allclose(found, [TRIANGLES, TRIANGLES * [1, 1, 5]])


@pytest.mark.parametrize("count", [0, 3])
def test_a_binary_stl_whose_count_is_too_small_is_refused(count):
    data = trimesh.Trimesh(WEDGE.vertices, WEDGE.faces).export(file_type="stl")
    with pytest.raises(InvalidInput, match=f"declares {count} triangles, but has room for 4"):
        read_mesh("a.stl", data[:80] + count.to_bytes(4, "little") + data[84:])
    assert len(triangles("a.stl", data + bytes(200))) == 4
