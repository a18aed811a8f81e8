"""S19: the ten nearest of the rows that pass a filter."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bench.database import Database, Rows
from bench.datasets import DataFolder
from bench.tables import print_header, print_row
from bench.timing import QUERIES, K, Timed, duration, timed
from bench.topics import SHARES, TOPICS, Topics, load_topics

Condition = Callable[[list[int]], str]


def in_share(column: str, share: float, topics: list[int]) -> str:
    return f"{column}share < {round(share * SHARES)}"


def in_topics(column: str, share: float, is_near: bool, topics: list[int]) -> str:
    count = round(share * TOPICS)
    chosen = topics[:count] if is_near else topics[-count:]
    return f"{column}topic = ANY ('{{{','.join(map(str, chosen))}}}')"


def conditions(column: str) -> Iterator[tuple[str, Condition]]:
    """Each is given the topics, nearest first."""
    for share in (1, 0.5, 0.1, 0.01, 0.001, 0):
        yield f"{100 * share:g}%, anywhere", partial(in_share, column, share)
    for share in (0.5, 0.02):
        yield f"{100 * share:g}%, near", partial(in_topics, column, share, True)
    for share in (0.99, 0.5, 0.1, 0.02):
        yield f"{100 * share:g}%, far", partial(in_topics, column, share, False)


def time_filter(database: Database, topics: Topics, table: str, where: Condition) -> Timed[Rows]:
    return timed(
        lambda i: database.run(
            f"""SELECT value <-> {topics.operands[i]} FROM {table}
                WHERE {where(topics.by_distance[i])} ORDER BY 1 LIMIT {K}"""
        ),
        range(QUERIES),
    )


def print_filters(database: Database, data: DataFolder) -> None:
    print()
    print_header("Values", "Filter keeps", "B-tree", "Ours", "Without our index", "Unfiltered")
    for name, shape in (("sets of 4 x 6", (4, 6)), ("vectors of 16", (16,))):
        topics = load_topics(database, *shape)
        unfiltered = time_filter(database, topics, "items", lambda _: "true")
        for column in ("", "loose_"):
            for kept, where in conditions(column):
                ours, peer = (time_filter(database, topics, t, where) for t in ("items", "plain"))
                np.testing.assert_equal(ours.answers, peer.answers)
                times = (duration(one.seconds) for one in (ours, peer, unfiltered))
                print_row(name, kept, "no" if column else "yes", *times)
