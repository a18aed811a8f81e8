"""S20: long searches with one parallel worker, beside the same on one core."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from bench.database import Database, Rows, array_literal, set_literal
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, line, timed
from bench.workloads import uniform


def with_worker(
    database: Database, name: str, work: Callable[[str], Rows], queries: Sequence[str]
) -> Line:
    alone = timed(work, queries)
    database.run("SET max_parallel_workers = 1")
    ours = timed(work, queries)
    database.run("RESET max_parallel_workers")
    np.testing.assert_equal(ours.answers, alone.answers)
    return line(name, ours, {"one core": alone.seconds}, (1.4, 1.8))


def load_sets(database: Database, rows: int, *shape: int) -> list[str]:
    sets = uniform(rows + QUERIES, *shape)
    database.load_numbers("items", sets[:rows])
    return [set_literal(query) for query in sets[rows:]]


def searches(database: Database, data: DataFolder) -> Iterator[Line]:
    nearest = partial(database.nearest, k=K)
    knn_search = partial(database.search, "knn_search", "items", arguments=f"{K}")

    queries = load_sets(database, 1_000_000, 7, 6)
    yield with_worker(
        database, "`knn_search` without an index, 1M sets of 7 x 6", knn_search, queries
    )
    database.create_index()
    rare = f"SELECT id FROM items WHERE id %% 100000 < 2 ORDER BY value <-> %s LIMIT {K}"
    yield with_worker(
        database,
        "the same with the index, and a filter that keeps 20 rows",
        partial(database.run, rare),
        queries,
    )

    for rows, shape in ((400_000, (16, 16)), (3000, (100, 6))):
        queries = load_sets(database, rows, *shape)
        database.create_index()
        yield with_worker(
            database, f"10-NN, {rows:,} sets of {shape[0]} x {shape[1]}", nearest, queries
        )

    vectors = uniform(1_000_000 + QUERIES, 64)
    database.load_numbers("items", vectors[:-QUERIES])
    queries = [array_literal(query) for query in vectors[-QUERIES:]]
    single = partial(database.search, "k_n_match", "items", arguments=f"{K}, 32")
    yield with_worker(database, "`k_n_match` without an index, 1M x 64", single, queries)
    database.create_index()
    frequent = partial(database.search, "frequent_k_n_match", "items", arguments=f"{K}")
    yield with_worker(database, "`frequent_k_n_match`, 1M x 64", frequent, queries)

    load_sets(database, 20_000, 3, 3)
    database.create_index()
    clusters = """SELECT count(cluster), sum(cluster)
                  FROM density_clusters(NULL::items, 'value', %s::float8)"""
    yield with_worker(
        database, "`density_clusters`, 20,000 sets", partial(database.run, clusters), ["0.3"] * 3
    )
