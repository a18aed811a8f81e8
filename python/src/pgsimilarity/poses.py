"""Turns one mesh like another, and tells whether it is that one's mirror image."""

from itertools import permutations, product

import numpy as np

from pgsimilarity.polygons import Points, normals_of

DEGREE = 5

# Radon's seven points integrate any polynomial of that degree over a triangle exactly, so the
# moments do not depend on how the faces are divided.
NEAR = [(6 + sign * 15**0.5) / 21 for sign in (-1, 1)]
POINTS = np.array([[1 / 3] * 3, *(np.roll([a, a, 1 - 2 * a], i) for a in NEAR for i in range(3))])
WEIGHTS = np.repeat([9 / 40, *((155 + sign * 15**0.5) / 1200 for sign in (-1, 1))], [1, 3, 3])
BLOCK_TRIANGLES = 10_000

# A mirror image must fit this many times better than any turn, and by more than rounding.
MIRROR_MARGIN = 3
ROUNDING = 1e-4


class Pose:
    """A mesh in its box, whose axes are the rows of `axes`."""

    def __init__(self, triangles: Points, axes: Points) -> None:
        self.axes = axes * np.sign(np.linalg.det(axes))
        placed = triangles @ self.axes.T
        low, high = placed.min(axis=(0, 1)), placed.max(axis=(0, 1))
        self.triangles = (placed - (low + high) / 2) / (high - low).max()
        self.sides = (high - low) / (high - low).max()
        self.moments = self.find_moments()

    def find_moments(self) -> Points:
        """The surface's mean of x^i y^j z^k, with each side of the box going from -1 to 1."""
        sums = np.zeros((DEGREE + 1,) * 3)
        for start in range(0, len(self.triangles), BLOCK_TRIANGLES):
            block = self.triangles[start : start + BLOCK_TRIANGLES]
            weights = np.outer(np.linalg.norm(normals_of(block), axis=1), WEIGHTS).ravel()
            points = (POINTS @ block).reshape(-1, 3) * 2 / np.maximum(self.sides, 0.01)
            x, y, z = (np.vander(values, DEGREE + 1, increasing=True) for values in points.T)
            sums += np.einsum("n,ni,nj,nk->ijk", weights, x, y, z, optimize=True)
        return np.where(np.indices(sums.shape).sum(axis=0) <= DEGREE, sums / sums[0, 0, 0], 0)

    def alignment(self, other: "Pose") -> Points:
        """The turn that best maps this box onto the other, or a mirroring that fits far better."""
        best: dict[bool, tuple[float, Points]] = {}
        powers = np.indices(self.moments.shape).T
        for order, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
            matrix = np.eye(3)[list(order)] * np.array(signs)[:, None]
            moments = self.moments.transpose(order) * np.prod(np.array(signs) ** powers, axis=-1).T
            misfit = float(
                np.linalg.norm(moments - other.moments)
                + np.linalg.norm(self.sides[list(order)] - other.sides)
            )
            mirrors = bool(np.linalg.det(matrix) < 0)
            if mirrors not in best or misfit < best[mirrors][0]:
                best[mirrors] = misfit, matrix
        return best[best[False][0] > MIRROR_MARGIN * best[True][0] + ROUNDING][1]

    def is_mirror_of(self, other: "Pose") -> bool:
        return bool(np.linalg.det(self.alignment(other)) < 0)

    def turned_like(self, other: "Pose") -> Points:
        """The triangles, turned as the other's file has it. A mirror image stays one."""
        matrix = self.alignment(other)
        # Mirroring once more, across the box's middle axis, makes a turn of it.
        matrix = matrix * np.array([[1], [np.linalg.det(matrix)], [1]])
        return np.asarray(self.triangles @ matrix.T @ other.axes)
