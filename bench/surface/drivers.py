"""A search that returns its ten values through each driver, beside psycopg with plain text."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import asyncpg
import django
import numpy as np
import sqlalchemy
from django.conf import settings
from django.db import models

import pgsimilarity.asyncpg
import pgsimilarity.django
import pgsimilarity.sqlalchemy
from bench.database import Database
from bench.datasets import DataFolder, Floats
from bench.surface import samples
from bench.surface.grid import Grid
from bench.timing import QUERIES, K, timed
from pgsimilarity import codec

SEARCH = f"SELECT value FROM items ORDER BY value <-> %s LIMIT {K}"


def django_model(database: Database) -> Any:
    name = database.connection.info.dbname
    settings.configure(
        DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": name}}
    )
    django.setup()
    meta = type("Meta", (), {"app_label": "bench", "db_table": "items"})
    fields = {"__module__": __name__, "Meta": meta, "value": pgsimilarity.django.VecsetField()}
    return type("Item", (models.Model,), fields)


def searches(database: Database) -> Iterator[tuple[str, Callable[[Floats], Any]]]:
    """Each returns the values as arrays. They run unprepared, since the table is replaced."""
    registered = Database()
    pgsimilarity.register(registered.connection)
    cursor = registered.connection.cursor(binary=True)
    yield "psycopg", lambda query: [value for (value,) in cursor.execute(SEARCH, [query])]

    run = asyncio.new_event_loop().run_until_complete
    connection = run(asyncpg.connect(statement_cache_size=0))
    run(pgsimilarity.asyncpg.register(connection))
    fetch = partial(connection.fetch, SEARCH % "$1")
    yield "asyncpg", lambda query: [value for (value,) in run(fetch(query))]

    engine = sqlalchemy.create_engine("postgresql+psycopg://", isolation_level="AUTOCOMMIT")
    column = sqlalchemy.column("value", pgsimilarity.sqlalchemy.VECSET())
    rows = sqlalchemy.select(column).select_from(sqlalchemy.table("items")).limit(K)
    scalars = engine.connect().scalars
    yield "SQLAlchemy", lambda query: scalars(rows.order_by(column.matching_distance(query))).all()

    values = django_model(database).objects.values_list("value", flat=True)
    distance = partial(pgsimilarity.django.MatchingDistance, "value")
    yield "Django", lambda query: list(values.order_by(distance(query))[:K])


def drivers(database: Database, _: DataFolder) -> None:
    grid = Grid("Table")
    by_driver = dict(searches(database))
    for sample in (samples.sets(5000, 7, 6), samples.sets(200, 32, 128)):
        sample.load(database)
        database.create_index()
        literals = sample.literals[-QUERIES:]
        floor = timed(partial(database.run, SEARCH), literals)
        expected = [[codec.as_vectors(text) for (text,) in answer] for answer in floor.answers]
        for name, search in by_driver.items():
            ours = timed(search, [*map(codec.as_vectors, literals)])
            np.testing.assert_equal(ours.answers, expected)
            grid.add(sample.name, name, ours.seconds, floor.seconds)
    grid.print()
