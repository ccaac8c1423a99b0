"""The cost on a plane through the optimum, for contour plots and surfaces."""

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.objective.problem import Problem

_ANGLES = np.linspace(0, 2 * np.pi, 97)
_LONGEST = 30.0  # in view sizes: a valley with no end is cut off here, far out of sight


class Plane:
    """Coordinates are θ's components along two orthonormal directions."""

    def __init__(self, problem: Problem, directions: Floats) -> None:
        self._problem, self.directions = problem, directions
        self.optimum = self.coordinates(problem.optimum)
        self._columns = problem.matrix @ directions.T
        self._slope = directions @ problem.gradient(problem.optimum)

    @classmethod
    def of_parameters(cls, problem: Problem, first: int, second: int) -> "Plane":
        directions = np.zeros((2, len(problem.optimum)))
        directions[0, first] = directions[1, second] = 1.0
        return cls(problem, directions)

    @classmethod
    def of_extremes(cls, problem: Problem) -> "Plane":
        """The plane of two eigenvectors: the flattest that θ has to go along, and the steepest."""
        directions = problem.eigen.vectors[np.argsort(problem.eigen.values)]
        distances = np.abs(directions[:-1] @ problem.optimum)
        return cls(problem, directions[[int(np.argmax(distances > 1e-9 * distances.max())), -1]])

    @np.errstate(all="ignore")  # here and below: a diverged θ may overflow
    def coordinates(self, thetas: Floats) -> Floats:
        return thetas @ self.directions.T

    def theta_at(self, point: Floats) -> Floats:
        return np.asarray(self._problem.optimum + (point - self.optimum) @ self.directions)

    @np.errstate(all="ignore")
    def heights(self, points: Floats) -> Floats:
        """J − J* at points of the plane, of shape (…, 2)."""
        problem, offsets = self._problem, points - self.optimum
        heights = 0.5 * np.square(offsets @ np.linalg.qr(self._columns)[1].T).sum(axis=-1)
        if problem.l1:
            involved = np.flatnonzero(self.directions[:, 1:].any(axis=0)) + 1
            best = problem.optimum[involved]
            sizes = np.abs(best + offsets @ self.directions[:, involved]) - np.abs(best)
            heights += offsets @ self._slope + problem.l1 * sizes.sum(axis=-1)
        return np.asarray(np.maximum(heights, 0.0))

    def contours(self, levels: Floats, view_size: Floats) -> Floats:
        """A closed ring for each height, of shape (levels, points, 2).

        Without l1 they are ellipses. With it, each point is drawn in along its ray.
        """
        scaled = self._columns * view_size
        curvatures, axes = np.linalg.eigh(scaled.T @ scaled)
        twice = 2 * levels[:, None]
        radii = np.sqrt(twice / np.maximum(curvatures, twice / _LONGEST**2))
        circle = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES)))
        rays = (radii[:, None] * circle) @ axes.T * view_size
        reach = np.ones((*rays.shape[:2], 1))
        if self._problem.l1:
            reach /= 2
            for halving in range(2, 16):
                is_low = self.heights(self.optimum + reach * rays) < levels[:, None]
                reach += np.where(is_low, 1, -1)[..., None] / 2**halving
        return np.asarray(self.optimum + reach * rays)
