"""A table and queries for the tests of the drivers, with the SQL that each query must mean."""

import networkx as nx
import numpy as np

import pgsimilarity

SET = np.array([[0.1, 2], [3, 4]], dtype=np.float32)
COVERS = np.array([[1, -2, 3, 1, 2, 3], [-3, 1, 1, 3, 1, 2]])
POINT = np.array([3, np.nan, 1])
# The label would break a statement that held it as text.
GRAPH = nx.Graph([(0, 1, {"x": np.float32(2), "label": "é'); %s :a \\"}), (1, 2, {"x": 5})])

QUERIES = {"shape": SET, "covers": COVERS, "graph": GRAPH, "features": POINT}

TABLE = """
    CREATE TABLE items (
        id serial PRIMARY KEY, shape vecset(2), covers vecset, graph attrgraph, features real[]);
    INSERT INTO items (shape, covers, graph, features)
    SELECT ARRAY[[i % 7, -i], [i % 5, 2], [1, i]],
        ARRAY[[i % 4, 2, 3, 1, 2, 3], [3, 1, i % 3, 3, 1, i]],
        format('{"nodes": [{"x": 1}, {}], "edges": [{"source": 0, "target": 1, "x": %s}]}',
            i)::attrgraph,
        ARRAY[i * 0.3, i % 3, i * 0.7]
    FROM generate_series(1, 30) i;
    CREATE INDEX ON items USING similarity (shape);
    CREATE INDEX ON items USING similarity (covers);
    CREATE INDEX ON items USING similarity (graph);
    CREATE INDEX ON items USING similarity (features);
    ALTER DATABASE pgsimilarity_test SET enable_seqscan = off"""

# Each case is a column, a method, its options and the SQL.
INDEXED = [
    ("shape", "matching_distance", {}, "shape <-> %s"),
    ("shape", "matching_distance", {"ground": "l1"}, "shape <+> %s"),
    ("shape", "maxsim_distance", {}, "shape <-> maxsim(%s)"),
    ("shape", "chamfer_distance", {"ground": "l1"}, "shape <-> chamfer(%s, 'l1')"),
    ("shape", "jaccard_distance", {"cap": 9, "ground": "l1"}, "shape <-> jaccard(%s, 9, 'l1')"),
    ("graph", "edge_matching_distance", {}, "graph <-> %s"),
    ("features", "nmatch_difference", {"n": np.int64(2)}, "features <-> nmatch(%s, 2)"),
    (
        "features",
        "nmatch_difference",
        {"n": 1, "scale": np.array([1, 2, 3])},
        "features <-> nmatch(%s, 1, '{1,2,3}')",
    ),
    *(
        (column, f"{name}_distance", {"cap": np.float32(9)}, f"{column} <-> {name}(%s, 9)")
        for column in ("shape", "graph")
        for name in ("jaccard", "containment")
    ),
    *(
        (column, f"{name}_distance", {}, f"{column} <-> {name}(%s)")
        for column in ("shape", "graph")
        for name in ("earth_mover", "chamfer", "hausdorff")
    ),
    ("covers", "oriented_distance", {}, "covers <~> %s"),
]
UNINDEXED = [
    ("shape", "matching_distance", {"penalty": 1}, "matching_distance(shape, %s, penalty => 1)"),
    (
        "shape",
        "matching_distance",
        {"omega": [1, 2.5]},
        "matching_distance(shape, %s, omega => '{1,2.5}')",
    ),
    ("covers", "oriented_distance", {"reflections": False}, "oriented_distance(covers, %s, false)"),
    (
        "graph",
        "edge_matching_distance",
        {"penalty": 1},
        "edge_matching_distance(graph, %s, penalty => 1)",
    ),
    *(
        ("graph", name, {"weights": {"x": np.float32(2)}}, f"""{name}(graph, %s, '{{"x": 2}}')""")
        for name in ("edge_matching_distance", "vertex_matching_distance", "graph_edit_distance")
    ),
]


def create_items(database):
    database.execute(TABLE)
    pgsimilarity.register(database)


def expected_distances(database, column, sql):
    """Returns the five least distances."""
    found = database.execute(f"SELECT {sql} FROM items", [QUERIES[column]])
    return sorted(distance for (distance,) in found)[:5]


def searches_index(plan, column):
    return "Similarity Scan" in plan and f"items_{column}_idx" in plan


def has_pgvector(database):
    return database.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'").rowcount
