"""The command's summary, exit status and output, whatever the kind of file."""

import csv
import io
import json
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import psycopg
import pytest

import pgsimilarity
from conftest import CASES

TABLE = "SELECT to_regclass('t')::text"


def test_skipped_files_are_counted(run, stl_folder):
    (stl_folder / ".git").mkdir()
    for name in ("a.dwg", "b.DWG", "notes.txt", ".DS_Store", ".git/HEAD"):
        (stl_folder / name).write_text("x")
    (stl_folder / "labels.csv").write_text("name,label\nplate,flat\n")
    assert run("load", "meshes", "stl", "--table", "t", "--labels", "stl/labels.csv") == (
        0,
        "Loaded 4 rows into t; 3 skipped for their suffix (.dwg, .txt)\n",
        "",
    )


def test_linked_folders_are_followed_once(run, rows, stl_folder, tmp_path):
    parts = tmp_path / "parts"
    (parts / "own").mkdir(parents=True)
    (tmp_path / "new.stl").rename(parts / "own/new.stl")
    links = {"a": "own", "b": stl_folder, "c": stl_folder, "up": "..", "self.stl": "self.stl"}
    for name, target in links.items():
        (parts / name).symlink_to(target)
    (stl_folder / "back").symlink_to(parts)
    status, output, errors = run("load", "meshes", "parts", "--table", "t")
    assert (status, output) == (1, "Loaded 5 rows into t; 2 could not be read\n")
    assert "up: the link leads to a folder above parts, so it is not followed" in errors
    assert "self.stl: " in errors
    assert rows("SELECT DISTINCT split_part(name, '/', 1) FROM t ORDER BY 1") == [("b",), ("own",)]


def test_an_unreadable_folder_is_reported(run, stl_folder, monkeypatch):
    """The refusal is simulated, since permissions do not bind root."""
    (stl_folder / "locked").mkdir()
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert run("load", "meshes", "stl", "--table", "t") == (
        1,
        "Loaded 4 rows into t; 1 could not be read\n",
        "locked: the folder cannot be read: Permission denied\n",
    )


def test_a_label_without_a_name(run, stl_folder, tmp_path):
    (tmp_path / "labels.csv").write_text("name,label\nplate,flat\n,round\n,bent\n")
    status, _, errors = run("load", "meshes", "stl", "--table", "t", "--labels", "labels.csv")
    assert status == 0
    assert '2 names match nothing loaded, such as "(no name, line 3)"' in errors


def test_a_load_that_reads_nothing_leaves_no_table(run, rows, tmp_path):
    (tmp_path / "a.stl").write_text("solid")
    assert run("load", "meshes", "a.stl", "--table", "t")[:2] == (2, "")
    assert rows(TABLE) == [(None,)]


@pytest.mark.parametrize(
    "path, options, message",
    [
        ("molecules/hydrogens", ["--weights", '{"chrage": 0}'], '"chrage" is not one of element'),
        ("proteins/occupancy", ["--weights", '{"Pos": 2}'], '"Pos" is not one of span'),
        ("graphs/graphml-parts", ["--weights", '{"w": 2, "v": 2}'], 'has an attribute "v"'),
        ("meshes/3mf", ["--label-column", "kind"], "--label-column needs --labels"),
    ],
)
def test_an_option_that_matches_nothing(run, rows, path, options, message):
    status, _, errors = run("load", path.partition("/")[0], CASES / path, "--table", "t", *options)
    assert (status, rows(TABLE)) == (2, [(None,)])
    assert message in errors


def test_awkward_names_do_not_stop_a_load(run, rows, tmp_path):
    long_name = np.random.default_rng(0).bytes(4000).hex()
    (tmp_path / "a.smi").write_text(f"CC a\nCO a\nCN a #2\nCS {long_name}\nCF e\u0301\xa0b\n")
    (tmp_path / "labels.csv").write_text("name,label\né b,found\n")
    status, _, errors = run("load", "molecules", "a.smi", "--table", "t", "--labels", "labels.csv")
    assert (status, errors[:15]) == (1, "a.smi: line 4: ")
    assert rows("SELECT name, label FROM t ORDER BY id") == [
        ("a", None),
        ("a #2", None),
        ("a #2 #2", None),
        ("é b", "found"),
    ]


def test_a_bad_query_leaves_the_others(run, tmp_path):
    (tmp_path / "a.json").write_text('[{"nodes": 1}, {"nodes": [{}]}]')
    run("load", "graphs", "a.json", "--table", "t")
    status, output, errors = run("search", "a.json", "--table", "t")
    assert (status, output[:11], errors[:17]) == (1, "# a.json 2\n", "a.json: graph 1: ")


def test_csv_holds_no_formulas(run, tmp_path):
    (tmp_path / "a.csv").write_text('smiles,name,label\nCC,"=SUM(1,2)",-1\nCCCC,@a,-1+b\n')
    run("load", "molecules", "a.csv", "--table", "t")
    output = run("search", "a.csv", "--table", "t", "-k", 1, "--format", "csv")[1]
    path = str(tmp_path / "a.csv")
    assert list(csv.reader(io.StringIO(output))) == [
        ["query", "distance", "name", "label", "path", "smiles", "relation"],
        ["'=SUM(1,2)", "0.0", "'=SUM(1,2)", "-1", path, "CC", "identical"],
        ["'@a", "0.0", "'@a", "'-1+b", path, "CCCC", "identical"],
    ]


def test_json_has_the_columns_of_the_kind(run, stl_folder):
    run("load", "meshes", "stl", "--table", "t")
    output = run("search", "stl/plate.stl", "--table", "t", "-k", 1, "--format", "json")[1]
    assert json.loads(output) == {
        **{"query": "plate.stl", "distance": 0, "name": "plate.stl", "label": None},
        **{"path": str(stl_folder / "plate.stl"), "length": 40, "width": 40, "height": 4},
        "copy": "same size",
    }


def test_a_closed_pipe_is_no_error_to_report(run):
    run("load", "graphs", CASES / "graphs/drawing", "--table", "t")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "pgsimilarity", "search", CASES / "graphs/drawing", "--table", "t"],
        env=os.environ | {"PYTHONPATH": os.path.dirname(pgsimilarity.__path__[0])},
        stdout=writer,
        stderr=subprocess.PIPE,
        check=False,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_database_in_sql_ascii(run, database, tmp_path, monkeypatch):
    database.execute("DROP DATABASE IF EXISTS plain")
    database.execute("CREATE DATABASE plain ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
    monkeypatch.setenv("PGDATABASE", "plain")
    graph = nx.Graph([(0, 1, {"größe": 2, "art": "é"})])
    (tmp_path / "é.json").write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
    assert run("load", "graphs", ".", "--table", "t", "--weights", '{"größe": 2}')[::2] == (0, "")
    assert "0.0000    é.json" in run("search", "é.json", "--table", "t")[1]
    with psycopg.connect() as connection:
        pgsimilarity.register(connection)
        (loaded,) = connection.execute("SELECT raw FROM t WHERE raw <-> %s = 0", [graph]).fetchone()
    assert loaded.edges[0, 1] == graph.edges[0, 1]
    database.execute("DROP DATABASE plain WITH (FORCE)")


def test_version(run):
    assert run("--version") == (0, f"pgsimilarity {pgsimilarity.__version__}\n", "")
