"""The text and binary forms of the extension's types, for all drivers.

A vecset is a two-dimensional NumPy array, and an attrgraph a NetworkX graph. Each function also
takes the type's text, and plain lists or dicts. A value that does not fit raises ValueError.
"""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
SET_HEADER = struct.Struct(">BHH")

# The element types of PostgreSQL's arrays of numbers and their OIDs, narrowest first.
ELEMENT_OIDS: dict[np.dtype[Any], int] = {
    np.dtype(np.int16): 21,
    np.dtype(np.int32): 23,
    np.dtype(np.int64): 20,
    np.dtype(np.float32): 700,
    np.dtype(np.float64): 701,
}

MISSING_EXTENSION = "this database lacks the extension; run CREATE EXTENSION similarity"

Binary = bytes | bytearray | memoryview


def as_numbers(value: Any, dtype: Any) -> NDArray[Any]:
    """Converts numbers in rows of equal length. None and masked values become NaN."""
    try:
        numbers = np.asanyarray(value)
        if numbers.dtype.kind == "c":
            raise TypeError("the numbers are complex")
        with np.errstate(over="ignore"):
            numbers = numbers.astype(dtype, copy=False)
        return np.asarray(np.ma.filled(numbers, np.nan) if np.ma.is_masked(numbers) else numbers)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"expected real numbers in rows of equal length: {error}") from None


def as_vectors(value: Any) -> NDArray[np.float32]:
    if isinstance(value, str):
        try:
            value = json.loads(value.replace("{", "[").replace("}", "]"))
        except ValueError as error:
            raise ValueError(f"expected a set of vectors such as [[1,2],[3,4]]: {error}") from None
    vectors = as_numbers(value, np.float32)
    if vectors.size == 0:
        return vectors.reshape(0, 0)
    if vectors.ndim != 2 or max(vectors.shape) > np.iinfo(np.uint16).max:
        raise ValueError(f"an array of shape {vectors.shape} is not a set of vectors")
    if not np.isfinite(vectors).all():
        raise ValueError("a set of vectors holds only finite numbers within the range of real")
    return vectors


def set_to_text(value: Any) -> str:
    vectors = as_vectors(value)
    count, dimensions = vectors.shape
    # Nine digits identify a float, and one template formats all numbers in a single call.
    row = f"[{','.join(['%.9g'] * dimensions)}]"
    return f"[{','.join([row] * count)}]" % tuple(vectors.ravel().tolist())


def set_to_binary(value: Any) -> bytes:
    vectors = as_vectors(value)
    return SET_HEADER.pack(FORMAT_VERSION, *vectors.shape) + vectors.astype(">f4").tobytes()


def set_from_binary(data: Binary) -> NDArray[np.float32]:
    _, count, dimensions = SET_HEADER.unpack_from(data)
    values = np.frombuffer(data, ">f4", offset=SET_HEADER.size)
    return values.reshape(count, dimensions).astype(np.float32)


def as_graph(value: Any) -> Any:
    import networkx

    if isinstance(value, networkx.Graph):
        return value
    try:
        given = json.loads(graph_to_text(value))
        data = {"nodes": [], "edges": given.get("links", [])} | given
        graph = networkx.node_link_graph(data, multigraph=False, edges="edges")
        if graph.number_of_edges() == len(data["edges"]):
            return graph
        # Only a multigraph keeps parallel edges.
        return networkx.node_link_graph(data | {"multigraph": True}, edges="edges")
    except (AttributeError, KeyError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"expected a graph as node-link JSON: {error!r}") from None


def graph_to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, dict):
        import networkx

        if not isinstance(value, networkx.Graph):
            raise ValueError(f"a value of type {type(value).__name__} is not a graph")
        value = networkx.node_link_data(value, edges="edges")
    return json.dumps(value, allow_nan=False, ensure_ascii=False, default=plain_value)


def plain_value(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a graph cannot hold a value of type {type(value).__name__}")


def graph_to_binary(value: Any, encoding: str = "utf-8") -> bytes:
    return bytes([FORMAT_VERSION]) + graph_to_text(value).encode(encoding)


def graph_from_binary(data: Binary, encoding: str = "utf-8") -> Any:
    return as_graph(str(data[1:], encoding))


def as_point(value: Any, dtype: Any = np.float64) -> NDArray[Any]:
    """Converts an n-match query or a row of an array column. NaN stands for a missing value."""
    point = as_numbers(value, dtype)
    if point.ndim != 1:
        raise ValueError(f"expected a one-dimensional array, not one of shape {point.shape}")
    return point


def element_type(array: NDArray[Any]) -> np.dtype[Any]:
    """Returns the narrowest of PostgreSQL's element types that holds the array's values."""
    exact = (dtype for dtype in ELEMENT_OIDS if np.can_cast(array.dtype, dtype))
    double = np.dtype(np.float64)
    return double if np.ma.is_masked(array) else next(exact, double)


def array_to_text(point: NDArray[Any]) -> str:
    return "{" + repr(point.tolist())[1:-1] + "}"


def array_to_binary(array: NDArray[Any]) -> bytes:
    """Takes an array of any shape whose type is among ELEMENT_OIDS."""
    layout = [("length", ">i4"), ("value", array.dtype.newbyteorder(">"))]
    elements = np.empty(array.size, dtype=layout)
    elements["length"] = array.itemsize
    elements["value"] = array.ravel()
    # The rank, a flag for nulls and the element type precede each axis's length and lower bound.
    header = [array.ndim, 0, ELEMENT_OIDS[array.dtype]]
    for length in array.shape:
        header += [length, 1]
    return struct.pack(f">{len(header)}i", *header) + elements.tobytes()
