"""A chain as a graph of contacts between its alpha carbons.

Every number describes only the surroundings of one contact, so a part of a chain has the same edges
as it has within the whole.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsimilarity.residues import Residue

Points = NDArray[np.float64]
Places = NDArray[np.intp]

LEAST_SEPARATION = 5
CONTACT_ANGSTROMS = 10.0
BLOCK_ROWS = 256

# The mean and the deviation of each number in 299 SCOP domains
SCALES: dict[str, dict[str, tuple[Any, Any]]] = {
    "nodes": {"span2": (8.98, 2.82), "span5": (16.68, 5.6)},
    "edges": {
        "len": (6.4, 1.46),
        "lsep": (3.19, 1.19),
        "parallel": (-0.11, 0.7),
        "twist": (0.04, 0.48),
        "torsions": ([-0.05, 0.03, -0.06, 0.05], [0.48, 0.44, 0.49, 0.41]),
        "cross10": ([18.13, 20.46, 15.4, 17.88], [8.7, 8.45, 8.21, 8.38]),
    },
}
# Small weights let unrelated contacts match, which favours long chains in a partial search.
WEIGHTS = dict.fromkeys([*SCALES["nodes"], *SCALES["edges"]], 1.25) | {"lsep": 2.5}

# The weighted numbers are rounded to this, which is well below the error of a measured structure.
# It makes the index's codes exact.
STEP = 1 / 16

# A pair of residues is part of the match if this many others nearby have about its shift.
SUPPORT = 5
NEARBY_RESIDUES = 10
SHIFT_RESIDUES = 2
LONGEST_GAP = 25


def nearest_partners(points: Points) -> tuple[Places, Places]:
    """Each pair once, the earlier residue first. A peptide with none gets its closest pair."""
    order = np.arange(len(points))
    separation = min(LEAST_SEPARATION, len(points) - 1)
    partners, squares = np.empty_like(order), np.empty(len(points))
    for start in range(0, len(points), BLOCK_ROWS):
        rows = order[start : start + BLOCK_ROWS]
        block = sum((points[rows, k, None] - points[:, k]) ** 2 for k in range(3))
        block = np.where(np.abs(rows[:, None] - order) < separation, np.inf, block)
        partners[rows], squares[rows] = block.argmin(axis=1), block.min(axis=1)
    is_contact = squares <= max(CONTACT_ANGSTROMS**2, squares.min())
    pairs = np.unique(np.sort([order[is_contact], partners[is_contact]], axis=0), axis=1)
    return pairs[0], pairs[1]


def contact_graph(residues: Sequence[Residue]) -> dict[str, Any]:
    points = np.array([residue.positions["CA"].tolist() for residue in residues])

    def between(starts: Places, ends: Places) -> Points:
        """The ends of the chain stand in for residues beyond them."""
        return np.asarray(points.take(ends, 0, mode="clip") - points.take(starts, 0, mode="clip"))

    def distances(starts: Places, ends: Places) -> Points:
        return np.asarray(np.linalg.norm(between(starts, ends), axis=1))

    def directions(starts: Places, ends: Places) -> Points:
        return between(starts, ends) / np.maximum(distances(starts, ends), 1e-3)[:, None]

    order = np.arange(len(points))
    first, second = nearest_partners(points)
    across = directions(first, second)

    def triple_product(at_first: Points, at_second: Points) -> Points:
        return np.asarray((np.cross(at_first, at_second) * across).sum(axis=1))

    along = [directions(ends - 2, ends + 2) for ends in (first, second)]
    nodes = {f"span{reach}": distances(order - reach, order + reach) for reach in (2, 5)}
    edges = {
        "len": distances(first, second),
        "lsep": np.log(second - first),
        "parallel": (along[0] * along[1]).sum(axis=1),
        "twist": triple_product(*along),
        "torsions": np.column_stack(
            [
                triple_product(directions(first, first + step), directions(second, second - step))
                for step in (-4, 4, -10, 10)
            ]
        ),
        "cross10": np.column_stack(
            [distances(first + a, second + b) for a, b in product((-10, 10), repeat=2)]
        ),
    }
    names = [residue.name for residue in residues]
    return {
        "directed": True,
        "nodes": [{"id": name} | row for name, row in zip(names, rows_of(nodes), strict=True)],
        "edges": [
            {"source": names[i], "target": names[j]} | row
            for i, j, row in zip(first, second, rows_of(edges), strict=True)
        ],
    }


def rows_of(columns: dict[str, Points]) -> Iterator[dict[str, Any]]:
    for row in zip(*(values.round(3).tolist() for values in columns.values()), strict=True):
        yield dict(zip(columns, row, strict=True))


def matched_ranges(
    graphs: Sequence[dict[str, Any]], pairs: Sequence[Sequence[int]]
) -> list[str | None]:
    """For each of two graphs, the stretches of residues that the pairs of edges, from 1, match.

    Helices look alike everywhere, so single pairs mean little. Only those count that agree with
    their neighbours in the chain.
    """
    numbers, ends = [], []
    for side, graph in enumerate(graphs):
        place = {node["id"]: at for at, node in enumerate(graph["nodes"])}
        edges = [graph["edges"][pair[side] - 1] for pair in pairs]
        numbers.append([name.rpartition(":")[2] for name in place])
        ends.append([place[edge[end]] for edge in edges for end in ("source", "target")])
    residues = np.unique(np.array(ends, int), axis=1)
    shifts = residues[0] - residues[1]
    is_supported = [
        np.count_nonzero(
            (np.abs(residues[0] - at) <= NEARBY_RESIDUES)
            & (np.abs(shifts - shift) <= SHIFT_RESIDUES)
        )
        > SUPPORT
        for at, shift in zip(residues[0], shifts, strict=True)
    ]
    texts = []
    for names, places in zip(numbers, residues, strict=True):
        kept = np.unique(places[np.array(is_supported, bool)])
        runs = np.split(kept, np.flatnonzero(np.diff(kept) > LONGEST_GAP) + 1)
        texts.append(",".join(f"{names[r[0]]}-{names[r[-1]]}" for r in runs if len(r) > 1) or None)
    return texts
