"""Model fields for the extension's types."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from pgsimilarity import codec, distances

if TYPE_CHECKING:
    Field = models.Field[Any, Any]
else:
    Field = models.Field


class BlankValues(list[Any]):
    """Django tests `value in empty_values`, which a plain list cannot answer for a NumPy array."""

    def __contains__(self, value: object) -> bool:
        return value is None or (isinstance(value, str) and not value)


class TextFormField(forms.CharField):
    """Shows a value as its text, which the model's field parses again."""

    widget = forms.Textarea

    def __init__(self, *, sql_type: str, **options: Any) -> None:
        options.setdefault("empty_value", None)
        super().__init__(**options)
        self.sql_type = sql_type

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str) else distances.parameter(self.sql_type, value)

    def to_python(self, value: Any) -> str | None:
        # A disabled field is cleaned from its initial value.
        return super().to_python(self.prepare_value(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class ExtensionField(Field):
    sql_type: str
    load: Callable[[Any], Any]

    empty_strings_allowed = False
    empty_values = BlankValues()

    def db_type(self, connection: Any) -> str:
        return self.sql_type

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return None if value is None else self.load(value)

    def to_python(self, value: Any) -> Any:
        try:
            return None if value is None else self.load(value)
        except ValueError as error:
            raise ValidationError(str(error), code="invalid") from None

    def get_prep_value(self, value: Any) -> Any:
        return distances.parameter(self.sql_type, super().get_prep_value(value))

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))

    def formfield(self, *arguments: Any, **options: Any) -> Any:
        if options.get("form_class") is None:
            options |= {"form_class": TextFormField, "sql_type": self.sql_type}
        return super().formfield(*arguments, **options)


class VecsetField(ExtensionField):
    """A set of vectors, which is read as a two-dimensional NumPy array."""

    description = "Set of vectors"
    sql_type = distances.SET
    load = staticmethod(codec.as_vectors)

    def __init__(self, *arguments: Any, dimensions: int | None = None, **options: Any) -> None:
        self.dimensions = None if dimensions is None else operator.index(dimensions)
        super().__init__(*arguments, **options)

    def deconstruct(self) -> Any:
        name, path, arguments, options = super().deconstruct()
        if self.dimensions is not None:
            options["dimensions"] = self.dimensions
        return name, path, arguments, options

    def db_type(self, connection: Any) -> str:
        return "vecset" if self.dimensions is None else f"vecset({self.dimensions})"

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        # The empty set has no dimension, and fits every column.
        found = 0 if value is None else codec.as_vectors(value).shape[1]
        if found and self.dimensions not in (None, found):
            message = f"expected {self.dimensions} dimensions, not {found}"
            raise ValidationError(message, code="dimensions")


class AttrgraphField(ExtensionField):
    """An attributed graph, which is read as a NetworkX graph."""

    description = "Attributed graph"
    sql_type = distances.GRAPH
    load = staticmethod(codec.as_graph)
