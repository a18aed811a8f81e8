"""GraphML and JSON files as programs write them give the right graphs."""

import pytest

from conftest import CASES

GRAPHS = CASES / "graphs"
SIZES = "SELECT name, vertex_count(raw), edge_count(raw) FROM t ORDER BY name"
KEY = '<key id="k" for="node" attr.name="w" attr.type="double"/>'
EDGE = '<node id="a"/><node id="b"/><edge source="a" target="b"/>'


def test_every_part_of_a_graphml_file(run, rows):
    assert run("load", "graphs", GRAPHS / "graphml-parts", "--table", "t")[::2] == (0, "")
    assert rows(SIZES) == [
        ("default_all.graphml", 2, 1),
        ("multi.graphml 1", 2, 1),
        ("multi.graphml 2", 3, 2),
        ("nested.graphml", 4, 2),
        ("yedfolder.graphml", 4, 2),
    ]
    assert rows("SELECT raw::jsonb->'nodes' FROM t WHERE name ~ 'default'") == [
        ([{"id": "a", "w": 2}, {"id": "b", "w": 5}],)
    ]


def test_a_drawing_gives_only_captions(run, rows):
    run("load", "graphs", GRAPHS / "drawing", "--table", "t")
    nodes = [{"id": "n0", "label": "A"}, {"id": "n1", "label": "B"}]
    assert rows("SELECT raw::jsonb->'nodes' FROM t") == [(nodes,)] * 2
    assert rows("SELECT max(a.graph <-> b.graph) FROM t a, t b") == [(0,)]


def test_nan_is_absent(run, rows):
    run("load", "graphs", GRAPHS / "nan", "--table", "t")
    assert rows("SELECT raw::jsonb->'nodes' FROM t") == [
        ([{"id": 0, "w": 1.5}, {"id": 1}, {"id": 2, "w": 2}],)
    ]


def test_quoted_numbers_are_pointed_out(run, tmp_path):
    (tmp_path / "a.json").write_text(
        '{"graph": {"v": "2.0"}, "nodes": [{"id": "1.1", "w": "1.5"}]}'
    )
    assert run("load", "graphs", "a.json", "--table", "t")[::2] == (
        0,
        '"w": "1.5" is text, so it is compared as a category, not a number\n',
    )


def test_links_by_position(run, rows):
    run("load", "graphs", GRAPHS / "links-by-position", "--table", "t")
    assert rows("SELECT vertex_count(raw), raw::jsonb->'edges' FROM t") == [
        (2, [{"source": "k", "target": "l"}])
    ]


@pytest.mark.parametrize(
    "graph, cause",
    [
        (f"<graph>{EDGE}<hyperedge/></graph>", "hyperedges"),
        (f'<graph parse.nodes="3">{EDGE}</graph>', "declares 3 nodes and has 2"),
        (f'<graph>{EDGE}<edge source="a" target="b" directed="true"/></graph>', "both directed"),
        ('<graph><node id="a"><data key="k">1,5</data></node></graph>', 'node a: "1,5" is not'),
        ('<graph><node id="a"><data key="j">1</data></node></graph>', 'key "j" is not declared'),
    ],
)
def test_a_bad_graph_leaves_the_others_of_its_file(run, rows, tmp_path, graph, cause):
    (tmp_path / "a.graphml").write_text(f"<graphml>{KEY}{graph}<graph>{EDGE}</graph></graphml>")
    status, _, errors = run("load", "graphs", "a.graphml", "--table", "t")
    assert (status, rows(SIZES)) == (1, [("a.graphml 2", 2, 1)])
    assert errors.startswith("a.graphml: graph 1: ")
    assert cause in errors


def test_a_bad_line_leaves_the_others(run, rows, tmp_path):
    (tmp_path / "a.jsonl").write_text('\n{"nodes": [\n{"nodes": [{}]}\n')
    status, _, errors = run("load", "graphs", "a.jsonl", "--table", "t")
    assert (status, rows(SIZES)) == (1, [("a.jsonl 2", 1, 0)])
    assert errors.startswith("a.jsonl: line 2: not valid JSON")


def test_a_collection_that_lacks_nodes(run, tmp_path):
    (tmp_path / "TU_A.txt").write_text("1, 2\n3, 4\n")
    (tmp_path / "TU_graph_indicator.txt").write_text("1\n1\n")
    assert "must have a row for each node" in run("load", "graphs", ".", "--table", "t")[2]
