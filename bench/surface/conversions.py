"""Input and output beside `real[]` or `jsonb` with the same content, casts beside printing that."""

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import REPEATS, Grid, seconds
from bench.timing import timed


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


def conversions(database: Database, _: DataFolder) -> None:
    grid = Grid("Values")
    for sample, floor in (
        (samples.sets(20_000, 7, 6), "real[]"),
        (samples.sets(200, 32, 128), "real[]"),
        (samples.graphs(2000, 30), "jsonb"),
        (samples.graphs(30, 2000), "jsonb"),
    ):
        sample.load(database)
        database.add_twin(floor, f"value::{floor}")
        for form in ("Text", "Binary"):
            times = (copy_seconds(database, column, form) for column in ("value", "twin"))
            for way, own, plain in zip(("out", "in"), *times, strict=True):
                grid.add(sample.name, f"{form} {way}", own, plain)
        printing = seconds(database, "SELECT count(twin::text) FROM items")
        for way, cast in (("from", f"twin::{sample.type}"), ("to", f"value::{floor}")):
            own = seconds(database, f"SELECT count({cast}) FROM items")
            grid.add(sample.name, f"Cast {way}", own, printing)
    grid.print()
