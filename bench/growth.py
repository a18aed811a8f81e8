"""S5 and S7 at ten times the rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.database import Database, Rows, set_literal
from bench.datasets import DataFolder, Floats
from bench.indexed import time_matches
from bench.timing import QUERIES, K, Line, Timed, line, timed_in_server
from bench.workloads import faiss_peer, uniform

CHECKED_QUERIES = 2


def slowest_search(database: Database, queries: Floats) -> Timed[Rows]:
    if queries.ndim == 2:
        return time_matches(database, queries, CHECKED_QUERIES)[1]
    literals = [*map(set_literal, queries)]
    search = partial(database.search, "knn_search", "items")
    ours = timed_in_server(database, partial(search, arguments=f"{K}"), literals)
    for query, found in zip(literals[:CHECKED_QUERIES], ours.answers, strict=False):
        np.testing.assert_equal(found, search(query, f"{K}, 'exhaustive'"))
    return ours


def growth(database: Database, _: DataFolder) -> Iterator[Line]:
    for work, shape in (
        ("10-NN, 10M sets of 7 x 6", (7, 6)),
        ("`k_n_match` at every n, 10M x 16", (16,)),
    ):
        figures = []
        for rows in (1_000_000, 10_000_000):
            values = uniform(rows + QUERIES, *shape)
            database.load_numbers("items", values[:rows])
            build = database.create_index()
            ours = slowest_search(database, values[rows:])
            figures.append(
                (ours.seconds, build, database.run("SELECT pg_indexes_size('items')")[0][0])
            )
        query, build_growth, size = np.divide(figures[1], figures[0])
        note = f"against 1M: time {query:.1f}x, build {build_growth:.1f}x, index {size:.1f}x"
        yield line(work, ours, faiss_peer(values[:rows], values[rows:]), (1, 2), note=note)
    database.run("DROP TABLE items")
