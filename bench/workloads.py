"""The tables and queries of the speed targets, each with its peer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import faiss
import numpy as np
from scipy.spatial.distance import cdist

from bench import reference
from bench.database import Database, array_literal, set_literal
from bench.datasets import Floats, Graph, hold_out
from bench.timing import QUERIES, K, timed


def uniform(*shape: int) -> Floats:
    return np.random.default_rng(shape).random(shape, dtype=np.float32)


@dataclass
class Matchings:
    """The table `items` of sets or graphs, and the same values as SciPy wants them."""

    literals: list[str]  # of the queries
    queries: Sequence[Any]
    rows: Sequence[Any]
    costs: Callable[[Any, Any], Floats]
    distance: Callable[[Any, Any], float]

    def solve_all(self, solver: Callable[[Floats], object], query: Any) -> None:
        costs = self.costs
        for row in self.rows:
            solver(costs(query, row))

    def peer_seconds(self, solvers: Sequence[str] = tuple(reference.SOLVERS)) -> dict[str, float]:
        """The peer only solves: it neither adds up its matchings nor sorts them."""
        return {
            f"`cdist` + {name}": timed(
                partial(self.solve_all, reference.SOLVERS[name]), self.queries
            ).seconds
            for name in solvers
        }

    def first_query_distances(self) -> list[float]:
        return [self.distance(self.queries[0], row) for row in self.rows]


def load_sets(database: Database, sets: Sequence[Floats]) -> Matchings:
    """The last sets are the queries. The peer gets all of them padded in advance."""
    database.load("items", "vecset", map(set_literal, sets[:-QUERIES]))
    count = max(map(len, sets))
    padded = [reference.pad(vectors.astype(np.float64), count) for vectors in sets]
    literals = [set_literal(query) for query in sets[-QUERIES:]]
    return Matchings(literals, padded[-QUERIES:], padded[:-QUERIES], cdist, reference.set_distance)


def load_graphs(database: Database, graphs: Sequence[Graph]) -> Matchings:
    embedded = reference.embed(graphs)
    stored, held = hold_out(len(graphs), QUERIES)
    database.load("items", "attrgraph", (graphs[i].to_json() for i in stored))
    return Matchings(
        [graphs[i].to_json() for i in held],
        [embedded[i] for i in held],
        [embedded[i] for i in stored],
        reference.edge_costs,
        reference.edge_distance,
    )


def load_vectors(database: Database, vectors: Floats) -> tuple[Floats, Floats]:
    """Fills the table `items`, and returns its rows and the queries."""
    stored, held = hold_out(len(vectors), QUERIES)
    database.load("items", "real[]", map(array_literal, vectors[stored]))
    return vectors[stored], vectors[held]


def faiss_peer(rows: Floats, queries: Floats) -> dict[str, float]:
    """Exact L2 search of the same numbers, each row as one flat vector."""
    index = faiss.IndexFlatL2(rows[0].size)
    index.add(rows.reshape(len(rows), -1))
    flat = [query.reshape(1, -1) for query in queries]
    return {"FAISS `IndexFlatL2`": timed(lambda query: index.search(query, K), flat).seconds}
