"""The volumes in a slicer's 3MF project that only steer the print, and are no part of the shape."""

from collections import defaultdict

from truemap.contract.errors import InvalidInput

SETTINGS_PARTS = ("metadata/slic3r_pe_model.config", "metadata/model_settings.config")
"""PrusaSlicer's, and that of Bambu Studio and OrcaSlicer."""
HELPERS = {
    *("ParameterModifier", "SupportBlocker", "SupportEnforcer"),
    *("modifier_part", "support_blocker", "support_enforcer"),
}
NEGATIVES = {"NegativeVolume", "negative_part"}
CURA_HELPERS = {"cura:anti_overhang_mesh", "cura:cutting_mesh", "cura:infill_mesh", "cura:support_mesh"}


class HelperVolumes:
    """An lxml target that gathers them from a slicer's settings, by the id of the object that has them."""

    def __init__(self) -> None:
        self.triangles: dict[str, list[slice]] = defaultdict(list)
        self.components: dict[str, set[str]] = defaultdict(set)
        self._object = ""
        self._volume = slice(0)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "object":
            self._object = attributes.get("id", "")
        elif tag == "volume":
            self._volume = slice(int(attributes["firstid"]), int(attributes["lastid"]) + 1)
        elif tag == "part" and _is_helper(attributes.get("subtype")):
            self.components[self._object].add(attributes["id"])
        elif tag == "metadata" and attributes.get("type") == "volume":
            key = attributes.get("key")
            value = attributes.get("value")
            if (key == "volume_type" and _is_helper(value)) or (key, value) == ("modifier", "1"):
                self.triangles[self._object].append(self._volume)

    def close(self) -> None:
        pass


def _is_helper(kind: str | None) -> bool:
    if kind in NEGATIVES:
        raise InvalidInput(
            "The project has a negative volume, which the slicer cuts out of the part, and which is not "
            "read. Export the finished part from the slicer as STL."
        )
    return kind in HELPERS
