import django
import networkx as nx
import numpy as np
import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.db.migrations.writer import MigrationWriter
from django.forms import modelform_factory

import pgsimilarity.django as similarity
from driver_cases import (
    GRAPH,
    INDEXED,
    QUERIES,
    SET,
    UNINDEXED,
    create_items,
    expected_distances,
    searches_index,
)

settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "pgsimilarity_test"}},
)
django.setup()

EXPRESSIONS = {name.lower(): getattr(similarity, name) for name in similarity.__all__}


class Item(models.Model):
    id = models.AutoField(primary_key=True)
    shape = similarity.VecsetField(dimensions=2)
    covers = similarity.VecsetField(null=True, blank=True)
    graph = similarity.AttrgraphField(null=True, blank=True)
    features = ArrayField(models.FloatField(), null=True, blank=True)

    class Meta:
        app_label = "shop"
        db_table = "items"


@pytest.fixture
def items(database):
    create_items(database)
    yield Item.objects
    connection.close()


@pytest.mark.parametrize("server_side", [False, True])
def test_distances(database, items, monkeypatch, server_side):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "server_side_binding", server_side)
    for case in INDEXED + UNINDEXED:
        column, method, options, sql = case
        distance = EXPRESSIONS[method.replace("_", "")](column, QUERIES[column], **options)
        nearest = items.annotate(d=distance).order_by("d").values_list("d", flat=True)[:5]
        assert list(nearest) == expected_distances(database, column, sql), sql
        assert "'" not in nearest.query.sql_with_params()[0]
        if any(case is indexed for indexed in INDEXED):
            within = items.alias(d=distance).filter(d__lt=0.5)
            for queryset in (nearest, within, items.order_by(distance)[:5]):
                assert searches_index(queryset.explain(), column), sql


def test_queries_that_are_expressions(items):
    seventh = models.Subquery(items.filter(id=7).values("shape"))
    nearest = items.order_by(similarity.JaccardDistance("shape", seventh, cap=5))[:1]
    assert searches_index(nearest.explain(), "shape")
    assert nearest[0].id == 7
    to_outer = similarity.MatchingDistance("shape", models.OuterRef("shape"))
    twin = items.alias(d=to_outer).filter(d__lte=0)
    assert items.filter(id=models.Subquery(twin.values("id")[:1])).count() == 30


def test_storing_and_serializing(items, monkeypatch):
    monkeypatch.setattr(apps, "get_model", lambda label: Item)
    items.all().delete()
    full, empty = items.bulk_create([Item(shape=SET, graph=GRAPH), Item(shape=[])])
    full.covers, empty.covers = SET + 1, None
    items.bulk_update([full, empty], ["covers"])
    for form in ("json", "xml"):
        dump = serializers.serialize(form, items.all())
        items.all().delete()
        for loaded in serializers.deserialize(form, dump):
            loaded.save()
        full, empty = items.order_by("id")
        np.testing.assert_array_equal(full.covers, SET + 1, strict=True)
        assert nx.utils.graphs_equal(full.graph, GRAPH)
        assert (empty.shape.shape, empty.covers, empty.graph) == ((0, 0), None, None)
    assert items.get(shape=SET, graph=full.graph) == full


def test_validation_and_forms():
    item = Item(shape=SET, covers=SET, graph=GRAPH)
    item.full_clean()
    form_class = modelform_factory(Item, fields=["shape", "covers", "graph"])
    shown = {field.name: field.value() for field in form_class(instance=item)}
    assert not form_class(shown, instance=item).has_changed()
    assert form_class(shown | {"covers": ""}, instance=item).save(commit=False).covers is None
    np.testing.assert_array_equal(item.shape, SET, strict=True)
    errors = form_class({"shape": "[[1,2,3]]", "covers": "[[1],", "graph": "[]"}).errors
    assert "expected 2 dimensions, not 3" in errors["shape"][0]
    assert "set of vectors" in errors["covers"][0]
    assert "node-link JSON" in errors["graph"][0]
    with pytest.raises(ValidationError, match="cannot be null"):
        Item().full_clean()


def test_deconstruction():
    text, _ = MigrationWriter.serialize(Item._meta.get_field("shape"))
    assert text == "pgsimilarity.django.fields.VecsetField(dimensions=2)"


def test_a_column_of_the_wrong_type(items):
    with pytest.raises(TypeError, match="maxsim takes a column of type vecset"):
        list(items.order_by(similarity.MaxSimDistance("graph", SET)))
