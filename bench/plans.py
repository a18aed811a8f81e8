"""Statements as applications write them, each beside the best plan for the same answer."""

from collections.abc import Iterator

import numpy as np

from bench.database import Database, Rows
from bench.datasets import DataFolder
from bench.timing import QUERIES, K, Line, Timed, line, timed
from bench.topics import Topics, load_topics

WITHIN_TWICE = (1 / 2, 1 / 1.2)
PARTITIONS = 40
NEAREST = f"SELECT value <-> QUERY FROM items ORDER BY 1 LIMIT {K}"


def time_statement(
    database: Database, topics: Topics, sql: str, count: int = QUERIES
) -> Timed[Rows]:
    return timed(lambda query: database.run(sql.replace("QUERY", query)), topics.operands[:count])


def compare(
    database: Database,
    topics: Topics,
    work: str,
    sql: str,
    peer: tuple[str, str],
    count: int = QUERIES,
) -> Line:
    ours, best = (time_statement(database, topics, text, count) for text in (sql, peer[1]))
    np.testing.assert_equal(ours.answers, best.answers)
    return line(work, ours, {peer[0]: best.seconds}, WITHIN_TWICE)


def top_k_statements(database: Database, topics: Topics) -> Iterator[Line]:
    bare = ("a bare `LIMIT 10`", NEAREST)
    select = "SELECT value <-> QUERY FROM items"
    yield compare(
        database,
        topics,
        "`WHERE distance < r ORDER BY distance LIMIT 10`, no row within r",
        f"{select} WHERE value <-> QUERY < 0.05 ORDER BY 1 LIMIT {K}",
        ("`dwithin` alone", f"{select} WHERE dwithin(value, QUERY, 0.05)"),
    )
    yield compare(
        database, topics, "`LIMIT` from a subquery", f"{select} ORDER BY 1 LIMIT (SELECT {K})", bare
    )
    yield compare(
        database, topics, "`ORDER BY distance, id`", f"{select} ORDER BY 1, id LIMIT {K}", bare
    )
    database.run("SET plan_cache_mode = force_generic_plan")
    database.run(
        "PREPARE nearest(vecset, bigint) AS SELECT value <-> $1 FROM items ORDER BY 1 LIMIT $2"
    )
    database.run(f"EXECUTE nearest({topics.operands[0]}, 100000)")
    work = "`LIMIT $2` in a generic plan, after a deep scan"
    yield compare(database, topics, work, f"EXECUTE nearest(QUERY, {K})", bare)
    database.run("DEALLOCATE nearest; RESET plan_cache_mode")


def joins(database: Database, topics: Topics) -> Iterator[Line]:
    """The planner expects every name to have as many rows."""
    database.run(
        """DROP TABLE IF EXISTS names;
           CREATE TABLE names AS
           SELECT share, CASE WHEN share < 5000 THEN 'half' ELSE share::text END AS name
           FROM generate_series(0, 9999) share;
           ALTER TABLE names ADD PRIMARY KEY (share); CREATE INDEX ON names (name); ANALYZE names"""
    )
    for name, kept, where in (("half", "50%", "share < 5000"), ("7777", "0.01%", "share = 7777")):
        joined = f"items JOIN names USING (share) WHERE name = (SELECT '{name}')"
        peer = ("the same filter without a join", NEAREST.replace("items", f"items WHERE {where}"))
        yield compare(
            database, topics, f"a join that keeps {kept}", NEAREST.replace("items", joined), peer
        )


def whole_table(database: Database, topics: Topics) -> Line:
    def read_all(table: str, query: str) -> Rows:
        with database.connection.transaction():
            database.run(
                f"DECLARE walk CURSOR FOR SELECT id, value <-> {query} FROM {table} ORDER BY 2"
            )
            database.run("MOVE 999990 walk")
            return database.run("FETCH ALL walk")

    ours, peer = (
        timed(lambda query, table=table: read_all(table, query), topics.operands[:5])  # type: ignore[misc]
        for table in ("items", "plain")
    )
    np.testing.assert_equal(ours.answers, peer.answers)
    return line("a cursor over all rows", ours, {"scan and sort": peer.seconds}, WITHIN_TWICE)


def partitions(database: Database, topics: Topics) -> Line:
    """Both statements are prepared, which leaves the planning out."""
    database.run(
        "DROP TABLE IF EXISTS parted; CREATE TABLE parted (LIKE items) PARTITION BY HASH (id)"
    )
    for i in range(PARTITIONS):
        bounds = f"MODULUS {PARTITIONS}, REMAINDER {i}"
        database.run(f"CREATE TABLE parted_{i} PARTITION OF parted FOR VALUES WITH ({bounds})")
    database.run("INSERT INTO parted TABLE items")
    database.create_index("parted")
    database.run("VACUUM ANALYZE parted")
    database.run("SET plan_cache_mode = force_generic_plan")
    for table in ("items", "parted"):
        database.run(
            f"PREPARE {table}(vecset) AS {NEAREST.replace('items', table).replace('QUERY', '$1')}"
        )
    peer = ("one table", "EXECUTE items(QUERY)")
    result = compare(database, topics, f"{PARTITIONS} partitions", "EXECUTE parted(QUERY)", peer)
    database.run("DEALLOCATE ALL; RESET plan_cache_mode; DROP TABLE parted")
    return result


def statements(database: Database, data: DataFolder) -> Iterator[Line]:
    topics = load_topics(database, 4, 6)
    yield from top_k_statements(database, topics)
    yield from joins(database, topics)
    yield whole_table(database, topics)
    yield partitions(database, topics)

    database.run("UPDATE items SET value = '[[0,0,0,0,0,0]]' WHERE id % 10 = 0")
    database.run("UPDATE plain SET value = '[[0,0,0,0,0,0]]' WHERE id % 10 = 0")
    for table in ("items", "plain"):
        database.settle(table)
    tied = f"SELECT id FROM items ORDER BY value <-> '[]', id DESC LIMIT {K}"
    peer = ("scan and sort", tied.replace("items", "plain"))
    yield compare(database, topics, "`ORDER BY distance, id` among 100,000 ties", tied, peer, 5)
