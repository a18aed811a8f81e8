"""S9 to S11: building an index, inserting into one, and searching one that grew by inserts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, Timed, line, timed
from bench.workloads import uniform

ROWS = 1_000_000
INSERTS = 100_000
IVFFLAT = "pgvector IVFFlat"


@dataclass
class Workload:
    name: str
    queries: list[str]
    flat: str  # the value as one pgvector vector
    is_vectors: bool


def workloads(database: Database) -> Iterator[Workload]:
    """Each fills the table `items`."""
    sets = [set_literal(vectors) for vectors in uniform(ROWS + QUERIES, 7, 6)]
    database.load("items", "vecset", sets[:ROWS])
    yield Workload(
        "sets of 7 x 6", sets[ROWS:], "ARRAY(SELECT unnest(value::real[]))::vector(42)", False
    )
    vectors = [array_literal(vector) for vector in uniform(ROWS + QUERIES, 16)]
    database.load("items", "real[]", vectors[:ROWS])
    yield Workload("vectors of 16", vectors[ROWS:], "value::vector(16)", True)


def build_both(database: Database, workload: Workload) -> tuple[float, float]:
    """Indexes `items` and its twin `flat`, and returns the seconds for each."""
    database.run("CREATE EXTENSION IF NOT EXISTS vector")
    database.run("DROP TABLE IF EXISTS flat")
    database.run(f"CREATE TABLE flat AS SELECT id, {workload.flat} AS value FROM items")
    database.settle("flat")
    # IVFFlat refuses to train 1,000 lists in the default memory, within which ours stays.
    database.run("SET maintenance_work_mem = '1GB'")
    peer = database.seconds("CREATE INDEX ON flat USING ivfflat (value) WITH (lists = 1000)")
    database.run("RESET maintenance_work_mem")
    return database.create_index(), peer


def builds(database: Database, data: DataFolder) -> Iterator[Line]:
    for workload in workloads(database):
        ours, peer = build_both(database, workload)
        yield line(f"build, 1M {workload.name}", Timed(ours, []), {IVFFLAT: peer}, (2, 5))


def inserts(database: Database, data: DataFolder) -> Iterator[Line]:
    for workload in workloads(database):
        build_both(database, workload)
        ours, peer = (
            database.seconds(f"INSERT INTO {table} SELECT * FROM {table} LIMIT {INSERTS}")
            for table in ("items", "flat")
        )
        yield line(
            f"one insert, {workload.name}", Timed(ours, []), {IVFFLAT: peer}, (1, 2), per=INSERTS
        )


def query_suite(database: Database, workload: Workload, table: str, query: str) -> object:
    if not workload.is_vectors:
        return database.search("knn_search", table, query, f"{K}")
    return [database.search("k_n_match", table, query, f"{K}, {n}") for n in (1, 2, 4, 8, 16)]


def grown_index(database: Database, data: DataFolder) -> Iterator[Line]:
    for workload in workloads(database):
        database.create_index()
        database.run("DROP TABLE IF EXISTS grown")
        database.run("CREATE TABLE grown (LIKE items)")
        database.create_index("grown")
        database.run("INSERT INTO grown SELECT * FROM items ORDER BY id")
        database.settle("grown")
        ours, bulk = (
            timed(partial(query_suite, database, workload, table), workload.queries)
            for table in ("grown", "items")
        )
        np.testing.assert_equal(ours.answers, bulk.answers)
        work = f"index grown from empty, 1M {workload.name}" + (
            ", five n" if workload.is_vectors else ""
        )
        note = f"index {database.index_share('grown'):.2f}x the table"
        yield line(work, ours, {"built in bulk": bulk.seconds}, (1 / 2, 1 / 1.2), note=note)
