"""Writes files for `pgsimilarity load` into FOLDER/KIND/BATCH, the last batch being the query."""

import json
import sys
from pathlib import Path

import numpy as np
import trimesh

random = np.random.default_rng(1)


def write_mesh(stem: Path) -> None:
    base = np.array([[0, 0, 0], [*random.uniform(10, 40, 2), 4]])
    post = np.array([[0, 0, 4], [*random.uniform(3, 10, 2), random.uniform(10, 40)]])
    boxes = [trimesh.creation.box(bounds=bounds) for bounds in (base, post)]
    trimesh.util.concatenate(boxes).export(stem.with_suffix(".stl"))


def write_protein(stem: Path) -> None:
    """A rough helix of alpha carbons."""
    lines = []
    for i in range(random.integers(12, 24)):
        x, y, z = random.normal([2.3 * np.cos(1.75 * i), 2.3 * np.sin(1.75 * i), 1.5 * i], 0.2)
        residue = random.choice(["ALA", "LYS", "ASP"])
        lines.append(
            f"ATOM  {i + 1:5}  CA  {residue} A{i + 1:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
            "  1.00 20.00           C\n"
        )
    stem.with_suffix(".pdb").write_text("".join(lines))


def write_molecule(stem: Path) -> None:
    smiles = "".join(random.choice(["C", "N", "CO", "C(=O)", "C(Cl)"], random.integers(3, 12)))
    stem.with_suffix(".smi").write_text(f"{smiles} {stem.name}\n")


def write_graph(stem: Path) -> None:
    count = int(random.integers(3, 8))
    nodes = [{"id": i, "x": random.random()} for i in range(count)]
    edges = [{"source": i, "target": i + 1, "w": random.random()} for i in range(count - 1)]
    stem.with_suffix(".json").write_text(json.dumps({"nodes": nodes, "edges": edges}))


WRITERS = {
    "meshes": write_mesh,
    "proteins": write_protein,
    "molecules": write_molecule,
    "graphs": write_graph,
}

for kind, write in WRITERS.items():
    for batch, files in {"0": 8, "1": 3, "2": 3, "3": 3, "query": 1}.items():
        folder = Path(sys.argv[1], kind, batch)
        folder.mkdir(parents=True)
        for number in range(files):
            write(folder / f"{kind}-{batch}-{number}")
