"""Cuts the faces of a mesh into triangles that point the same way as the face."""

from collections.abc import Sequence
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from pgsimilarity.records import InputError

Points = NDArray[np.float64]


def normals_of(triangles: Points) -> Points:
    sides = triangles[..., 1:, :] - triangles[..., :1, :]
    return np.asarray(np.cross(sides[..., 0, :], sides[..., 1, :]))


def clip_ears(polygon: Points, normal: Points) -> Points:
    from mapbox_earcut import triangulate_float64

    flat = np.ascontiguousarray(np.delete(polygon, np.argmax(abs(normal)), axis=1))
    triangles = polygon[triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)]
    return triangles if normals_of(triangles).sum(axis=0) @ normal > 0 else triangles[:, ::-1]


def cut_faces(points: Points, corners: NDArray[np.intp]) -> Points:
    """Each row of `corners` is a face."""
    if corners.shape[1] == 3:
        return points[corners]
    fans = points[corners[:, [(0, i, i + 1) for i in range(1, corners.shape[1] - 1)]]]
    # The fan from the first corner covers the face unless one of its triangles folds back.
    normals = normals_of(fans)
    whole = normals.sum(axis=1)
    folds = (np.einsum("ftk,fk->ft", normals, whole) < 0).any(axis=1)
    clipped = map(clip_ears, points[corners[folds]], whole[folds])
    return np.concatenate([fans[~folds].reshape(-1, 3, 3), *clipped])


def triangulate(vertices: Sequence[Sequence[float]], faces: Sequence[Sequence[int]]) -> Points:
    points = np.array(vertices, dtype=np.float64)
    parts = [np.empty((0, 3, 3))]
    for size, group in groupby(sorted(faces, key=len), len):
        alike = list(group)
        corners = np.fromiter(chain.from_iterable(alike), np.intp).reshape(len(alike), size)
        is_bad = ((corners < 0) | (corners >= len(points))).any(axis=1)
        if size < 3 or is_bad.any():
            cause = f"has only {size} corners" if size < 3 else "names a vertex that the file lacks"
            raise InputError(f"face {faces.index(alike[is_bad.argmax()]) + 1}: it {cause}")
        parts.append(cut_faces(points, corners))
    return np.concatenate(parts)
