"""`pgsimilarity load` with its work in the server, beside a library merely reading the files."""

import csv
import gzip
import json
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import gemmi
from rdkit import Chem
from rdkit.rdBase import BlockLogs

from bench.database import Database
from bench.datasets import DataFolder
from bench.surface import samples
from bench.surface.grid import Grid

RECORDS = 5000


def read_smiles(file: Path) -> object:
    return [Chem.MolFromSmiles(line) for line in file.read_text().splitlines()]


def loaders(database: Database, data: DataFolder) -> None:
    grid = Grid("Loader")

    def compare(
        kind: str, folder: Path, pattern: str, read: Callable[[Path], object], peer: str
    ) -> None:
        start = time.perf_counter()
        for file in folder.rglob(pattern):
            read(file)
        floor = time.perf_counter() - start
        database.load_files("items", kind, folder)
        own = time.perf_counter() - start - floor
        rows = database.run("SELECT count(*) FROM items")[0][0]
        grid.add(f"{rows:,} {kind}, beside {peer}", "A row", own / rows, floor / rows)

    with tempfile.TemporaryDirectory() as name:
        for seed in range(RECORDS):
            Path(name, f"{seed}.json").write_text(samples.random_graph(seed, 30))
        compare("graphs", Path(name), "*.json", lambda file: json.loads(file.read_text()), "`json`")
    with (
        tempfile.TemporaryDirectory() as name,
        gzip.open(data.file("graphs/hiv_smiles.csv.gz"), "rt") as lines,
        BlockLogs(),
    ):
        smiles = (row["smiles"] for row in islice(csv.DictReader(lines), RECORDS))
        Path(name, "hiv.smi").write_text("\n".join(filter(Chem.MolFromSmiles, smiles)))
        compare("molecules", Path(name), "*.smi", read_smiles, "RDKit")
    with data.unpacked("proteins/scop_proteus") as folder:
        compare("proteins", folder, "*.pdb", lambda file: gemmi.read_structure(str(file)), "gemmi")
    grid.print()
