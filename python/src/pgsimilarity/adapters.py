"""psycopg adapters: a 2-D NumPy array is a vecset, and a NetworkX graph an attrgraph."""

import json
import struct
from typing import Any

import numpy as np
import psycopg
from numpy.typing import NDArray
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format
from psycopg.rows import tuple_row
from psycopg.types import TypeInfo

FORMAT_VERSION = 1
SET_HEADER = struct.Struct(">BHH")

# Wherever the extension's schema is, on the search path or not. The result has no text, since
# that arrives as bytes from a database in SQL_ASCII.
TYPES = """
    SELECT t.typname = 'vecset', t.oid, t.typarray FROM pg_catalog.pg_type t
    JOIN pg_catalog.pg_extension e ON e.extnamespace = t.typnamespace
    WHERE e.extname = 'similarity' AND t.typname IN ('vecset', 'attrgraph')"""


def as_vectors(value: Any) -> NDArray[np.float32]:
    vectors = np.asarray(value, dtype=">f4")
    if vectors.size == 0:
        return vectors.reshape(0, 0)
    if vectors.ndim != 2 or max(vectors.shape) > np.iinfo(np.uint16).max:
        raise psycopg.DataError(f"an array of shape {vectors.shape} is not a set of vectors")
    return vectors


class SetBinaryDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: Any) -> bytes:
        vectors = as_vectors(obj)
        return SET_HEADER.pack(FORMAT_VERSION, *vectors.shape) + vectors.tobytes()


class SetTextDumper(Dumper):
    def dump(self, obj: Any) -> bytes:
        return json.dumps(as_vectors(obj).tolist()).encode()


class SetBinaryLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> NDArray[np.float32]:
        _, count, dimensions = SET_HEADER.unpack_from(data)
        values = np.frombuffer(data, ">f4", offset=SET_HEADER.size)
        return values.reshape(count, dimensions).astype(np.float32)


class SetTextLoader(Loader):
    def load(self, data: Buffer) -> NDArray[np.float32]:
        return as_vectors(json.loads(bytes(data))).astype(np.float32)


def graph_json(graph: Any) -> str:
    """Node-link JSON of a NetworkX graph or of such a dict. NumPy values become plain ones."""
    if not isinstance(graph, dict):
        import networkx

        graph = networkx.node_link_data(graph, edges="edges")
    return json.dumps(graph, allow_nan=False, ensure_ascii=False, default=plain_value)


def plain_value(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a graph cannot hold a value of type {type(value).__name__}")


def text_encoding(connection: Any) -> str:
    """A database in SQL_ASCII stores any bytes, and cannot expand JSON's escapes for them."""
    encoding = connection.info.encoding if connection else "utf-8"
    return "utf-8" if encoding == "ascii" else encoding


class GraphTextDumper(Dumper):
    def dump(self, obj: Any) -> bytes:
        return graph_json(obj).encode(text_encoding(self.connection))


class GraphBinaryDumper(GraphTextDumper):
    format = Format.BINARY

    def dump(self, obj: Any) -> bytes:
        return bytes([FORMAT_VERSION]) + super().dump(obj)


class GraphTextLoader(Loader):
    def load(self, data: Buffer) -> Any:
        import networkx

        graph = json.loads(bytes(data).decode(text_encoding(self.connection)))
        loaded = networkx.node_link_graph(graph, multigraph=False, edges="edges")
        if loaded.number_of_edges() == len(graph["edges"]):
            return loaded
        # Parallel edges, of which only a multigraph keeps all
        return networkx.node_link_graph(graph | {"multigraph": True}, edges="edges")


class GraphBinaryLoader(GraphTextLoader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return super().load(data[1:])


ADAPTERS: dict[str, tuple[str, list[type[Dumper]], list[type[Loader]]]] = {
    "vecset": ("numpy.ndarray", [SetTextDumper, SetBinaryDumper], [SetTextLoader, SetBinaryLoader]),
    "attrgraph": (
        "networkx.classes.graph.Graph",
        [GraphTextDumper, GraphBinaryDumper],
        [GraphTextLoader, GraphBinaryLoader],
    ),
}


def install(context: AdaptContext, types: list[tuple[Any, ...]]) -> None:
    if not types:
        raise psycopg.ProgrammingError(
            "this database lacks the extension; run CREATE EXTENSION similarity"
        )
    for is_set, oid, array_oid in types:
        name = "vecset" if is_set else "attrgraph"
        python_class, dumpers, loaders = ADAPTERS[name]
        TypeInfo(name, oid, array_oid).register(context)
        for dumper in dumpers:
            context.adapters.register_dumper(
                python_class, type(dumper.__name__, (dumper,), {"oid": oid})
            )
        for loader in loaders:
            context.adapters.register_loader(oid, loader)


def register(connection: psycopg.Connection[Any]) -> None:
    """Adapts the types on this connection, for parameters, results and COPY."""
    with connection.transaction(), connection.cursor(row_factory=tuple_row) as cursor:
        install(connection, cursor.execute(TYPES).fetchall())


async def register_async(connection: psycopg.AsyncConnection[Any]) -> None:
    async with connection.transaction(), connection.cursor(row_factory=tuple_row) as cursor:
        install(connection, await (await cursor.execute(TYPES)).fetchall())
