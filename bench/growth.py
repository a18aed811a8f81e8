"""S5 and S7 at ten times the rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import DataFolder, Floats
from bench.timing import QUERIES, K, Line, Timed, line, timed_in_server
from bench.workloads import faiss_peer, uniform

CHECKED_QUERIES = 2


def checked_search(
    database: Database, function: str, queries: list[str], arguments: str
) -> Timed[list[tuple[object, ...]]]:
    search = partial(database.search, function, "items")
    ours = timed_in_server(database, partial(search, arguments=arguments), queries)
    for query, found in zip(queries[:CHECKED_QUERIES], ours.answers, strict=False):
        np.testing.assert_equal(found, search(query, f"{arguments}, method => 'exhaustive'"))
    return ours


def slowest_search(database: Database, queries: Floats) -> Timed[list[tuple[object, ...]]]:
    if queries.ndim > 2:
        return checked_search(database, "knn_search", [*map(set_literal, queries)], f"{K}")
    literals = [*map(array_literal, queries)]
    levels = range(1, queries.shape[1] + 1)
    return max(
        (checked_search(database, "k_n_match", literals, f"{K}, {n}") for n in levels),
        key=lambda level: level.seconds,
    )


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
