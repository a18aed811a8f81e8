import numpy as np
import pytest
import trimesh

from conftest import boxes


def test_search_finds_a_mirrored_part(run, rows, stl_folder, tmp_path):
    assert run("load", "meshes", stl_folder, "--table", "parts") == (
        0,
        "Loaded 4 rows into parts\n",
        "",
    )
    status, output, _ = run("search", "new.stl", "--table", "parts", "-k", 3, "--image", "hits.png")
    assert status == 0
    assert [line.split()[0] for line in output.splitlines()[:3]] == ["distance", "0.0000", "0.0000"]
    assert "large bracket.stl" in output
    assert (tmp_path / "hits.png").read_bytes().startswith(b"\x89PNG")
    assert "0.0000" not in run("search", "new.stl", "--table", "parts", "--keep-orientation")[1]
    assert rows("SELECT length, width, height FROM parts WHERE name = 'bracket.stl'") == [
        (40, 28, 20)
    ]
    assert rows("SELECT count(*) FROM pg_indexes WHERE indexdef ~ 'USING similarity'") == [(2,)]


def test_every_format_and_odd_name_gives_one_shape(run, rows, tmp_path):
    part = boxes((0, 0, 0, 8, 8, 2), (0, 0, 2, 2, 8, 8))
    binary = part.export(file_type="stl")
    grid = np.zeros((8, 8, 8), dtype=bool)
    grid[:, :, :2] = grid[:2] = True
    files = {
        "Pièce à gauche.STL": binary,
        "solid header.stl": b"solid part".ljust(80) + binary[80:],
        "text.stl": part.export(file_type="stl_ascii").encode(),
        "windows.stl": part.export(file_type="stl_ascii").replace("\n", "\r\n").encode(),
        "part.Obj": part.export(file_type="obj").encode(),
        "part.off": part.export(file_type="off").encode(),
        "part.ply": part.export(file_type="ply"),
        "part.binvox": trimesh.exchange.binvox.export_binvox(trimesh.voxel.VoxelGrid(grid)),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert run("load", "meshes", ".", "--table", 'public."odd %s table"', "--resolution", 16)[
        ::2
    ] == (0, "")
    assert rows('SELECT count(*), count(DISTINCT shape) FROM "odd %s table"') == [(len(files), 1)]


@pytest.mark.parametrize("file_type", ["stl", "stl_ascii", "off", "ply"])
@pytest.mark.parametrize("share, cause", [(0, "empty"), (0.3, "truncated"), (0.9, "truncated")])
def test_a_bad_file_is_named_and_the_rest_load(run, stl_folder, file_type, share, cause):
    content = trimesh.creation.icosphere(1).export(file_type=file_type)
    content = content.encode() if isinstance(content, str) else content
    (stl_folder / f"cut.{file_type[:3]}").write_bytes(content[: int(len(content) * share)])
    status, output, errors = run("load", "meshes", stl_folder, "--table", "parts")
    assert (status, output) == (1, "Loaded 4 rows into parts; 1 could not be read\n")
    assert errors.startswith("cut.")
    assert cause in errors


def test_the_server_refuses_one_mesh_only(run, stl_folder):
    (stl_folder / "dot.obj").write_text("v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n")
    assert run("load", "meshes", stl_folder, "--table", "parts") == (
        1,
        "Loaded 4 rows into parts; 1 could not be read\n",
        "dot.obj: all corners of the triangles are the same point\n",
    )


def test_loading_again_updates_with_the_same_settings(run, rows, database, stl_folder):
    run("load", "meshes", stl_folder, "--table", "parts", "--covers", 2)
    database.execute(
        "ALTER TABLE parts ADD note text; UPDATE parts SET note = 'mine', label = 'kept'"
    )
    boxes((0, 0, 0, 100, 100, 100)).export(stl_folder / "plate.stl")
    assert run("load", "meshes", "stl/plate.stl", "--table", "parts")[0] == 0
    assert rows(
        "SELECT count(*), count(note), count(label), max(cardinality(shape)), max(height)"
        " FROM parts"
    ) == [(4, 4, 4, 2, 100)]
    status, _, errors = run("load", "meshes", stl_folder, "--table", "parts", "--covers", 3)
    assert (status, errors) == (
        2,
        "pgsimilarity: the table was loaded with covers 2, not 3; use another table\n",
    )


def test_a_file_is_one_row_from_whichever_folder(run, rows, stl_folder):
    run("load", "meshes", "stl", "--table", "parts")
    run("load", "meshes", ".", "--table", "parts")
    assert rows("SELECT count(*), count(DISTINCT path) FROM parts") == [(5, 5)]


def test_tables_that_are_not_ours(run, database, stl_folder):
    database.execute("CREATE TABLE mine (path text)")
    assert "was not made by pgsimilarity" in run("load", "meshes", "stl", "--table", "mine")[2]
    assert "does not exist" in run("search", "new.stl", "--table", "absent")[2]
    assert run("load", "meshes", "nowhere", "--table", "parts")[::2] == (
        2,
        "pgsimilarity: nowhere does not exist\n",
    )
