"""Each kind of search as the planner runs it, beside the same without the index."""

from itertools import chain

import numpy as np

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import REPEATS, Grid
from bench.timing import timed

SLOW_SECONDS = 0.1
INDEX_SCANS = "SELECT pg_stat_get_xact_numscans('items_index'::regclass)"


def against_scan(database: Database, sql: str) -> tuple[float, float, str]:
    """Both times, and a star if the planner leaves the index out. The answers must agree."""
    database.run("BEGIN")
    scans = database.run(INDEX_SCANS)
    queries = [sql] * (1 if database.seconds(sql) > SLOW_SECONDS else REPEATS)
    ours = timed(database.run, queries)
    mark = "*" if database.run(INDEX_SCANS) == scans else ""
    database.run("DROP INDEX items_index")
    scan = timed(database.run, queries)
    database.run("ROLLBACK")
    np.testing.assert_equal(ours.answers[0], scan.answers[0])
    return ours.seconds, scan.seconds, mark


def operator_queries(database: Database, sample: samples.Sample) -> dict[str, str]:
    distance = f"SELECT value <-> {sample.operand} FROM items"
    distances = sorted(database.run(distance))
    within = f"SELECT count(*) FROM items WHERE value <-> {sample.operand} <= "
    return {
        "LIMIT 1": f"{distance} ORDER BY 1 LIMIT 1",
        "LIMIT 10": f"{distance} ORDER BY 1 LIMIT 10",
        "LIMIT 100": f"{distance} ORDER BY 1 LIMIT 100",
        "LIMIT 1,000": f"{distance} ORDER BY 1 LIMIT 1000",
        "10% filter": f"{distance} WHERE id < {sample.rows // 10} ORDER BY 1 LIMIT 10",
        "1% filter": f"{distance} WHERE id % 100 = 0 ORDER BY 1 LIMIT 10",
        "1% within": f"{within}{distances[sample.rows // 100][0]}",
        "50% within": f"{within}{distances[sample.rows // 2][0]}",
    }


def function_queries(database: Database, sample: samples.Sample) -> dict[str, str]:
    def call(function: str, arguments: str) -> str:
        return f"SELECT f::text FROM {function}(NULL::items, 'value', {arguments}) f"

    query = sample.query if sample.type == "real[]" else sample.operand
    radius = sorted(database.run(f"SELECT value <-> {sample.operand} FROM items"))[9][0]
    searches = (
        {"k_n_match": f"10, {sample.n}", "frequent_k_n_match": "10"}
        if sample.type == "real[]"
        else {"knn_search": "10", "range_search": f"{radius}"}
    )
    return {
        f"`{function}`": call(function, f"{query}, {arguments}")
        for function, arguments in searches.items()
    } | {"`knn_classify`": call("knn_classify", f"'id', {sample.operand}")}


def searches(database: Database, _: DataFolder) -> None:
    grids = [(Grid("Table"), operator_queries), (Grid("Table"), function_queries)]
    for sample in chain(samples.unlike_tables(), samples.measured_tables()):
        sample.load(database)
        database.create_index()
        for grid, queries in grids:
            for column, sql in queries(database, sample).items():
                grid.add(sample.name, column, *against_scan(database, sql))
    for grid, _queries in grids:
        grid.print()


def uncached(database: Database, _: DataFolder) -> None:
    """For a server whose shared_buffers hold neither the table nor even the index's codes."""
    grid = Grid(f"Table, with {database.run('SHOW shared_buffers')[0][0]} of buffers")
    for sample in (samples.sets(1_000_000, 7, 6), samples.vectors(1_000_000, 16)):
        sample.load(database)
        database.create_index()
        queries = operator_queries(database, sample)
        for column in ("LIMIT 10", "LIMIT 1,000", "1% filter", "1% within"):
            grid.add(sample.name, column, *against_scan(database, queries[column]))
    grid.print()
