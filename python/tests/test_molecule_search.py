"""The default model of molecules gives the answers that a chemist expects."""

import json

import pytest
from matplotlib.image import imread

from conftest import CASES

SAME_CONSTITUTION = [
    ["aspirin", "aspirin-kekule", "aspirin-Na"],
    ["imipramine", "imipramine-HCl", "imipramine-tosylate", "imipramine-maleate"],
    ["L-ala", "D-ala"],
    ["maleic", "fumaric"],
    ["CD3OH", "methanol"],
]


@pytest.fixture
def isomers(run):
    assert run("load", "molecules", CASES / "molecules/isomers", "--table", "t")[::2] == (0, "")


def test_only_forms_of_one_parent_are_at_distance_0(isomers, rows, found):
    assert rows(
        """SELECT array_agg(b.name ORDER BY b.id) FROM t a JOIN t b
           ON b.graph <-> jaccard(a.graph, 5) = 0 GROUP BY a.id
           HAVING count(*) > 1 AND a.id = min(b.id) ORDER BY a.id"""
    ) == [(names,) for names in SAME_CONSTITUTION]
    assert [(row["group"], row["name"]) for row in found("duplicates")] == [
        (number, name) for number, names in enumerate(SAME_CONSTITUTION, 1) for name in names
    ]


@pytest.mark.parametrize(
    "smiles, expected",
    [
        ("N[C@H](C)C(=O)O", [("D-ala", "identical"), ("L-ala", "stereoisomer or isotopologue")]),
        ("OC(=O)/C=C/C(O)=O", [("fumaric", "identical")]),
        (
            "[Na+].CC(=O)Oc1ccccc1C([O-])=O",
            [("aspirin-Na", "identical"), ("aspirin", "same parent")],
        ),
        ("CC(=O)Oc1ccccc1C(=O)O[K]", [("aspirin", "same parent")]),
        ("O", [("water", "identical")]),
    ],
)
def test_the_identical_molecule_is_first(isomers, found, smiles, expected):
    hits = found("search", smiles, "-k", len(expected))
    assert [(hit["name"], hit["relation"]) for hit in hits] == expected


def test_a_fragment_finds_its_molecule_and_is_drawn_in_it(isomers, found, tmp_path):
    hits = found("search", "c1ccc2c(c1)CCc1ccccc1N2", "--partial", "-k", 1, "--image", "a.png")
    assert hits[0]["name"] == "imipramine"
    pixels = imread(tmp_path / "a.png")
    is_orange = (pixels[..., 0] > 0.9) & (pixels[..., 0] - pixels[..., 2] > 0.4)
    assert is_orange[:, pixels.shape[1] // 2 :].mean() > 0.005
    assert not is_orange[:, : pixels.shape[1] // 2].any()


def test_a_ring_s_size_changes_only_its_atoms_types(run, found, tmp_path):
    """Each of the five bonds that are matched differs by 2, of a cap of 5."""
    (tmp_path / "a.smi").write_text("C1CCCCC1 cyclohexane\n")
    assert run("load", "molecules", "a.smi", "--table", "t")[0] == 0
    assert found("search", "C1CCCC1")[0]["distance"] == pytest.approx(1 - 3 / (5 + 6 - 3))


def test_within(isomers, found):
    assert [hit["name"] for hit in found("search", "CO", "--within", 0.01)] == ["methanol", "CD3OH"]


def test_a_query_that_is_nothing(isomers, run):
    assert run("search", "asprin.smi", "--table", "t")[::2] == (
        2,
        'pgsimilarity: "asprin.smi" is neither a file nor valid SMILES: syntax error\n',
    )
    assert run("search", "", "--table", "t")[::2] == (2, "pgsimilarity: the query is empty\n")
    assert "not supported" in run("search", "C", "--table", "t", "-k", 1, "--image", "a.xyz")[2]
    assert run("search", "C" * 300, "--table", "t")[0] == 0


def test_the_file_s_fields_are_kept(run, rows, tmp_path):
    (tmp_path / "a.csv").write_text("SMILES,Name,IC50 nM,note,IC50 nM\nCCN.Cl,a,12,,14\n")
    run(
        "load", "molecules", "a.csv", CASES / "molecules/blank-lines/trailblank.sdf", "--table", "t"
    )
    assert rows("SELECT smiles, fields, vertex_count(graph) FROM t ORDER BY id") == [
        ("CCN.Cl", {"IC50 nM": "12", "IC50 nM #2": "14"}, 3),
        ("CCO", {"label": "x"}, 3),
    ]


def test_weights_leave_out_parts_of_the_type(run, found, tmp_path):
    (tmp_path / "a.smi").write_text("CCO ethanol\n")

    def load(**weights):
        return run("load", "molecules", "a.smi", "--table", "t", "--weights", json.dumps(weights))

    assert "give 1 to compare it, or 0 to ignore it" in load(element=2)[2]
    assert load(element=0, hydrogens=0)[0] == 0
    assert found("search", "CCS")[0]["distance"] == 0
    assert "fixed by the first load" in load(element=1)[2]


def test_odd_valences_stop_nothing(run, rows, tmp_path):
    (tmp_path / "a.smi").write_text("F[B-](F)(F)F.[H][H-][B-]([H-][H])(C)C borane\nCC last\n")
    assert run("load", "molecules", "a.smi", "--table", "t")[::2] == (0, "")
    assert rows("SELECT name FROM t ORDER BY id") == [("borane",), ("last",)]
