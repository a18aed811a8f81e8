"""The edit distance of small graphs, and searches among large ones."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from bench import reference
from bench.database import Database
from bench.datasets import DataFolder, Floats, hold_out
from bench.timing import QUERIES, K, Line, line, timed, timed_in_server
from bench.workloads import Matchings

VERTEX_ATTRIBUTES = ("span", "pos", "rad")
EDGE_ATTRIBUTES = ("len", "lsep")


def labelled_graph(seed: int) -> Any:
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(int(random.integers(8, 11)), 0.3, seed)
    nx.set_node_attributes(graph, {node: str(random.integers(3)) for node in graph}, "label")
    return graph


def networkx_distance(pair: tuple[Any, Any]) -> float:
    """With our costs: to add or remove a vertex costs 1, and 1 more for its label."""
    return float(
        nx.graph_edit_distance(
            *pair,
            node_subst_cost=lambda a, b: a["label"] != b["label"],
            node_del_cost=lambda _: 2,
            node_ins_cost=lambda _: 2,
        )
    )


def edit_distances(database: Database, _: DataFolder) -> Iterator[Line]:
    pairs = [(labelled_graph(2 * i), labelled_graph(2 * i + 1)) for i in range(QUERIES)]
    ours = timed_in_server(
        database,
        lambda pair: database.run("SELECT graph_edit_distance(%s, %s)", *pair)[0][0],
        [[json.dumps(nx.node_link_data(graph, edges="edges")) for graph in pair] for pair in pairs],
    )
    peer = timed(networkx_distance, pairs)
    np.testing.assert_equal(ours.answers, peer.answers)
    work = "`graph_edit_distance`, 8 to 10 vertices"
    yield line(work, ours, {"NetworkX": peer.seconds}, (100, 300))


def numbers(elements: list[dict[str, Any]], names: tuple[str, ...]) -> Floats:
    return np.array([[element[name] for name in names] for element in elements], dtype=float)


def embed_protein(literal: str) -> reference.EmbeddedGraph:
    graph = json.loads(literal)
    vertices = numbers(graph["nodes"], VERTEX_ATTRIBUTES)
    position = {node["id"]: i for i, node in enumerate(graph["nodes"])}
    ends = [(position[edge["source"]], position[edge["target"]]) for edge in graph["edges"]]
    return reference.EmbeddedGraph(
        np.zeros(len(vertices) + 1, dtype=int),
        reference.pad(vertices, len(vertices) + 1),
        np.array(ends),
        numbers(graph["edges"], EDGE_ATTRIBUTES),
    )


def protein_search(database: Database, data: DataFolder) -> Iterator[Line]:
    with data.unpacked("proteins/scop_proteus") as folder:
        database.load_files("samples", "proteins", folder, residues="surface")
    literals = [text for (text,) in database.run("SELECT graph::text FROM samples ORDER BY id")]
    stored, held = hold_out(len(literals), QUERIES)
    database.load("items", "attrgraph", (literals[i] for i in stored))
    database.create_index()
    items = Matchings(
        [literals[i] for i in held],
        [embed_protein(literals[i]) for i in held],
        [embed_protein(literals[i]) for i in stored],
        reference.edge_costs,
        reference.edge_distance,
    )
    ours = timed_in_server(database, partial(database.nearest, k=K), items.literals)
    reference.check_nearest(ours.answers[0], items.first_query_distances(), K)
    work = "10-NN, SCOP surface graphs"
    yield line(work, ours, items.peer_seconds(["SciPy"]), (15, 60))
