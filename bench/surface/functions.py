"""One call within a scan, beside pgvector's `<->` on the same numbers or a graph's `jsonb_hash`."""

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import Grid, seconds

MEASURE_CALLS = (
    "value <-> jaccard({q}, 2)",
    "value <-> earth_mover({q})",
    "value <-> chamfer({q})",
    "value <-> hausdorff({q})",
)
SET_CALLS = (
    *MEASURE_CALLS,
    "value <-> maxsim({q})",
    "l2_normalize(value)",
    "value <-> {q}",
    "value <+> {q}",
    "matching_distance(value, {q}, penalty => 1)",
    "(SELECT count(*) FROM matching(value, {q}))",
    "matching_bound(value, {q}::vecset)",
    "centroid_bound(value, {q})",
    "extended_centroid(value, 32)",
)
GRAPH_CALLS = (
    *MEASURE_CALLS,
    "neighborhood_labels(value, 2)",
    "value <-> {q}",
    """edge_matching_distance(value, {q}, '{{"x": 2}}')""",
    "vertex_matching_distance(value, {q})",
    "(SELECT count(*) FROM edge_matching(value, {q}))",
    "matching_bound(value, {q}::attrgraph)",
    "attribute_bound(value, {q})",
    "size_bound(value, {q})",
    "keep_attributes(value, '{{x}}')",
    "round_attributes(value, 0.25)",
)
VECTOR_CALLS = (
    "value <-> nmatch({q}, {n})",
    "nmatch_difference(value, {q}, {n})",
    "match_count(value, {q}, 0.1)",
    "matched_dimensions(value, {q}, {n})",
)


def call_name(call: str) -> str:
    name = call.removeprefix("(SELECT count(*) FROM ").removeprefix("value <-> ").partition("(")[0]
    return "`<->`" if name == "{q}" else f"`{name.removeprefix('value ').removesuffix(' {q}')}`"


def time_calls(database: Database, calls: tuple[str, ...], *tables: samples.Sample) -> None:
    grid = Grid("Function")
    for sample in tables:
        sample.load(database)
        if sample.type == "attrgraph":
            database.add_twin("jsonb", "value::jsonb")
            floor_call = "jsonb_hash(twin)"
        else:
            database.add_twin("vector", "ARRAY(SELECT unnest(value::real[]))::vector")
            floor_call = f"twin <-> '{database.run('SELECT twin::text FROM items LIMIT 1')[0][0]}'"
        floor = seconds(database, f"SELECT count({floor_call}) FROM items") / sample.rows
        for call in calls:
            sql = f"SELECT count({call.format(q=sample.query, n=sample.n)}) FROM items"
            grid.add(call_name(call), sample.name, seconds(database, sql) / sample.rows, floor)
    grid.print()


def functions(database: Database, _: DataFolder) -> None:
    database.run("CREATE EXTENSION IF NOT EXISTS vector; SET jit = off")
    time_calls(database, SET_CALLS, samples.sets(20_000, 7, 6), samples.sets(500, 32, 128))
    time_calls(database, GRAPH_CALLS, samples.graphs(2000, 30), samples.graphs(3, 2000))
    time_calls(database, VECTOR_CALLS, samples.vectors(100_000, 4), samples.vectors(2000, 768))
    database.run("RESET jit")
