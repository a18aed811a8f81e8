import asyncio

import networkx as nx
import numpy as np
import psycopg
import pytest

import pgsimilarity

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
    with pytest.raises(psycopg.DataError, match=r"shape \(3,\)"):
        rows("SELECT %s", np.zeros(3))
    database.execute("DROP EXTENSION similarity")
    with pytest.raises(psycopg.ProgrammingError, match="CREATE EXTENSION"):
        pgsimilarity.register(database)
