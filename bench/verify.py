"""Searches real data by every method, and checks the rows against each other and against SciPy."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from bench import reference
from bench.database import Database, array_literal, set_literal
from bench.datasets import DataFolder, Floats, MissingDataError, argument_parser, hold_out
from pgsimilarity import residues

QUERIES = 10
K = 10
NEAREST_METHODS = ("exhaustive", "coarse", "auto")
MATCH_METHODS = ("exhaustive", "ad", "scan", "auto")


def agreed(
    database: Database, function: str, query: str, arguments: str, methods: Sequence[str]
) -> list[tuple[Any, ...]]:
    """The rows that all methods give, in the same order and to the bit."""
    answers = [
        database.search(function, "items", query, f"{arguments}, method => '{method}'")
        for method in methods
    ]
    for method, answer in zip(methods, answers, strict=True):
        np.testing.assert_equal(answer, answers[0], err_msg=f"{function} by {method}")
    return answers[0]


def check_nearest(database: Database, query: str, distances: Sequence[float]) -> None:
    everything = database.run("SELECT value <-> %s FROM items ORDER BY id", query)
    np.testing.assert_allclose(np.ravel(everything), distances, rtol=1e-12, atol=1e-12)
    nearest = agreed(database, "knn_search", query, f"{K}", NEAREST_METHODS)
    reference.check_nearest(nearest, distances, K)
    radius = nearest[-1][1]
    within = agreed(database, "range_search", query, f"{radius!r}", NEAREST_METHODS)
    np.testing.assert_equal(within[:K], nearest)
    np.testing.assert_equal(len(within), np.sum(np.ravel(everything) <= radius))


def verify_graphs(database: Database, data: DataFolder, name: str) -> None:
    graphs = data.graphs(name)
    embedded = reference.embed(graphs)
    stored, held = hold_out(len(graphs), QUERIES)
    database.load("items", "attrgraph", (graphs[i].to_json() for i in stored))
    for query in held:
        distances = [reference.edge_distance(embedded[query], embedded[i]) for i in stored]
        check_nearest(database, graphs[query].to_json(), distances)
    print(f"{name}: {len(stored):,} graphs, {QUERIES} queries agree", flush=True)


def verify_parts(database: Database, data: DataFolder) -> None:
    parts = data.parts()
    rows = parts[:-100]
    database.load("items", "vecset(6)", map(set_literal, rows))
    for query in parts[-QUERIES:]:
        distances = [reference.set_distance(query, row) for row in rows]
        check_nearest(database, set_literal(query), distances)
    print(f"parts: {len(rows):,} sets, {QUERIES} queries agree", flush=True)


def verify_nearest_elements(database: Database, name: str, sets: Sequence[Floats]) -> None:
    """Checks `chamfer` and `hausdorff` on every row, by every method and through the index."""
    stored, held = hold_out(len(sets), QUERIES)
    database.load("items", "vecset", (set_literal(sets[i]) for i in stored))
    database.create_index()
    for measure, peer in (("chamfer", reference.chamfer), ("hausdorff", reference.hausdorff)):
        wrapped = f"{measure}(%s::vecset)"
        for query in held:
            literal = set_literal(sets[query])
            distances = [peer(sets[query], sets[i]) for i in stored]
            scored = f"SELECT id, value <-> {wrapped} FROM items"
            everything = [value for _, value in database.run(f"{scored} ORDER BY id", literal)]
            np.testing.assert_allclose(everything, distances, rtol=1e-12, atol=1e-12)
            database.run("SET enable_seqscan = off")
            reference.check_nearest(
                database.run(f"{scored} ORDER BY 2 LIMIT {K}", literal), distances, K
            )
            database.run("RESET enable_seqscan")
            for method in NEAREST_METHODS:
                search = f"knn_search(NULL::items, 'value', {wrapped}, {K}, '{method}')"
                found = database.run(f"SELECT (item).id, distance FROM {search}", literal)
                reference.check_nearest(found, distances, K)
        print(f"{name} by {measure}: {len(stored):,} sets, {QUERIES} queries agree", flush=True)


def alpha_carbons(data: DataFolder) -> list[Floats]:
    """Each SCOP domain as a cloud of points about its centroid."""
    with data.unpacked("proteins/scop_proteus") as folder:
        chains = [residues.read_structure(file).residues() for file in sorted(folder.glob("*/*"))]
    clouds = [np.array([one.positions["CA"].tolist() for one in chain]) for chain in chains]
    return [(cloud - cloud.mean(axis=0)).astype(np.float32) for cloud in clouds]


def check_matches(database: Database, points: Floats, query: Floats) -> None:
    literal = array_literal(query)
    frequency: Counter[int] = Counter()
    for n in range(1, len(query) + 1):
        rows, differences = reference.k_n_match(points, query, K, n)
        frequency.update(rows.tolist())
        if n in (1, len(query) - 10, len(query) - 5, len(query)):
            found = agreed(database, "k_n_match", literal, f"{K}, {n}", MATCH_METHODS)
            np.testing.assert_equal(found, list(zip(rows, differences, strict=True)))

    sums = np.abs(points.astype(np.float64) - query).cumsum(axis=1)[:, -1]
    expected = sorted(frequency.items(), key=lambda row: (-row[1], sums[row[0]], row[0]))[:K]
    found = agreed(database, "frequent_k_n_match", literal, f"{K}", MATCH_METHODS)
    np.testing.assert_equal(found, expected)


def verify_covertype(database: Database, data: DataFolder) -> None:
    points = data.covertype()
    stored, held = hold_out(len(points), QUERIES)
    database.load("items", "real[]", map(array_literal, points[stored]))
    for query in points[held]:
        check_matches(database, points[stored], query)
    print(f"Covertype: {len(stored):,} vectors, {QUERIES} queries agree", flush=True)


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    database = Database()
    try:
        verify_graphs(database, data, "ENZYMES")
        verify_graphs(database, data, "NCI1")
        verify_parts(database, data)
        verify_nearest_elements(database, "SCOP alpha carbons", alpha_carbons(data))
        verify_nearest_elements(database, "mxbai abstracts", data.mxbai())
        verify_covertype(database, data)
    except MissingDataError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
