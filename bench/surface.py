"""Times the rest of what users call, each beside a floor: a built-in type, or a sequential scan."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import Graph, argument_parser
from bench.tables import print_header, print_row
from bench.timing import duration, timed
from bench.workloads import uniform

Comparison = tuple[str, float, str, float]  # the work and its time, the floor and its time
REPEATS = 3


def seconds(database: Database, sql: str) -> float:
    return timed(database.run, [sql] * REPEATS).seconds


def random_graph(seed: int, edges: int) -> str:
    random = np.random.default_rng(seed)
    vertices = edges // 2
    labels, numbers = random.integers(4, size=vertices), random.random((vertices, 2)).round(4)
    return Graph(labels, numbers, random.integers(vertices, size=(edges, 2))).to_json()


def copy_seconds(database: Database, column: str, form: str) -> tuple[float, float]:
    """Out, and in again."""
    cursor = database.connection.cursor()

    def copy_out(_: object) -> bytes:
        with cursor.copy(f"COPY items ({column}) TO STDOUT (FORMAT {form})".encode()) as copy:
            return b"".join(copy)

    def copy_in(content: bytes) -> None:
        database.run("DROP TABLE IF EXISTS copied; CREATE UNLOGGED TABLE copied (LIKE items)")
        with cursor.copy(f"COPY copied ({column}) FROM STDIN (FORMAT {form})".encode()) as copy:
            copy.write(content)

    out = timed(copy_out, range(REPEATS))
    return out.seconds, timed(copy_in, out.answers).seconds


def conversions(database: Database) -> Iterator[Comparison]:
    for name, floor, literals in (
        ("20,000 sets of 7 x 6", "real[]", map(set_literal, uniform(20_000, 7, 6))),
        ("200 sets of 32 x 128", "real[]", map(set_literal, uniform(200, 32, 128))),
        ("2,000 graphs of 30 edges", "jsonb", (random_graph(i, 30) for i in range(2000))),
        ("30 graphs of 2,000 edges", "jsonb", (random_graph(i, 2000) for i in range(30))),
    ):
        ours = "attrgraph" if floor == "jsonb" else "vecset"
        database.load("items", ours, literals)
        database.run(
            f"ALTER TABLE items ADD plain {floor}; UPDATE items SET plain = value::{floor}"
        )
        database.run("VACUUM FULL items")
        for form in ("text", "binary"):
            times = (copy_seconds(database, column, form) for column in ("value", "plain"))
            for way, own, plain in zip(("out", "in"), *times, strict=True):
                yield f"{form} COPY {way}, {name}", own, f"`{floor}`", plain
        printing = seconds(database, "SELECT count(plain::text) FROM items")
        for cast in (f"plain::{ours}", f"value::{floor}"):
            time = seconds(database, f"SELECT count({cast}) FROM items")
            yield (
                f"cast to `{cast.partition('::')[2]}`, {name}",
                time,
                f"printing `{floor}`",
                printing,
            )


def aggregates(database: Database) -> Iterator[Comparison]:
    database.load("items", "float8[]", map(array_literal, uniform(100_000, 6)))
    grouped = "SELECT count(a) FROM (SELECT {}(value) AS a FROM items GROUP BY id / 10) s"
    floor = seconds(database, grouped.format("array_agg"))
    for aggregate in ("vecset_agg", "value_range"):
        time = seconds(database, grouped.format(aggregate))
        yield f"`{aggregate}`, 100,000 rows", time, "`array_agg`", floor


def unlike_tables() -> Iterator[tuple[str, str, list[str], str]]:
    """A name, a type, literals of which the last is the query, and the operand made of that."""
    random = np.random.default_rng(0)
    sizes = np.exp(random.uniform(0, np.log(200), 5001)).astype(int)
    varied = [set_literal(random.normal(size=(size, 3))) for size in sizes]
    yield "100 sets of 7 x 6", "vecset", [*map(set_literal, uniform(101, 7, 6))], "'{}'"
    yield "50,000 sets of 7 x 6", "vecset", [*map(set_literal, uniform(50_001, 7, 6))], "'{}'"
    yield "1,500 sets of 32 x 128", "vecset", [*map(set_literal, uniform(1501, 32, 128))], "'{}'"
    yield "5,000 sets of 1 to 200 x 3", "vecset", varied, "'{}'"
    yield (
        "5,000 graphs of 30 edges",
        "attrgraph",
        [random_graph(i, 30) for i in range(5001)],
        "'{}'",
    )
    yield (
        "12 graphs of 2,000 edges",
        "attrgraph",
        [random_graph(i, 2000) for i in range(13)],
        "'{}'",
    )
    for rows, dimensions in ((200_000, 4), (5000, 768)):
        literals = [*map(array_literal, uniform(rows + 1, dimensions))]
        operand = f"nmatch('{{}}', {dimensions * 3 // 4})"
        yield f"{rows:,} vectors of {dimensions}", "real[]", literals, operand


def against_scan(database: Database, work: str, sql: str) -> Comparison:
    """The planner's own choice, and the same answers without the index."""
    ours = timed(database.run, [sql] * REPEATS)
    uses_index = "items_index" in json.dumps(database.run(f"EXPLAIN {sql}"))
    database.run("BEGIN; DROP INDEX items_index")
    scan = timed(database.run, [sql])
    database.run("ROLLBACK")
    np.testing.assert_equal(ours.answers[0], scan.answers[0])
    return (
        work + ("" if uses_index else " (index not chosen)"),
        ours.seconds,
        "no index",
        scan.seconds,
    )


def searches(database: Database) -> Iterator[Comparison]:
    for name, column_type, literals, operand in unlike_tables():
        database.load("items", column_type, literals[:-1])
        database.create_index()
        distance = f"SELECT value <-> {operand.format(literals[-1])} FROM items"
        for limit in (1, 10, 1000):
            yield against_scan(
                database, f"LIMIT {limit}, {name}", f"{distance} ORDER BY 1 LIMIT {limit}"
            )
        filtered = f"{distance} WHERE id % 100 = 0 ORDER BY 1 LIMIT 10"
        yield against_scan(database, f"1% filter, {name}", filtered)


def whole_table_work(database: Database) -> Iterator[Comparison]:
    database.load("items", "vecset", map(set_literal, uniform(3000, 4, 3)))
    database.create_index()
    join = """SELECT sum(d) FROM items a, LATERAL
              (SELECT b.value <-> a.value AS d FROM items b ORDER BY 1 LIMIT 3) b"""
    yield against_scan(database, "LATERAL self-join, 3,000 sets", join)
    clusters = "SELECT count(cluster) FROM density_clusters(NULL::items, 'value', 0.8)"
    yield "`density_clusters`, 3,000 sets", *against_scan(database, "", clusters)[1:]

    sets = [*map(set_literal, uniform(200_000, 7, 6))]
    vacuums = []
    for index in ("(id)", "USING similarity (value)"):
        database.load("items", "vecset", sets)
        database.run(f"CREATE INDEX ON items {index}; DELETE FROM items WHERE id % 10 = 0")
        vacuums.append(database.seconds("VACUUM items"))
    yield "VACUUM of a tenth of 200,000 sets", vacuums[1], "with a B-tree", vacuums[0]

    def client(_: object = None) -> float:
        return timed(partial(Database().nearest, k=10), sets[:300]).seconds

    with ThreadPoolExecutor() as pool:
        together = max(pool.map(client, range(2)))
    yield "10-NN with two clients, 180,000 sets", together, "one client", client()


def main() -> None:
    argument_parser(__doc__).parse_args()
    print_header("Work", "Ours", "Floor", "Its time", "Ratio")
    for group in (conversions, aggregates, searches, whole_table_work):
        for work, ours, floor_name, floor in group(Database()):
            print_row(work, duration(ours), floor_name, duration(floor), f"{floor / ours:.2f}x")


if __name__ == "__main__":
    main()
