"""A table in which each cell is our time, and the floor's time divided by it."""

from dataclasses import dataclass, field

from bench.database import Database
from bench.tables import print_header, print_row
from bench.timing import duration, timed

REPEATS = 5


def seconds(database: Database, sql: str) -> float:
    return timed(database.run, [sql] * REPEATS).seconds


@dataclass
class Grid:
    corner: str
    rows: dict[str, dict[str, str]] = field(default_factory=dict)

    def add(self, row: str, column: str, ours: float, floor: float, mark: str = "") -> None:
        ratio = floor / ours
        self.rows.setdefault(row, {})[column] = (
            f"{duration(ours)} ({ratio:.{(ratio < 10) + (ratio < 1)}f}x){mark}"
        )

    def print(self) -> None:
        columns = dict.fromkeys(column for cells in self.rows.values() for column in cells)
        print_header(self.corner, *columns)
        for row, cells in self.rows.items():
            print_row(row, *(cells.get(column, "") for column in columns))
