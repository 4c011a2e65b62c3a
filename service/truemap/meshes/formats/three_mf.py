"""3MF, as a stream. trimesh unpacks the whole zip, and makes every instance before they can be counted."""

import re
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from io import BytesIO
from itertools import chain
from urllib.parse import unquote

import numpy as np

from truemap.contract.arrays import Mask
from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes import zips
from truemap.meshes.formats import xml
from truemap.meshes.formats.scene import Node, Part, flattened
from truemap.meshes.formats.slicers import CURA_HELPERS, SETTINGS_PARTS, HelperVolumes
from truemap.meshes.limits import check_byte_count, check_face_count, check_item_count, checked_corners
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Material, Paint

RELATIONSHIPS = "_rels/.rels"
USUAL_MODEL = "3d/3dmodel.model"
NODE_TAGS = (b"<object ", b"<component ", b"<item ")
KNOWN_EXTENSIONS = tuple(
    f"http://schemas.microsoft.com/3dmanufacturing/{name}/"
    for name in ("core", "production", "material", "trianglesets")
)
"""Those that are read, or that do not change the shape."""
EXTENSION_TAGS = ("beamlattice", "booleanshape", "displacementmesh", "levelset")
SLICERS_PAINT = ("paint_color", "mmu_segmentation")
HEX_COLOUR = re.compile(r"#([0-9a-fA-F]{2}){3,4}")
IDENTITY = "1 0 0 0 1 0 0 0 1 0 0 0"


def read_3mf(data: bytes) -> Mesh:
    try:
        archive = zips.open_zip(BytesIO(data))
    except zipfile.BadZipFile as error:
        raise InvalidInput(
            "The file is not a whole zip, as 3MF is. It is damaged or truncated: export or send it again."
        ) from error
    entries = {_part_name(zips.name_of(info)): info for info in archive.infolist()}
    helpers = HelperVolumes()
    package = _Package(helpers)
    unpacked = 0

    def read(name: str, target: _Package | HelperVolumes = package) -> None:
        nonlocal unpacked
        if name not in entries:
            raise InvalidInput(f"The file lacks its part {quoted(name)}. Export it again.")
        check_byte_count(unpacked := unpacked + entries[name].file_size, "The file unpacks to at least")
        _check_tags(zips.chunks(archive, entries[name]))
        package.part = name
        xml.parsed(zips.chunks(archive, entries[name]), target)

    for name in entries.keys() & SETTINGS_PARTS:
        read(name, helpers)
    if RELATIONSHIPS in entries:
        read(RELATIONSHIPS)
    read(package.root)
    for name in sorted({part for part, _ in package.objects} - {package.root}):  # Only the root names parts.
        read(name)
    if undefined := package.objects.keys() - package.defined:
        raise InvalidInput(f"The file lacks its object {quoted(min(undefined)[1])}. Export it again.")
    return flattened(package.build)


def _check_tags(chunks: Iterable[bytes]) -> None:
    """Counting is many times quicker than parsing."""
    triangles = nodes = 0
    for chunk in chunks:
        check_face_count(triangles := triangles + chunk.count(b"<triangle "))
        check_item_count(nodes := nodes + sum(map(chunk.count, NODE_TAGS)), "objects and components")


class _Package:
    """An lxml target that gathers the objects of every model part."""

    def __init__(self, helpers: HelperVolumes) -> None:
        self.root = self.part = USUAL_MODEL
        self.build = self._object = Node()
        self.objects: dict[tuple[str, str], Node] = defaultdict(Node)
        self.defined: set[tuple[str, str]] = set()
        self._helpers = helpers
        self._namespaces: dict[str, str] = {}
        self._id_in_root = ""
        """The id of the object being read, if it is in the part that the slicer's settings speak of."""
        self._is_helper = False
        self._setting = ""
        self._coordinates = array("d")
        self._corners = array("q")
        self._groups: dict[tuple[str, str], list[Material]] = defaultdict(list)
        """The materials or the colours in each group of properties."""
        self._group: list[Material] = []
        self._defaults: dict[str, str] = {}
        """The object's attributes, which stand in for those that a triangle lacks."""
        self._paints: dict[int, list[Material]] = {}
        """For each triangle that has properties of its own, those of its corners."""

    def start_ns(self, prefix: str, uri: str) -> None:
        self._namespaces[prefix] = uri

    def data(self, text: str) -> None:
        if self._setting in CURA_HELPERS and text.strip() == "True":
            self._is_helper = True

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("}triangle"):
            self._corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
            if len(attributes) > 3:
                self._paints[len(self._corners) // 3 - 1] = self._corner_materials(
                    self._defaults | attributes
                )
        elif tag.endswith("}vertex") and "z" in attributes:  # A slice's vertices have none.
            self._coordinates.extend((float(attributes["x"]), float(attributes["y"]), float(attributes["z"])))
        else:
            self._start_structure(tag.rpartition("}")[2], attributes)

    def doctype(self, *_: str) -> None:
        raise xml.has_entities()

    def close(self) -> None:
        self._end_object()

    def _start_structure(self, name: str, attributes: dict[str, str]) -> None:
        self._setting = attributes.get("name", "") if name == "metadata" else ""
        if name == "model":
            for prefix in attributes.get("requiredextensions", "").split():
                _require_known(self._namespaces.get(prefix, prefix))
        elif name in EXTENSION_TAGS:
            _require_known(name)
        elif name == "Relationship" and attributes.get("Type", "").endswith("/3dmodel"):
            self.root = _part_name(attributes["Target"])
        elif name in ("basematerials", "colorgroup", "texture2dgroup"):
            self._group = self._groups[self.part, attributes.get("id", "")]
        elif name in ("base", "color"):
            self._group.append(_material(attributes.get("displaycolor") or attributes.get("color", "")))
        elif name == "object":
            self._end_object()
            self._defaults = dict(attributes)
            key = self.part, attributes["id"]
            self.defined.add(key)
            self._object = self.objects[key]
            self._id_in_root = attributes["id"] if self.part == self.root else ""
            self._is_helper = attributes.get("type") in ("support", "solidsupport")
        elif name == "component" and attributes["objectid"] in self._helpers.components[self._id_in_root]:
            pass
        elif name == "component" or (name == "item" and self.part == self.root):
            path = next((value for key, value in attributes.items() if key.endswith("}path")), None)
            child = self.objects[_part_name(path) if path else self.part, attributes["objectid"]]
            matrix = np.eye(4)
            matrix[:3] = np.array(attributes.get("transform", IDENTITY).split(), float).reshape(4, 3).T
            (self.build if name == "item" else self._object).children.append((matrix[None], child))

    def _corner_materials(self, attributes: dict[str, str]) -> list[Material]:
        if brushed := [value for name, value in attributes.items() if name.endswith(SLICERS_PAINT)]:
            return [Material(unread=brushed[0])] * 3
        if "pid" not in attributes:
            return [Material()] * 3
        group = self._groups[self.part, attributes["pid"]]
        first = attributes.get("p1") or attributes.get("pindex", "0")
        places = [attributes.get(name, first) for name in ("p1", "p2", "p3")]
        return [
            group[int(at)] if at.isdecimal() and int(at) < len(group) else Material(unread=at)
            for at in places
        ]

    def _end_object(self) -> None:
        vertices = np.reshape(self._coordinates, (-1, 3))
        corners = np.reshape(self._corners, (-1, 3))
        self._coordinates = array("d")
        self._corners = array("q")
        is_shape = np.full(len(corners), not self._is_helper)
        for volume in self._helpers.triangles[self._id_in_root]:
            is_shape[volume] = False
        corners = corners[is_shape]
        read_paint = partial(_paint, self._corner_materials(self._defaults), self._paints, is_shape)
        self._paints = {}
        if len(corners):
            self._object.parts.append(
                Part(len(corners), lambda: Mesh(vertices, checked_corners(vertices, corners), read_paint))
            )


def _material(colour: str) -> Material:
    if not HEX_COLOUR.fullmatch(colour):
        return Material(unread=colour)
    return Material(colour=tuple(value / 255 for value in bytes.fromhex(f"{colour[1:]}ff")[:4]))


def _paint(default: list[Material], own: dict[int, list[Material]], is_shape: Mask) -> Paint:
    places = {material: at for at, material in enumerate({*default, *chain.from_iterable(own.values())})}
    material = np.full((len(is_shape), 3), places[default[0]])
    for triangle, materials in own.items():
        material[triangle] = [places[each] for each in materials]
    return Paint.of(3 * int(is_shape.sum()), list(places), material[is_shape].ravel())


def _require_known(extension: str) -> None:
    if not extension.startswith(KNOWN_EXTENSIONS):
        raise InvalidInput(
            f"The file's shape needs the 3MF extension {quoted(extension, 100)}, which is not read. "
            "Export it as plain triangles."
        )


def _part_name(path: str) -> str:
    return unquote(path).replace("\\", "/").lstrip("/").lower()
