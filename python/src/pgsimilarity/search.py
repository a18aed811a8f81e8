"""Searching and classifying a file's records, with the settings of the table."""

from typing import Any

from psycopg import sql

from pgsimilarity.catalog import Table
from pgsimilarity.records import Record


def query_literal(table: Table, record: Record) -> sql.Literal:
    """The record as the table's rows were made."""
    expression = next(iter(table.read_columns().values()))[1]
    value = sql.Literal(
        table.connection.execute(
            f"SELECT {expression}::text".encode(), record.values[:1]
        ).fetchall()[0][0]
    )
    if table.holds_meshes:
        return value
    return sql.Literal(
        table.run("SELECT {graph}::text", graph=table.standardized(value)).fetchall()[0][0]
    )


def search_parts(
    table: Table, record: Record, k: int, keeps_orientation: bool
) -> dict[str, sql.Composable]:
    operator = "<~>" if table.holds_meshes and not keeps_orientation else "<->"
    return {
        "column": sql.Literal(table.searched),
        "query": query_literal(table, record),
        "k": sql.Literal(k),
        "operator": sql.Literal(operator),
    }


def hit_columns(table: Table) -> list[str]:
    return ["distance", "name", "label", "path", *list(table.read_columns())[1:]]


def nearest(table: Table, record: Record, k: int, keeps_orientation: bool) -> list[tuple[Any, ...]]:
    """Rows of hit_columns()."""
    return table.run(
        """SELECT distance, {shown}
           FROM knn_search(NULL::{table}, {column}, {query}, {k}, distance_op => {operator})""",
        shown=sql.SQL(", ").join(
            sql.SQL("(item).{}").format(sql.Identifier(name)) for name in hit_columns(table)[1:]
        ),
        **search_parts(table, record, k, keeps_orientation),
    ).fetchall()


def votes(table: Table, record: Record, k: int, keeps_orientation: bool) -> list[tuple[Any, ...]]:
    """Rows of label, votes and distance."""
    return table.run(
        "SELECT * FROM knn_classify(NULL::{table}, {column}, 'label', {query}, {k}, {operator})",
        **search_parts(table, record, k, keeps_orientation),
    ).fetchall()
