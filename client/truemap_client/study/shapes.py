"""Seats built from boxes, so that the quick study needs no download. They are not ModelNet's."""

import itertools
import random
from collections.abc import Callable, Iterator
from pathlib import Path

Span = tuple[float, float]
Box = tuple[Span, Span, Span]
Vary = Callable[[float, float], float]

QUADS = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def write_seats(folder: Path, per_class: int) -> None:
    """Write `CLASS/train/CLASS_NNNN.off` for four classes, each mesh with proportions of its own."""
    for label, build in {"chair": _chair, "stool": _stool, "bench": _bench, "sofa": _sofa}.items():
        (folder / label / "train").mkdir(parents=True)
        for index in range(1, per_class + 1):
            boxes = list(build(random.Random(f"{label} {index}").uniform))
            (folder / label / "train" / f"{label}_{index:04}.off").write_text(_off(boxes))


def _chair(vary: Vary) -> Iterator[Box]:
    width = vary(0.4, 0.55)
    depth = vary(0.4, 0.5)
    height = vary(0.4, 0.5)
    leg = vary(0.025, 0.06)
    yield from _seat_on_legs(width, depth, height, leg)
    top = height + vary(0.35, 0.65)
    slats = int(vary(2, 7))
    yield (0, width), (depth - leg, depth), (top - vary(0.05, 0.3), top)
    for slat in range(slats):
        left = (width - leg) * slat / (slats - 1)
        yield (left, left + leg), (depth - leg, depth), (height, top)


def _stool(vary: Vary) -> Iterator[Box]:
    width = vary(0.3, 0.42)
    height = vary(0.4, 0.85)
    leg = vary(0.025, 0.05)
    yield from _seat_on_legs(width, width, height, leg)
    rung = height * vary(0.2, 0.5)
    for side in (0, width - leg):
        yield (0, width), (side, side + leg), (rung, rung + leg)
        yield (side, side + leg), (0, width), (rung, rung + leg)


def _bench(vary: Vary) -> Iterator[Box]:
    width = vary(1.1, 2.0)
    depth = vary(0.3, 0.5)
    height = vary(0.38, 0.48)
    leg = vary(0.04, 0.1)
    yield from _seat_on_legs(width, depth, height, leg)
    boards = int(vary(0, 4))
    for board in range(1, boards + 1):
        yield (0, width), (depth - leg, depth), (height + 0.14 * board - 0.08, height + 0.14 * board)
    for left in (0, width - leg):
        yield (left, left + leg), (depth - leg, depth), (height - leg, height + 0.14 * boards)


def _sofa(vary: Vary) -> Iterator[Box]:
    width = vary(1.4, 2.4)
    depth = vary(0.75, 1.0)
    height = vary(0.25, 0.35)
    arm = vary(0.12, 0.28)
    arm_top = height + vary(0.2, 0.4)
    cushions = int(vary(2, 4))
    yield (0, width), (0, depth), (0, height)
    yield (0, width), (depth - arm, depth), (height, height + vary(0.45, 0.65))
    for left in (0, width - arm):
        yield (left, left + arm), (0, depth), (height, arm_top)
    step = (width - 2 * arm) / cushions
    for left in (arm + step * cushion for cushion in range(cushions)):
        yield (left + 0.02, left + step - 0.02), (-0.03, depth - arm), (height, height + 0.14)


def _seat_on_legs(width: float, depth: float, height: float, leg: float) -> Iterator[Box]:
    yield (0, width), (0, depth), (height - leg, height)
    for x, y in itertools.product((0, width - leg), (0, depth - leg)):
        yield (x, x + leg), (y, y + leg), (0, height - leg)


def _off(boxes: list[Box]) -> str:
    corners = [f"{x:.4f} {y:.4f} {z:.4f}" for box in boxes for x, y, z in itertools.product(*box)]
    faces = [
        "4 " + " ".join(str(8 * box + corner) for corner in quad)
        for box in range(len(boxes))
        for quad in QUADS
    ]
    return "\n".join(["OFF", f"{len(corners)} {len(faces)} 0", *corners, *faces, ""])
