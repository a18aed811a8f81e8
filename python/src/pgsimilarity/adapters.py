"""psycopg adapters for NumPy arrays and NetworkX graphs."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import psycopg
from numpy.typing import NDArray
from psycopg.abc import AdaptContext, Buffer, DumperKey
from psycopg.adapt import Dumper, Loader, PyFormat
from psycopg.pq import Format
from psycopg.rows import tuple_row
from psycopg.types import TypeInfo

from pgsimilarity import codec

# Wherever the extension's schema is, on the search path or not. The result has no text, since
# that arrives as bytes from a database in SQL_ASCII.
TYPES = """
    SELECT t.typname = 'vecset', t.oid, t.typarray FROM pg_catalog.pg_type t
    JOIN pg_catalog.pg_extension e ON e.extnamespace = t.typnamespace
    WHERE e.extname = 'similarity' AND t.typname IN ('vecset', 'attrgraph')"""


def checked(convert: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a codec, and reports a bad value as psycopg does."""
    try:
        return convert(*arguments)
    except ValueError as error:
        raise psycopg.DataError(str(error)) from None


def array_oid(dtype: np.dtype[Any]) -> int:
    return psycopg.postgres.types[codec.ELEMENT_OIDS[dtype]].array_oid


class PointDumper(Dumper):
    """Sends a one-dimensional NumPy array as an SQL array of the element type `dtype`."""

    dtype: ClassVar[np.dtype[Any]]

    def __init__(self, cls: type, context: AdaptContext | None = None) -> None:
        super().__init__(cls, context)
        # COPY chooses a dumper by the column's type alone, so lists arrive here too.
        self.for_lists = psycopg.adapters.get_dumper_by_oid(self.oid, self.format)(list, context)

    def dump(self, obj: Any) -> Buffer | None:
        if not isinstance(obj, np.ndarray):
            return self.for_lists.dump(obj)
        may_overflow = self.dtype.kind == "i" and not np.can_cast(
            codec.element_type(obj), self.dtype
        )
        if may_overflow or obj.ndim != 1:
            return self.for_lists.dump(obj.tolist())
        point = checked(codec.as_point, obj, self.dtype)
        if self.format == Format.BINARY:
            return codec.array_to_binary(point)
        return codec.array_to_text(point).encode()


POINT_DUMPERS: list[type[Dumper]] = [
    type("PointDumper", (PointDumper,), {"dtype": dtype, "oid": array_oid(dtype), "format": form})
    for dtype in codec.ELEMENT_OIDS
    for form in Format
]


class SetTextDumper(Dumper):
    """Sends a NumPy array as a vecset, and hands a one-dimensional one to another dumper."""

    def __init__(self, cls: type, context: AdaptContext | None = None) -> None:
        super().__init__(cls, context)
        self.context = context
        self.adapters = context.adapters if context else psycopg.adapters

    def dump(self, obj: Any) -> Buffer:
        return bytes(checked(codec.set_to_text, obj), "ascii")

    def get_key(self, obj: NDArray[Any], format: PyFormat) -> DumperKey:
        return (self.cls, self.point_dumper(obj)) if obj.ndim == 1 and obj.size else self.cls

    def upgrade(self, obj: NDArray[Any], format: PyFormat) -> Any:
        if self.get_key(obj, format) is self.cls:
            return self
        return self.point_dumper(obj)(self.cls, self.context)

    def point_dumper(self, point: NDArray[Any]) -> type[Any]:
        """pgvector's operators take no arrays, so its adapter keeps all that a vector can hold."""
        vector = self.adapters.types.get("vector")
        if vector and np.isfinite(checked(codec.as_point, point, np.float32)).all():
            try:
                return self.adapters.get_dumper_by_oid(vector.oid, self.format)
            except psycopg.ProgrammingError:
                pass  # The type is known by name, but has no adapter.
        return self.adapters.get_dumper_by_oid(array_oid(codec.element_type(point)), self.format)


class SetBinaryDumper(SetTextDumper):
    format = Format.BINARY

    def dump(self, obj: Any) -> Buffer:
        return bytes(checked(codec.set_to_binary, obj))


class SetTextLoader(Loader):
    def load(self, data: Buffer) -> NDArray[np.float32]:
        return codec.as_vectors(str(data, "ascii"))


class SetBinaryLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> NDArray[np.float32]:
        return codec.set_from_binary(data)


def text_encoding(connection: Any) -> str:
    """A database in SQL_ASCII stores any bytes, and cannot expand JSON's escapes for them."""
    encoding = connection.info.encoding if connection else "utf-8"
    return "utf-8" if encoding == "ascii" else encoding


class GraphTextDumper(Dumper):
    def dump(self, obj: Any) -> bytes:
        return codec.graph_to_text(obj).encode(text_encoding(self.connection))


class GraphBinaryDumper(Dumper):
    format = Format.BINARY

    def dump(self, obj: Any) -> bytes:
        return codec.graph_to_binary(obj, text_encoding(self.connection))


class GraphTextLoader(Loader):
    def load(self, data: Buffer) -> Any:
        return codec.as_graph(str(data, text_encoding(self.connection)))


class GraphBinaryLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return codec.graph_from_binary(data, text_encoding(self.connection))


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
        raise psycopg.ProgrammingError(codec.MISSING_EXTENSION)
    for dumper in POINT_DUMPERS:
        context.adapters.register_dumper(None, dumper)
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
