"""Keeping an index, beside a B-tree on the table's integer column."""

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import Grid

STEPS = {
    "Build": "CREATE INDEX ON items {}",
    "Insert as many rows": "INSERT INTO items TABLE items",
    "VACUUM a hundredth": "DELETE FROM items WHERE id % 100 = 1; VACUUM items",
    "VACUUM a third": "DELETE FROM items WHERE id % 3 = 0; VACUUM items",
}


def step_seconds(database: Database, sample: samples.Sample, index: str) -> list[float]:
    """Of each step's last statement."""
    sample.load(database)
    return [[*map(database.seconds, step.format(index).split(";"))][-1] for step in STEPS.values()]


def storage(database: Database, _: DataFolder) -> None:
    grid = Grid("Table")
    for sample in samples.unlike_tables():
        times = (
            step_seconds(database, sample, index) for index in ("USING similarity (value)", "(id)")
        )
        for step, own, floor in zip(STEPS, *times, strict=True):
            grid.add(sample.name, step, own, floor)
    grid.print()
