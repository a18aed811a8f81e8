"""Tables of unlike shapes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import Graph
from bench.workloads import uniform


@dataclass
class Sample:
    name: str
    type: str
    literals: list[str]  # the last is the query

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
        return f"nmatch({self.query}, {self.n})" if self.type == "real[]" else self.query

    def load(self, database: Database) -> None:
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


def unlike_tables() -> Iterator[Sample]:
    yield sets(100, 7, 6)
    yield sets(50_000, 7, 6)
    yield sets(1500, 32, 128)
    yield varied_sets(5000)
    yield graphs(5000, 30)
    yield graphs(12, 2000)
    yield vectors(200_000, 4)
    yield vectors(5000, 768)
