"""S12 and its neighbours: cover sequences, search in any orientation, and loading meshes."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import trimesh

from bench.database import Database
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, line, timed, timed_in_server
from bench.workloads import load_sets
from pgsimilarity import meshes

COVERS = 7


def best_box(gains: Any) -> tuple[int, tuple[slice, ...]]:
    """The sums of all boxes at once, from a summed-volume table."""
    table = np.pad(gains.cumsum(0).cumsum(1).cumsum(2), (1, 0)).astype(np.int16)
    low, high = np.triu_indices(len(table), 1)
    for axis in (2, 1, 0):
        table = table.take(high, axis) - table.take(low, axis)
    best = np.unravel_index(table.argmax(), table.shape)
    return int(table[best]), tuple(slice(low[i], high[i]) for i in best)


def numpy_covers(voxels: Any) -> list[int]:
    """The error after each step."""
    covered = np.zeros_like(voxels)
    signs = np.where(voxels, 1, -1)
    errors = []
    for _ in range(COVERS):
        added, removed = best_box(signs * ~covered), best_box(-signs * covered)
        gain, box = max(added, removed, key=lambda choice: choice[0])
        if gain <= 0:
            break
        covered[box] = added[0] >= removed[0]
        errors.append(int((covered != voxels).sum()))
    return errors


def covers(database: Database, data: DataFolder) -> Iterator[Line]:
    with data.unpacked("meshes/psb_train") as folder:
        files = sorted(folder.rglob("*.off"))
        models = [meshes.read_triangles(file) for file in files[:: len(files) // QUERIES][:QUERIES]]
    for resolution in (15, 30):
        database.load("items", "boolean[]", [])
        for row, triangles in enumerate(models):
            database.run(
                "INSERT INTO items VALUES (%s, voxelize(%b, %s))",
                *(row, meshes.Triangles(triangles), resolution),
            )
        scan = "SELECT count(cover_vecset(value)) FROM items"
        ours = timed_in_server(database, database.run, [scan] * QUERIES)
        grids = [np.array(grid) for (grid,) in database.run("SELECT value FROM items ORDER BY id")]
        peer = timed(lambda all_grids: [numpy_covers(grid) for grid in all_grids], [grids])
        # Later steps may differ, after a tie between two boxes.
        np.testing.assert_equal(
            database.run("SELECT error FROM items, cover_sequence(value, 1) ORDER BY id"),
            [(errors[0],) for errors in peer.answers[0]],
        )
        work = f"`cover_vecset`, {resolution}³, the mean of a scan"
        yield line(work, ours, {"NumPy": peer.seconds}, (80, 300), per=QUERIES)


def oriented_search(database: Database, data: DataFolder) -> Iterator[Line]:
    parts = data.parts()
    queries = load_sets(database, parts[:300_000] + parts[-QUERIES:]).literals
    database.create_index()
    search = partial(database.run, f"SELECT value <~> %s FROM items ORDER BY 1 LIMIT {K}")
    ours = timed_in_server(database, search, queries)
    plain = timed(partial(database.nearest, k=K), queries)
    for query, found in zip(queries, ours.answers, strict=True):
        expected = database.search("knn_search", "items", query, f"{K}, 'exhaustive', '<~>'")
        np.testing.assert_equal(found, [row[1:] for row in expected])
    peer = {"our `<->`": plain.seconds}
    yield line("10-NN by `<~>`, 300,000 parts", ours, peer, (1 / 12, 1 / 6))


def loader(database: Database, data: DataFolder) -> Iterator[Line]:
    """The whole load, with its voxels, covers and index, against merely reading the files."""
    for name, archive, suffix in (
        ("FreeCAD", "freecad_parts", "stl"),
        ("Princeton", "psb_train", "off"),
    ):
        with data.unpacked(f"meshes/{archive}") as folder:
            files = list(folder.rglob(f"*.{suffix}"))
            start = time.perf_counter()
            for file in files:
                trimesh.load_mesh(file, process=False)
            read = time.perf_counter()
            database.load_files("items", "meshes", folder)
            seconds = (time.perf_counter() - read) / len(files)
        peer = (read - start) / len(files)
        yield Line(
            f"`load meshes`, a {name} file", seconds, None, "trimesh reading it", peer, 1 / 4, 1 / 2
        )
