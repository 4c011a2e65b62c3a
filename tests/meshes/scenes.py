"""Small glTF, 3MF and COLLADA files, written by hand for the tests of this folder."""

import json
from base64 import b64encode

import numpy as np

from tests.meshes.shapes import WEDGE, zipped

COMPONENT_TYPES = {"int16": 5122, "uint8": 5121, "uint16": 5123, "float32": 5126}
POSITIONS, INDICES = WEDGE.vertices.astype(np.float32), WEDGE.faces.astype(np.uint16).reshape(-1, 1)


def gltf_parts(arrays=(POSITIONS, INDICES), **fields):
    """A description with an accessor for each array, and its buffer. By default it shows the wedge."""
    starts = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {
                "bufferView": index,
                "componentType": COMPONENT_TYPES[array.dtype.name],
                "count": len(array),
                "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}[array.shape[1]],
            }
            for index, array in enumerate(arrays)
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
            for start, array in zip(starts, arrays, strict=False)
        ],
        **fields,
    }, b"".join(array.tobytes() for array in arrays)


def embedded(description, buffer):
    uri = f"data:application/octet-stream;base64,{b64encode(buffer).decode()}"
    return json.dumps(description | {"buffers": [{"uri": uri, "byteLength": len(buffer)}]}).encode()


def gltf_and_buffer(uri, **fields):
    description, buffer = gltf_parts(**fields)
    return json.dumps(description | {"buffers": [{"uri": uri, "byteLength": len(buffer)}]}).encode(), buffer


WEDGE_3MF = (
    "<object id='1'><mesh><vertices>"
    + "".join(f"<vertex x='{x}' y='{y}' z='{z}'/>" for x, y, z in WEDGE.vertices)
    + "</vertices><triangles>"
    + "".join(f"<triangle v1='{a}' v2='{b}' v3='{c}'/>" for a, b, c in WEDGE.faces)
    + "</triangles></mesh></object>"
)


def model_3mf(resources=WEDGE_3MF, build="<item objectid='1'/>"):
    body = f"<resources>{resources}</resources><build>{build}</build>"
    return f"<model xmlns='core' xmlns:p='production'>{body}</model>"


def three_mf(*args, **options):
    return zipped({"3D/3dmodel.model": model_3mf(*args, **options)})


def collada(
    nodes="<node><instance_geometry url='#g'/></node>",
    vertices=WEDGE.vertices,
    faces="<triangles count='4'>{input}<p>0 2 1 0 1 3 1 2 3 0 3 2</p></triangles>",
    libraries="",
):
    faces = faces.format(input="<input semantic='VERTEX' source='#v' offset='0'/>")
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array id="f">{" ".join(map(str, np.ravel(vertices)))}</float_array>
        <technique_common><accessor source="#f" stride="3">
          <param name="X"/><param name="Y"/><param name="Z"/>
        </accessor></technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{faces}
    </mesh></geometry></library_geometries>{libraries}
    <library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>""".encode()


def doubled(kind, times):
    """The name and content of a file in which each level shows the one below twice."""
    levels = range(1, times + 1)
    if kind == "gltf":
        nodes = [{"mesh": 0}]
        for _ in levels:
            below = len(nodes) - 1
            nodes += [{"children": [below]}, {"children": [below]}, {"children": [below + 1, below + 2]}]
        return "a.gltf", embedded(*gltf_parts(nodes=nodes, scenes=[{"nodes": [len(nodes) - 1]}]))
    if kind == "3mf":
        twice = {n + 1: 2 * f"<component objectid='{n}'/>" for n in levels}
        objects = "".join(
            f"<object id='{n}'><components>{each}</components></object>" for n, each in twice.items()
        )
        return "a.3mf", three_mf(WEDGE_3MF + objects, f"<item objectid='{times + 1}'/>")
    twice = {n: 2 * f"<instance_node url='#n{n - 1}'/>" for n in levels}
    nodes = "".join(f"<node id='n{n}'>{each}</node>" for n, each in twice.items())
    library = f"<library_nodes><node id='n0'><instance_geometry url='#g'/></node>{nodes}</library_nodes>"
    return "a.dae", collada(f"<node><instance_node url='#n{times}'/></node>", libraries=library)
