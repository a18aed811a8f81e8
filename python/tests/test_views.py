"""View sets and boxes do not depend on how a part is placed or meshed."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from conftest import boxes
from pgsimilarity.catalog import connect
from pgsimilarity.meshes import Triangles
from pgsimilarity.models import SAME_SHAPE

# Each with its sides, where those do not depend on how its circles are cut
PARTS = {
    "cube": (boxes((0, 0, 0, 5, 5, 5)), (5, 5, 5)),
    "square bar": (boxes((0, 0, 0, 300, 2, 2)), (300, 2, 2)),
    "bracket": (boxes((0, 0, 0, 40, 20, 4), (0, 0, 4, 4, 20, 28)), (40, 28, 20)),
    "crank": (boxes((0, 0, 0, 30, 4, 4), (0, 4, 0, 4, 20, 4), (26, 0, 4, 30, 4, 12)), (30, 20, 12)),
    "nut": (trimesh.creation.annulus(3, 6, 5, sections=6), (12, 6 * 3**0.5, 5)),
    "prism": (trimesh.creation.cylinder(4, 9, sections=3), (9, 4 * 3**0.5, 6)),
    "sheet": (
        trimesh.Trimesh([[0, 0, 0], [8, 0, 0], [8, 3, 0], [0, 3, 0]], [[0, 1, 2], [0, 2, 3]]),
        (8, 3, 0),
    ),
}


def turned(triangles, seed):
    return triangles @ Rotation.random(rng=seed).as_matrix()


@pytest.fixture
def apart(database):
    with connect("") as connection:
        yield lambda *meshes: connection.execute(
            "SELECT view_vecset(%b) <-> view_vecset(%b)", [Triangles(mesh) for mesh in meshes]
        ).fetchone()[0]


@pytest.mark.parametrize("name", PARTS)
def test_what_does_not_count(apart, name):
    part = PARTS[name][0]
    corners = part.triangles
    for seed, other in enumerate(
        [
            corners * 1e-3,
            -corners + 100,
            part.subdivide().triangles,
            np.vstack([corners, corners[:3, ::-1]]),
        ]
    ):
        assert apart(corners, turned(other, seed).astype(np.float32)) < SAME_SHAPE / 4
    others = [mesh.triangles for key, (mesh, _) in PARTS.items() if key != name]
    assert min(apart(corners, other) for other in others) > 2 * SAME_SHAPE


def test_inner_faces_count_little(apart):
    whole, pieces = boxes((0, 0, 0, 9, 5, 3)), boxes((0, 0, 0, 1, 5, 3), (1, 0, 0, 9, 5, 3))
    assert apart(whole.triangles, pieces.triangles) < 0.01


def test_a_sphere_has_the_views_of_a_disc(database):
    """With its radius as 1/2, it covers the first ring and none of the last, at every angle."""
    with connect("") as connection:
        sphere = Triangles(trimesh.creation.icosphere(4).triangles)
        views = connection.execute("SELECT view_vecset(%b)::real[]", [sphere]).fetchone()[0]
    images = np.reshape(views, (13, 3, 4, 5))
    facing, thinness, outline = images[..., 0].mean(axis=0)
    assert np.ptp(images[..., 0], axis=0).max() < 0.02
    assert facing[0] > 0.4
    assert 0 < thinness[0] < thinness[1]
    assert outline[0] == 0
    assert (outline[1:3] > 0.1).all()
    assert (images[:, :, 3] == 0).all()
    assert np.abs(images[..., 1:]).max() < 0.05


def test_sizes_turn_with_the_part(run, rows, tmp_path):
    for seed, (name, (part, _)) in enumerate(PARTS.items()):
        trimesh.Trimesh(turned(part.vertices, seed), part.faces).export(tmp_path / f"{name}.stl")
    assert run("load", "meshes", ".", "--table", "t")[::2] == (0, "")
    for name, *sides in rows("SELECT name, length, width, height FROM t"):
        np.testing.assert_allclose(sides, PARTS[name[:-4]][1], rtol=1e-4, err_msg=name)


def test_copies_are_told_apart(run, found, tmp_path):
    crank, bracket = PARTS["crank"][0], PARTS["bracket"][0]
    files = {
        "a": (crank, 1),
        "b": (crank, -1),
        "c": (crank, 25.4),
        "d": (bracket, -1),
        "e": (bracket, 1),
    }
    for seed, (name, (part, scale)) in enumerate(files.items()):
        trimesh.Trimesh(turned(part.vertices * scale, seed), part.faces).export(
            tmp_path / f"{name}.stl"
        )
    run("load", "meshes", ".", "--table", "t")

    def copies(*arguments):
        return {hit["name"][0]: hit["copy"] for hit in found("search", *arguments)}

    expected = {"a": "same size", "b": "same size, mirrored"}
    assert copies("a.stl") == expected | {"c": "scaled 25.4x", "d": None, "e": None}
    assert copies("a.stl", "--same-size") == expected
    assert copies("e.stl", "--within", 0.1) == {"d": "same size", "e": "same size"}
    assert [row["group"] for row in found("duplicates")] == [1, 1, 1, 2, 2]
    (tmp_path / "b.stl").unlink()
    assert copies("a.stl", "--image", "a.png")["b"] == "same size, file not readable"


def test_a_picture_reads_each_file_once(run, found, stl_folder, monkeypatch):
    run("load", "meshes", "stl", "--table", "t")
    names = []
    monkeypatch.setattr(
        "pgsimilarity.hits.read_triangles",
        lambda path: names.append(path.name) or trimesh.load_mesh(path).triangles,
    )
    found("search", "new.stl", "-k", 2, "--image", "a.png")
    assert sorted(names) == ["bracket.stl", "large bracket.stl"]
