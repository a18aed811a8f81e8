"""S13: single wide vectors, searched by pgvector's own operators."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np

from bench import embeddings
from bench.database import Database, Rows
from bench.datasets import DataFolder, Floats, hold_out
from bench.timing import QUERIES, K, Line, Timed, duration, line, timed, timed_in_server

DATA_SETS = {
    "fashion": ("Fashion-MNIST", "<->"),
    "words": ("word vectors", "<=>"),
    "sift": ("SIFT", "<->"),
    "sentences": ("sentence embeddings", "<=>"),
}
PANORAMA_LEVELS = (4, 8, 16)
PCA_SAMPLE = 50_000


@dataclass
class Vectors:
    """The table `items` of a vector column, and queries for it."""

    database: Database
    name: str
    operator: str
    rows: Floats
    queries: Floats

    def __post_init__(self) -> None:
        self.database.run("CREATE EXTENSION IF NOT EXISTS similarity_pgvector CASCADE")
        self.database.load_numbers("items", self.rows, f"vector({self.rows.shape[1]})")
        self.literals = ["[" + ",".join(map(str, query)) + "]" for query in self.queries]
        self.work = f"10-NN, {self.name}, {len(self.rows):,} x {self.rows.shape[1]}"

    def nearest(self, query: str) -> Rows:
        return self.database.run(
            f"SELECT id, value {self.operator} %s FROM items ORDER BY 2 LIMIT {K}", query
        )

    def scan_and_search(self) -> tuple[Timed[Rows], Timed[Rows], float]:
        """pgvector's scan, our index, and the seconds of its build."""
        scan = timed(self.nearest, self.literals)
        build = self.database.create_index()
        ours = timed_in_server(self.database, self.nearest, self.literals)
        np.testing.assert_equal(distances_of(ours), distances_of(scan))
        return scan, ours, build

    def for_faiss(self, vectors: Floats) -> Floats:
        """Vectors of length 1 have the same order by L2 as by cosine."""
        if self.operator == "<->":
            return vectors
        lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
        return np.asarray(vectors / lengths, np.float32)

    def faiss_seconds(self, index: Any, rotation: Any = None) -> float:
        turn = rotation.apply if rotation else np.asarray
        index.add(turn(self.for_faiss(self.rows)))
        queries = list(self.for_faiss(self.queries)[:, None])
        return timed(lambda query: index.search(turn(query), K), queries).seconds

    def flat_peer(self) -> dict[str, float]:
        kind = faiss.IndexFlatL2 if self.operator == "<->" else faiss.IndexFlatIP
        return {"FAISS `IndexFlat`": self.faiss_seconds(kind(self.rows.shape[1]))}

    def panorama_peer(self) -> dict[str, float]:
        dimensions = self.rows.shape[1]
        rotation = faiss.PCAMatrix(dimensions, dimensions)
        rotation.train(self.for_faiss(self.rows[:: max(len(self.rows) // PCA_SAMPLE, 1)]))
        return {
            f"Panorama, {levels} levels": self.faiss_seconds(
                faiss.IndexFlatL2Panorama(dimensions, levels, 512), rotation
            )
            for levels in PANORAMA_LEVELS
        }


def distances_of(times: Timed[Rows]) -> list[list[float]]:
    return [[row[1] for row in answer] for answer in times.answers]


def real_vectors(database: Database) -> Iterator[Vectors]:
    for key, (name, operator) in DATA_SETS.items():
        vectors = embeddings.vectors(key)
        stored, held = hold_out(len(vectors), QUERIES)
        yield Vectors(database, name, operator, vectors[stored], vectors[held])


def searches(database: Database, _: DataFolder) -> Iterator[Line]:
    for items in real_vectors(database):
        scan, ours, build = items.scan_and_search()
        note = (
            f"pgvector's scan {duration(scan.seconds)}; build {duration(build)};"
            f" index {database.index_share_of_values():.2f}x the values"
        )
        yield line(items.work, ours, items.flat_peer(), (4, 8), note=note)
        yield line(items.work, ours, items.panorama_peer(), (1, 2))


def hnsw(database: Database, _: DataFolder) -> Iterator[Line]:
    """pgvector's approximate index with its default settings, which answers an easier question."""
    for items in real_vectors(database):
        exact, ours, _build = items.scan_and_search()
        operators = "vector_l2_ops" if items.operator == "<->" else "vector_cosine_ops"
        database.run("DROP INDEX items_index; SET maintenance_work_mem = '4GB'")
        build = database.seconds(f"CREATE INDEX ON items USING hnsw (value {operators})")
        database.run("RESET maintenance_work_mem")
        approximate = timed(items.nearest, items.literals)
        within = np.less_equal(distances_of(approximate), np.max(distances_of(exact), 1)[:, None])
        note = f"its recall is {within.mean():.0%}, and its build takes {duration(build)}"
        yield line(items.work, ours, {"pgvector HNSW": approximate.seconds}, (0, 1), note=note)


def uniform_vectors(database: Database, _: DataFolder) -> Iterator[Line]:
    """All rows are about equally far from the query, so a bound can rule out few of them."""
    for rows, dimensions in ((200_000, 32), (100_000, 384), (20_000, 4096)):
        values = np.random.default_rng(rows).random((rows + QUERIES, dimensions), np.float32)
        items = Vectors(database, "uniform", "<->", values[:rows], values[rows:])
        scan, ours, _build = items.scan_and_search()
        yield line(items.work, ours, {"pgvector's scan": scan.seconds}, (1, 4))


def growth(database: Database, _: DataFolder) -> Iterator[Line]:
    """Each row is a random mixture of two SIFT descriptors."""
    sift, random = embeddings.vectors("sift"), np.random.default_rng(0)
    count = 1_000_000 + QUERIES
    share = random.random((count, 1), np.float32)
    values = share * random.choice(sift, count) + (1 - share) * random.choice(sift, count)
    figures = []
    for rows in (100_000, 1_000_000):
        items = Vectors(database, "mixed SIFT", "<->", values[:rows], values[-QUERIES:])
        _scan, ours, build = items.scan_and_search()
        figures.append((ours.seconds, build, database.run("SELECT pg_indexes_size('items')")[0][0]))
    note = "against 100,000: time {:.1f}x, build {:.1f}x, index {:.1f}x"
    yield line(
        items.work,
        ours,
        items.flat_peer(),
        (4, 8),
        note=note.format(*np.divide(figures[1], figures[0])),
    )
