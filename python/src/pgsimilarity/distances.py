"""How each distance is written in SQL, for the ORMs.

A distance is written as an operator wherever one means the same. The index serves an operator
whatever its parameters are, but a function only if the planner can see its options.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pgsimilarity import codec

SET = "vecset"
GRAPH = "attrgraph"
POINT = "float8[]"

OPTION_TYPES = {
    "cap": "float8",
    "ground": "text",
    "n": "integer",
    "omega": POINT,
    "penalty": "float8",
    "reflections": "boolean",
    "scale": POINT,
    "weights": "jsonb",
}

# These turn NumPy's values into plain ones, which every driver can send.
CONVERTERS: dict[str, Callable[[Any], Any]] = {
    SET: codec.set_to_text,
    GRAPH: codec.graph_to_text,
    POINT: lambda point: codec.as_point(point).tolist(),
    "boolean": bool,
    "float8": float,
    "integer": operator.index,
    "jsonb": lambda weights: {name: float(weight) for name, weight in dict(weights).items()},
    "text": str,
}


def parameter(sql_type: str, value: Any) -> Any:
    """Returns what a driver sends for a value of this type."""
    return None if value is None else CONVERTERS[sql_type](value)


@dataclass
class Distance:
    """One of `x operator q`, `x operator function(q, options)` and `function(x, q, options)`."""

    name: str
    query_types: tuple[str, ...]
    operator: str | None
    function: str | None
    options: dict[str, Any]  # These are in the order of the function's arguments.

    def check(self, query_type: str | None) -> str:
        """Returns the query's type, which is None if the column has none of the extension's."""
        if query_type is None or query_type not in self.query_types:
            types = " or ".join(self.query_types).replace(POINT, "array")
            raise TypeError(f"{self.name} takes a column of type {types}")
        return query_type


def infix(name: str, query_type: str, symbol: str) -> Distance:
    return Distance(name, (query_type,), symbol, None, {})


def call(name: str, query_type: str, **options: Any) -> Distance:
    return Distance(name, (query_type,), None, name, options)


def matching(ground: Any, omega: Any, penalty: Any) -> Distance:
    if omega is None and penalty is None and isinstance(ground, str) and ground in ("l1", "l2"):
        return infix("matching_distance", SET, "<+>" if ground == "l1" else "<->")
    return call("matching_distance", SET, ground=ground, omega=omega, penalty=penalty)


def oriented(reflections: Any) -> Distance:
    if reflections is True:
        return infix("oriented_distance", SET, "<~>")
    return call("oriented_distance", SET, reflections=reflections)


def edge_matching(weights: Any, penalty: Any) -> Distance:
    if weights is None and penalty is None:
        return infix("edge_matching_distance", GRAPH, "<->")
    return call("edge_matching_distance", GRAPH, weights=weights, penalty=penalty)


def vertex_matching(weights: Any) -> Distance:
    return call("vertex_matching_distance", GRAPH, weights=weights)


def graph_edit(weights: Any) -> Distance:
    return call("graph_edit_distance", GRAPH, weights=weights)


def measure(name: str, ground: Any, **options: Any) -> Distance:
    if ground is None:
        return Distance(name, (SET, GRAPH), "<->", name, options)
    return Distance(f"{name} with a ground", (SET,), "<->", name, options | {"ground": ground})


def maxsim() -> Distance:
    return Distance("maxsim", (SET,), "<->", "maxsim", {})


def nmatch(n: Any, scale: Any) -> Distance:
    return Distance("n-match", (POINT,), "<->", "nmatch", {"n": n, "scale": scale})
