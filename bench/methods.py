"""How well 'auto' chooses between the two methods of an n-match index."""

from collections.abc import Iterator
from functools import partial

from bench.database import Database, array_literal
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, timed
from bench.workloads import load_vectors, uniform


def choice_line(database: Database, name: str, queries: list[str], n: int) -> Line:
    seconds = {
        method: timed(
            partial(
                database.search, "k_n_match", "items", arguments=f"{K}, {n}, method => '{method}'"
            ),
            queries,
        ).seconds
        for method in ("ad", "scan", "auto")
    }
    ours = seconds.pop("auto")
    better = min(seconds, key=lambda method: seconds[method])
    work = f"`'auto'` at its worst n, {name}"
    return Line(
        work, ours, None, f"our `'{better}'`", seconds[better], 1 / 1.5, 1 / 1.2, f"n = {n}"
    )


def choices(database: Database, data: DataFolder) -> Iterator[Line]:
    tables = {
        "200,000 x 16": uniform(200_000 + QUERIES, 16),
        "Covertype": data.covertype(),
        "Letter": data.vectors("letter.csv.gz")[0],
        "MAGIC": data.vectors("magic.csv.gz")[0],
    }
    for name, vectors in tables.items():
        queries = [array_literal(query) for query in load_vectors(database, vectors)[1]]
        database.create_index()
        lines = [choice_line(database, name, queries, n + 1) for n in range(vectors.shape[1])]
        yield min(lines, key=lambda line: line.ratio)
