"""PDB and mmCIF files as programs write them give the right residues."""

import re

import pytest

from conftest import CASES, atom_line, chain_text, helix, whole_graph
from pgsimilarity.records import InputError

PROTEINS = CASES / "proteins"
CHAIN = (PROTEINS / "ter-in-chain/ref.pdb").read_text().removesuffix("END\n")


def attributes(path):
    """All but the names of the residues."""
    graph = whole_graph(path)
    return [
        {key: value for key, value in element.items() if key not in ("id", "source", "target")}
        for element in graph["nodes"] + graph["edges"]
    ]


@pytest.mark.parametrize(
    "case, reference",
    [
        ("repeated-chain/2samechain.pdb", "2ref.pdb"),
        ("repeated-chain/2segid.pdb", "2ref.pdb"),
        ("chain-id-reused/2ABA.pdb", "../repeated-chain/2ref.pdb"),
        ("ter-in-chain/ter_mid.pdb", "ref.pdb"),
        ("left-aligned-names/leftnames.pdb", "ref.pdb"),
        ("left-aligned-names/leftnames_noel.pdb", "ref.pdb"),
        ("occupancy/35alt.pdb", "ref.pdb"),
        ("force-field-names/amber.pdb", "ref.pdb"),
    ],
)
def test_each_file_equals_its_reference(run, rows, case, reference):
    path = PROTEINS / case
    assert attributes(path) == attributes(path.parent / reference)
    assert run("load", "proteins", path, "--table", "t", "--residues", "all")[::2] == (0, "")
    assert rows("SELECT sum(vertex_count(raw)) FROM t") == [(24 if path.name[0] == "2" else 12,)]


def test_a_missing_column_is_named(run):
    assert run("load", "proteins", PROTEINS / "no-alt-id", "--table", "t") == (
        1,
        "Loaded 1 rows into t; 1 could not be read\n",
        "no_label_alt_id.cif: the column _atom_site.label_alt_id is missing\n",
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CHAIN,
        CHAIN.replace("\n", "\r"),
        re.sub(r"(?m)^(ATOM.{68}).*", r"\g<1>1ABC 123", CHAIN),
        CHAIN + atom_line(99, "CA", "GLU", 99, (30, 0, 0), "HETATM"),
        CHAIN.replace("TER\n", atom_line(99, "CA", "CA", 13, (4, 0, 17))),
    ],
    ids=["byte order mark", "old Mac", "line numbers", "free amino acid", "calcium"],
)
def test_other_ways_to_save_a_chain(tmp_path, text):
    (tmp_path / "a.pdb").write_bytes(text.encode())
    assert attributes(tmp_path / "a.pdb") == attributes(PROTEINS / "ter-in-chain/ref.pdb")


@pytest.mark.parametrize(
    "text, cause",
    [
        (f"{CHAIN}END\n{CHAIN}", "60 of its 120 atoms are indented or come after END"),
        (CHAIN.replace("TER\n", "") * 2, "residue A:1 occurs twice"),
    ],
    ids=["END", "no TER"],
)
def test_no_chain_is_lost_silently(tmp_path, text, cause):
    (tmp_path / "a.pdb").write_text(text)
    with pytest.raises(InputError, match=cause):
        whole_graph(tmp_path / "a.pdb")


def test_the_models_of_an_assembly_are_its_chains(run, rows, tmp_path):
    models = "".join(f"MODEL{n:9}\n{chain_text(helix(9) + 20 * n)}ENDMDL\n" for n in (1, 2))
    (tmp_path / "dimer.pdb1").write_text(models)
    (tmp_path / "ensemble.pdb1").write_text("EXPDTA    SOLUTION NMR\n" + models)
    assert run("load", "proteins", ".", "--table", "t", "--residues", "all")[::2] == (0, "")
    assert rows("SELECT vertex_count(raw) FROM t ORDER BY name") == [(9,)] * 3
