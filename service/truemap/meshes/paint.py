"""What a mesh file says of its surface's colours. It is read only when it is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices

WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Material:
    """None stands for what the file does not say."""

    colour: Sequence[float] | None = None
    """Red, green, blue and opacity, from 0 to 1."""
    texture: bytes | None = None
    """An image file, which multiplies the colour."""
    finish: Sequence[float] | None = None
    """glTF's metalness, roughness and glow."""
    unread: str | None = None
    """The name of a material or a texture that is not at hand. Other names are taken for other looks."""
    maps: str | None = None
    """What identifies the other textures, such as a normal map."""

    def __post_init__(self) -> None:
        for values, width in ((self.colour, 4), (self.finish, 5)):
            if values is not None and np.array(values, float).shape != (width,):
                raise ValueError(f"a material has {values!r} where {width} numbers belong")


@dataclass(frozen=True)
class Paint:
    """A row for each corner of each face. NaN stands for what the file does not say."""

    materials: list[Material]
    material: Indices
    """(corners,) places in `materials`."""
    colours: Floats
    """(corners, 4) which multiply the material's."""
    uvs: Floats
    """(corners, 2) texture coordinates, from the image's top left."""

    @classmethod
    def of(
        cls,
        n_corners: int,
        materials: Sequence[Material] = (Material(),),
        material: Indices | None = None,
        colours: Floats | None = None,
        uvs: Floats | None = None,
    ) -> "Paint":
        """`colours` may lack the opacity."""
        rgba = np.full((n_corners, 4), np.nan, np.float32)
        if colours is not None:
            rgba[:, 3] = np.where(np.isnan(colours[:, 0]), np.nan, 1)
            rgba[:, : colours.shape[1]] = colours
        return cls(
            list(materials),
            np.zeros(n_corners, np.int32) if material is None else material,
            rgba,
            np.full((n_corners, 2), np.nan, np.float32) if uvs is None else uvs,
        )

    @classmethod
    def join(cls, paints: Sequence["Paint"]) -> "Paint":
        firsts = np.cumsum([0, *(len(paint.materials) for paint in paints)])
        return cls(
            [material for paint in paints for material in paint.materials],
            np.concatenate([paint.material + first for paint, first in zip(paints, firsts, strict=False)]),
            np.concatenate([paint.colours for paint in paints]),
            np.concatenate([paint.uvs for paint in paints]),
        )

    def take(self, corners: Indices) -> "Paint":
        return Paint(self.materials, self.material[corners], self.colours[corners], self.uvs[corners])


PaintReader = Callable[[], Paint]


def unit_colours(values: Floats) -> Floats:
    """Text formats write colours either from 0 to 1 or from 0 to 255."""
    return values / 255 if (values > 1).any() else values


def from_top(uvs: Floats) -> Floats:
    """Texture coordinates that count from the image's bottom, as all but glTF's do."""
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])
