"""Times our queries and their peers, and prints the lines of the speed table."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import psycopg

from bench.database import Database
from bench.tables import print_row

Name = TypeVar("Name")
Query = TypeVar("Query")
Answer = TypeVar("Answer")

QUERIES = 20
TURNS = 5
K = 10


@dataclass
class Timed(Generic[Answer]):
    seconds: float
    answers: list[Answer]
    avx2_seconds: float | None = None


def timed(work: Callable[[Query], Answer], queries: Sequence[Query]) -> Timed[Answer]:
    """The median time of a query, after one run to warm the caches."""
    work(queries[-1])
    times, answers = [], []
    for query in queries:
        start = time.perf_counter()
        answers.append(work(query))
        times.append(time.perf_counter() - start)
    return Timed(statistics.median(times), answers)


def timed_in_server(
    database: Database, work: Callable[[Query], Answer], queries: Sequence[Query]
) -> Timed[Answer]:
    """With the best kernels, and with those for AVX2 if the processor has them."""
    best = timed(work, queries)
    try:
        database.run("SET similarity.simd = 'avx2'")
    except psycopg.errors.InvalidParameterValue:
        return best
    avx2 = timed(work, queries)
    database.run("RESET similarity.simd")
    if avx2.answers != best.answers:
        raise AssertionError("the AVX2 kernels give other answers")
    best.avx2_seconds = avx2.seconds
    return best


def timed_in_turns(
    database: Database, works: Mapping[Name, Callable[[Query], Answer]], queries: Sequence[Query]
) -> dict[Name, Timed[Answer]]:
    """Each work's middle turn. Otherwise the slowest of many is whichever met a busy moment."""
    turns = [
        {name: timed_in_server(database, work, queries) for name, work in works.items()}
        for _ in range(TURNS)
    ]
    return {
        name: sorted((turn[name] for turn in turns), key=lambda one: one.seconds)[TURNS // 2]
        for name in works
    }


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


@dataclass
class Line:
    work: str
    ours: float
    avx2: float | None
    peer_name: str
    peer: float
    must: float
    aim: float
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    def print(self, target: str) -> None:
        print_row(
            target,
            self.work,
            duration(self.ours),
            duration(self.avx2),
            self.peer_name,
            duration(self.peer),
            f"{self.ratio:,.{(self.ratio < 100) + (self.ratio < 3)}f}x",
            f"{round(self.must, 2):g}x",
            f"{round(self.aim, 2):g}x",
            "aim" if self.ratio >= self.aim else "must" if self.ratio >= self.must else "NONE",
            self.note,
        )


HEADER = (
    "#",
    "Work",
    "Ours",
    "AVX2",
    "Peer",
    "Its time",
    "Ratio",
    "Must",
    "Aim",
    "Reached",
    "Note",
)


def line(
    work: str,
    ours: Timed[Answer],
    peers: dict[str, float],
    targets: tuple[float, float],
    per: int = 1,
    note: str = "",
) -> Line:
    """Sets our time against that of the fastest peer; `per` divides both."""
    fastest = min(peers, key=lambda name: peers[name])
    avx2 = ours.avx2_seconds and ours.avx2_seconds / per
    return Line(work, ours.seconds / per, avx2, fastest, peers[fastest] / per, *targets, note)
