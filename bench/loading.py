"""S20 to S22 for each kind of value: builds, concurrent COPY, WAL, latency and an index's size."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench import compounds, embeddings, token_sets
from bench.database import Database, array_literal, set_literal
from bench.datasets import DataFolder
from bench.tables import print_header, print_row
from bench.timing import QUERIES, TURNS, K, duration, timed_in_turns
from bench.workloads import uniform

CLIENTS = 4
MESSAGE_BYTES = 1 << 20


@dataclass
class Workload:
    """Its rows are in the table `items`."""

    name: str
    distance: str
    queries: Sequence[object]


def vector_workload(database: Database, name: str, key: str, operator: str) -> Workload:
    rows = embeddings.vectors(key)
    database.run("CREATE EXTENSION IF NOT EXISTS similarity_pgvector CASCADE")
    database.load_numbers("items", rows[:-QUERIES], f"vector({rows.shape[1]})")
    return Workload(name, f"value {operator} %s", [*map(set_literal, rows[-QUERIES:])])


def workloads(database: Database, data: DataFolder) -> Iterator[Workload]:
    sets = uniform(1_000_000 + QUERIES, 7, 6)
    database.load_numbers("items", sets[:-QUERIES])
    yield Workload("1M sets of 7 x 6", "value <-> %s", [*map(set_literal, sets[-QUERIES:])])

    passages = embeddings.sets("token_passages")
    token_sets.load(database, passages[:-QUERIES])
    queries = [passage[: token_sets.QUERY_VECTORS] for passage in passages[-QUERIES:]]
    yield Workload("5,000 passages of 128-d vectors", "value <-> maxsim(%s)", queries)

    compounds.load_hiv(database, data)
    graphs = [text for (text,) in database.run("SELECT graph::text FROM samples ORDER BY id")]
    database.load("items", "attrgraph", graphs[:-QUERIES])
    jaccard = f"value <-> jaccard(%s::attrgraph, {compounds.CAP})"
    yield Workload("41,000 HIV molecules", jaccard, graphs[-QUERIES:])

    for rows, length in ((1_000_000, 16), (200_000, 100), (50_000, 768), (20_000, 4096)):
        arrays = uniform(rows + QUERIES, length)
        database.load_numbers("items", arrays[:rows])
        match = f"value <-> nmatch(%s::real[], {length // 2})"
        yield Workload(f"{rows:,} arrays of {length}", match, [*map(array_literal, arrays[rows:])])

    yield vector_workload(database, "Fashion-MNIST, `vector(784)`", "fashion", "<->")
    yield vector_workload(database, "SIFT, `vector(128)`", "sift", "<->")


def export(database: Database, part: int) -> bytes:
    rows = f"SELECT * FROM items WHERE id % {CLIENTS} = {part} ORDER BY id"
    with database.connection.cursor().copy(f"COPY ({rows}) TO STDOUT (FORMAT binary)") as copy:
        return b"".join(map(bytes, copy))


def copy_in(content: bytes) -> None:
    with Database().connection as connection:
        cursor = connection.cursor()
        with cursor.copy("COPY grown FROM STDIN (FORMAT binary)") as copy:
            for first in range(0, len(content), MESSAGE_BYTES):
                copy.write(content[first : first + MESSAGE_BYTES])


def start_table(database: Database, is_indexed: bool) -> None:
    database.run("DROP TABLE IF EXISTS grown; CREATE TABLE grown (LIKE items)")
    if is_indexed:
        database.create_index("grown")
    database.run("CHECKPOINT")


def wal_position(database: Database) -> float:
    return float(database.run("SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])


def copy_cost(
    database: Database, parts: list[bytes], clients: int, is_indexed: bool = True
) -> tuple[float, float]:
    """The seconds and the bytes of WAL."""
    start_table(database, is_indexed)
    wal, start = wal_position(database), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(copy_in, parts))
    return time.perf_counter() - start, wal_position(database) - wal


def longest_insert(database: Database) -> float:
    """The longest time between two rows of one statement, which fills the table `grown`."""
    start_table(database, is_indexed=True)
    longest = database.run(
        """WITH done AS (INSERT INTO grown SELECT * FROM items RETURNING clock_timestamp() AS at)
           SELECT max(gap) FROM (SELECT at - lag(at) OVER () AS gap FROM done) gaps"""
    )
    return float(longest[0][0].total_seconds())


def build_seconds(database: Database, workers: int) -> float:
    database.run("DROP INDEX IF EXISTS items_index")
    database.run("CHECKPOINT")
    database.run(f"SET max_parallel_workers = {workers}")
    database.run(f"SET max_parallel_maintenance_workers = {workers}")
    seconds = database.create_index()
    database.run("RESET max_parallel_workers; RESET max_parallel_maintenance_workers")
    return seconds


def search_ratio(database: Database, workload: Workload) -> float:
    """The time of a search of `grown`, over that of `items`."""
    database.run("ANALYZE grown")
    database.run("SELECT pg_prewarm('grown'), pg_prewarm('grown_index')")
    searches = {
        table: partial(
            database.run, f"SELECT {workload.distance} FROM {table} ORDER BY 1 LIMIT {K}"
        )
        for table in ("grown", "items")
    }
    times = timed_in_turns(database, searches, workload.queries)
    np.testing.assert_equal(times["grown"].answers, times["items"].answers)
    return times["grown"].seconds / times["items"].seconds


def size_ratio(database: Database) -> float:
    """The size of the index of `grown`, over that of its uncompressed values."""
    column_type = database.run("SELECT pg_typeof(value)::text FROM grown LIMIT 1")[0][0]
    # A value that has just been parsed is not compressed.
    values = f"sum(pg_column_size(value::text::{column_type}))"
    return float(
        database.run(f"SELECT pg_indexes_size('grown')::float8 / {values} FROM grown")[0][0]
    )


def print_workload(database: Database, workload: Workload) -> None:
    builds = [[build_seconds(database, workers) for workers in (1, 0)] for _ in range(TURNS)]
    parallel_build, build = np.median(builds, axis=0)
    parts = [export(database, part) for part in range(CLIENTS)]
    _, bare_wal = copy_cost(database, parts, 1, is_indexed=False)
    alone, wal = copy_cost(database, parts, 1)
    together, _ = copy_cost(database, parts, CLIENTS)
    longest = longest_insert(database)
    size, search = size_ratio(database), search_ratio(database, workload)
    # The server runs without autovacuum, which would do this soon after so many inserts.
    database.run("VACUUM grown")
    print_row(
        workload.name,
        duration(build),
        f"{build / parallel_build:.2f}x",
        duration(alone),
        f"{alone / together:.2f}x",
        f"{wal / bare_wal:.1f}x",
        duration(longest),
        f"{size:.2f}x, {size_ratio(database):.2f}x",
        f"{search:.2f}x, {search_ratio(database, workload):.2f}x",
    )


def print_loading(database: Database, data: DataFolder) -> None:
    print_header(
        "Rows",
        "Build",
        "Gain from a worker",
        "COPY",
        f"Gain from {CLIENTS} clients",
        "WAL over no index",
        "Longest insert",
        "Size over values",
        "Search over bulk-built",
    )
    for workload in workloads(database, data):
        print_workload(database, workload)
    database.run("DROP TABLE grown")
