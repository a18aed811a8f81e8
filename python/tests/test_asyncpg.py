import asyncio

import asyncpg
import networkx as nx
import numpy as np
import pytest

from driver_cases import GRAPH, POINT, SET
from pgsimilarity.asyncpg import register


def in_pool(use):
    async def connect():
        async with asyncpg.create_pool(min_size=1, init=register) as pool:
            return await use(pool)

    return asyncio.run(connect())


def test_copy_and_search_with_the_extension_in_another_schema(database):
    database.execute("""
        CREATE TABLE t (shape vecset(2), graph attrgraph, features real[]);
        CREATE SCHEMA "Other schema";
        ALTER EXTENSION similarity SET SCHEMA "Other schema" """)
    search = """SELECT item, distance
        FROM "Other schema".knn_search(NULL::t, 'shape', $1::"Other schema".vecset, 2)"""

    async def use(pool):
        records = [([[9, 9]], None, None), (SET[::-1], GRAPH, POINT)]
        await pool.copy_records_to_table("t", records=records)
        return await pool.fetch(search, SET)

    (item, distance), (other, _) = in_pool(use)
    np.testing.assert_array_equal(item["shape"], SET, strict=True)
    np.testing.assert_array_equal(item["features"], POINT)
    assert nx.utils.graphs_equal(item["graph"], GRAPH)
    assert (distance, other["graph"]) == (0, None)


def test_errors(database):
    for sql, value, message in [
        ("SELECT $1::vecset", [1, 2], r"shape \(2,\)"),
        ("SELECT $1::vecset", [[1, 2], [3]], "rows of equal length"),
        ("SELECT $1::vecset", "[[1,", "such as"),
        ("SELECT $1::attrgraph", 5, "int is not a graph"),
    ]:
        with pytest.raises(asyncpg.DataError, match=message):
            in_pool(lambda pool, sql=sql, value=value: pool.fetch(sql, value))
    database.execute("DROP EXTENSION similarity")
    with pytest.raises(ValueError, match="CREATE EXTENSION"):
        in_pool(None)
