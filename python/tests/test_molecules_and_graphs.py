import json

import networkx as nx
import pytest
from rdkit import Chem

LOADED = "SELECT name, label, edge_count(graph) FROM t ORDER BY name"


def test_a_bad_smiles_line_is_named(run, rows, tmp_path):
    (tmp_path / "m.smi").write_text(
        "CCO ethanol\nC1CC open ring\n\n# a comment\nc1ccccc1\nCCN ethanol\nFC(F)(F)(F)F\n"
    )
    status, _, errors = run("load", "molecules", "m.smi", "--table", "t")
    assert status == 1
    assert errors.splitlines()[0] == 'm.smi: line 2: "C1CC" is not valid SMILES: unclosed ring'
    assert errors.splitlines()[1].startswith(
        'm.smi: line 7: "FC(F)(F)(F)F" is not valid SMILES: Explicit valence'
    )
    assert rows(LOADED) == [("c1ccccc1", None, 6), ("ethanol", None, 2), ("ethanol #2", None, 2)]

    (tmp_path / "m.smi").write_text("CCCO ethanol\n")
    run("load", "molecules", "m.smi", "--table", "t")
    assert rows(LOADED) == [("ethanol", None, 3)]


@pytest.mark.parametrize(
    "text",
    [
        'name,smiles,label\n"a, b",CCO,x\nc,CC,007\n',
        '\ufeffMy molecules\r\n\r\nName;SMILES; Label\r\na, b;CCO;x\r\n;;\r\nc ; CC;"007"',
        "label\tsmiles\tid\t\rx\tCCO\ta, b\t\r007\tCC\tc\t\r",
    ],
)
def test_tables_as_people_save_them(run, rows, tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode())
    assert run("load", "molecules", "m.csv", "--table", "t")[::2] == (0, "")
    assert rows(LOADED) == [("a, b", "x", 2), ("c", "007", 1)]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"name,class\na,x\n", 'no header row has a column "label"'),
        (b"name,label\na,\n", "has no labels"),
        (b"thing,label\na,x\n", "the names need a column"),
        (b"name,label\na,x\na,y\n", 'line 3: "a" has two labels'),
        (b"name,label\na,x,y\n", "line 2: it has more cells"),
        (b'name,label\na,"x\n', "unexpected end of data"),
        ("name,label\na,é\n".encode("cp1252"), "save the file as UTF-8"),
        ("name,label\na,x\n".encode("utf-16-le"), "save it as UTF-8"),
    ],
)
def test_bad_labels_load_nothing(run, rows, tmp_path, content, message):
    (tmp_path / "m.smi").write_text("CCO a\n")
    (tmp_path / "labels.csv").write_bytes(content)
    status, _, errors = run("load", "molecules", "m.smi", "--table", "t", "--labels", "labels.csv")
    assert status == 2
    assert message in errors
    assert rows("SELECT to_regclass('t')") == [(None,)]


def test_sdf_equals_smiles(run, tmp_path):
    with Chem.SDWriter(str(tmp_path / "m.sdf")) as writer:
        for smiles, activity in (("c1ccccc1O", "high"), ("CC(=O)[O-]", "low")):
            molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
            molecule.SetProp("activity", activity)
            writer.write(molecule)
    (tmp_path / "query.smi").write_text("Oc1ccccc1 phenol\n")
    run("load", "molecules", "m.sdf", "--table", "t", "--label-column", "activity")
    assert run("classify", "query.smi", "--table", "t", "-k", 1)[1].split() == [
        "#",
        "phenol",
        "label",
        "votes",
        "distance",
        "high",
        "1",
        "0.0000",
    ]


def test_graph_formats_agree(run, rows, tmp_path):
    graph = nx.Graph()
    graph.add_nodes_from([(1, {"label": "5"}), (2, {"label": "6"}), (3, {"label": "5"})])
    graph.add_edges_from([(1, 2), (2, 3)], label="0")
    (tmp_path / "g.json").write_text(json.dumps(nx.node_link_data(graph, edges="links")))
    nx.write_graphml(graph, tmp_path / "g.graphml")
    collection = {
        "A": "1, 2\n2, 1\n2, 3\n3, 2",
        "graph_indicator": "1\n1\n1",
        "node_labels": "5\n6\n5",
        "edge_labels": "0\n0\n0\n0",
        "graph_labels": "-1",
    }
    for part, text in collection.items():
        (tmp_path / f"TU_{part}.txt").write_text(text)
    (tmp_path / "bad.json").write_text(
        '[{"edges": [{"source": 0, "target": 0}]}, {"nodes": [{"x": Infinity}]}, 7,'
        ' {"directed": true}]'
    )

    status, _, errors = run("load", "graphs", ".", "--table", "t")
    assert status == 1
    assert "bad.json: graph 1: source 0 of edge 1 is not the id of a node" in errors.splitlines()
    assert sorted(line.split(": ")[1] for line in errors.splitlines()) == [
        "bad.json 4",
        "graph 1",
        "graph 2",
        "graph 3",
    ]
    assert rows(LOADED + ' COLLATE "C"') == [
        ("TU 1", "-1", 2),
        ("g.graphml", None, 2),
        ("g.json", None, 2),
    ]
    assert rows("SELECT max(a.graph <-> b.graph) FROM t a, t b") == [(0,)]
