"""S1 to S4: single distances, and searches without an index."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from bench import reference
from bench.database import Database, array_literal, set_literal
from bench.datasets import DataFolder, Floats, hold_out
from bench.reference import Solver
from bench.timing import QUERIES, K, Line, line, timed, timed_in_server

Value = TypeVar("Value")


def uniform(*shape: int) -> Floats:
    return np.random.default_rng(shape).random(shape, dtype=np.float32)


def distances_to_all(
    distance: Callable[[Value, Value, Solver], float],
    rows: Sequence[Value],
    solver: Solver,
    query: Value,
) -> list[float]:
    return [distance(query, row, solver) for row in rows]


def pair_line(
    database: Database,
    work: str,
    distance: Callable[[Value, Value, Solver], float],
    rows: Sequence[Value],
    queries: Sequence[tuple[Value, str]],
    targets: tuple[float, float],
) -> Line:
    """The time per pair of summing the distances to all rows of the table `pairs`."""
    ours = timed_in_server(
        database,
        lambda query: database.run("SELECT sum(value <-> %s) FROM pairs", query[1])[0][0],
        queries,
    )
    peers = {}
    for name, solver in reference.SOLVERS.items():
        peer = timed(partial(distances_to_all, distance, rows, solver), [q for q, _ in queries])
        np.testing.assert_allclose(ours.answers, np.sum(peer.answers, axis=1), rtol=1e-10)
        peers[f"cdist + {name}"] = peer.seconds
    return line(work, ours, peers, targets, per=len(rows))


def set_pairs(database: Database, data: DataFolder) -> Iterator[Line]:
    for size, count in ((7, 20000), (16, 8000), (32, 3000), (64, 1000), (128, 300), (256, 100)):
        sets = list(uniform(count + QUERIES, size, 6).astype(np.float64))
        database.load("pairs", "vecset", map(set_literal, sets[:count]))
        queries = [(query, set_literal(query)) for query in sets[count:]]
        work = f"one `<->`, sets of {size} x 6"
        yield pair_line(database, work, reference.set_distance, sets[:count], queries, (3, 6))


def graph_pairs(database: Database, data: DataFolder) -> Iterator[Line]:
    for name in ("NCI1", "ENZYMES"):
        graphs = data.graphs(name)
        embedded = reference.embed(graphs)
        stored, held = hold_out(len(graphs), QUERIES)
        database.load("pairs", "attrgraph", (graphs[i].to_json() for i in stored))
        rows = [embedded[i] for i in stored]
        queries = [(embedded[i], graphs[i].to_json()) for i in held]
        work = f"one edge matching, {name}"
        yield pair_line(database, work, reference.edge_distance, rows, queries, (6, 20))


def set_search(database: Database, data: DataFolder) -> Iterator[Line]:
    sets = list(uniform(300_000 + QUERIES, 7, 6).astype(np.float64))
    rows, queries = sets[:-QUERIES], sets[-QUERIES:]
    database.load("sets", "vecset", map(set_literal, rows))
    ours = timed_in_server(
        database,
        lambda query: database.search("knn_search", "sets", query, f"{K}"),
        [set_literal(query) for query in queries],
    )
    peer = timed(
        partial(distances_to_all, reference.set_distance, rows, reference.scipy_solver), queries
    )
    for found, distances in zip(ours.answers, peer.answers, strict=True):
        reference.check_nearest(found, distances, K)
    yield line("`knn_search`, 300,000 sets of 7 x 6", ours, {"SciPy loop": peer.seconds}, (12, 25))


PLAIN_N_MATCH = f"""
    SELECT id, (SELECT abs(p::float8 - q) FROM unnest(value, %s::real[]) AS pair(p, q)
                ORDER BY 1 OFFSET 7 LIMIT 1)
    FROM vectors ORDER BY 2 LIMIT {K}"""


def vector_search(database: Database, data: DataFolder) -> Iterator[Line]:
    vectors = uniform(1_000_000 + QUERIES, 16)
    database.load("vectors", "real[]", map(array_literal, vectors[:-QUERIES]))
    queries = [array_literal(query) for query in vectors[-QUERIES:]]
    ours = timed_in_server(
        database, lambda query: database.search("k_n_match", "vectors", query, f"{K}, 8"), queries
    )
    peer = timed(lambda query: database.run(PLAIN_N_MATCH, query), queries)
    np.testing.assert_equal(ours.answers, peer.answers)
    yield line("`k_n_match`, 1M x 16, n = 8", ours, {"SQL with `unnest`": peer.seconds}, (15, 30))
