"""View sets: whether they find parts that were turned, changed or meshed again, and how fast."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from bench.database import Database
from bench.datasets import DataFolder, Floats
from bench.retrieval import accuracy_by_halves
from bench.tables import percent, print_header, print_row, print_spread
from bench.timing import QUERIES, K, Line, line, timed_in_server
from bench.workloads import faiss_peer
from pgsimilarity import meshes, models

random = np.random.default_rng(0)

HAS_VARIANT = "label IN (SELECT label FROM samples GROUP BY 1 HAVING count(*) > 1)"
# Some files hold the same part as another, and then either may come first.
SAME_PART = 0.01


def turned(triangles: Floats) -> Floats:
    """Rounded as an STL file would be."""
    return np.asarray(triangles @ Rotation.random(rng=random).as_matrix(), np.float32)


def stretched(triangles: Floats, most: float = 1.03) -> Floats:
    return np.asarray(triangles * np.roll([most, 1, 1], random.integers(3)))


def with_pin(triangles: Floats) -> Floats:
    """A pin stands out of a random corner by a twentieth of the part's length."""
    corners = triangles.reshape(-1, 3)
    length = np.ptp(corners, axis=0).max()
    pin = trimesh.creation.cylinder(length / 60, length / 10, sections=12).triangles
    return np.concatenate([triangles, pin + random.choice(corners)])


CHANGES: dict[str, Callable[[Floats], Floats]] = {
    "turned": np.asarray,
    "turned and stretched by 3%": stretched,
    "turned, with a pin added": with_pin,
}


def views_of(database: Database, triangles: Floats) -> str:
    # Without the cast it would come as an array, once another benchmark has registered the type.
    mesh = meshes.Triangles(triangles.astype(float))
    return str(database.run("SELECT view_vecset(%b)::text", mesh)[0][0])


def load_turned(database: Database, folder: Path) -> dict[int, Floats]:
    database.load_files("samples", "meshes", folder)
    rows = database.run("SELECT id, path FROM samples ORDER BY id")
    parts: dict[int, Floats] = {row: meshes.read_triangles(Path(path)) for row, path in rows}
    for row, part in parts.items():
        database.run(
            "UPDATE samples SET views = %s WHERE id = %s", views_of(database, turned(part)), row
        )
    return parts


def comes_first(database: Database, row: int, triangles: Floats) -> bool:
    found = database.run(
        """SELECT views <-> (SELECT views FROM samples ORDER BY views <-> %s LIMIT 1) < %s
           FROM samples WHERE id = %s""",
        *(views_of(database, turned(triangles)), SAME_PART, row),
    )
    return bool(found[0][0])


def lathed(outline: Floats, sections: int) -> Floats:
    return np.asarray(trimesh.creation.revolve(outline, sections=sections).triangles)


def meshed_twice() -> Iterator[tuple[Floats, Floats]]:
    """Stepped shafts and bushes, with 16 to 32 faces to a circle and with 96."""
    for _ in range(100):
        radii = random.uniform(3, 10, random.integers(1, 5)).repeat(2)
        heights = np.cumsum([0, *random.uniform(1, 12, len(radii) // 2)]).repeat(2)
        bore = random.choice([0, 2])
        outline = np.column_stack([[bore, *radii, bore, bore], [*heights, 0]])
        yield lathed(outline, int(random.integers(16, 33))), lathed(outline, 96)


def print_accuracy(database: Database, data: DataFolder) -> None:
    print_header("Meshes, turned at random", "Even rows", "Odd rows")
    distance = "b.views <-> a.views"
    with data.unpacked("meshes/psb_train") as folder:
        load_turned(database, folder)
    print_row("Princeton: the nearest other has its class", *accuracy_by_halves(database, distance))
    with data.unpacked("meshes/mendel90_parts") as folder:
        parts = load_turned(database, folder)
    scores = accuracy_by_halves(database, distance, HAS_VARIANT)
    print_row("Mendel90: the nearest other is a variant of it", *scores)
    for name, change in CHANGES.items():
        found = [comes_first(database, row, change(part)) for row, part in parts.items()]
        print_row(f"Mendel90: it comes first if {name}", percent(found[1::2]), percent(found[::2]))

    def apart(first: Floats, second: Floats) -> float:
        sets = views_of(database, turned(first)), views_of(database, turned(second))
        return float(database.run("SELECT %s::vecset <-> %s::vecset", *sets)[0][0])

    print_header("Distance", "5th percentile", "Median", "95th percentile")
    for name, change in CHANGES.items():
        print_spread(f"To itself, {name}", [apart(part, change(part)) for part in parts.values()])
    again = [apart(*pair) for pair in meshed_twice()]
    print_spread("A lathed part to itself, meshed more coarsely", again)
    for name, summary in (("the nearest other design", "min"), ("the other designs", "avg")):
        rows = database.run(
            f"""SELECT {summary}({distance}) FROM samples a, samples b
                WHERE a.label <> b.label GROUP BY a.id"""
        )
        print_spread(f"To {name}", [value for (value,) in rows])
    print(f"\nMeshed again, {percent(np.array(again) <= models.SAME_SHAPE)}% are duplicates.")


def search(database: Database, data: DataFolder) -> Iterator[Line]:
    parts = []
    for archive in ("psb_train", "freecad_parts"):
        with data.unpacked(f"meshes/{archive}") as folder:
            parts += [
                meshes.read_triangles(file) for file in sorted(folder.rglob("*.[os][ft][fl]"))
            ]
    literals = [
        views_of(database, parts[at] * random.uniform(0.7, 1.4, 3))
        for at in random.integers(len(parts), size=30_000 + QUERIES)
    ]
    sets = np.array([json.loads(literal) for literal in literals], np.float32)
    database.load_numbers("items", sets[:-QUERIES])
    database.create_index()
    queries = literals[-QUERIES:]
    ours = timed_in_server(database, partial(database.nearest, k=K), queries)
    for query, found in zip(queries, ours.answers, strict=True):
        expected = database.search("knn_search", "items", query, f"{K}, 'exhaustive'")
        np.testing.assert_equal([row[1] for row in found], [row[1] for row in expected])
    peer = faiss_peer(sets[:-QUERIES], sets[-QUERIES:])
    yield line("10-NN, 30,000 view sets", ours, peer, (3, 10))
