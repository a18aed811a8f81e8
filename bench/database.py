"""Loads tables into the server that the PG* variables name, and queries them."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import psycopg

from bench.datasets import Floats
from pgsimilarity import catalog, load, meshes, records, tables

Rows = list[tuple[Any, ...]]

COPY_SIGNATURE = b"PGCOPY\n\xff\r\n" + bytes(9)
COPY_ROWS = 100_000


def set_literal(vectors: Floats) -> str:
    return json.dumps(vectors.tolist())


def array_literal(vector: Floats) -> str:
    return "{" + ",".join(map(repr, vector.tolist())) + "}"


class Database:
    def __init__(self) -> None:
        # Each query is planned afresh, as it would be when typed.
        self.connection = psycopg.connect(autocommit=True, prepare_threshold=None)
        self.connection.adapters.register_dumper(meshes.Triangles, catalog.TrianglesDumper)

    def run(self, sql: str, *parameters: object) -> Rows:
        cursor = self.connection.execute(sql.encode(), parameters or None)
        return cursor.fetchall() if cursor.description else []

    def load(self, table: str, column_type: str, literals: Iterable[object]) -> None:
        """Makes table(id, value), the ids counting from 0."""
        self.run(f"DROP TABLE IF EXISTS {table}")
        self.run(f"CREATE TABLE {table} (id integer, value {column_type})")
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN".encode()) as copy:
            for row in enumerate(literals):
                copy.write_row(row)
        self.settle(table)

    def load_numbers(self, table: str, values: Floats, column_type: str = "") -> None:
        """The same for millions of vectors or of equally large sets, by binary COPY."""
        rank, size = values.ndim - 1, values[0].size
        header = [rank, 0, psycopg.postgres.types["float4"].oid]
        header += [number for length in values.shape[1:] for number in (length, 1)]
        row = np.dtype(
            [
                ("fields", ">i2"),
                ("id", ">i4", 2),
                ("header", ">i4", 1 + len(header)),
                ("numbers", [("size", ">i4"), ("value", ">f4")], size),
            ]
        )
        self.load(table, "real[]", [])
        with self.connection.cursor().copy(
            f"COPY {table} FROM STDIN (FORMAT binary)".encode()
        ) as copy:
            copy.write(COPY_SIGNATURE)
            for first in range(0, len(values), COPY_ROWS):
                part = values[first : first + COPY_ROWS]
                rows = np.empty(len(part), row)
                rows["fields"], rows["id"], rows["numbers"]["size"] = 2, 4, 4
                rows["id"][:, 1] = first + np.arange(len(part))
                rows["header"] = [4 * len(header) + 8 * size, *header]
                rows["numbers"]["value"] = part.reshape(len(part), -1)
                copy.write(rows.tobytes())
        if column_type := column_type or ("vecset" if rank > 1 else ""):
            self.run(f"ALTER TABLE {table} ALTER value TYPE {column_type}")
        self.settle(table)

    def settle(self, table: str) -> None:
        """COPY and VACUUM go past shared_buffers, so the table is read in."""
        self.run(f"VACUUM ANALYZE {table}")
        self.run("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        self.run(
            f"""SELECT pg_prewarm(part) FROM pg_class, unnest(ARRAY[oid, reltoastrelid]) part
                WHERE oid = '{table}'::regclass AND part <> 0"""
        )

    def add_twin(self, column_type: str, expression: str) -> None:
        """Gives `items` a column `twin` with the same content in another type."""
        self.run(f"ALTER TABLE items ADD twin {column_type}; UPDATE items SET twin = {expression}")
        self.run("VACUUM FULL items")

    def load_files(self, table: str, kind: str, folder: Path, **settings: object) -> None:
        """As `pgsimilarity load` does. Every file must load."""
        self.run(f"DROP TABLE IF EXISTS {table}")
        index = folder / "index.csv"
        labels = tables.Labels(index, "label") if index.exists() else None
        sources, _ = records.find_sources([folder], catalog.KINDS[kind])
        with catalog.connect("") as connection:
            opened = catalog.Table.open(connection, table)
            if load.load(opened, kind, sources, settings, labels)[1]:
                raise AssertionError(f"some of {folder.name} did not load")

    def seconds(self, sql: str) -> float:
        start = time.perf_counter()
        self.run(sql)
        return time.perf_counter() - start

    def create_index(self, table: str = "items") -> float:
        """Returns the seconds it took. Like a table, the index is then read into the cache."""
        seconds = self.seconds(f"CREATE INDEX {table}_index ON {table} USING similarity (value)")
        self.run(
            f"""SELECT pg_prewarm(oid) FROM pg_class WHERE relkind = 'i' AND oid IN
                (SELECT relid FROM pg_partition_tree('{table}_index')
                 UNION SELECT '{table}_index')"""
        )
        return seconds

    def index_share(self, table: str = "items") -> float:
        """The size of the index, relative to the table's."""
        sizes = f"SELECT pg_indexes_size('{table}')::float8 / pg_table_size('{table}')"
        return float(self.run(sizes)[0][0])

    def index_share_of_values(self) -> float:
        """The size of the index of `items`, relative to that of its uncompressed values."""
        sizes = "SELECT pg_indexes_size('items')::float8 / sum(pg_column_size(value)) FROM items"
        return float(self.run(sizes)[0][0])

    def nearest(self, query: str, k: int, table: str = "items") -> Rows:
        return self.run(f"SELECT id, value <-> %s FROM {table} ORDER BY 2 LIMIT {k}", query)

    def last_search(self, column: str) -> Any:
        return self.run(f"SELECT {column} FROM similarity_last_search()")[0][0]

    def search(self, function: str, table: str, query: str, arguments: str) -> Rows:
        """The (id, score) rows of one of the search functions."""
        return self.run(
            f"SELECT (item).id, score FROM {function}(NULL::{table}, 'value', %s, {arguments})"
            " AS found(item, score)",
            query,
        )
