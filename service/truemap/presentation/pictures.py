"""The pictures of meshes on a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pictures:
    """WebP images."""

    batch: Mapping[str, bytes] = field(default_factory=dict)
    """Thumbnails, by id."""
    catalogue: Mapping[str, bytes] = field(default_factory=dict)
    differences: Mapping[tuple[str, str], bytes] = field(default_factory=dict)
    """Two similar meshes aligned, by their ids."""
