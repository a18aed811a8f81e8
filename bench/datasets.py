"""Reads the public data sets from a folder; docs/benchmarks.md lists them."""

import argparse
import csv
import gzip
import io
import json
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.rdBase import BlockLogs

from bench.embeddings import Floats as Floats
from bench.embeddings import MissingDataError as MissingDataError
from bench.embeddings import Sets

Integers = NDArray[np.integer[Any]]


@dataclass
class Graph:
    """An undirected graph. Each vertex has a label and some numbers; an edge may have a label."""

    labels: Integers
    numbers: Floats
    edges: Integers
    edge_labels: Integers | None = None

    def to_json(self) -> str:
        nodes = [
            {"id": i, "label": str(label), "x": numbers.tolist()}
            for i, (label, numbers) in enumerate(zip(self.labels, self.numbers, strict=True))
        ]
        edges = [{"source": source, "target": target} for source, target in self.edges.tolist()]
        for edge, label in zip(
            edges, [] if self.edge_labels is None else self.edge_labels, strict=False
        ):
            edge["label"] = str(label)
        return json.dumps({"nodes": nodes, "edges": edges})


@dataclass
class DataFolder:
    path: Path

    def file(self, name: str) -> Path:
        if not (self.path / name).is_file():
            raise MissingDataError(f"{self.path / name} is missing; name the folder with DATA=...")
        return self.path / name

    @contextmanager
    def unpacked(self, name: str) -> Iterator[Path]:
        """The one folder of an archive, for as long as it is needed."""
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["tar", "-xf", self.file(f"{name}.tar.xz"), "-C", folder], check=True)
            yield Path(folder) / Path(name).name

    def parts(self) -> list[Floats]:
        with gzip.open(self.file("sets/parts_300k.txt.gz"), "rt") as lines:
            return [np.array(json.loads(line), dtype=np.float64) for line in lines]

    def vectors(self, name: str) -> tuple[Floats, NDArray[np.str_]]:
        """The numeric columns of a CSV file, and its last column, the label."""
        table = np.loadtxt(self.file(f"vectors/{name}"), dtype=str, delimiter=",", skiprows=1)
        return table[:, :-1].astype(np.float64), table[:, -1]

    def covertype(self) -> Floats:
        return self.vectors("covertype_92962_scaled.csv.gz")[0].astype(np.float32)

    def mxbai(self) -> list[Floats]:
        stored = np.load(self.file("embeddings/mxbai_arxiv500_4bit.npz"))
        tokens = stored["low"] + stored["codes"] * (stored["high"] - stored["low"]) / 15
        tokens /= np.linalg.norm(tokens, axis=1, keepdims=True)
        return Sets(tokens.astype(np.float32), stored["offsets"]).split()

    def hiv(self) -> list[Graph]:
        """The molecules that RDKit can read, labelled by element and bond type."""
        with gzip.open(self.file("graphs/hiv_smiles.csv.gz"), "rt") as lines, BlockLogs():
            molecules = [Chem.MolFromSmiles(row["smiles"]) for row in csv.DictReader(lines)]
        return [
            Graph(
                np.array([atom.GetAtomicNum() for atom in molecule.GetAtoms()]),
                np.zeros((molecule.GetNumAtoms(), 0)),
                np.array(
                    [(b.GetBeginAtomIdx(), b.GetEndAtomIdx()) for b in molecule.GetBonds()],
                    dtype=int,
                ).reshape(-1, 2),
                np.array([int(bond.GetBondType()) for bond in molecule.GetBonds()], dtype=int),
            )
            for molecule in molecules
            if molecule
        ]

    def graphs(self, name: str) -> list[Graph]:
        """A collection in the TU Dortmund format, its numbers standardised."""
        tables: dict[str, Floats] = {}
        with tarfile.open(self.file(f"graphs/{name}.tar.xz")) as archive:
            for member in archive:
                content = archive.extractfile(member)
                if content and member.name.startswith(f"{name}/{name}_"):
                    key = Path(member.name).stem.removeprefix(f"{name}_")
                    tables[key] = np.loadtxt(io.BytesIO(content.read()), delimiter=",", ndmin=2)

        graph_of = tables["graph_indicator"][:, 0].astype(int) - 1
        labels = tables["node_labels"][:, 0].astype(int)
        numbers = tables.get("node_attributes", np.zeros((len(labels), 0)))
        numbers = (numbers - numbers.mean(axis=0)) / numbers.std(axis=0)
        edges = tables["A"].astype(int) - 1
        edges = edges[edges[:, 0] < edges[:, 1]]
        graph_of_edge = graph_of[edges[:, 0]]
        starts = np.searchsorted(graph_of, np.arange(graph_of[-1] + 2))
        return [
            Graph(labels[first:end], numbers[first:end], edges[graph_of_edge == i] - first)
            for i, (first, end) in enumerate(pairwise(starts))
        ]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=lambda path: DataFolder(Path(path)), required=True)
    return parser


def hold_out(count: int, queries: int) -> tuple[Integers, Integers]:
    """The positions of the rows to store, in order, and of some others to use as queries."""
    order = np.random.default_rng(count).permutation(count)
    return np.sort(order[queries:]), order[:queries]
