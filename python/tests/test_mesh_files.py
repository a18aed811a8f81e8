"""Mesh files as programs write them give the right solid, and damaged ones are refused."""

import json
import struct
import zipfile

import numpy as np
import pytest
import trimesh

from conftest import CASES

MESHES = CASES / "meshes"
SHAPES = "SELECT count(*), count(DISTINCT (shape, length, width, height)) FROM t"
SIZES = "SELECT length, width, height FROM t"
TRIANGLE = "0 0 0\n1 0 0\n0 1 0\n"


@pytest.mark.parametrize(
    "case",
    sorted({folder.name for folder in MESHES.iterdir()} - {"cut-off", "short-facet"}),
)
def test_each_file_is_the_reference_solid(run, rows, case):
    assert run("load", "meshes", MESHES / case, "--table", "t")[::2] == (0, "")
    assert rows(SHAPES) == [(len(list((MESHES / case).iterdir())), 1)]


def test_files_with_missing_parts(run):
    status, output, errors = run(
        "load", "meshes", MESHES / "cut-off", MESHES / "short-facet", "--table", "t"
    )
    assert (status, output) == (1, "Loaded 2 rows into t; 3 could not be read\n")
    assert errors.splitlines() == [
        "modelnetcut.off: the file is truncated: it declares 12 faces and has 6",
        "one.stl: facet 6: it does not have three vertices of three numbers",
        "three.stl: facet 6: it does not have three vertices of three numbers",
    ]


def ply_header(layout, vertices, faces):
    return (
        f"ply\nformat {layout} 1.0\ncomment Geh\xe4use\nelement vertex {vertices}\n"
        "property double x\nproperty float64 y\nproperty double z\n"
        f"element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode("latin-1")


def test_concave_faces_far_from_the_origin_in_each_format(run, rows, tmp_path):
    lines = [line.split() for line in (MESHES / "concave-face/ngon.obj").read_text().splitlines()]
    vertices = np.array([line[1:] for line in lines if line[0] == "v"], float) + 2**30
    faces = [[int(word) - 1 for word in line[1:]] for line in lines if line[0] == "f"]
    rows_of_numbers = [*vertices, *([len(face), *face] for face in faces)]
    text = "".join(" ".join(map(str, row)) + " 255\r\n" for row in rows_of_numbers).encode()
    (tmp_path / "a.off").write_bytes(b"# a channel\r\nCOFF 16 10 0\r\n" + text)
    (tmp_path / "text.ply").write_bytes(ply_header("ascii", 16, 10) + text)
    for order, layout in (("<", "binary_little_endian"), (">", "binary_big_endian")):
        body = b"".join(struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in faces)
        (tmp_path / f"{layout}.ply").write_bytes(
            ply_header(layout, 16, 10) + vertices.astype(f"{order}f8").tobytes() + body + b"\n"
        )
    assert run("load", "meshes", ".", MESHES / "concave-face", "--table", "t")[::2] == (0, "")
    assert rows(SHAPES) == [(6, 1)]


def gltf(primitive, accessor):
    mesh = {"primitives": [{"attributes": {"POSITION": 0}} | primitive]}
    return json.dumps({"meshes": [mesh], "accessors": [accessor]})


def step_cylinder(prefix):
    """20 long and 10 across, in metres with an SI prefix."""
    return (CASES.parent / "cylinder.step").read_text().replace(".MILLI.", prefix)


BOX = trimesh.creation.box().export(file_type="stl")


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.obj", "v 0 0 0\nv 1,5 0 0\n", "line 2: could not convert string to float: '1,5'"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 0", "face 2: it names a vertex"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "face 2: it has only 2 corners"),
        ("a.obj", "v 0 0 0\nsurf 0 1 0 1 1\n", "line 2: free-form surfaces"),
        ("a.off", f"OFF\n3 1 0\n{TRIANGLE}3 0 1 2\n3 2 1 0\n", "declares 1 faces and has 2"),
        ("a.off", "OFF\n3 1 0\n0 0 0\n\n1,5 0 0\n0 1 0\n3 0 1 2", "line 5: could not convert"),
        ("a.off", f"OFF\n3 2 0\n{TRIANGLE}3 0 1 2\n3 0 1 3", "face 2: it names a vertex"),
        ("a.off", "OFF BINARY\n", "does not begin with OFF and the numbers"),
        ("a.obj", "v 0 \\\n0 \\\n0\nv 1 0\nv 0 1 0", "line 4: it has too few numbers"),
        ("a.ply", ply_header("ascii", 3, 1) + b"0 0 0\n1,5 0 0\n", "line 12: could not convert"),
        ("a.ply", ply_header("ascii", 3, 1) + f"{TRIANGLE}3 0 1 2\n3 2 1 0".encode(), "more elem"),
        ("a.stl", BOX[:80] + struct.pack("<I", 5) + BOX[84:], "declares 5 facets and has 12"),
        ("a.binvox", b"#binvox 1\ndim 2 2 2\ndata\n\1\4", "declares 8 voxels and has 4"),
        ("a.3mf", (MESHES / "3mf/a.3mf").read_bytes()[:500], "no whole ZIP archive"),
        ("a.glb", trimesh.creation.box().export(file_type="glb")[:-8], "is truncated"),
        ("a.step", "solid", "not a STEP file"),
        ("a.step", step_cylinder("$")[:900], "is truncated"),
        ("a.step", step_cylinder("$").replace("#30=", "#99="), "entities that are missing"),
        ("a.step", "ISO-10303-21;\nEND-ISO-10303-21;", "no solid or surface"),
        ("a.gltf", gltf({}, {}), "compressed or sparse vertices"),
        ("a.gltf", gltf({"mode": 6}, {"bufferView": 0}), "triangle fans"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_cause_is_named(run, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    status, output, errors = run("load", "meshes", name, "--table", "t")
    assert (status, output) == (2, "")
    assert errors.startswith(f"{name}: ")
    assert cause in errors


def test_binvox_sizes(run, rows, tmp_path):
    (tmp_path / "a.binvox").write_bytes(b"#binvox 1\ndim 4 4 4\nscale 10\ndata\n\1\x20\0\x20")
    run("load", "meshes", "a.binvox", "--table", "t")
    assert rows(SIZES) == [(10, 10, 5)]


def test_3mf_units_and_placements(run, rows, tmp_path):
    with zipfile.ZipFile(MESHES / "3mf/a.3mf") as archive:
        model = archive.read("3D/3dmodel.model").decode()
    second = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 70 0 0"/></build>'
    with zipfile.ZipFile(tmp_path / "a.3mf", "w") as archive:
        archive.writestr(
            "3D/3dmodel.model", model.replace("millimeter", "inch").replace("</build>", second)
        )
    assert run("load", "meshes", "a.3mf", "--table", "t")[::2] == (0, "")
    np.testing.assert_allclose(rows(SIZES), [(2540, 508, 254)])


def test_gltf_units_and_placements(run, rows, tmp_path):
    scene = trimesh.Scene()
    for x in (0, 3):
        scene.add_geometry(
            trimesh.creation.box((1, 2, 0.5)),
            transform=trimesh.transformations.translation_matrix((x, 0, 0)),
        )
    scene.export(tmp_path / "a.glb")
    scene.export(tmp_path / "a.gltf")
    assert run("load", "meshes", ".", "--table", "t") == (0, "Loaded 2 rows into t\n", "")
    np.testing.assert_allclose(rows(SIZES), [(4000, 2000, 500)] * 2)
    next(tmp_path.glob("*.bin")).unlink()
    assert "a file that it needs is missing" in run("load", "meshes", ".", "--table", "t")[2]


@pytest.mark.parametrize("prefix, scale", [(".MILLI.", 1), (".CENTI.", 10)])
def test_step_units(run, rows, tmp_path, prefix, scale):
    (tmp_path / "a.STP").write_text(step_cylinder(prefix))
    assert run("load", "meshes", ".", "--table", "t") == (0, "Loaded 1 rows into t\n", "")
    np.testing.assert_allclose(rows(SIZES), np.multiply([(20, 10, 10)], scale), rtol=0.01)


def test_a_step_assembly_is_one_row(run, rows, tmp_path):
    """It has the cylinder twice, the second 50 further along x."""
    entities = """
        #70=PRODUCT('pair','pair','',(#2));
        #71=PRODUCT_DEFINITION_FORMATION('','',#70);
        #72=PRODUCT_DEFINITION('design','',#71,#5);
        #73=PRODUCT_DEFINITION_SHAPE('','',#72);
        #74=SHAPE_DEFINITION_REPRESENTATION(#73,#75);
        #75=SHAPE_REPRESENTATION('',(#101,#201),#10);"""
    for n, x in ((10, 0), (20, 50)):
        entities += f"""
            #{n}0=CARTESIAN_POINT('',({x}.,0.,0.));
            #{n}1=AXIS2_PLACEMENT_3D('',#{n}0,#20,#21);
            #{n}2=ITEM_DEFINED_TRANSFORMATION('','',#26,#{n}1);
            #{n}3=(REPRESENTATION_RELATIONSHIP('','',#9,#75)
                REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{n}2)
                SHAPE_REPRESENTATION_RELATIONSHIP());
            #{n}4=NEXT_ASSEMBLY_USAGE_OCCURRENCE('{n}','','',#72,#6,$);
            #{n}5=PRODUCT_DEFINITION_SHAPE('','',#{n}4);
            #{n}6=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{n}3,#{n}5);"""
    (tmp_path / "a.step").write_text(step_cylinder(".MILLI.").replace("#60=", entities + "#60="))
    assert run("load", "meshes", ".", "--table", "t") == (0, "Loaded 1 rows into t\n", "")
    np.testing.assert_allclose(rows(SIZES), [(60, 20, 10)], rtol=0.02)
