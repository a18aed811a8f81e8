import asyncio

import networkx as nx
import numpy as np
import pytest
import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.ext.asyncio import create_async_engine

import pgsimilarity
import pgsimilarity.asyncpg
from driver_cases import (
    GRAPH,
    INDEXED,
    POINT,
    QUERIES,
    SET,
    UNINDEXED,
    create_items,
    expected_distances,
    searches_index,
)
from pgsimilarity.sqlalchemy import ATTRGRAPH, REAL_ARRAY, VECSET, nmatch_difference

pytestmark = pytest.mark.filterwarnings("error::sqlalchemy.exc.SAWarning")


class Base(orm.DeclarativeBase):
    pass


class Item(Base):
    __tablename__ = "items"
    __table_args__ = (sa.Index("items_shape_idx", "shape", postgresql_using="similarity"),)
    id = orm.mapped_column(sa.Integer, primary_key=True)
    shape = orm.mapped_column(VECSET(2))
    covers = orm.mapped_column(VECSET)
    graph = orm.mapped_column(ATTRGRAPH)
    features = orm.mapped_column(REAL_ARRAY)


def in_session(use, driver="psycopg", register=None):
    async def connect():
        engine = create_async_engine(f"postgresql+{driver}://", poolclass=sa.NullPool)
        if register:
            sa.event.listen(engine.sync_engine, "connect", lambda c, _: c.run_async(register))
        async with engine.connect() as connection:
            await connection.run_sync(lambda blocking: use(orm.Session(blocking)))

    asyncio.run(connect())


def explain(session, statement):
    """Returns the plan of the very text and parameters that SQLAlchemy sends."""

    def prefix(connection, cursor, sql, parameters, context, many):
        plans.append((f"EXPLAIN {sql}", parameters))

    plans = []
    sa.event.listen(session.connection(), "before_cursor_execute", prefix, once=True)
    session.execute(statement)
    return str(session.connection().exec_driver_sql(*plans[0]).all())


@pytest.mark.parametrize(
    "driver, register",
    [
        ("psycopg", None),
        ("psycopg", pgsimilarity.register_async),
        ("asyncpg", None),
        ("asyncpg", pgsimilarity.asyncpg.register),
    ],
)
def test_storing_and_updating(database, driver, register):
    def use(session):
        Base.metadata.create_all(session.connection())
        session.add_all([Item(shape=SET, graph=GRAPH, features=POINT), Item(shape=[]), Item()])
        session.commit()
        full, empty, null = session.scalars(sa.select(Item).order_by(Item.id))
        np.testing.assert_array_equal(full.shape, SET, strict=True)
        np.testing.assert_array_equal(full.features, POINT)
        assert nx.utils.graphs_equal(full.graph, GRAPH)
        assert (empty.shape.shape, null.shape, null.graph) == ((0, 0), None, None)
        full.shape = SET.copy()
        assert not session.is_modified(full)
        full.shape, full.features = SET + 1, np.ones(3)
        updated = sa.select(Item.features[1]).where(Item.shape == SET + 1)
        assert session.scalars(updated).all() == [1]

    in_session(use, driver, register)


@pytest.mark.parametrize("driver", ["psycopg", "asyncpg"])
def test_distances(database, driver):
    def use(session):
        for case in INDEXED + UNINDEXED:
            column, method, options, sql = case
            distance = getattr(getattr(Item, column), method)(QUERIES[column], **options)
            nearest = sa.select(distance).order_by(distance).limit(5)
            assert session.scalars(nearest).all() == expected_distances(database, column, sql), sql
            assert "'" not in str(nearest.compile(session.connection()))
            if any(case is indexed for indexed in INDEXED):
                assert searches_index(explain(session, nearest), column), sql
                within = sa.select(Item.id).where(distance < 0.5)
                assert searches_index(explain(session, within), column), sql

    create_items(database)
    in_session(use, driver)


def test_queries_that_are_expressions(database):
    def use(session):
        other = orm.aliased(Item)
        seventh = sa.select(other.shape).where(other.id == 7).scalar_subquery()
        by_row = sa.select(Item.id).order_by(Item.shape.jaccard_distance(seventh, 5)).limit(1)
        assert session.scalar(by_row) == 7
        assert searches_index(explain(session, by_row), "shape")
        pairs = sa.select(Item.id).join(other, Item.shape.matching_distance(other.shape) <= 0)
        assert len(session.scalars(pairs).all()) == 30
        assert searches_index(explain(session, pairs), "shape")
        late = sa.select(sa.func.min(Item.shape.matching_distance(sa.bindparam("q"))))
        assert session.scalar(late, {"q": np.array([[1, -1], [1, 2], [1, 3]])}) == 2
        inline = sa.select(sa.cast(GRAPH, ATTRGRAPH)).compile(
            session.connection(), compile_kwargs={"literal_binds": True}
        )
        assert nx.utils.graphs_equal(database.execute(str(inline), []).fetchone()[0], GRAPH)

    create_items(database)
    in_session(use)


def test_reflection(database):
    def use(session):
        table = sa.Table("items", sa.MetaData(), autoload_with=session.connection())
        types = [repr(column.type) for column in table.c[1:4]]
        assert types == ["VECSET(dim=2)", "VECSET()", "ATTRGRAPH()"]
        methods = {index.dialect_options["postgresql"]["using"] for index in table.indexes}
        assert methods == {"similarity"}
        nearest = sa.select(table.c.id).order_by(nmatch_difference(table.c.features, [3, 1, 7], 3))
        assert session.scalar(nearest) == 10

    create_items(database)
    in_session(use)


def test_errors(database):
    with pytest.raises(TypeError, match="chamfer with a ground takes a column of type vecset"):
        Item.graph.chamfer_distance(GRAPH, ground="l1")
    with pytest.raises(ValueError, match="one-dimensional"):
        Item.features.nmatch_difference(SET, 1)
    with pytest.raises(TypeError, match="integer"):
        Item.features.nmatch_difference(POINT, 1.5)
    flat = sa.select(Item.shape.matching_distance([1, 2]))
    with pytest.raises(sa.exc.StatementError, match="not a set of vectors"):
        in_session(lambda session: session.execute(flat))
