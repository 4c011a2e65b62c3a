"""Laying one shape on another, by iterative closest points (ICP)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from truemap.contract.arrays import Floats
from truemap.meshes.mesh import lengths
from truemap.shapes.shape import Shape, spread

SCALE_RANGE = (0.8, 1.25)
"""Both shapes have one RMS radius. Without a bound, a poor fit would shrink one into the other."""
DAMPING = 1e-3
"""Keeps a ball or a sheet from sliding along itself."""
CONVERGED = 2e-5
MIN_GAIN = 0.01


@dataclass(frozen=True, eq=False)
class Fit:
    """`a` laid on `b`: its point p goes to scale * turn @ p + shift. Distances are over the diameter."""

    a: Shape
    b: Shape
    turn: Floats
    scale: float = 1.0
    shift: Floats = field(default_factory=lambda: np.zeros(3))

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.turn) < 0)

    @property
    def size_ratio(self) -> float:
        """The size of b over that of a, in their files' numbers."""
        return self.scale * self.b.unit / self.a.unit

    @property
    def diameter(self) -> float:
        return min(self.scale * self.a.diameter, self.b.diameter)

    def forward(self, points: Floats) -> Floats:
        return self.scale * points @ self.turn.T + self.shift

    @cached_property
    def inverse(self) -> "Fit":
        return Fit(self.b, self.a, self.turn.T, 1 / self.scale, -self.shift @ self.turn / self.scale)

    def distances(self, points: Floats) -> Floats:
        """From these points of a to the surface of b."""
        return self.b.tree.distances(self.forward(points)) / self.diameter

    def mean_distance(self, n_points: int) -> float:
        return float(
            np.mean([side.distances(spread(side.a.samples, n_points)).mean() for side in self.sides])
        )

    @property
    def sides(self) -> tuple["Fit", "Fit"]:
        return self, self.inverse

    def refined(self, n_points: int, steps: int, free_scale: bool = True) -> "Fit":
        """Gauss-Newton steps on the squared distances, from each surface to the other."""
        ours = spread(self.a.samples, n_points)
        theirs = spread(self.b.samples, n_points)
        fit = best = self
        least_error = np.inf
        for _ in range(steps + 1):
            step, error = fit._step(ours, theirs, free_scale)
            if error < least_error:
                best = fit
            if error > (1 - MIN_GAIN) * least_error or np.abs(step).max() < CONVERGED:
                break
            least_error = error
            turn = Rotation.from_rotvec(step[:3]).as_matrix()
            scale = float(np.clip(fit.scale * (1 + step[6]), *SCALE_RANGE))
            fit = Fit(
                self.a, self.b, turn @ fit.turn, scale, scale / fit.scale * turn @ fit.shift + step[3:6]
            )
        return best

    def _step(self, ours: Floats, theirs: Floats, free_scale: bool) -> tuple[Floats, float]:
        """(7,) a rotation vector, a shift and a growth; and the mean squared distance before them."""
        moved = self.forward(ours)
        on_b, b_triangles = self.b.tree.closest(moved)
        on_a, a_triangles = self.a.tree.closest(self.inverse.forward(theirs))
        moving = np.concatenate([moved, self.forward(on_a)])
        gaps = np.concatenate([on_b, theirs]) - moving
        distances = lengths(gaps)
        # The gap is the direction in which the distance grows, also at a rim. Where there is none, the normal
        # is.
        normals = np.concatenate([self.b.normals[b_triangles], self.a.normals[a_triangles] @ self.turn.T])
        directions = np.where(distances[:, None] > 1e-12, gaps / distances[:, None].clip(1e-12), normals)
        growth = np.einsum("ij,ij->i", moving, directions) * free_scale
        jacobian = np.column_stack([np.cross(moving, directions), directions, growth])
        system = jacobian.T @ jacobian + DAMPING * len(jacobian) * np.eye(7)
        return np.linalg.solve(system, distances @ jacobian), float(np.mean(distances**2))
