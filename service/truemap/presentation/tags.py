"""Names written on their clusters, for a figure with too many for a legend."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from scipy.spatial import cKDTree

from truemap.contract.arrays import Floats, Indices
from truemap.presentation import legends, style
from truemap.presentation.planes import Plane

N_NEIGHBORS = 15
MIN_SHARE = 0.6
"""Of the points around a tag that must be its own. A class that is strewn among others gets none."""
CANDIDATES = 200
TAG_CHARACTERS = 50
LINE_CHARACTERS = 18
STEPS = [(across, up) for up in (0.8, -0.8, 1.5, -1.5, 2.2, -2.2) for across in (0, 0.6, -0.6)]
"""The places that a tag may take beside its cluster, in its own widths and heights. The best comes first."""
TAG_MARGIN = 1.5
BACKING = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none", "alpha": 0.6}


def cluster_centres(plane: Plane, codes: Indices) -> dict[int, Floats]:
    """For each category that has a cluster, the point where it is purest. The largest comes first."""
    places = plane.places[plane.in_frame]
    codes = codes[plane.in_frame]
    tree = cKDTree(places)
    sizes = np.bincount(codes[codes >= 0])
    centres = {}
    for code in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        members = places[codes == code][:: 1 + sizes[code] // CANDIDATES]
        nearest = tree.query(members, range(1, 1 + min(N_NEIGHBORS, sizes[code])))[1]
        shares = (codes[nearest] == code).mean(axis=1)
        if shares.max() >= MIN_SHARE:
            purest = members[shares == shares.max()]
            centres[int(code)] = purest[np.linalg.norm(purest - np.median(purest, axis=0), axis=1).argmin()]
    return centres


def write_tags(axes: Axes, tags: Sequence[str], centres: Mapping[int, Floats], size: float) -> None:
    """As many as fit without touching each other. The panel says how many that is."""
    to_data = axes.transData.inverted()
    count = axes.text(1, 0, f"{len(tags)} of {len(tags)} named", transform=axes.transAxes, size=size)
    count.set(color=style.NOTE_COLOUR, ha="right", va="bottom", style="italic")
    taken = [count.get_window_extent()]
    for code, centre in centres.items():
        colour = style.mark(code)["color"]
        text = axes.text(centre[0], centre[1], _wrapped(tags[code]), size=size, bbox=BACKING, zorder=5)
        text.set(ha="center", va="center", linespacing=1.0)
        if (box := _free_box(text, taken, axes.bbox)) is None:
            text.remove()
            continue
        taken.append(box)
        x, y = to_data.transform(box.get_points().mean(axis=0))
        text.set_position((x, y))
        axes.plot([centre[0], x], [centre[1], y], color=colour, linewidth=0.5, scalex=False, scaley=False)
    count.set_text(f"{len(taken) - 1} of {len(tags)} named")


def _wrapped(tag: str) -> str:
    """A long name breaks after a space, an underscore or the like, so that it covers fewer clusters."""
    lines = [""]
    for word in re.split(r"(?<=[\s_/-])", legends.short(tag, TAG_CHARACTERS)):
        if lines[-1] and len(lines[-1] + word) > LINE_CHARACTERS:
            lines.append("")
        lines[-1] += word
    return "\n".join(lines)


def _free_box(text: Text, taken: list[Bbox], frame: Bbox) -> Bbox | None:
    own = text.get_window_extent()
    own = own.padded(TAG_MARGIN)
    for across, up in STEPS:
        box = own.translated(across * own.width, up * own.height)
        if frame.contains(*box.min) and frame.contains(*box.max) and not box.count_overlaps(taken):
            return box
    return None
