"""Runs the Python examples of docs/drivers.md, each library's in a process of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pgsimilarity
from driver_cases import has_pgvector

PAGE = Path(__file__).parents[2] / "docs/drivers.md"

DJANGO_PROJECT = """
import django
from django.conf import settings
from django.core.management import call_command

settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "pgsimilarity_test"}},
    INSTALLED_APPS=["django.contrib.postgres", "shop"],
)
django.setup()
call_command("makemigrations", verbosity=0)
call_command("migrate", verbosity=0)
call_command("makemigrations", "--check", verbosity=0)
"""


@pytest.mark.parametrize("library", ["psycopg", "asyncpg", "SQLAlchemy", "Django"])
def test_examples(database, rows, tmp_path, library):
    section = PAGE.read_text().split(f"\n## {library}\n")[1].split("\n## ")[0]
    program = expected = ""
    if library == "Django":
        program = DJANGO_PROJECT
        database.execute("DROP EXTENSION similarity")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", section, re.MULTILINE | re.DOTALL):
        if language == "text":
            expected += block
        elif named := re.match(r"# (\S+\.py)\n", block):
            path = tmp_path / named[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            (path.parent / "__init__.py").touch()
            path.write_text(block)
        elif "pgvector" not in block or has_pgvector(database):
            program += block
    environment = os.environ | {"PYTHONPATH": str(Path(pgsimilarity.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, expected), done.stderr
    indexes = rows("SELECT FROM pg_indexes WHERE indexdef LIKE '% USING similarity %'")
    assert len(indexes) == len(re.findall(r'USING similarity|"similarity"|Index\(fields', section))
