"""Searching a table for a file's record, classifying the record, and grouping the table's rows."""

from dataclasses import dataclass
from typing import Any

from psycopg import sql

from pgsimilarity.catalog import Table
from pgsimilarity.models import SIZES, prepared_graph
from pgsimilarity.records import Record

Row = dict[str, Any]

COMMON_COLUMNS = ("name", "label", "path")

# Two sides are of the same size if they differ by this share, which covers a coarser mesh.
SIZE_TOLERANCE = 0.04


def size_tolerance(part: Row, side: str) -> float:
    """A sheet's thickness may be no more than the rounding of its length."""
    return float(max(SIZE_TOLERANCE * part[side], 1e-5 * part["length"]))


@dataclass
class Options:
    k: int
    within: float | None = None
    is_partial: bool = False
    same_size: bool = False
    keeps_orientation: bool = False


def as_rows(table: Table, text: str, **parts: sql.Composable) -> list[Row]:
    cursor = table.run(text, **parts)
    names = [column.name for column in cursor.description or ()]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def shown_columns(table: Table, prefix: str = "") -> sql.Composable:
    return sql.SQL(", ".join(prefix + name for name in COMMON_COLUMNS + table.model.shown))


def as_stored(table: Table, values: tuple[Any, ...]) -> Row:
    """The row that a load would make of a record's values, with sets and graphs as text."""
    model = table.model
    found = table.connection.execute(f"SELECT {model.select}".encode(), values).fetchall()[0]
    row = dict(zip(model.columns, found, strict=True))
    if model.holds_graphs:
        graph = prepared_graph(table.settings, sql.Literal(row["raw"]))
        row |= as_rows(table, "SELECT {graph} AS graph", graph=graph)[0]
    return row


class Search:
    def __init__(self, table: Table, record: Record, options: Options) -> None:
        self.table, self.record, self.options = table, record, options
        self.model = table.model
        self.query = as_stored(table, record.values)
        self.column, self.operator = self.model.indexed[0], self.model.operator
        if options.keeps_orientation and not self.model.holds_graphs:
            self.column, self.operator = "shape", "<->"

    def measure(self, is_partial: bool) -> sql.Composable:
        """The right side of the distance operator."""
        value = sql.Literal(self.query[self.column])
        if self.model.cap is None:
            return value
        return sql.SQL("{}({}::attrgraph, {})").format(
            sql.SQL("containment" if is_partial else "jaccard"), value, sql.Literal(self.model.cap)
        )

    def distance(self, is_partial: bool) -> sql.Composable:
        return sql.SQL("{} {} {}").format(
            sql.Identifier(self.column), sql.SQL(self.operator), self.measure(is_partial)
        )

    def ranked(
        self, columns: sql.Composable, condition: str, within: float | None, k: int | None
    ) -> sql.Composable:
        """Rows that contain the query equally well are ordered by jaccard, then by id."""
        distance = self.distance(self.options.is_partial)
        conditions = [sql.SQL("{} IS NOT NULL").format(sql.Identifier(self.column))]
        if within is not None:
            conditions.append(sql.SQL("{} <= {}").format(distance, sql.Literal(within)))
        for side in SIZES if self.options.same_size else ():
            tolerance = size_tolerance(self.query, side)
            conditions.append(
                sql.SQL("abs({} - {}) <= {}").format(
                    sql.Identifier(side), sql.Literal(self.query[side]), sql.Literal(tolerance)
                )
            )
        return self.table.statement(
            """SELECT {distance} AS distance, {columns} FROM {table}
               WHERE {condition} AND {conditions} ORDER BY 1, {ties} LIMIT {k}""",
            distance=distance,
            columns=columns,
            condition=sql.SQL(condition),
            conditions=sql.SQL(" AND ").join(conditions),
            ties=sql.SQL(", ").join(
                [self.distance(False)] * self.options.is_partial + [sql.SQL("id")]
            ),
            k=sql.Literal(k),
        )

    def rows(self, within: float | None, k: int | None) -> list[Row]:
        columns = sql.SQL("id, {}").format(shown_columns(self.table))
        return as_rows(self.table, "{ranked}", ranked=self.ranked(columns, "true", within, k))

    def nearest(self) -> list[Row]:
        return self.rows(self.options.within, self.options.k)

    def votes(self) -> list[Row]:
        nearest = self.ranked(
            sql.SQL("label"), "label IS NOT NULL", self.options.within, self.options.k
        )
        return as_rows(
            self.table,
            """SELECT label, count(*) AS votes, min(distance) AS distance FROM ({nearest}) nearest
               GROUP BY 1 ORDER BY 2 DESC, 3, 1""",
            nearest=nearest,
        )

    def matched_edges(self, graph: str) -> list[tuple[Any, ...]]:
        """An edge of the graph and one of the query, from 1, and how well they match, up to 1."""
        return self.table.run(
            """SELECT a_index, b_index, 1 - cost / {cap}
               FROM edge_matching({graph}::attrgraph, {measure})""",
            cap=sql.Literal(self.model.cap),
            graph=sql.Literal(graph),
            measure=self.measure(self.options.is_partial),
        ).fetchall()


def groups(table: Table, radius: float) -> list[Row]:
    """The rows that a chain of distances within the radius joins to another, with their `group`."""
    model = table.model
    measure = [model.operator] if model.cap is None else ["jaccard", model.cap]
    return as_rows(
        table,
        """SELECT cluster AS "group", {shown}
           FROM density_clusters(NULL::{table}, {column}, {radius}, 2, {measure})
           WHERE cluster IS NOT NULL ORDER BY cluster, (item).id""",
        shown=shown_columns(table, "(item)."),
        column=sql.Literal(model.indexed[0]),
        radius=sql.Literal(radius),
        measure=sql.SQL(", ").join(map(sql.Literal, measure)),
    )
