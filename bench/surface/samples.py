"""Tables of unlike shapes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import Graph
from bench.workloads import uniform


@dataclass
class Sample:
    name: str
    type: str
    literals: list[str]  # the last is the query
    measure: str = ""  # a call that wraps the query, which stands as {}

    @property
    def rows(self) -> int:
        return len(self.literals) - 1

    @property
    def query(self) -> str:
        return f"'{self.literals[-1]}'"

    @property
    def n(self) -> int:
        """Three quarters of a vector's dimensions."""
        return (self.literals[-1].count(",") + 1) * 3 // 4

    @property
    def operand(self) -> str:
        if self.type == "real[]":
            return f"nmatch({self.query}, {self.n})"
        return (self.measure or "{}").format(f"{self.query}::{self.type}")

    def by(self, measure: str) -> "Sample":
        return replace(self, name=f"{self.name}, `{measure.partition('(')[0]}`", measure=measure)

    def load(self, database: Database) -> None:
        database.run("CREATE EXTENSION IF NOT EXISTS similarity_pgvector CASCADE")
        database.load("items", self.type, self.literals[:-1])


def sets(rows: int, count: int, dimensions: int) -> Sample:
    literals = [*map(set_literal, uniform(rows + 1, count, dimensions))]
    return Sample(f"{rows:,} sets of {count} x {dimensions}", "vecset", literals)


def varied_sets(rows: int) -> Sample:
    random = np.random.default_rng(0)
    sizes = np.exp(random.uniform(0, np.log(200), rows + 1)).astype(int)
    literals = [set_literal(random.normal(size=(size, 3))) for size in sizes]
    return Sample(f"{rows:,} sets of 1 to 200 x 3", "vecset", literals)


def random_graph(seed: int, edges: int) -> str:
    random = np.random.default_rng(seed)
    vertices = edges // 2
    labels, numbers = random.integers(4, size=vertices), random.random((vertices, 2)).round(4)
    return Graph(labels, numbers, random.integers(vertices, size=(edges, 2))).to_json()


def graphs(rows: int, edges: int) -> Sample:
    literals = [random_graph(seed, edges) for seed in range(rows + 1)]
    return Sample(f"{rows:,} graphs of {edges:,} edges", "attrgraph", literals)


def vectors(rows: int, dimensions: int) -> Sample:
    literals = [*map(array_literal, uniform(rows + 1, dimensions))]
    return Sample(f"{rows:,} vectors of {dimensions}", "real[]", literals)


def embeddings(rows: int, dimensions: int, column_type: str) -> Sample:
    """Clusters of unlike spread."""
    random = np.random.default_rng(dimensions)
    cluster = random.integers(50, size=rows + 1)
    noise = random.normal(size=(rows + 1, dimensions)) * random.uniform(0.1, 1, (50, 1))[cluster]
    literals = [*map(set_literal, (random.normal(size=(50, dimensions))[cluster] + noise).round(3))]
    return Sample(f"{rows:,} of `{column_type}({dimensions})`", column_type, literals)


def measured_tables() -> Iterator[Sample]:
    wide, varied, labelled = sets(1500, 32, 128), varied_sets(2000), graphs(2000, 30)
    yield wide.by("maxsim({})")
    yield wide.by("earth_mover({})")
    for measure in ("jaccard({}, 1)", "containment({}, 1)", "chamfer({})", "hausdorff({})"):
        yield varied.by(measure)
    yield labelled.by("jaccard({}, 2)")
    yield labelled.by("earth_mover({})")


def unlike_tables() -> Iterator[Sample]:
    yield sets(100, 7, 6)
    yield sets(50_000, 7, 6)
    yield sets(1500, 32, 128)
    yield varied_sets(5000)
    yield graphs(5000, 30)
    yield graphs(12, 2000)
    yield vectors(200_000, 4)
    yield vectors(5000, 768)
    yield vectors(1000, 4096)
    yield embeddings(50_000, 24, "vector")
    yield embeddings(3000, 1536, "halfvec")
