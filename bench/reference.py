"""The same distances on NumPy, SciPy and lap: both the check and the peer to beat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import lap
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, directed_hausdorff

from bench.datasets import Floats, Graph, Integers

SOLVERS: dict[str, Callable[[Floats], object]] = {
    "SciPy": linear_sum_assignment,
    "lapjv": lap.lapjv,
}


def least_total(costs: Floats) -> float:
    return float(costs[linear_sum_assignment(costs)].sum())


def pad(rows: Any, count: int, filler: int = 0) -> Any:
    if len(rows) == count:
        return rows
    padded = np.full((count, rows.shape[1]), filler, dtype=rows.dtype)
    padded[: len(rows)] = rows
    return padded


def set_distance(a: Floats, b: Floats) -> float:
    count = max(len(a), len(b))
    return least_total(cdist(pad(a, count), pad(b, count)))


def chamfer(query: Floats, row: Floats) -> float:
    return float(cdist(query, row).min(axis=1).mean())


def hausdorff(query: Floats, row: Floats) -> float:
    return float(max(directed_hausdorff(query, row)[0], directed_hausdorff(row, query)[0]))


@dataclass
class EmbeddedGraph:
    """A graph prepared once, so that no pair pays for it. Its last vertex is the blank."""

    labels: Integers
    vertices: Floats | None  # if there are numbers: vectors whose L1 distances are the costs
    edges: Integers  # source, target and perhaps label
    edge_numbers: Floats | None = None


def embed(graphs: Sequence[Graph]) -> list[EmbeddedGraph]:
    blank = 1 + max(graph.labels.max() for graph in graphs)
    embedded = []
    for graph in graphs:
        labels = np.append(graph.labels, blank)
        vertices = None
        if graph.numbers.size:
            # Two labels differ by a half in two places.
            vertices = np.hstack([np.eye(blank + 1)[labels] / 2, pad(graph.numbers, len(labels))])
        edges = (
            graph.edges
            if graph.edge_labels is None
            else np.column_stack([graph.edges, graph.edge_labels])
        )
        embedded.append(EmbeddedGraph(labels, vertices, edges))
    return embedded


def edge_costs(a: EmbeddedGraph, b: EmbeddedGraph) -> Any:
    count = max(len(a.edges), len(b.edges))
    rows, columns = pad(a.edges, count, -1), pad(b.edges, count, -1)
    if a.vertices is None:
        vertex_costs = np.not_equal.outer(a.labels, b.labels).astype(np.float64)
    else:
        vertex_costs = cdist(a.vertices, b.vertices, "cityblock")
    to_sources = vertex_costs.take(columns[:, 0], axis=1)
    to_targets = vertex_costs.take(columns[:, 1], axis=1)
    costs = np.minimum(
        to_sources.take(rows[:, 0], axis=0) + to_targets.take(rows[:, 1], axis=0),
        to_targets.take(rows[:, 0], axis=0) + to_sources.take(rows[:, 1], axis=0),
    )
    if rows.shape[1] > 2:
        costs += np.not_equal.outer(rows[:, 2], columns[:, 2])
    if a.edge_numbers is not None:
        costs += cdist(pad(a.edge_numbers, count), pad(b.edge_numbers, count), "cityblock")
    return costs


def edge_distance(a: EmbeddedGraph, b: EmbeddedGraph) -> float:
    return least_total(edge_costs(a, b)) + abs(len(a.edges) - len(b.edges))


def k_n_match(points: Floats, query: Floats, k: int, n: int) -> tuple[Integers, Floats]:
    """The rows and their differences, ties settled by the sum and then by the position."""
    differences = np.abs(points.astype(np.float64) - query.astype(points.dtype))
    nth = np.partition(differences, n - 1, axis=1)[:, n - 1]
    rows = np.lexsort((differences.cumsum(axis=1)[:, -1], nth))[:k]
    return rows, nth[rows]


def check_nearest(found: Sequence[tuple[Any, ...]], distances: Sequence[float], k: int) -> None:
    """The (id, distance) rows must be k nearest ones. Rounding may reorder exact ties."""
    ids, reported = zip(*found, strict=True)
    np.testing.assert_equal(len(set(ids)), k)
    np.testing.assert_allclose(reported, np.sort(distances)[:k], rtol=1e-12, atol=1e-12)
    np.testing.assert_allclose(reported, np.take(distances, ids), rtol=1e-12, atol=1e-12)
