"""S5 to S8: searches through an index."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.database import Database, Rows, array_literal
from bench.datasets import DataFolder, Floats
from bench.timing import QUERIES, K, Line, Timed, line, timed, timed_in_server, timed_in_turns
from bench.workloads import Matchings, faiss_peer, load_graphs, load_sets, load_vectors, uniform

FREQUENT = 0


def nearest_line(
    database: Database,
    work: str,
    items: Matchings,
    peers: dict[str, float],
    targets: tuple[float, float],
) -> Line:
    """Times ORDER BY ... LIMIT, and counts the exact distances of 'coarse' and of the index."""
    database.create_index()
    ours = timed_in_server(database, partial(database.nearest, k=K), items.literals)
    counts: dict[str, list[int]] = {"coarse": [], "auto": []}
    for query, found in zip(items.literals, ours.answers, strict=True):
        expected = database.search("knn_search", "items", query, f"{K}, 'exhaustive'")
        np.testing.assert_equal([row[1] for row in found], [row[1] for row in expected])
        for method, counted in counts.items():
            np.testing.assert_equal(
                database.search("knn_search", "items", query, f"{K}, '{method}'"), expected
            )
            counted.append(database.last_search("exact_distances"))
    note = (
        "exact distances: {:,.0f} by the paper's filters, {:,.0f} by ours; index {:.2f}x the table"
    )
    return line(
        work,
        ours,
        peers,
        targets,
        note=note.format(*np.median(list(counts.values()), axis=1), database.index_share()),
    )


def set_search(database: Database, data: DataFolder) -> Iterator[Line]:
    sets = uniform(1_000_000 + QUERIES, 7, 6)
    items = load_sets(database, list(sets))
    peer = faiss_peer(sets[:-QUERIES], sets[-QUERIES:])
    yield nearest_line(database, "10-NN, 1M sets of 7 x 6", items, peer, (1, 2))

    parts = data.parts()
    items = load_sets(database, parts[:300_000] + parts[-QUERIES:])
    yield nearest_line(
        database, "10-NN, 300,000 parts", items, items.peer_seconds(["SciPy"]), (300, 1000)
    )


def graph_search(database: Database, data: DataFolder) -> Iterator[Line]:
    items = load_graphs(database, data.hiv())
    yield nearest_line(
        database, "10-NN, 41,000 HIV molecules", items, items.peer_seconds(["lapjv"]), (400, 2000)
    )
    items = load_graphs(database, data.graphs("ENZYMES"))
    yield nearest_line(database, "10-NN, ENZYMES", items, items.peer_seconds(), (20, 60))


def numpy_n_match(rows: Floats, n: int, query: Floats) -> object:
    """In single precision, and without settling ties."""
    return np.argpartition(np.partition(np.abs(rows - query), n - 1, axis=1)[:, n - 1], K)[:K]


def time_matches(
    database: Database, queries: Floats, checked: int = QUERIES
) -> tuple[int, Timed[Rows], Timed[Rows]]:
    """The slowest n with its time, and the time of frequent k-n-match."""
    literals = [array_literal(query) for query in queries]
    calls = {n: ("k_n_match", f"{K}, {n}") for n in range(1, queries.shape[1] + 1)}
    calls[FREQUENT] = ("frequent_k_n_match", f"{K}")
    works = {
        n: partial(database.search, function, "items", arguments=arguments)
        for n, (function, arguments) in calls.items()
    }
    times = timed_in_turns(database, works, literals)
    for n, (_, arguments) in calls.items():
        for query, found in zip(literals[:checked], times[n].answers, strict=False):
            expected = works[n](query, arguments=f"{arguments}, method => 'exhaustive'")
            np.testing.assert_equal(found, expected)
    frequent = times.pop(FREQUENT)
    slowest = max(times, key=lambda n: times[n].seconds)
    return slowest, times[slowest], frequent


def indexed_vectors(database: Database, data: DataFolder) -> Iterator[tuple[str, Floats, Floats]]:
    for name in ("1M x 16", "Covertype"):
        vectors = data.covertype() if name == "Covertype" else uniform(1_000_000 + QUERIES, 16)
        rows, queries = load_vectors(database, vectors)
        database.create_index()
        yield name, rows, queries


def vector_search(database: Database, data: DataFolder) -> Iterator[Line]:
    for name, rows, queries in indexed_vectors(database, data):
        n, ours, _ = time_matches(database, queries)
        if name == "Covertype":
            peer, targets = (
                {"NumPy": timed(partial(numpy_n_match, rows, n), list(queries)).seconds},
                (8, 25),
            )
        else:
            peer, targets = faiss_peer(rows, queries), (1, 2)
        note = f"the slowest n is {n}; index {database.index_share():.2f}x the table"
        yield line(f"`k_n_match` at every n, {name}", ours, peer, targets, note=note)


def frequent_search(database: Database, data: DataFolder) -> Iterator[Line]:
    for name, _, queries in indexed_vectors(database, data):
        n, single, ours = time_matches(database, queries)
        yield line(
            f"`frequent_k_n_match`, {name}", ours, {f"our n = {n}": single.seconds}, (1 / 4, 1 / 2)
        )
