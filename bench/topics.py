"""A million rows that cluster around topics, with columns to filter by."""

from dataclasses import dataclass

import numpy as np

from bench.database import Database, array_literal, set_literal
from bench.datasets import Floats
from bench.timing import QUERIES

ROWS = 1_000_000
TOPICS = 200
SHARES = 10_000


@dataclass
class Topics:
    """The table `items` has our index on `value`, and its twin `plain` has not.

    `topic` is the row's cluster and `share` a random number below SHARES; both have a B-tree.
    `loose_topic` and `loose_share` are copies of them without one.
    """

    operands: list[str]  # the queries, as SQL
    by_distance: list[list[int]]  # for each query, the topics from the nearest to the farthest


def operand(query: Floats) -> str:
    if query.ndim == 2:
        return f"'{set_literal(query)}'::vecset"
    return f"nmatch('{array_literal(query)}', {len(query) * 3 // 4})"


def load_topics(database: Database, *shape: int) -> Topics:
    """The values are sets of that shape, or vectors if it is one number."""
    random = np.random.default_rng(shape)
    centres = random.random((TOPICS, *shape), dtype=np.float32)
    topics = random.integers(TOPICS, size=ROWS + QUERIES)
    values = centres[topics] + 0.3 * (random.random((len(topics), *shape), dtype=np.float32) - 0.5)
    database.load_numbers("source", values[:ROWS])
    database.load_numbers("centres", centres)
    database.load("topics", "integer", map(str, topics[:ROWS]))
    for table in ("items", "plain"):
        database.run(f"DROP TABLE IF EXISTS {table}")
        database.run(
            f"""CREATE TABLE {table} AS
                SELECT id, t.value AS topic, t.value AS loose_topic, share,
                       share AS loose_share, s.value
                FROM source s JOIN topics t USING (id),
                     LATERAL (SELECT (hashint4(id) & 2147483647) % {SHARES}) shares(share)
                ORDER BY id"""
        )
        database.run(f"CREATE INDEX ON {table} (topic); CREATE INDEX ON {table} (share)")
        database.settle(table)
    database.run("DROP TABLE source, topics")
    database.create_index()
    operands = [operand(query) for query in values[ROWS:]]
    order = "SELECT id FROM centres ORDER BY value <-> {}"
    return Topics(operands, [[row[0] for row in database.run(order.format(q))] for q in operands])
