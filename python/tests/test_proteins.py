import gzip

import gemmi
import numpy as np

from conftest import atom_line, chain_text, helix, whole_graph


def test_classify(run, rows, pdb_folder):
    assert run(
        "load",
        "proteins",
        "pdb",
        "--table",
        "proteins",
        "--labels",
        "families.csv",
        "--residues",
        "all",
    )[::2] == (0, "")
    status, output, _ = run("classify", "unknown.pdb", "--table", "proteins", "-k", 4)
    assert (status, [line.split()[:2] for line in output.splitlines()[1:]]) == (
        0,
        [["helix", "3"], ["hairpin", "1"]],
    )
    assert run("search", "pdb/helix22.pdb", "--table", "proteins")[1].splitlines()[1].split()[
        :2
    ] == ["0.0000", "helix22.pdb"]

    names = """SELECT array_agg(k ORDER BY k)
        FROM jsonb_object_keys((SELECT attribute_stats(graph)->'nodes' FROM proteins)) k"""
    assert rows(names) == [(["pos", "rad", "span"],)]
    run("load", "proteins", "unknown.pdb", "--table", "proteins", "--weights", '{"charge": 2}')
    assert rows(names) == [(["charge", "pos", "rad", "span"],)]
    assert rows("SELECT count(*) FROM proteins WHERE graph::text ~ 'charge'") == [(7,)]


def test_what_counts_as_a_residue(tmp_path):
    special = {
        2: [{"alt": "A"}, {"alt": "B"}],
        4: [{"number": 4, "insertion": "A"}],
        6: [{"residue": "MSE", "kind": "HETATM"}],
    }
    others = atom_line(900, "O", "HOH", 101, (9, 9, 9), "HETATM") + atom_line(
        901, "CA", "CA", 102, (8, 0, 0), "HETATM"
    )
    text = f"MODEL        1\n{chain_text(helix(9), special)}{others}ENDMDL\n"
    text += f"MODEL        2\n{chain_text(helix(9) * 2)}ENDMDL\n"
    (tmp_path / "entry.pdb").write_text(text)
    graph = whole_graph(tmp_path / "entry.pdb")
    assert [node["id"] for node in graph["nodes"]] == [
        f"A:{n}" for n in (1, 2, 3, 4, "4A", 6, 7, 8, 9)
    ]
    assert graph["nodes"][6]["hydrophobicity"] == 1.9
    np.testing.assert_allclose(
        graph["edges"][0]["len"], np.linalg.norm(helix(2)[1] - helix(2)[0]), atol=2e-3
    )

    structure = gemmi.read_pdb_string(text)
    structure.setup_entities()
    (tmp_path / "entry.CIF.gz").write_bytes(
        gzip.compress(structure.make_mmcif_document().as_string().encode())
    )
    assert whole_graph(tmp_path / "entry.CIF.gz") == graph


def test_a_file_without_a_protein(run, pdb_folder):
    (pdb_folder / "notes.pdb").write_text("REMARK nothing here\n")
    status, output, errors = run("load", "proteins", "pdb", "--table", "proteins")
    assert (status, output) == (1, "Loaded 6 rows into proteins; 1 could not be read\n")
    assert errors.startswith("notes.pdb: the f")
