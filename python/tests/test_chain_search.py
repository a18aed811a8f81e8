"""The default model of proteins finds chains, and parts of them."""

import re

import numpy as np
import pytest

from conftest import CASES, chain_text


def fold(length, seed):
    """A random chain that a pull to the middle keeps compact."""
    random, points = np.random.default_rng(seed), [np.zeros(3)]
    step = np.zeros(3)
    while len(points) < length:
        step = step / 4 + random.normal(size=3) - points[-1] / (3 * length ** (1 / 3))
        step *= 3.8 / np.linalg.norm(step)
        points.append(points[-1] + step)
    return np.array(points)


def chain(points, chain_id="A"):
    """Alpha carbons alone."""
    lines = [line for line in chain_text(points).splitlines(True) if " CA " in line]
    return "".join(line[:21] + chain_id + line[22:] for line in lines) + "TER\n"


@pytest.fixture
def entries(run, tmp_path):
    first, second = fold(100, 1), fold(120, 2)
    (tmp_path / "dimer.pdb").write_text(chain(first) + chain(second + 60, "B"))
    (tmp_path / "fusion.pdb").write_text(chain(np.vstack([fold(150, 3), first + 70])))
    (tmp_path / "copy.pdb").write_text(chain(second[:, [1, 2, 0]]))
    (tmp_path / "labels.csv").write_text("name,label\ndimer,both\ndimer:B,second\n")
    assert run("load", "proteins", ".", "--table", "t", "--labels", "labels.csv")[::2] == (0, "")


def test_each_chain_is_a_row(entries, rows, found):
    assert rows("SELECT name, chain, label, vertex_count(raw) FROM t ORDER BY id") == [
        ("copy.pdb", "A", None, 120),
        ("dimer.pdb:A", "A", "both", 100),
        ("dimer.pdb:B", "B", "second", 120),
        ("fusion.pdb", "A", None, 250),
    ]
    hits = found("search", "dimer.pdb", "--within", 0)
    assert [(hit["query"], hit["name"]) for hit in hits] == [
        ("dimer.pdb:A", "dimer.pdb:A"),
        ("dimer.pdb:B", "copy.pdb"),
        ("dimer.pdb:B", "dimer.pdb:B"),
    ]
    assert [row["name"] for row in found("duplicates")] == ["copy.pdb", "dimer.pdb:B"]


def test_a_domain_is_found_in_its_place(entries, found):
    hits = found("search", "fusion.pdb", "--range", "151-250", "--partial", "-k", 2)
    assert [(hit["name"], hit["residues"], hit["query_residues"]) for hit in hits] == [
        ("dimer.pdb:A", "1-100", "151-250"),
        # The first ten residues have other neighbours where the chain goes on.
        ("fusion.pdb", "161-250", "161-250"),
    ]


def test_a_mirror_image_is_another_fold(entries, found, tmp_path):
    (tmp_path / "mirrored.pdb").write_text(chain(-fold(120, 2)))
    assert found("search", "mirrored.pdb", "-k", 1)[0]["distance"] > 0.8


def test_loading_more_changes_no_stored_graph(entries, run, rows, tmp_path):
    graphs = "SELECT id, graph::text FROM t ORDER BY id LIMIT 4"
    before = rows(graphs)
    (tmp_path / "more.pdb").write_text(chain(fold(50, 4) * 1.1))
    assert run("load", "proteins", "more.pdb", "--table", "t")[0] == 0
    assert rows(graphs) == before


@pytest.mark.parametrize(
    "options, message",
    [
        ("--chain C", 'it has no chain "C", only A, B'),
        ("--range 1-50", "--range needs --chain, one of A, B"),
        ("--chain A --range 200-300", "fewer than two of its residues, 1 to 100"),
        ("--same-size", "--same-size is only for meshes"),
    ],
)
def test_bad_queries(entries, run, options, message):
    status, _, errors = run("search", "dimer.pdb", "--table", "t", *options.split())
    assert status == 2
    assert message in errors


def test_a_surface_needs_side_chains(entries, run):
    status, _, errors = run("load", "proteins", "copy.pdb", "--table", "u", "--residues", "surface")
    assert status == 2
    assert errors.startswith("copy.pdb: it lacks the side chains")


def test_only_predictions_lose_their_doubtful_residues(run, rows, tmp_path):
    text = re.sub(" 20.00", " 90.00", chain(fold(40, 5)), count=30)
    (tmp_path / "predicted.pdb").write_text(text)
    (tmp_path / "crystal.pdb").write_text("EXPDTA    X-RAY DIFFRACTION\n" + text)
    assert run("load", "proteins", ".", "--table", "t", "--min-plddt", 70)[0] == 0
    assert rows("SELECT vertex_count(raw) FROM t ORDER BY name") == [(40,), (30,)]


@pytest.mark.parametrize(
    "case, sizes",
    [
        ("repeated-chain/2samechain.pdb", [12, 12]),
        ("repeated-chain/2segid.pdb", [12, 12]),
        ("chain-id-reused/2ABA.pdb", [6, 6, 12]),
        ("ter-in-chain/ter_mid.pdb", [12]),
    ],
)
def test_chains_are_told_apart(run, rows, case, sizes):
    assert run("load", "proteins", CASES / "proteins" / case, "--table", "t")[::2] == (0, "")
    assert rows("SELECT vertex_count(raw) FROM t ORDER BY id") == [(size,) for size in sizes]
