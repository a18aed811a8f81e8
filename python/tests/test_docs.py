"""Runs the SQL and the commands that the manual shows."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

READINGS = (
    "day,s1,s2,s3,s4\nmon,20,21,950,19\ntue,21,,20,20\nwed,27,28,26,29\nthu,9,8,10,9\nfri,28,27,,\n"
)
COMPOUNDS = """smiles,name,stock
CC(=O)Oc1ccccc1C(=O)[O-].[Na+],aspirin sodium,0
CC(=O)Oc1ccccc1C(=O)O,aspirin,25
COC(=O)c1ccccc1OC(C)=O,aspirin methyl ester,5
OC(=O)c1ccccc1O,salicylic acid,100
CC(=O)Nc1ccc(O)cc1,paracetamol,50
"""


def follow(page, run):
    """Returns all that the blocks print. A block of plain text must be among what came before."""
    printed = ""
    blocks = re.findall(
        r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )
    for language, block in blocks:
        if language == "sql":
            psql = ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
            done = subprocess.run(psql, input=block, text=True, capture_output=True, check=False)
            assert done.returncode == 0, block + done.stderr
            printed += done.stdout
            for query, result in re.findall(r"^(SELECT .*;)  -- → (.*)$", block, re.MULTILINE):
                value = subprocess.check_output([*psql, "-At", "--command", query], text=True)
                assert value.strip() == result, query
        elif language == "python":
            exec(block, {})
        elif language == "text":
            assert " ".join(block.split()) in " ".join(printed.split())
        for command in re.findall(
            r"^pgsimilarity (.*)", block if language == "sh" else "", re.MULTILINE
        ):
            status, output, errors = run(*shlex.split(command, comments=True))
            assert (status, errors) == (0, ""), command
            printed += output
    return printed


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/sql.md",
        "docs/queries.md",
        "docs/measures.md",
        "docs/python.md",
        "docs/tutorial-cad.md",
        "docs/tutorial-molecules.md",
        "docs/tutorial-proteins.md",
        "docs/tutorial-n-match.md",
        "docs/tutorial-embeddings.md",
    ],
)
def test_page(page, run, database, stl_folder, pdb_folder, tmp_path):
    has_pgvector = """SELECT FROM pg_available_extensions
        WHERE name = 'vector' AND string_to_array(default_version, '.')::integer[] >= '{0,7}'"""
    if "embeddings" in page and database.execute(has_pgvector).rowcount == 0:
        pytest.skip("this PostgreSQL has no pgvector 0.7 or later")
    (tmp_path / "readings.csv").write_text(READINGS)
    (tmp_path / "compounds.csv").write_text(COMPOUNDS)
    if "CREATE EXTENSION similarity;" in (ROOT / page).read_text():
        database.execute("DROP EXTENSION similarity")
    assert follow(page, run)


def test_links_lead_to_headings():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/*/README.md")]
    links = [
        (page, *link)
        for page in pages
        for link in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
    ]
    assert len(links) > 50
    for page, path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), (page.name, path)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, (page.name, path, anchor)
