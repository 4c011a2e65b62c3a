"""COLLADA through pycollada, which is given only the geometry and the scene."""

from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from typing import Any

import numpy as np
from collada import Collada, controller, scene
from collada.polylist import Polylist
from lxml import etree

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.formats import xml
from truemap.meshes.formats.dae_materials import materials_in, paint_of
from truemap.meshes.formats.polygons import triangulated
from truemap.meshes.formats.scene import Node, Part, flattened
from truemap.meshes.formats.text import numbers
from truemap.meshes.limits import check_item_count
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Material, Paint, PaintReader

# pycollada gives up on the shape if any of these is broken, as they often are.
NOT_SURFACE = (
    *("asset", "extra", "bind_material", "instance_camera", "instance_light", "lines", "linestrips"),
    *(f"library_{kind}" for kind in ("animations", "cameras", "effects", "images", "lights", "materials")),
)
CHUNK_BYTES = 2**20


def read_dae(data: bytes) -> Mesh:
    document = Collada(BytesIO(_surface_only(data)))
    shown = document.scene or next(iter(document.scenes), None)
    positions = cache(lambda source: numbers(source.xmlnode.findtext("{*}float_array")).reshape(-1, 3))
    materials = cache(lambda: materials_in(_parsed(data)))

    def read_paint(geometry: Any, primitive: Any) -> Paint:
        return paint_of(primitive, materials().get((geometry.id, primitive.material), Material()))

    @cache
    def converted(item: Any) -> Node:
        if hasattr(item, "primitives"):
            return Node(
                [
                    _part(each, positions, partial(read_paint, item, each))
                    for each in item.primitives
                    if len(each)
                ]
            )
        return Node(
            children=[(np.array([matrix], float), converted(child)) for matrix, child in _within(item)]
        )

    # A file with no scene is a library of shapes, which stand where they were modelled.
    roots = shown.nodes if shown else document.geometries
    return flattened(Node(children=[(np.eye(4)[None], converted(root)) for root in roots]))


def _parsed(data: bytes) -> Any:
    return xml.parsed(data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))


def _surface_only(data: bytes) -> bytes:
    check_item_count(data.count(b"<"), "XML tags")
    root = _parsed(data)
    if root.getroottree().docinfo.doctype:
        raise xml.has_entities()
    if (name := etree.QName(root).localname) != "COLLADA":
        raise InvalidInput(
            f"The file is XML of the kind {quoted(name)}, not COLLADA. Fetch or export it again."
        )
    if root.find(".//{*}ph") is not None:
        raise InvalidInput("The file has polygons with holes, which are not read. Export it as triangles.")
    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in NOT_SURFACE))
    if outside := root.xpath("//*[starts-with(local-name(), 'instance_')]/@url[not(starts-with(., '#'))]"):
        raise InvalidInput(f"The scene uses another file, {quoted(outside[0])}. Export it as one file.")
    for empty in root.findall(".//{*}mesh/*[@count='0']"):
        empty.getparent().remove(empty)
    if root.find(".//{*}node/{*}skew") is not None:
        raise InvalidInput("The scene has a <skew>, which is not read. Export it with baked matrices.")
    for lookat in root.findall(".//{*}node/{*}lookat"):
        _to_matrix(lookat)
    for mesh in root.iter("{*}mesh"):
        _pack_positions(mesh)
    return etree.tostring(root)


def _to_matrix(lookat: Any) -> None:
    """pycollada builds another matrix than the specification's, in which the node looks down its own -Z."""
    eye, interest, up = numbers(lookat.text).reshape(3, 3)
    back = eye - interest
    right = np.cross(up, back)
    axes = np.column_stack([right, np.cross(back, right), back])
    matrix = np.eye(4)
    matrix[:3, :3] = axes / np.linalg.norm(axes, axis=0)
    matrix[:3, 3] = eye
    lookat.tag = lookat.tag.replace("lookat", "matrix")
    lookat.text = " ".join(map(str, matrix.ravel()))


def _pack_positions(mesh: Any) -> None:
    """Leave only x, y and z in the array of positions, since pycollada ignores the accessor's layout."""
    by_url = {f"#{each.get('id')}": each for each in mesh.iter("{*}source", "{*}float_array")}
    for url in {each.get("source") for each in mesh.iterfind("{*}vertices/{*}input[@semantic='POSITION']")}:
        source = by_url[url]
        accessor = source.find(".//{*}accessor")
        if accessor is None:
            continue
        array = by_url.get(accessor.get("source"), source.find("{*}float_array"))
        params = accessor.findall("{*}param")
        # A parameter without a name is one to pass over.
        axes = [at for at, param in enumerate(params) if param.get("name")][:3]
        offset = int(accessor.get("offset", 0))
        stride = int(accessor.get("stride", len(params)))
        if (offset, stride, axes) == (0, 3, [0, 1, 2]) and array.getparent() is source:
            continue
        values = numbers(array.text)
        count = int(accessor.get("count"))
        if (
            len(axes) < 3
            or min(offset, stride - 3) < 0
            or offset + (count - 1) * stride + axes[-1] >= len(values)
        ):
            raise InvalidInput("The file's positions do not fit their accessor. Export it again.")
        positions = values[offset + stride * np.arange(count)[:, None] + axes]
        for skipped in set(params).difference(params[at] for at in axes):
            accessor.remove(skipped)
        accessor.attrib.update({"offset": "0", "stride": "3"})
        etree.strip_elements(source, "{*}float_array")
        etree.SubElement(source, array.tag).text = " ".join(map(str, positions.ravel().tolist()))


def _within(item: Any) -> list[tuple[Floats, Any]]:
    """What an item of the scene holds, each with the matrix that places it. Skins stay in their bind pose."""
    match item:
        case scene.NodeNode():
            return [(np.eye(4), item.node)]
        case scene.GeometryNode():
            return [(np.eye(4), item.geometry)]
        case scene.ControllerNode(controller=controller.Skin() as skin):
            return [(skin.bind_shape_matrix, skin.geometry)]
        case scene.ControllerNode():
            return [(np.eye(4), item.controller.source_geometry)]
    return [(item.matrix, child) for child in item.children]


def _part(primitive: Any, positions: Callable[[Any], Floats], read_paint: PaintReader) -> Part:
    sizes = primitive.vcounts if isinstance(primitive, Polylist) else np.full(len(primitive), 3)
    return Part(int(np.maximum(sizes - 2, 0).sum()), partial(_mesh, primitive, sizes, positions, read_paint))


def _mesh(primitive: Any, sizes: Any, positions: Callable[[Any], Floats], read_paint: PaintReader) -> Mesh:
    corners = np.ravel(primitive.vertex_index)
    if sizes.min() < 0 or sizes.sum() != len(corners):
        raise InvalidInput("The file's polygons do not have the corners that it declares. Export it again.")
    # The positions are read again, because pycollada rounds them to float32 and turns NaN into 0.
    return triangulated(
        positions(primitive.sources["VERTEX"][0][4]), corners, sizes.astype(np.int64), read_paint
    )
