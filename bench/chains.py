"""The default model of proteins, on whole SCOP domains and on their first halves."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gemmi
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from bench.database import Database
from bench.datasets import DataFolder, Floats, hold_out
from bench.retrieval import accuracy_by_halves
from bench.tables import percent, print_header, print_row, print_spread
from bench.timing import QUERIES, K, Line, duration, line, timed, timed_in_server
from pgsimilarity import catalog, contacts, models, residues
from pgsimilarity.records import Record
from pgsimilarity.search import Options, Search

CAP = models.CONTACTS.cap or 0
ALIGNED_QUERIES = 3


def halves_find(database: Database) -> tuple[list[bool], list[bool]]:
    """Whether each domain's first half finds the domain first, and without it a relative."""
    own, family = [], []
    with catalog.connect("") as connection:
        table = catalog.Table.open(connection, "samples")
        for row, path, label in database.run("SELECT id, path, label FROM samples ORDER BY id"):
            chain = residues.read_structure(Path(path)).residues()
            half = Record("", (contacts.contact_graph(chain[: len(chain) // 2]), ""))
            hits = Search(table, half, Options(2, is_partial=True)).nearest()
            own.append(hits[0]["id"] == row)
            family.append(hits[own[-1]]["label"] == label)
    return own, family


def distances_when_shaken(database: Database) -> list[float]:
    """Two structures of one protein commonly differ by an RMSD of half an angstrom."""
    random, distances = np.random.default_rng(0), []
    with catalog.connect("") as connection:
        table = catalog.Table.open(connection, "samples")
        for (path,) in database.run("SELECT path FROM samples ORDER BY id"):
            chain = residues.read_structure(Path(path)).residues()
            for residue in chain:
                residue.positions["CA"] += gemmi.Position(*random.normal(0, 0.5 / 3**0.5, 3))
            shaken = Record("", (contacts.contact_graph(chain), ""))
            distances.append(Search(table, shaken, Options(1)).nearest()[0]["distance"])
    return distances


def print_accuracy(database: Database, data: DataFolder) -> None:
    with data.unpacked("proteins/scop_proteus") as folder:
        database.load_files("samples", "proteins", folder)
        own, family = halves_find(database)
        shaken = distances_when_shaken(database)
    distance = f"b.graph <-> jaccard(a.graph, {CAP})"
    print_header("SCOP domains", "Even rows", "Odd rows")
    print_row("The nearest other is of its family", *accuracy_by_halves(database, distance))
    print_row("Its first half finds it first", percent(own[1::2]), percent(own[::2]))
    print_row("Without it, the half finds its family", percent(family[1::2]), percent(family[::2]))
    print_header("Distance", "5th percentile", "Median", "95th percentile")
    print_spread("To itself, with noise of 0.5 Å RMSD", shaken)
    for name, operator in (("of its family", "="), ("of another family", "<>")):
        rows = database.run(
            f"""SELECT (SELECT {distance} FROM samples b WHERE b.id <> a.id
                AND b.label {operator} a.label ORDER BY 1 LIMIT 1) FROM samples a"""
        )
        print_spread(
            f"To the nearest domain {name}", [value for (value,) in rows if value is not None]
        )


def edge_vectors(literal: str) -> Floats:
    """The 16 numbers of each contact."""
    graph = json.loads(literal)
    nodes = {
        node["id"]: [node[name] for name in contacts.SCALES["nodes"]] for node in graph["nodes"]
    }
    return np.array(
        [
            np.hstack(
                [
                    nodes[edge["source"]],
                    nodes[edge["target"]],
                    *map(edge.get, contacts.SCALES["edges"]),
                ]
            )
            for edge in graph["edges"]
        ]
    )


def scipy_nearest(measure: str, rows: list[Floats], query: Floats) -> list[float]:
    distances = []
    for row in rows:
        gains = np.maximum(1 - cdist(query, row, "cityblock") / CAP, 0)
        overlap = gains[linear_sum_assignment(gains, maximize=True)].sum()
        whole = len(query) + (len(row) - overlap if measure == "jaccard" else 0)
        distances.append(1 - overlap / whole)
    return sorted(distances)[:K]


def our_nearest(database: Database, measure: str, query: str) -> list[float]:
    search = f"SELECT value <-> {measure}(%s::attrgraph, {CAP}) FROM items ORDER BY 1 LIMIT {K}"
    return [distance for (distance,) in database.run(search, query)]


def tm_score(query: str, row: str) -> float:
    """Normalised by the query's length."""
    report = subprocess.run(["TMalign", query, row], capture_output=True, text=True, check=True)
    return float(re.findall(r"^TM-score= *([\d.]+)", report.stdout, re.M)[0])


def tm_align_seconds(rows: list[str], queries: list[str]) -> float:
    """The median time to align a query with every file, by one run of the program for each."""
    times = []
    for query in queries:
        start = time.perf_counter()
        for row in rows:
            tm_score(query, row)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def search(database: Database, data: DataFolder) -> Iterator[Line]:
    with data.unpacked("proteins/scop_proteus") as folder:
        database.load_files("samples", "proteins", folder)
        samples = database.run("SELECT path, graph::text FROM samples ORDER BY id")
        paths, literals = zip(*samples, strict=True)
        stored, held = hold_out(len(literals), QUERIES)
        aligning = tm_align_seconds(
            [paths[i] for i in stored], [paths[i] for i in held[:ALIGNED_QUERIES]]
        )
    database.load("items", "attrgraph", (literals[i] for i in stored))
    database.create_index()
    rows, queries = ([edge_vectors(literals[i]) for i in part] for part in (stored, held))
    for measure in ("jaccard", "containment"):
        ours = timed_in_server(
            database, partial(our_nearest, database, measure), [literals[i] for i in held]
        )
        peer = timed(partial(scipy_nearest, measure, rows), queries)
        np.testing.assert_allclose(ours.answers, peer.answers, atol=1e-9)
        work = f"10-NN by `{measure}`, SCOP contact graphs"
        note = f"TM-align {duration(aligning)}"
        yield line(work, ours, {"`cdist` + SciPy": peer.seconds}, (30, 150), note=note)
