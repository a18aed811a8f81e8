"""The distances as query expressions.

The first argument is a field's name or an expression. The others are values or expressions, so a
string among them is a value, and another field is written as `F(name)`.
"""

import json
from typing import Any

from django.db import models

from pgsimilarity import distances


def as_expression(value: Any) -> Any:
    if hasattr(value, "resolve_expression"):
        return value
    return models.Value(value, output_field=models.Field())


def compile_argument(compiler: Any, sql_type: str, expression: Any) -> tuple[str, list[Any]]:
    """Makes a parameter of a value. Its cast chooses among the overloaded functions."""
    if not isinstance(expression, models.Value):
        sql, parameters = compiler.compile(expression)
        return f"({sql})::{sql_type}", list(parameters)
    value = distances.parameter(sql_type, expression.value)
    return f"%s::{sql_type}", [json.dumps(value) if isinstance(value, dict) else value]


class Distance(models.Func):
    output_field = models.FloatField()

    def __init__(self, column: Any, query: Any, distance: distances.Distance) -> None:
        super().__init__(column, *map(as_expression, [query, *distance.options.values()]))
        self.distance = distance

    def as_sql(self, compiler: Any, connection: Any, *_: Any, **context: Any) -> Any:
        distance = self.distance
        column, *arguments = self.get_source_expressions()
        query_type = distance.check(query_type_of(column.output_field))
        sql_types = [query_type, *(distances.OPTION_TYPES[name] for name in distance.options)]
        left, parameters = compiler.compile(column)
        texts = []
        for sql_type, argument in zip(sql_types, arguments, strict=True):
            text, more = compile_argument(compiler, sql_type, argument)
            texts.append(text)
            parameters = (*parameters, *more)
        right = ", ".join(texts)
        if distance.operator is None:
            return f"{distance.function}({left}, {right})", parameters
        return f"({left} {distance.operator} {distance.function or ''}({right}))", parameters


def query_type_of(field: Any) -> str | None:
    if field.get_internal_type() == "ArrayField":
        return distances.POINT
    # A generated field has the type of its output.
    return getattr(getattr(field, "output_field", field), "sql_type", None)


class MatchingDistance(Distance):
    def __init__(
        self, column: Any, query: Any, ground: Any = "l2", omega: Any = None, penalty: Any = None
    ) -> None:
        super().__init__(column, query, distances.matching(ground, omega, penalty))


class OrientedDistance(Distance):
    def __init__(self, column: Any, query: Any, reflections: Any = True) -> None:
        super().__init__(column, query, distances.oriented(reflections))


class EdgeMatchingDistance(Distance):
    def __init__(self, column: Any, query: Any, weights: Any = None, penalty: Any = None) -> None:
        super().__init__(column, query, distances.edge_matching(weights, penalty))


class VertexMatchingDistance(Distance):
    def __init__(self, column: Any, query: Any, weights: Any = None) -> None:
        super().__init__(column, query, distances.vertex_matching(weights))


class GraphEditDistance(Distance):
    def __init__(self, column: Any, query: Any, weights: Any = None) -> None:
        super().__init__(column, query, distances.graph_edit(weights))


class Overlap(Distance):
    measure: str

    def __init__(self, column: Any, query: Any, cap: Any, ground: Any = None) -> None:
        super().__init__(column, query, distances.measure(self.measure, ground, cap=cap))


class JaccardDistance(Overlap):
    measure = "jaccard"


class ContainmentDistance(Overlap):
    measure = "containment"


class Measure(Distance):
    measure: str

    def __init__(self, column: Any, query: Any, ground: Any = None) -> None:
        super().__init__(column, query, distances.measure(self.measure, ground))


class EarthMoverDistance(Measure):
    measure = "earth_mover"


class ChamferDistance(Measure):
    measure = "chamfer"


class HausdorffDistance(Measure):
    measure = "hausdorff"


class MaxSimDistance(Distance):
    def __init__(self, column: Any, query: Any) -> None:
        super().__init__(column, query, distances.maxsim())


class NMatchDifference(Distance):
    def __init__(self, column: Any, query: Any, n: Any, scale: Any = None) -> None:
        super().__init__(column, query, distances.nmatch(n, scale))
