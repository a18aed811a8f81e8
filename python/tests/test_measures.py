"""The measures against SciPy and POT, with and without the index."""

import numpy as np
import ot
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import pgsimilarity


def overlap(costs, cap):
    gains = np.maximum(1 - costs / cap, 0)
    return gains[linear_sum_assignment(gains, maximize=True)].sum()


def earth_mover(costs, cap):
    # POT's tolerance is absolute.
    scale = costs.max() or 1
    return ot.emd2([], [], costs / scale) * scale


REFERENCES = {
    "jaccard": lambda c, cap: 1 - overlap(c, cap) / (sum(c.shape) - overlap(c, cap)),
    "containment": lambda c, cap: 1 - overlap(c, cap) / len(c),
    "earth_mover": earth_mover,
    "chamfer": lambda c, cap: c.min(axis=1).mean(),
    "hausdorff": lambda c, cap: max(c.min(axis=0).max(), c.min(axis=1).max()),
    "maxsim": lambda c, cap: c.min(axis=1).sum(),
}


@pytest.mark.parametrize(
    ("dimensions", "most", "scale"),
    [(3, 12, 1), (48, 45, 1), (130, 9, 1e-25), (40, 9, 1e30), (4096, 5, 1), (2, 150, 1e3)],
)
def test_sets(database, rows, dimensions, most, scale):
    pgsimilarity.register(database)
    random = np.random.default_rng(dimensions)
    # Drawing from a vocabulary gives duplicates within a set and between sets.
    words = ((1 + random.normal(size=(3 * most, dimensions))) * scale).astype(np.float32)
    query, *sets = (random.choice(words, random.integers(1, most + 1)) for _ in range(61))
    database.execute("CREATE TABLE t (id serial, s vecset)")
    database.cursor().executemany("INSERT INTO t (s) VALUES (%s)", [[s] for s in sets])
    database.execute("CREATE INDEX ON t USING similarity (s)")

    for name, reference in REFERENCES.items():
        for ground, metric in [("l2", "euclidean"), ("l1", "cityblock")][: 2 - (name == "maxsim")]:
            cap = float(np.median(cdist(words, words, metric)))
            costs = [
                -query.astype(float) @ s.T if name == "maxsim" else cdist(query, s, metric)
                for s in sets
            ]
            expected = np.array([reference(c, cap) for c in costs])
            has_cap = name in ("jaccard", "containment")
            arguments = f", {cap!r}" * has_cap + f", '{ground}'" * (name != "maxsim")
            distances = f"SELECT s <-> {name}(%s{arguments}) FROM t"
            close = {"rtol": 1e-9, "atol": 1e-12 if has_cap else 0, "err_msg": f"{name}, {ground}"}

            scanned = np.ravel(rows(f"{distances} ORDER BY id", query))
            np.testing.assert_allclose(scanned, expected, **close)
            nearest = np.ravel(rows(f"{distances} ORDER BY 1 LIMIT 5", query))
            np.testing.assert_array_equal(nearest, np.sort(scanned)[:5])
            assert rows("SELECT method FROM similarity_last_search()") == [("index",)]


def test_summary_of_wide_sets_rules_most_rows_out(database, rows):
    pgsimilarity.register(database)
    random = np.random.default_rng(0)
    topics = random.normal(size=(200, 64))
    sets = topics[random.integers(200, size=(600, 8))] + 0.3 * random.normal(size=(600, 8, 64))
    database.execute("CREATE TABLE t (s vecset)")
    database.cursor().executemany("INSERT INTO t VALUES (%s)", [[s] for s in sets])
    database.execute("CREATE INDEX ON t USING similarity (s)")

    for measure in ["%s", "jaccard(%s, 6)", "earth_mover(%s)", "hausdorff(%s)", "maxsim(%s)"]:
        rows(f"SELECT FROM t ORDER BY s <-> {measure} LIMIT 3", sets[0] + 0.1)
        assert rows("SELECT exact_distances FROM similarity_last_search()")[0][0] < 60, measure


def test_texts_that_repeat_their_words_in_many_segments(database, rows):
    pgsimilarity.register(database)
    random = np.random.default_rng(0)
    words = (1 + random.normal(size=(900, 100))).astype(np.float32)
    query, *sets = (words[random.zipf(1.2, size=36) % len(words)] for _ in range(201))
    database.execute("CREATE TABLE t (s vecset); SET maintenance_work_mem = '1MB'")
    database.cursor().executemany("INSERT INTO t VALUES (%s)", [[s] for s in sets])
    database.execute("CREATE INDEX ON t USING similarity (s)")

    for name in ("earth_mover", "chamfer", "maxsim"):
        costs = [-query.astype(float) @ s.T if name == "maxsim" else cdist(query, s) for s in sets]
        nearest = np.ravel(rows(f"SELECT s <-> {name}(%s) FROM t ORDER BY 1 LIMIT 5", query))
        expected = np.sort([REFERENCES[name](c, None) for c in costs])[:5]
        np.testing.assert_allclose(nearest, expected, rtol=1e-9, err_msg=name)
        assert rows("SELECT method FROM similarity_last_search()") == [("index",)]
