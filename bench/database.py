"""Loads tables into the server that the PG* variables name, and queries them."""

import json
from collections.abc import Iterable
from typing import Any

import psycopg

from bench.datasets import Floats


def set_literal(vectors: Floats) -> str:
    return json.dumps(vectors.tolist())


def array_literal(vector: Floats) -> str:
    return "{" + ",".join(map(repr, vector.tolist())) + "}"


class Database:
    def __init__(self) -> None:
        # Each query is planned afresh, as it would be when typed.
        self.connection = psycopg.connect(autocommit=True, prepare_threshold=None)

    def run(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        cursor = self.connection.execute(sql.encode(), parameters or None)
        return cursor.fetchall() if cursor.description else []

    def load(self, table: str, column_type: str, literals: Iterable[str]) -> None:
        """Makes table(id, value), the ids counting from 0."""
        self.run(f"DROP TABLE IF EXISTS {table}")
        self.run(f"CREATE TABLE {table} (id integer, value {column_type})")
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN".encode()) as copy:
            for row in enumerate(literals):
                copy.write_row(row)
        self.run(f"VACUUM ANALYZE {table}")

    def search(
        self, function: str, table: str, query: str, arguments: str
    ) -> list[tuple[Any, ...]]:
        """The (id, score) rows of one of the search functions."""
        return self.run(
            f"SELECT (item).id, score FROM {function}(NULL::{table}, 'value', %s, {arguments})"
            " AS found(item, score)",
            query,
        )
