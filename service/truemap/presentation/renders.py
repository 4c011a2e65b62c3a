"""Pictures of meshes."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from truemap.contract.arrays import Pixels
from truemap.presentation import legends, style


def contact_sheet(views: Pixels) -> bytes:
    """A PNG of eight views in two rows, pixel for pixel."""
    file = io.BytesIO()
    Image.fromarray(np.vstack([np.hstack(list(views[:4])), np.hstack(list(views[4:]))])).save(file, "png")
    return file.getvalue()


def gallery(images: list[Pixels], captions: list[str]) -> bytes:
    def draw() -> Figure:
        figure, grid = style.panels(len(images), 5, 1.7, 1.9)
        for axes, pixels, caption in zip(grid, images, captions, strict=True):
            axes.imshow(pixels, interpolation="lanczos")
            axes.set_title(legends.short(caption, 20), loc="center", size=9)
            axes.set_axis_off()
        return figure

    return style.image(draw, "png")
