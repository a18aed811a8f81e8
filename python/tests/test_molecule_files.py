"""SMILES and SDF files as programs and people write them give the right molecules."""

import pytest

from conftest import CASES

MOLECULES = CASES / "molecules"
LOADED = "SELECT name, label, vertex_count(raw) FROM t ORDER BY id"
ETHANOL = (MOLECULES / "blank-lines/trailblank.sdf").read_text().rstrip() + "\n"

EXPECTED = {
    "record-ends/spaceblank.sdf": [(name, "active", 3) for name in ("CCO", "CCN", "CCC")],
    "latin1-title/latin1name.sdf": [
        (name, "x", 3) for name in ("first", "\\xc4thylamin", "third", "fourth")
    ],
    "blank-lines/blankbeforeend.sdf": [("a", "x", 3), ("b", "x", 3)],
    "blank-lines/trailblank.sdf": [("a", "x", 3)],
    "hydrogens/hydrogens.smi": [
        ("amidine", None, 4),
        ("amidine-explicit-H", None, 4),
        ("methanol", None, 2),
        ("methanol-d3", None, 2),
    ],
    "extra-columns/cx.smi": [("ala-1", None, 6), ("but-2", None, 5)],
    "extra-columns/columns.smi": [("Z1", None, 3), ("Z2", None, 3)],
    "extra-columns/header.smi": [("ethanol", None, 3), ("ethylamine", None, 3)],
    "column-names/canon.csv": [("A1", None, 3)],
    "column-names/id_and_canonical.csv": [("CHEMBL25", None, 13)],
}


@pytest.mark.parametrize("case", EXPECTED)
def test_case(run, rows, case):
    assert run("load", "molecules", MOLECULES / case, "--table", "t")[::2] == (0, "")
    assert rows(LOADED) == EXPECTED[case]


@pytest.mark.parametrize(
    "name, text, options",
    [
        ("a.txt", "CCO ethyl alcohol\n", ""),
        ("a.smi", "SMILES\nCCO  ethyl alcohol\t46.07\n", ""),
        ("a.smi", "SMILES Compound\nCCO ethyl alcohol\n", ""),
        ("a.smi", "ethyl alcohol\tCCO\n", "--smiles-column 2"),
        ("a.txt", '"ethyl alcohol"\t"CCO"\n', "--smiles-column 2"),
        ("a.txt", 'CCO\t"ethyl alcohol"\n', ""),
        ("a.txt", "CCO,ethyl alcohol\n", ""),
        ("a.txt", "Our stock\t\n\nname\tsmiles\nethyl alcohol\tCCO\n", ""),
        ("a.txt", "name;smiles\nethyl alcohol;CCO\n", ""),
        ("a.csv", "sep=;\nCCO;ethyl alcohol\n", "--smiles-column 1"),
        ("a.csv", "CCO,ethyl alcohol\n", "--smiles-column 1"),
        ("a.csv", "7;ethyl alcohol;CCO\n", "--smiles-column 3 --name-column 2"),
        ("a.csv", "id,Title,Mol\n7,ethyl alcohol,CCO\n", "--smiles-column mol --name-column title"),
        ("a.sdf", ETHANOL.replace("<label>\nx", "<id>\nethyl alcohol"), "--name-column ID"),
    ],
)
def test_columns(run, rows, tmp_path, name, text, options):
    (tmp_path / name).write_text(text)
    assert run("load", "molecules", ".", "--table", "t", *options.split())[::2] == (0, "")
    assert rows(LOADED) == [("ethyl alcohol", None, 3)]
    assert "0.0000    ethyl alcohol" in run("search", name, "--table", "t", *options.split())[1]


@pytest.mark.parametrize(
    "line, options", [("OCCO 1,2-diol", ""), ("1,2-diol OCCO", "--smiles-column 2")]
)
def test_a_comma_in_a_name_is_no_delimiter(run, rows, tmp_path, line, options):
    (tmp_path / "a.txt").write_text(line)
    assert run("load", "molecules", "a.txt", "--table", "t", *options.split())[::2] == (0, "")
    assert rows(LOADED) == [("1,2-diol", None, 4)]


@pytest.mark.parametrize(
    "name, text, options, message",
    [
        ("a.smi", "ethanol CCO\n", "", "give --smiles-column 2"),
        ("a.csv", "CCO,ethanol\n", "", "number of the column with --smiles-column"),
        ("a.csv", "old_smiles,new_smiles\nC,N\n", "", "choose among the columns"),
        ("a.smi", "smiles name mw\nCCO ethyl alcohol 46\n", "", "line 2: it has more cells"),
        ("a.smi", "CCO ethanol\n", "--label-column kind", 'there is no column "kind"'),
        ("a.smi", "CCO ethanol\n", "--name-column 3", 'there is no column "3"'),
        ("a.sdf", ETHANOL, "--label-column kind", 'no record has a value for "kind"'),
        ("a.sdf", ETHANOL, "--name-column kind", 'no molecule has a field "kind"'),
    ],
)
def test_columns_that_are_not_found(run, rows, tmp_path, name, text, options, message):
    (tmp_path / name).write_text(text)
    status, _, errors = run("load", "molecules", name, "--table", "t", *options.split())
    assert (status, rows("SELECT to_regclass('t')")) == (2, [(None,)])
    assert message in errors


def test_each_bad_sdf_record_has_its_own_cause(run, rows, tmp_path):
    records = [
        ETHANOL.replace("1  2  1", "1  2  3").replace("2  3  1", "2  3  2"),
        ETHANOL.replace("O   0", "Qq  0"),
        ETHANOL.replace("$$$$\n", "") + ETHANOL,
        "\n\n" + ETHANOL.replace("> <label>", "> <id>\n1\n> <label>"),
        ETHANOL[:200],
    ]
    (tmp_path / "a.sdf").write_text("".join(records))
    status, _, errors = run("load", "molecules", "a.sdf", "--table", "t")
    assert (status, rows(LOADED)) == (1, [("a", "x", 3)])
    causes = {1: "Explicit valence", 2: "Element 'Qq'", 3: "it holds several", 5: "it is truncated"}
    for line, (number, cause) in zip(errors.splitlines(), causes.items(), strict=True):
        assert line.startswith(f"a.sdf: molecule {number}: {cause}")
