"""The connection, and a loaded table with the settings that stay with it."""

import json
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import sql
from psycopg.adapt import Dumper
from psycopg.pq import Format

from pgsimilarity import graphs, meshes, molecules, proteins
from pgsimilarity.models import Model, model_of
from pgsimilarity.records import InputError, Kind, Settings, composed, to_json

Connection = psycopg.Connection[tuple[Any, ...]]

KINDS: dict[str, Kind] = {
    "meshes": meshes.KIND,
    "proteins": proteins.KIND,
    "molecules": molecules.KIND,
    "graphs": graphs.KIND,
}

# The settings are the comment on the column `path`, so they follow the table through a dump.
SETTINGS = """
    SELECT pg_catalog.col_description(attrelid, attnum) FROM pg_catalog.pg_attribute
    WHERE attrelid = pg_catalog.to_regclass(%s) AND attname = 'path'"""


class TrianglesDumper(Dumper):
    format = Format.BINARY
    oid = psycopg.postgres.types["float8"].array_oid

    def dump(self, obj: meshes.Triangles) -> bytes:
        return obj.binary


class GraphDumper(Dumper):
    def dump(self, obj: dict[str, Any]) -> bytes:
        return composed(to_json(obj)).encode()


def connect(dbname: str) -> Connection:
    """As psql does: `dbname` is a name or a connection string, and PG* variables give the rest."""
    is_string = "=" in dbname or dbname.startswith(("postgresql://", "postgres://")) or not dbname
    connection = psycopg.connect(
        dbname if is_string else psycopg.conninfo.make_conninfo(dbname=dbname),
        autocommit=True,
        client_encoding="UTF8",
    )
    connection.adapters.register_dumper(meshes.Triangles, TrianglesDumper)
    connection.adapters.register_dumper(dict, GraphDumper)
    return connection


@dataclass
class Table:
    connection: Connection
    name: sql.Identifier
    settings: Settings  # empty if the table does not exist

    @classmethod
    def open(cls, connection: Connection, name: str) -> "Table":
        """`name` is written as in SQL, with a schema or quotes if need be."""
        parts = connection.execute("SELECT pg_catalog.parse_ident(%s)", [name]).fetchall()[0][0]
        table = cls(connection, sql.Identifier(*parts), {})
        quoted = table.name.as_string(connection)
        if connection.execute("SELECT pg_catalog.to_regclass(%s)", [quoted]).fetchall()[0][0]:
            comments = [comment for (comment,) in connection.execute(SETTINGS, [quoted])]
            if not comments or not str(comments[0]).startswith('{"kind": '):
                raise InputError(f"table {name} was not made by pgsimilarity load")
            table.settings = json.loads(comments[0])
        return table

    def use_extension(self) -> None:
        """Puts the extension's schema at the end of the search path."""
        self.connection.execute(
            """SELECT pg_catalog.set_config('search_path', pg_catalog.concat_ws(', ',
                   NULLIF(pg_catalog.current_setting('search_path'), ''),
                   extnamespace::regnamespace), false)
               FROM pg_catalog.pg_extension WHERE extname = 'similarity'"""
        )

    def save_settings(self) -> None:
        comment = sql.Literal(to_json(self.settings))
        self.run("COMMENT ON COLUMN {table}.path IS {comment}", comment=comment)

    def statement(self, text: str, **parts: sql.Composable) -> sql.Composed:
        return sql.SQL(text).format(table=self.name, **parts)

    def run(self, text: str, **parts: sql.Composable) -> psycopg.Cursor[tuple[Any, ...]]:
        return self.connection.execute(self.statement(text, **parts))

    @property
    def kind(self) -> Kind:
        return KINDS[self.settings["kind"]]

    @property
    def model(self) -> Model:
        return model_of(self.settings)
