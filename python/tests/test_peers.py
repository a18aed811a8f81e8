"""Our results against those of other libraries."""

import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import pgsimilarity


@pytest.mark.parametrize("operator", ["<->", "<+>", "<~>"])
@pytest.mark.parametrize("indexed", [False, True])
def test_clusters_equal_scikit_learn(database, rows, operator, indexed):
    pgsimilarity.register(database)
    random = np.random.default_rng(1)
    centres = random.integers(0, 9, (12, 2, 6))
    sets = centres[random.integers(0, 12, 250)] + (random.random((250, 2, 6)) < 0.15)
    database.execute("CREATE TABLE t (id serial, s vecset)")
    database.cursor().executemany("INSERT INTO t (s) VALUES (%s)", [[s] for s in sets])
    if indexed:
        database.execute("CREATE INDEX ON t USING similarity (s)")
    pairs = rows(f"SELECT a.s {operator} b.s FROM t a, t b ORDER BY a.id, b.id")
    distances = np.reshape(pairs, (250, 250))

    for radius, least in [(0.5, 2), (1.0, 4), (1.5, 6), (2.0, 12), (30.0, 1)]:
        expected = DBSCAN(radius, min_samples=least, metric="precomputed").fit_predict(distances)
        found = rows(
            "SELECT coalesce(cluster, 0) - 1 FROM density_clusters(NULL::t, 's', %s, %s, %s)",
            radius,
            least,
            operator,
        )
        np.testing.assert_array_equal(np.ravel(found), expected)
    assert rows("SELECT method FROM similarity_last_search()") == [
        ("index" if indexed else "filter",)
    ]


def cost(a, b):
    return abs(a.get("x", 0) - b.get("x", 0)) + (a.get("c") != b.get("c"))


@pytest.mark.parametrize("directed", [False, True])
def test_edit_distance_equals_networkx(database, rows, directed):
    pgsimilarity.register(database)
    random = np.random.default_rng(2)

    def random_graph():
        graph = nx.gnp_random_graph(int(random.integers(1, 6)), 0.4, seed=random, directed=directed)
        for *_, attributes in [*graph.nodes(data=True), *graph.edges(data=True)]:
            attributes.update(c=str(random.integers(2)), x=random.integers(4) / 2)
        return graph

    costs = {
        f"{part}_{change}_cost": lambda a: 1 + cost(a, {})
        for part in ("node", "edge")
        for change in ("del", "ins")
    }
    for _ in range(40):
        a, b = random_graph(), random_graph()
        expected = nx.graph_edit_distance(a, b, node_subst_cost=cost, edge_subst_cost=cost, **costs)
        assert rows("SELECT graph_edit_distance(%s, %s)", a, b) == [(expected,)]
