"""S1 to S4: single distances, and searches without an index."""

from collections.abc import Iterator

import numpy as np

from bench import reference
from bench.database import Database, array_literal
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, line, timed, timed_in_server
from bench.workloads import Matchings, load_graphs, load_sets, load_vectors, uniform


def pair_line(
    database: Database, work: str, items: Matchings, targets: tuple[float, float]
) -> Line:
    """The time per pair of summing the distances to all rows."""
    ours = timed_in_server(
        database,
        lambda query: database.run("SELECT sum(value <-> %s) FROM items", query)[0][0],
        items.literals,
    )
    np.testing.assert_allclose(ours.answers[0], sum(items.first_query_distances()), rtol=1e-10)
    return line(work, ours, items.peer_seconds(), targets, per=len(items.rows))


def set_pairs(database: Database, data: DataFolder) -> Iterator[Line]:
    for size, count in ((7, 20000), (16, 8000), (32, 3000), (64, 1000), (128, 300), (256, 100)):
        items = load_sets(database, list(uniform(count + QUERIES, size, 6)))
        yield pair_line(database, f"one `<->`, sets of {size} x 6", items, (3, 6))


def graph_pairs(database: Database, data: DataFolder) -> Iterator[Line]:
    for name in ("NCI1", "ENZYMES"):
        items = load_graphs(database, data.graphs(name))
        yield pair_line(database, f"one edge matching, {name}", items, (6, 20))


def set_search(database: Database, data: DataFolder) -> Iterator[Line]:
    items = load_sets(database, list(uniform(300_000 + QUERIES, 7, 6)))
    ours = timed_in_server(
        database,
        lambda query: database.search("knn_search", "items", query, f"{K}"),
        items.literals,
    )
    reference.check_nearest(ours.answers[0], items.first_query_distances(), K)
    for query, found in zip(items.literals, ours.answers, strict=True):
        np.testing.assert_equal(
            found, database.search("knn_search", "items", query, f"{K}, 'exhaustive'")
        )
    yield line("`knn_search`, 300,000 sets of 7 x 6", ours, items.peer_seconds(["SciPy"]), (12, 25))


PLAIN_N_MATCH = f"""
    SELECT id, (SELECT abs(p::float8 - q) FROM unnest(value, %s::real[]) AS pair(p, q)
                ORDER BY 1 OFFSET 7 LIMIT 1)
    FROM items ORDER BY 2 LIMIT {K}"""


def vector_search(database: Database, data: DataFolder) -> Iterator[Line]:
    queries = [
        array_literal(q) for q in load_vectors(database, uniform(1_000_000 + QUERIES, 16))[1]
    ]
    ours = timed_in_server(
        database, lambda query: database.search("k_n_match", "items", query, f"{K}, 8"), queries
    )
    peer = timed(lambda query: database.run(PLAIN_N_MATCH, query), queries)
    np.testing.assert_equal(ours.answers, peer.answers)
    yield line("`k_n_match`, 1M x 16, n = 8", ours, {"SQL with `unnest`": peer.seconds}, (15, 30))
