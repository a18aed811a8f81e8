import asyncio

import networkx as nx
import numpy as np
import psycopg
import pytest
from pgvector.psycopg import register_vector

import pgsimilarity
from driver_cases import has_pgvector

VECTORS = np.array([[0.1, 2], [3, 4]], dtype=np.float32)


def graphs():
    molecule = nx.Graph(name="é")
    molecule.add_node((0, 1), element="C", xyz=[1.5, 2])
    molecule.add_edge((0, 1), "b", bond="double")
    return [molecule, nx.MultiDiGraph([(0, 1), (0, 1), (1, 1)]), nx.Graph()]


@pytest.mark.parametrize("placeholder", ["%s", "%t", "%b"])
@pytest.mark.parametrize("binary", [False, True])
def test_round_trip(database, placeholder, binary):
    pgsimilarity.register(database)

    def echo(value):
        return database.execute(f"SELECT {placeholder}", [value], binary=binary).fetchone()[0]

    np.testing.assert_array_equal(echo(VECTORS[::-1]), VECTORS, strict=True)
    assert echo(np.empty((0, 6))).shape == (0, 0)
    for graph in graphs():
        assert type(echo(graph)) is type(graph)
        assert nx.utils.graphs_equal(echo(graph), graph)


def test_binary_copy(database, rows):
    pgsimilarity.register(database)
    database.execute("CREATE TABLE t (s vecset, g attrgraph)")
    graph = nx.Graph([(0, 1, {"x": np.float32(0.5), "v": np.arange(2)})])
    with database.cursor().copy("COPY t FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["vecset", "attrgraph"])
        copy.write_row([VECTORS, graph])
    assert rows("SELECT s <-> %s, g <-> '{}' FROM t", VECTORS) == [(0, 2.5)]


@pytest.mark.parametrize("placeholder", ["%s", "%t", "%b"])
def test_one_dimensional_arrays(database, rows, placeholder):
    pgsimilarity.register(database)
    for array, expected in [
        (np.array([1, 2], np.uint8), ("smallint[]", "{1,2}")),
        (np.array([2**60 + 1]), ("bigint[]", f"{{{2**60 + 1}}}")),
        (np.array([0.1, 0, np.inf], ">f4")[::2], ("real[]", "{0.1,Infinity}")),
        (np.array([0.1, None]), ("double precision[]", "{0.1,NaN}")),
        (np.ma.array([1, 2], mask=[True, False]), ("double precision[]", "{NaN,2}")),
        (np.array([]), ("vecset", "[]")),
    ]:
        sql = f"SELECT pg_typeof({placeholder})::text, {placeholder}::text"
        assert rows(sql, array, array) == [expected]
    both = f"SELECT '{{1,5}}'::real[] <-> nmatch({placeholder}, 1), cardinality({placeholder})"
    assert rows(both, np.array([np.nan, 2]), VECTORS) == [(3, 2)]


@pytest.mark.parametrize("form", ["text", "binary"])
def test_copy_of_arrays(database, rows, form):
    pgsimilarity.register(database)
    database.execute("CREATE TABLE t (a real[], b smallint[])")
    with database.cursor().copy(f"COPY t FROM STDIN (FORMAT {form})") as copy:
        copy.set_types(["real[]", "smallint[]"])
        copy.write_row([np.array([0.5, 2]), np.array([1, 2])])
        copy.write_row([[0.5, None], [3]])
        copy.write_row([np.ones((1, 1)), np.array([4], np.int8)])
    assert rows("TABLE t") == [([0.5, 2], [1, 2]), ([0.5, None], [3]), ([[1]], [4])]


def test_beside_pgvector(database, rows):
    if not has_pgvector(database):
        pytest.skip("this PostgreSQL has no pgvector")
    database.execute("CREATE EXTENSION vector")
    register_vector(database)
    pgsimilarity.register(database)
    sql = "SELECT '[3,4]'::vector <-> %s, '{1,5}'::real[] <-> nmatch(%s::real[], 1), %s <+> '[]'"
    assert rows(sql, np.zeros(2), np.array([9, 2]), VECTORS[1:]) == [(5, 3, 7)]
    assert rows(sql, np.zeros(2), np.array([np.nan, 2]), VECTORS[1:]) == [(5, 3, 7)]


def test_parallel_edges_survive_loading(database, rows):
    pgsimilarity.register(database)
    text = '{"nodes": [{}], "edges": [{"source": 0, "target": 0}, {"source": 0, "target": 0}]}'
    assert rows("SELECT %s::attrgraph", text)[0][0].number_of_edges() == 2


def test_async(database):
    async def distance():
        async with await psycopg.AsyncConnection.connect() as connection:
            await pgsimilarity.register_async(connection)
            return await (await connection.execute("SELECT %s <+> '[]'", [VECTORS[1:]])).fetchone()

    assert asyncio.run(distance()) == (7,)


def test_errors(database, rows):
    pgsimilarity.register(database)
    for array, message in [
        (np.zeros((3, 1, 2)), r"shape \(3, 1, 2\)"),
        (np.array([[1e39]]), "finite numbers"),
        (np.array([[1j]]), "complex"),
        (np.array(["a"]), "real numbers"),
    ]:
        with pytest.raises(psycopg.DataError, match=message):
            rows("SELECT %s", array)
    database.execute("DROP EXTENSION similarity")
    with pytest.raises(psycopg.ProgrammingError, match="CREATE EXTENSION"):
        pgsimilarity.register(database)
