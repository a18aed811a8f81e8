"""Mesh and voxel files as triangles."""

import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from pgsimilarity import codec
from pgsimilarity.mesh_formats import read_obj, read_off, read_ply, read_stl
from pgsimilarity.polygons import Points
from pgsimilarity.records import (
    InputError,
    Kind,
    Record,
    Settings,
    Source,
    check_count,
    is_from_first_release,
    plain_name,
    read_bytes,
)
from pgsimilarity.step import step_as_gltf

GLB_HEADER = struct.Struct("<4s4I")
TRIANGLE_FAN = 6


def suffix_of(path: Path) -> str:
    return Path(plain_name(path)).suffix


def read_binvox(path: Path) -> Points:
    """Two triangles for each face between a filled voxel and an empty one."""
    from trimesh.exchange.binvox import parse_binvox

    runs, (x, y, z), _, side = parse_binvox(io.BytesIO(read_bytes(path)))
    voxels = np.repeat(runs[:-1:2] > 0, runs[1::2])
    check_count("voxels", len(voxels), x * y * z)
    filled = np.pad(voxels.reshape(x, z, y).transpose(0, 2, 1), 1)
    square = np.array([[(0, 0, 0), (0, 1, 0), (0, 1, 1)], [(0, 0, 0), (0, 1, 1), (0, 0, 1)]])
    faces = [
        np.argwhere(filled != np.roll(filled, 1, axis))[:, None, None] + np.roll(square, axis, -1)
        for axis in range(3)
    ]
    return np.asarray(np.concatenate(faces) * (side / max(x, y, z))).reshape(-1, 3, 3)


def read_scene(path: Path) -> Points:
    """All the parts of a 3MF or glTF file in their places, in millimetres."""
    import trimesh

    try:
        scene = trimesh.load_scene(
            io.BytesIO(read_bytes(path)),
            file_type=suffix_of(path)[1:],
            resolver=trimesh.resolvers.FilePathResolver(path),
            process=False,
            skip_materials=True,
        )
    except FileNotFoundError as error:
        raise InputError(f"a file that it needs is missing: {error}") from error
    except BadZipFile as error:
        raise InputError("the file is truncated or not 3MF: it is no whole ZIP archive") from error
    parts = [
        mesh.triangles * trimesh.units.unit_conversion(mesh.units, "mm")
        for mesh in scene.dump()
        if isinstance(mesh, trimesh.Trimesh)
    ]
    return np.concatenate([np.empty((0, 3, 3)), *parts])


def read_gltf(path: Path) -> Points:
    """Refuses the features for which trimesh would leave out faces or give zeros."""
    content = read_bytes(path)
    if content.startswith(b"glTF"):
        _, _, size, json_size, _ = GLB_HEADER.unpack_from(content)
        check_count("bytes", len(content[:size]), size)
        content = content[GLB_HEADER.size :][:json_size]
    header = json.loads(content)
    for primitive in (each for mesh in header.get("meshes", []) for each in mesh["primitives"]):
        positions = header["accessors"][primitive["attributes"]["POSITION"]]
        if "bufferView" not in positions or "sparse" in positions:
            raise InputError("compressed or sparse vertices are not supported; export plain ones")
        if primitive.get("mode") == TRIANGLE_FAN:
            raise InputError("triangle fans are not supported; export triangles")
    return read_scene(path)


def read_step(path: Path) -> Points:
    with step_as_gltf(path) as meshed:
        return read_scene(meshed)


READERS = {
    ".stl": read_stl,
    ".obj": read_obj,
    ".off": read_off,
    ".ply": read_ply,
    ".binvox": read_binvox,
    ".3mf": read_scene,
    ".gltf": read_gltf,
    ".glb": read_gltf,
    ".step": read_step,
    ".stp": read_step,
}


def read_triangles(path: Path) -> Points:
    triangles = READERS[suffix_of(path)](path)
    if len(triangles) == 0:
        raise InputError("the file has no faces")
    return triangles


class Triangles:
    """A float8[] in PostgreSQL's binary form, which NumPy writes far faster than psycopg."""

    def __init__(self, triangles: Points) -> None:
        self.corners = triangles
        self.binary = codec.array_to_binary(triangles.astype(np.float64, copy=False))


def read(source: Source, settings: Settings) -> Iterator[Record]:
    triangles = read_triangles(source.path)
    size: list[float] = []
    if is_from_first_release(settings):
        corners = np.ascontiguousarray(triangles.reshape(-1, 3).T)
        size = sorted(np.ptp(corners, axis=1).tolist(), reverse=True)
    yield Record(source.name, (Triangles(triangles), *size))


KIND = Kind(
    tuple(READERS),
    read,
    {"resolution": 30, "covers": 7, "align": False},
    companions=(".mtl", ".bin"),
)
