"""STL, OBJ, OFF, PLY and binvox files, through trimesh."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsimilarity.records import InputError, Kind, Record, Settings, Source, plain_name, read_bytes

FLOAT8_OID = 701
STL_HEADER_BYTES, STL_TRIANGLE_BYTES = 84, 50


def check_complete(content: bytes, file_type: str, faces: int) -> None:
    """trimesh gives what it can of a file that was cut short."""
    if file_type == "stl":
        declared = int.from_bytes(content[STL_HEADER_BYTES - 4 : STL_HEADER_BYTES], "little")
        is_binary = len(content) == STL_HEADER_BYTES + STL_TRIANGLE_BYTES * declared
        if not is_binary and b"endsolid" not in content[-1024:].lower():
            raise InputError(
                "the file is truncated: it is neither a whole binary STL nor ends in endsolid"
            )
    elif file_type in ("off", "ply"):
        words = b" ".join(
            line.partition(b"#")[0] for line in content[:65536].splitlines()[:200]
        ).split()
        declared_faces = (
            words[2]
            if file_type == "off"
            else words[words.index(b"face") + 1]
            if b"face" in words
            else b""
        )
        if (
            declared_faces.isdigit()
            and faces < int(declared_faces)
            and words[0] in (b"OFF", b"ply")
        ):
            raise InputError(
                f"the file is truncated: it has {faces} of {int(declared_faces)} faces"
            )


def voxel_faces(grid: Any) -> NDArray[np.float64]:
    """Two triangles for each face between a filled voxel and an empty one."""
    filled = np.pad(grid.matrix, 1)
    square = np.array([[(0, 0, 0), (0, 1, 0), (0, 1, 1)], [(0, 0, 0), (0, 1, 1), (0, 0, 1)]])
    corners = [
        (
            np.argwhere(filled != np.roll(filled, 1, axis))[:, None, None]
            + np.roll(square, axis, -1)
        ).reshape(-1, 3)
        for axis in range(3)
    ]
    return np.asarray(grid.indices_to_points(np.concatenate(corners) - 1.5)).reshape(-1, 3, 3)


def read_triangles(path: Path) -> NDArray[np.float64]:
    import trimesh

    content = read_bytes(path)
    file_type = plain_name(path).rpartition(".")[2]
    if file_type == "binvox":
        triangles = voxel_faces(trimesh.exchange.binvox.load_binvox(io.BytesIO(content)))
    else:
        if file_type == "stl":
            check_complete(content, file_type, 0)
        parsed = trimesh.exchange.load.mesh_loaders[file_type](
            io.BytesIO(content), file_type=file_type, skip_materials=True
        )
        # The parsers' arrays will do: a Trimesh would take longer to set up than the parsing.
        parts = [
            part
            for part in parsed.get("geometry", {"": parsed}).values()
            if len(part.get("faces", ()))
        ]
        triangles = np.concatenate(
            [np.empty((0, 3, 3))]
            + [
                np.asarray(part["vertices"], dtype=np.float64)[:, :3][
                    trimesh.geometry.triangulate_quads(part["faces"])
                ]
                for part in parts
            ]
        )
        check_complete(content, file_type, len(triangles))
    if len(triangles) == 0:
        raise InputError("the file has no triangles")
    return triangles


class Triangles:
    """A float8[] in PostgreSQL's binary form, which NumPy writes far faster than psycopg."""

    def __init__(self, triangles: NDArray[np.float64]) -> None:
        elements = np.empty(triangles.size, dtype=[("length", ">i4"), ("value", ">f8")])
        elements["length"] = 8
        elements["value"] = triangles.ravel()
        self.binary = (
            struct.pack(">9i", 3, 0, FLOAT8_OID, len(triangles), 1, 3, 1, 3, 1) + elements.tobytes()
        )


def read(source: Source, settings: Settings) -> Iterator[Record]:
    triangles = read_triangles(source.path)
    corners = np.ascontiguousarray(triangles.reshape(-1, 3).T)
    size = sorted(np.ptp(corners, axis=1).tolist(), reverse=True)
    yield Record(source.name, (Triangles(triangles), *size))


KIND = Kind(
    (".stl", ".obj", ".off", ".ply", ".binvox"),
    read,
    {"resolution": 30, "covers": 7, "align": False},
)
