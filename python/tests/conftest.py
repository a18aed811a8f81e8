"""Each test gets a database of its own on the server that the PG* variables name."""

import json
from pathlib import Path

import numpy as np
import psycopg
import pytest
import trimesh

from pgsimilarity.cli import main
from pgsimilarity.residue_graphs import residue_graph
from pgsimilarity.residues import read_structure

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def database(monkeypatch, tmp_path):
    with psycopg.connect(autocommit=True) as admin:
        admin.execute("DROP DATABASE IF EXISTS pgsimilarity_test")
        admin.execute("CREATE DATABASE pgsimilarity_test")
        monkeypatch.setenv("PGDATABASE", "pgsimilarity_test")
        monkeypatch.chdir(tmp_path)
        with psycopg.connect(autocommit=True) as connection:
            connection.execute("CREATE EXTENSION similarity")
            yield connection
        admin.execute("DROP DATABASE pgsimilarity_test WITH (FORCE)")


@pytest.fixture
def run(database, capfd):
    """Runs the command, and returns its exit status, output and errors."""

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capfd.readouterr()

    return run_command


@pytest.fixture
def found(run):
    """Runs a command that must succeed on the table t, and returns its rows."""

    def run_for_rows(*arguments):
        status, output, errors = run(*arguments, "--table", "t", "--format", "json")
        assert (status, errors) == (0, "")
        return [json.loads(line) for line in output.splitlines()]

    return run_for_rows


@pytest.fixture
def rows(database):
    return lambda sql, *parameters: database.execute(sql, parameters or None).fetchall()


def boxes(*corners):
    return trimesh.util.concatenate(
        [trimesh.creation.box(bounds=np.reshape(c, (2, 3))) for c in corners]
    )


@pytest.fixture
def stl_folder(tmp_path):
    folder = tmp_path / "stl"
    folder.mkdir()
    bracket = boxes((0, 0, 0, 40, 20, 4), (0, 0, 4, 4, 20, 28))
    bracket.export(folder / "bracket.stl")
    bracket.copy().apply_scale(2).export(folder / "large bracket.stl")
    boxes((0, 0, 0, 40, 40, 4)).export(folder / "plate.stl")
    trimesh.creation.annulus(4, 10, 2).export(folder / "washer.stl")
    bracket.apply_transform(np.eye(4)[[2, 1, 0, 3]]).export(tmp_path / "new.stl")
    return folder


def atom_line(serial, name, residue, number, position, kind="ATOM", alt=" ", insertion=" "):
    x, y, z = position
    element = "SE" if name == "SE" else "CA" if residue == "CA" else name[0]
    padded = name if len(element) == 2 else f" {name}"
    return (
        f"{kind:6}{serial:5} {padded:4}{alt}{residue:>3} A{number:4}{insertion}   "
        f"{x:8.3f}{y:8.3f}{z:8.3f}  1.00 20.00          {element:>2}\n"
    )


def chain_text(points, special=None):
    """A PDB chain through the points. `special` changes the arguments of some residues' atoms."""
    lines = []
    for i, point in enumerate(points):
        for changes in (special or {}).get(i, [{}]):
            for name, offset in (("N", -0.7), ("CA", 0), ("C", 0.7)):
                given = {"residue": ["ALA", "LYS", "ASP"][i % 3], "number": i + 1} | changes
                lines.append(atom_line(len(lines) + 1, name, position=point + offset, **given))
    return "".join(lines) + "TER\n"


def whole_graph(path):
    """The graph of all residues of all chains."""
    return residue_graph(read_structure(path).residues(), "all")


def helix(length, noise=0.0):
    turn = np.arange(length) * 1.75
    points = np.column_stack([2.3 * np.cos(turn), 2.3 * np.sin(turn), np.arange(length) * 1.5])
    return points + np.random.default_rng(length).normal(0, noise, points.shape)


def hairpin(length, noise=0.0):
    steps = np.arange(length)
    points = np.column_stack(
        [3.3 * np.minimum(steps, length - 1 - steps), 4.8 * (steps >= length / 2), steps % 2 * 1.8]
    )
    return points + np.random.default_rng(length).normal(0, noise, points.shape)


@pytest.fixture
def pdb_folder(tmp_path):
    folder = tmp_path / "pdb"
    folder.mkdir()
    labels = ["file,label"]
    for fold in (helix, hairpin):
        for length in (20, 22, 24):
            (folder / f"{fold.__name__}{length}.pdb").write_text(chain_text(fold(length, 0.1)))
            labels.append(f"{fold.__name__}{length},{fold.__name__}")
    (tmp_path / "families.csv").write_text("\n".join(labels))
    (tmp_path / "unknown.pdb").write_text(chain_text(helix(23, 0.1)))
    return folder
