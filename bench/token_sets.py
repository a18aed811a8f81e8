"""S14 and S15: texts as sets of wide vectors, by MaxSim and by the earth mover's distance."""

from collections.abc import Iterator
from functools import partial

import maxsim_cpu
import numpy as np
import ot
from scipy.spatial.distance import cdist

import pgsimilarity
from bench import embeddings
from bench.database import Database, Rows
from bench.datasets import DataFolder, Floats, hold_out
from bench.embeddings import Sets
from bench.timing import QUERIES, K, Line, Timed, duration, line, timed, timed_in_server

QUERY_VECTORS = 32
RERANKED = 1000


def load(database: Database, rows: list[Floats]) -> None:
    """Values and queries travel in binary, as they do for a user of the Python package."""
    pgsimilarity.register(database.connection)
    database.load("items", "vecset", rows)


def nearest(database: Database, measure: str, query: Floats) -> Rows:
    return database.run(
        f"SELECT id, value <-> {measure}(%s) FROM items ORDER BY 2 LIMIT {K}", query
    )


def search(database: Database, measure: str, queries: list[Floats]) -> tuple[Timed[Rows], str]:
    build = database.create_index()
    ours = timed_in_server(database, partial(nearest, database, measure), queries)
    share = database.index_share_of_values()
    return ours, f"build {duration(build)}; index {share:.2f}x the values"


def check(ours: Timed[Rows], distances: list[Floats], tolerance: float) -> None:
    for found, expected in zip(ours.answers, distances, strict=True):
        ids, reported = zip(*found, strict=True)
        np.testing.assert_allclose(reported, np.sort(expected)[:K], rtol=tolerance, atol=1e-12)
        np.testing.assert_allclose(reported, expected[list(ids)], rtol=tolerance, atol=1e-12)


def numpy_max_sim(rows: Sets, query: Floats) -> Floats:
    distances: Floats = -np.maximum.reduceat(query @ rows.vectors.T, rows.offsets[:-1], 1).sum(0)
    return distances


def token_tables(data: DataFolder) -> Iterator[tuple[str, list[Floats], list[Floats]]]:
    yield "passages", embeddings.sets("token_passages"), embeddings.sets("token_queries")[:QUERIES]
    abstracts = data.mxbai()
    stored, held = hold_out(len(abstracts), QUERIES)
    # The set has no queries, so each is drawn from an abstract that is not in the table.
    random = np.random.default_rng(0)
    queries = [random.permutation(abstracts[i])[:QUERY_VECTORS] for i in held]
    yield "mxbai abstracts", [abstracts[i] for i in stored], queries


def max_sim(database: Database, data: DataFolder) -> Iterator[Line]:
    for (name, rows, queries), targets in zip(token_tables(data), ((3, 6), (1.5, 3)), strict=True):
        load(database, rows)
        ours, note = search(database, "maxsim", queries)
        joined = Sets.of(rows)
        by_numpy = timed(partial(numpy_max_sim, joined), queries)
        check(ours, by_numpy.answers, 1e-5)
        by_library = timed(lambda q, r=rows: maxsim_cpu.maxsim_scores_variable(q, r), queries)  # type: ignore[misc]
        peers = {"NumPy": by_numpy.seconds, "`maxsim-cpu`": by_library.seconds}
        work = f"`maxsim`, {len(rows):,} {name}, {len(joined.vectors):,} x {rows[0].shape[1]}"
        slower = max(peers, key=lambda peer: peers[peer])
        yield line(work, ours, peers, targets, note=f"{slower} {duration(peers[slower])}; {note}")


def rerank(database: Database, data: DataFolder) -> Iterator[Line]:
    """NumPy has to gather the given rows too, as the database does."""
    name, rows, queries = next(token_tables(data))
    load(database, rows)
    database.run("ALTER TABLE items ADD PRIMARY KEY (id)")
    given = np.random.default_rng(0).choice(len(rows), RERANKED, replace=False).tolist()
    statement = f"""SELECT id, value <-> maxsim(%s) FROM items WHERE id = ANY (%s::integer[])
                    ORDER BY 2 LIMIT {K}"""
    literal = "{" + ",".join(map(str, given)) + "}"
    ours = timed_in_server(database, lambda query: database.run(statement, query, literal), queries)
    gathered = Sets.of([rows[i] for i in given])
    ready = timed(partial(numpy_max_sim, gathered), queries)
    whole = timed(lambda query: numpy_max_sim(Sets.of([rows[i] for i in given]), query), queries)
    for found, expected in zip(ours.answers, whole.answers, strict=True):
        np.testing.assert_allclose([row[1] for row in found], np.sort(expected)[:K], rtol=1e-5)
    note = f"{duration(ready.seconds)} if the rows lie together already"
    work = f"`maxsim` of {RERANKED:,} given {name}, no index"
    yield line(work, ours, {"NumPy": whole.seconds}, (1, 2), note=note)


def earth_mover(database: Database, _: DataFolder) -> Iterator[Line]:
    passages = embeddings.sets("word_passages")
    stored, held = hold_out(len(passages), QUERIES)
    rows, queries = [passages[i] for i in stored], [passages[i] for i in held]
    load(database, rows)
    ours, note = search(database, "earth_mover", queries)
    doubles = [row.astype(np.float64) for row in rows]
    peer = timed(lambda q: np.array([ot.emd2([], [], cdist(q, row)) for row in doubles]), queries)
    check(ours, peer.answers, 1e-10)
    work = f"`earth_mover`, {len(rows):,} passages of word vectors"
    yield line(work, ours, {"`cdist` + POT": peer.seconds}, (60, 300), note=note)
