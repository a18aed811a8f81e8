"""What each kind of file tells about a hit, beyond its distance."""

import json
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from psycopg import sql

from pgsimilarity import chemistry, picture
from pgsimilarity.catalog import Table
from pgsimilarity.contacts import matched_ranges
from pgsimilarity.meshes import Triangles, read_triangles
from pgsimilarity.models import MOLECULES, SIZES
from pgsimilarity.molecules import smiles_query
from pgsimilarity.poses import Pose
from pgsimilarity.records import is_from_first_release
from pgsimilarity.search import (
    COMMON_COLUMNS,
    SIZE_TOLERANCE,
    Row,
    Search,
    as_stored,
    groups,
    size_tolerance,
)

Panel = tuple[str, Any]


def are_in_proportion(first: Row, second: Row) -> bool:
    """The next size of a screw can be as near as a copy, but it is longer or thicker."""
    scale = second["length"] / first["length"]
    return all(
        abs(first[side] * scale - second[side]) <= size_tolerance(second, side) for side in SIZES
    )


def have_one_constitution(first: Row, second: Row) -> bool:
    """Compares canonical SMILES, since different molecules can be at distance 0."""
    return chemistry.identities(first["smiles"])[-1] == chemistry.identities(second["smiles"])[-1]


class Hits:
    def __init__(self, search: Search) -> None:
        self.search, self.table = search, search.table
        self.rows = search.nearest()
        self.header = ["distance", *COMMON_COLUMNS, *search.model.shown]
        self.explain()

    def explain(self) -> None:
        """Adds the kind's own columns."""

    def panels(self) -> list[Panel]:
        return []


class MeshHits(Hits):
    """The poses come from the hits' files, so they are known only while those can be read."""

    def explain(self) -> None:
        self.poses: dict[str, Pose | None] = {}
        if self.search.column == "views":
            self.header.append("copy")
            for row in self.rows:
                row["copy"] = self.copy_of(row)

    def pose(self, mesh: Triangles) -> Pose:
        if is_from_first_release(self.table.settings):
            return Pose(mesh.corners, np.eye(3))
        found = self.table.connection.execute("SELECT axes FROM mesh_box(%b)", [mesh])
        return Pose(mesh.corners, np.array(found.fetchall()[0][0]))

    @cached_property
    def query_pose(self) -> Pose:
        return self.pose(self.search.record.values[0])

    def pose_of(self, row: Row) -> Pose | None:
        path = row["path"]
        if path not in self.poses:
            try:
                self.poses[path] = self.pose(Triangles(read_triangles(Path(path))))
            except Exception:  # The file may have changed in any way since it was loaded.
                self.poses[path] = None
        return self.poses[path]

    def copy_of(self, row: Row) -> str | None:
        query = self.search.query
        if row["distance"] > self.search.model.radius or not are_in_proportion(row, query):
            return None
        scale = row["length"] / query["length"]
        notes = [f"scaled {scale:.3g}x"] if abs(scale - 1) > SIZE_TOLERANCE else ["same size"]
        pose = self.pose_of(row)
        if pose is None or pose.is_mirror_of(self.query_pose):
            notes.append("mirrored" if pose else "file not readable")
        return ", ".join(notes)

    def panels(self) -> list[Panel]:
        def size(row: Row) -> str:
            return " x ".join(f"{row[side]:.4g}" for side in SIZES)

        record = self.search.record
        pixels = picture.draw_mesh(record.values[0].corners, picture.QUERY_COLOUR)
        panels = [(f"{record.name}\nquery\n{size(self.search.query)}", pixels)]
        for row in self.rows:
            pose = self.pose_of(row)
            pixels = pose and picture.draw_mesh(
                pose.turned_like(self.query_pose), picture.HIT_COLOUR
            )
            panels.append((f"{caption(row, 'copy')}\n{size(row)}", pixels))
        return panels


class MoleculeHits(Hits):
    def explain(self) -> None:
        self.header.append("relation")
        if self.rows and self.rows[-1]["distance"] == 0:
            # The identical molecule may be any of the ties.
            self.rows = self.search.rows(0, None)
        query = chemistry.identities(self.search.query["smiles"])
        for row in self.rows:
            row["relation"] = None
            if row["distance"] == 0:
                row["relation"] = chemistry.relation(query, chemistry.identities(row["smiles"]))
        self.rows.sort(key=lambda row: (*chemistry.RELATIONS, None).index(row["relation"]))
        del self.rows[self.search.options.k :]

    def drawing(self, smiles: str, shows_match: bool) -> Any:
        """The graph is made anew, since a stored one may have its atoms in an SDF file's order."""
        parent = chemistry.heavy_atoms(chemistry.parent_of(chemistry.parse_smiles(smiles)))
        graph = as_stored(self.table, smiles_query(smiles, self.table.settings).values)["graph"]
        edges = json.loads(graph)["edges"]
        matched = {}
        for index, _, share in self.search.matched_edges(graph) if shows_match else ():
            edge = edges[index - 1]
            if bond := parent.GetBondBetweenAtoms(edge["source"], edge["target"]):
                matched[bond.GetIdx()] = share
        return picture.draw_molecule(parent, matched)

    def panels(self) -> list[Panel]:
        return [
            (f"{self.search.record.name}\nquery", self.drawing(self.search.query["smiles"], False)),
            *((caption(row, "relation"), self.drawing(row["smiles"], True)) for row in self.rows),
        ]


class ChainHits(Hits):
    def explain(self) -> None:
        if not self.search.options.is_partial:
            return
        self.header += ["residues", "query_residues"]
        query = json.loads(self.search.query["graph"])
        for row in self.rows:
            stored = "SELECT graph::text FROM {table} WHERE id = {id}"
            # The row may have been deleted since the search.
            (graph,) = self.table.run(stored, id=sql.Literal(row["id"])).fetchone() or [None]
            row["residues"], row["query_residues"] = (
                matched_ranges([json.loads(graph), query], self.search.matched_edges(graph))
                if graph
                else (None, None)
            )


def caption(row: Row, note: str) -> str:
    return f"{row['name']}\n{row['distance']:.4f}  {row.get(note) or ''}".strip()


def hits_of(search: Search) -> Hits:
    if search.model is MOLECULES:
        return MoleculeHits(search)
    return {"meshes": MeshHits, "proteins": ChainHits}.get(search.table.settings["kind"], Hits)(
        search
    )


def duplicates(table: Table, radius: float | None) -> list[Row]:
    """With the default radius, a group is split where its rows are plainly different things."""
    rows = groups(table, table.model.radius if radius is None else radius)
    if radius is not None or not (table.model is MOLECULES or "views" in table.model.columns):
        return rows
    is_same = have_one_constitution if table.model is MOLECULES else are_in_proportion
    found = []
    for _, members in groupby(rows, lambda row: row["group"]):
        parts: list[list[Row]] = []
        for row in members:
            part = next((part for part in parts if is_same(row, part[0])), None)
            if part is None:
                parts.append([row])
            else:
                part.append(row)
        found += [part for part in parts if len(part) > 1]
    return [row | {"group": number} for number, part in enumerate(found, 1) for row in part]
