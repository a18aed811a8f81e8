"""Aggregates, joins and clustering, and clients at the same time."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import Grid, seconds
from bench.surface.searches import against_scan
from bench.timing import timed

COLUMN = "Time"


def aggregates(database: Database, grid: Grid) -> None:
    grouped = "SELECT count(a) FROM (SELECT {}(value) AS a FROM items GROUP BY id / 10) s"
    for sample, names in (
        (samples.vectors(100_000, 6), ("vecset_agg", "value_range")),
        (samples.vectors(2000, 768), ("vecset_agg", "value_range")),
        (samples.graphs(2000, 30), ("attribute_stats",)),
    ):
        sample.load(database)
        floor = seconds(database, grouped.format("array_agg"))
        for name in names:
            own = seconds(database, grouped.format(name))
            grid.add(f"`{name}` of {sample.name}, beside `array_agg`", COLUMN, own, floor)


def self_joins(database: Database, grid: Grid) -> None:
    for sample, operand, radius in (
        (samples.sets(3000, 4, 3), "a.value", 0.8),
        (samples.graphs(500, 30), "a.value", 25),
        (samples.vectors(3000, 16), "nmatch(a.value, 12)", None),
    ):
        sample.load(database)
        database.create_index()
        join = f"""SELECT sum(d) FROM items a, LATERAL
                   (SELECT b.value <-> {operand} AS d FROM items b ORDER BY 1 LIMIT 3) b"""
        grid.add(
            f"LATERAL self-join of {sample.name}, beside no index",
            COLUMN,
            *against_scan(database, join),
        )
        if radius:
            clusters = (
                f"SELECT count(cluster) FROM density_clusters(NULL::items, 'value', {radius})"
            )
            work = f"`density_clusters` of {sample.name}, beside no index"
            grid.add(work, COLUMN, *against_scan(database, clusters))


def two_clients(database: Database, grid: Grid) -> None:
    sample = samples.sets(200_000, 7, 6)
    sample.load(database)
    database.create_index()

    def client(_: object = None) -> float:
        return timed(partial(Database().nearest, k=10), sample.literals[:500]).seconds

    with ThreadPoolExecutor() as pool:
        together = max(pool.map(client, range(2)))
    grid.add(f"10-NN in {sample.name} by two clients, beside one", COLUMN, together, client())


def whole_table_work(database: Database, _: DataFolder) -> None:
    grid = Grid("Work")
    for work in (aggregates, self_joins, two_clients):
        work(database, grid)
    grid.print()
