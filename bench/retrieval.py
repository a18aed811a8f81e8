"""Leave-one-out 1-NN accuracy on meshes and graphs, loaded as `pgsimilarity load` does it."""

from pathlib import Path

import numpy as np

from bench.database import Database
from bench.datasets import DataFolder
from bench.tables import print_header, print_row
from pgsimilarity import meshes

MESHES = {"Princeton": "meshes/psb_train", "FreeCAD without `misc`": "meshes/freecad_parts"}
COLLECTIONS = ("ENZYMES", "MUTAG", "NCI1", "AIDS", "PROTEINS_full")

EUCLIDEAN = "(SELECT sum((x - y) ^ 2) FROM unnest(a.vector, b.vector) AS pair(x, y))"
SIZE_GAP = """abs(vertex_count(a.graph) - vertex_count(b.graph))"""


def accuracy(database: Database, distance: str, queries: str = "true") -> str:
    """Of the rows at the least distance, each casts an equal part of the vote.

    So the figure does not depend on the order of the rows, which is often by class.
    """
    share = database.run(f"""
        SELECT avg((SELECT avg((label = a.label)::integer) FROM (
            SELECT label FROM samples b WHERE b.id <> a.id
            ORDER BY {distance} FETCH FIRST ROW WITH TIES) nearest))
        FROM samples a WHERE {queries}""")[0][0]
    return f"{100 * share:.1f}"


def accuracy_by_halves(database: Database, distance: str, queries: str = "true") -> list[str]:
    """For the queries with an even id, on which the models were chosen, and for the others."""
    return [accuracy(database, distance, f"{queries} AND id % 2 = {half}") for half in (0, 1)]


def add_covers(database: Database, shuffles_axes: bool) -> None:
    """Computes the set again, and the one vector, from each row's file."""
    random = np.random.default_rng(0)
    for row, path in database.run("SELECT id, path FROM samples ORDER BY id"):
        triangles = meshes.read_triangles(Path(path))
        if shuffles_axes:
            triangles = triangles[:, :, random.permutation(3)] * random.choice([-1, 1], 3)
        database.run(
            """UPDATE samples SET shape = cover_vecset(voxels), vector = cover_vector(voxels)
               FROM voxelize(%b) voxels WHERE id = %s""",
            meshes.Triangles(triangles),
            row,
        )
    database.run("VACUUM FULL ANALYZE samples")


def print_meshes(database: Database, data: DataFolder) -> None:
    print_header("Meshes", "Axes", "Rows", "One vector", "Vector set", "`<~>`")
    for name, archive in MESHES.items():
        with data.unpacked(archive) as folder:
            database.load_files("samples", "meshes", folder)
            database.run("DELETE FROM samples WHERE label = 'misc'")
            database.run("ALTER TABLE samples ADD vector real[]")
            for axes in ("as given", "shuffled"):
                add_covers(database, axes == "shuffled")
                distances = (EUCLIDEAN, "b.shape <-> a.shape", "b.shape <~> a.shape")
                scores = [accuracy(database, distance) for distance in distances]
                print_row(name, axes, row_count(database), *scores)


def row_count(database: Database) -> str:
    return f"{database.run('SELECT count(*) FROM samples')[0][0]:,}"


def print_graph_row(database: Database, name: str) -> None:
    distances = ("b.graph <-> a.graph", "vertex_matching_distance(a.graph, b.graph)", SIZE_GAP)
    print_row(name, row_count(database), *(accuracy(database, distance) for distance in distances))


def print_graphs(database: Database, data: DataFolder) -> None:
    print_header("Graphs", "Rows", "Edge matching", "Vertex matching", "Vertex count alone")
    with data.unpacked("proteins/scop_proteus") as folder:
        for residues in ("all", "surface"):
            database.load_files("samples", "proteins", folder, residues=residues)
            print_graph_row(database, f"SCOP, {residues} residues")
    for name in COLLECTIONS:
        with data.unpacked(f"graphs/{name}") as folder:
            database.load_files("samples", "graphs", folder)
        print_graph_row(database, name.removesuffix("_full"))
