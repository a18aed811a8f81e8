"""Column types for SQLAlchemy, whose methods are the distances.

Importing this module also lets SQLAlchemy reflect the types. Values travel as text, so they need no
adapters in the driver, but they work beside those too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.types import TypeDecorator, TypeEngine, UserDefinedType

from pgsimilarity import codec, distances

__all__ = ["ATTRGRAPH", "REAL_ARRAY", "VECSET", "nmatch_difference"]

Expression = sa.ColumnElement[float]


def argument(sql_type: str, value: Any) -> sa.ColumnElement[Any]:
    """Makes a parameter of a value. Its cast chooses among the overloaded functions."""
    column_type = ARGUMENT_TYPES[sql_type]
    is_expression = isinstance(value, sa.ClauseElement) or hasattr(value, "__clause_element__")
    if not is_expression:
        # The column types convert their own values when the statement runs.
        if not isinstance(column_type, ExtensionType):
            value = distances.parameter(sql_type, value)
        value = sa.literal(value, column_type)
    elif isinstance(value, sa.BindParameter):
        value = sa.type_coerce(value, column_type)
    return sa.cast(value, column_type)


def build(distance: distances.Distance, column: Any, query_type: str, query: Any) -> Expression:
    arguments = [argument(distance.check(query_type), query)]
    for name, value in distance.options.items():
        arguments.append(argument(distances.OPTION_TYPES[name], value))
    if distance.function is None:
        right = arguments[0]
    elif distance.operator is None:
        return sa.Function(distance.function, column, *arguments, type_=sa.Double())
    else:
        right = sa.Function(distance.function, *arguments)
    expression: Expression = column.op(distance.operator, return_type=sa.Double())(right)
    return expression


def nmatch_difference(column: Any, query: Any, n: Any, scale: Any = None) -> Expression:
    """Returns the n-match difference for a column of any array type."""
    return build(distances.nmatch(n, scale), column, distances.POINT, query)


class Measures(UserDefinedType.Comparator[Any]):
    """The distances that sets and graphs have in common. Only sets take a `ground`."""

    type: "ExtensionType"

    def _to(self, query: Any, distance: distances.Distance) -> Expression:
        return build(distance, self.expr, self.type.sql_type, query)

    def jaccard_distance(self, query: Any, cap: Any, ground: Any = None) -> Expression:
        return self._to(query, distances.measure("jaccard", ground, cap=cap))

    def containment_distance(self, query: Any, cap: Any, ground: Any = None) -> Expression:
        return self._to(query, distances.measure("containment", ground, cap=cap))

    def earth_mover_distance(self, query: Any, ground: Any = None) -> Expression:
        return self._to(query, distances.measure("earth_mover", ground))

    def chamfer_distance(self, query: Any, ground: Any = None) -> Expression:
        return self._to(query, distances.measure("chamfer", ground))

    def hausdorff_distance(self, query: Any, ground: Any = None) -> Expression:
        return self._to(query, distances.measure("hausdorff", ground))


class SetDistances(Measures):
    def matching_distance(
        self, query: Any, ground: Any = "l2", omega: Any = None, penalty: Any = None
    ) -> Expression:
        return self._to(query, distances.matching(ground, omega, penalty))

    def oriented_distance(self, query: Any, reflections: Any = True) -> Expression:
        return self._to(query, distances.oriented(reflections))

    def maxsim_distance(self, query: Any) -> Expression:
        return self._to(query, distances.maxsim())


class GraphDistances(Measures):
    def edge_matching_distance(
        self, query: Any, weights: Any = None, penalty: Any = None
    ) -> Expression:
        return self._to(query, distances.edge_matching(weights, penalty))

    def vertex_matching_distance(self, query: Any, weights: Any = None) -> Expression:
        return self._to(query, distances.vertex_matching(weights))

    def graph_edit_distance(self, query: Any, weights: Any = None) -> Expression:
        return self._to(query, distances.graph_edit(weights))


class ExtensionType(UserDefinedType[Any]):
    sql_type: str
    load: Callable[[Any], Any]

    def get_col_spec(self, **options: Any) -> str:
        return self.sql_type.upper()

    def bind_processor(self, dialect: sa.Dialect) -> Callable[[Any], Any]:
        return lambda value: distances.parameter(self.sql_type, value)

    def literal_processor(self, dialect: sa.Dialect) -> Callable[[Any], str]:
        text: TypeEngine[str] = sa.String()
        quote: Any = text.literal_processor(dialect)
        return lambda value: quote(distances.parameter(self.sql_type, value))

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], Any]:
        return lambda value: None if value is None else self.load(value)


class VECSET(ExtensionType):
    """A set of vectors, which is read as a two-dimensional NumPy array."""

    cache_ok = True
    hashable = False
    comparator_factory = SetDistances
    sql_type = distances.SET
    load = staticmethod(codec.as_vectors)

    def __init__(self, dim: int | str | None = None) -> None:
        # Reflection passes the dimension as a string.
        self.dim = None if dim is None else int(dim)

    def get_col_spec(self, **options: Any) -> str:
        return "VECSET" if self.dim is None else f"VECSET({self.dim})"

    def compare_values(self, x: Any, y: Any) -> bool:
        return np.array_equal(x, y)


class ATTRGRAPH(ExtensionType):
    """An attributed graph, which is read as a NetworkX graph."""

    cache_ok = True
    comparator_factory = GraphDistances
    sql_type = distances.GRAPH
    load = staticmethod(codec.as_graph)


# The comparator of arrays takes no type argument in SQLAlchemy 2.0.
class PointDistances(TypeDecorator.Comparator[Any], postgresql.ARRAY.Comparator):  # type: ignore[type-arg]
    def nmatch_difference(self, query: Any, n: Any, scale: Any = None) -> Expression:
        return nmatch_difference(self.expr, query, n, scale)


class PointType(TypeDecorator[Any]):
    impl: Any = postgresql.ARRAY(sa.Double(), dimensions=1)
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return (
            distances.parameter(distances.POINT, value) if isinstance(value, np.ndarray) else value
        )


class REAL_ARRAY(PointType):
    """A `real[]` that takes NumPy arrays as well as lists, and is read as a list."""

    impl = postgresql.ARRAY(sa.REAL(), dimensions=1)
    cache_ok = True
    comparator_factory = PointDistances

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        """A subscript or an element keeps its own type."""
        if isinstance(value, list | np.ndarray):
            return self
        return self.impl_instance.coerce_compared_value(op, value)

    def __repr__(self) -> str:
        """Alembic writes this into migrations."""
        return "REAL_ARRAY()"

    def compare_values(self, x: Any, y: Any) -> bool:
        return np.array_equal(x, y)


ARGUMENT_TYPES: dict[str, TypeEngine[Any]] = {
    distances.SET: VECSET(),
    distances.GRAPH: ATTRGRAPH(),
    distances.POINT: PointType(),
    "boolean": sa.Boolean(),
    "float8": sa.Double(),
    "integer": sa.Integer(),
    "jsonb": postgresql.JSONB(none_as_null=True),
    "text": sa.Text(),
}


ischema_names.update(vecset=VECSET, attrgraph=ATTRGRAPH)
