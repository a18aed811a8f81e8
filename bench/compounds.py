"""The default model of molecules, beside Tanimoto on Morgan fingerprints of radius 2."""

import csv
import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rdkit import Chem, DataStructs
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from rdkit.rdBase import BlockLogs

from bench.database import Database, Rows
from bench.datasets import DataFolder, hold_out
from bench.retrieval import accuracy_by_halves
from bench.tables import percent, print_header, print_row, print_spread
from bench.timing import QUERIES, K, Line, line, timed, timed_in_server
from pgsimilarity import chemistry, models

CAP = models.MOLECULES.cap
FINGERPRINT = {"radius": 2, "fpSize": 2048}


def load_hiv(database: Database, data: DataFolder) -> Rows:
    """The id, SMILES and label of each molecule that RDKit can read."""
    with (
        tempfile.TemporaryDirectory() as folder,
        gzip.open(data.file("graphs/hiv_smiles.csv.gz"), "rt") as lines,
        BlockLogs(),
    ):
        rows = [row for row in csv.DictReader(lines) if Chem.MolFromSmiles(row["smiles"])]
        text = "".join(f"{row['smiles']},{at},{row['activity']}\n" for at, row in enumerate(rows))
        Path(folder, "hiv.csv").write_text("smiles,name,label\n" + text)
        database.load_files("samples", "molecules", Path(folder))
    return database.run("SELECT id, smiles, label FROM samples ORDER BY id")


def share_with_other_constitution(database: Database, rows: int) -> float:
    groups = database.run(
        f"""SELECT array_agg((item).smiles)
            FROM density_clusters(NULL::samples, 'graph', 0, 2, 'jaccard', {CAP})
            WHERE cluster IS NOT NULL GROUP BY cluster"""
    )
    mixed = (group for (group,) in groups if len({chemistry.identities(s)[-1] for s in group}) > 1)
    return sum(map(len, mixed)) / rows


def print_accuracy(database: Database, data: DataFolder) -> None:
    rows = load_hiv(database, data)
    place = {row[0]: at for at, row in enumerate(rows)}
    is_active = np.array([label != "CI" for *_, label in rows])
    generator = GetMorganGenerator(**FINGERPRINT)
    with BlockLogs():
        prints = [generator.GetFingerprint(Chem.MolFromSmiles(row[1])) for row in rows]
    ours, peers, has_best = [], [], []
    by_tanimoto: dict[float, list[float]] = {0.9: [], 0.7: [], 0.5: [], 0.3: []}
    for at in np.flatnonzero(is_active):
        found = database.run(
            f"""SELECT id, graph <-> (SELECT jaccard(graph, {CAP}) FROM samples WHERE id = %s)
                FROM samples WHERE id <> %s ORDER BY 2, id LIMIT {K}""",
            *[rows[at][0]] * 2,
        )
        hits = [place[row] for row, _ in found]
        scores = np.array(DataStructs.BulkTanimotoSimilarity(prints[at], prints))
        scores[at] = -1
        ours.append(is_active[hits].mean())
        peers.append(is_active[np.argsort(-scores, kind="stable")[:K]].mean())
        has_best.append(scores[hits].max() == scores.max())
        for score, (_, distance) in zip(scores[hits], found, strict=True):
            by_tanimoto[min(by_tanimoto, key=lambda level: abs(level - score))].append(distance)
    print_header("Distance of a hit", "5th percentile", "Median", "95th percentile")
    for level, distances in by_tanimoto.items():
        print_spread(f"Tanimoto about {level}", distances)
    print_header("Molecules", "Even rows", "Odd rows")
    for name, shares in (
        ("HIV: actives among the 10 nearest of an active", ours),
        ("The same by Tanimoto", peers),
        ("Tanimoto's best hit is among our 10", has_best),
    ):
        print_row(name, percent(shares[::2]), percent(shares[1::2]))
    mixed = share_with_other_constitution(database, len(rows))
    with data.unpacked("graphs/NCI1") as folder:
        database.load_files("samples", "graphs", folder)
    database.run("UPDATE samples SET graph = neighborhood_labels(graph, 2)")
    database.run("VACUUM FULL ANALYZE samples")
    scores_by_half = accuracy_by_halves(database, f"b.graph <-> jaccard(a.graph, {CAP})")
    print_row("NCI1 with `neighborhood_labels`: the nearest other has its class", *scores_by_half)
    print(f"\nOf the HIV molecules, {100 * mixed:.2f}% have another constitution at distance 0.")


def search(database: Database, data: DataFolder) -> Iterator[Line]:
    from FPSim2 import FPSim2Engine
    from FPSim2.io import create_db_file

    rows = load_hiv(database, data)
    stored, held = hold_out(len(rows), QUERIES)
    removal = "DELETE FROM samples WHERE id = %s RETURNING graph"
    queries = [database.run(removal, rows[at][0])[0][0] for at in held]
    database.run("VACUUM FULL samples")
    database.settle("samples")

    def nearest(query: str, method: str = "") -> Rows:
        measure = f"jaccard(%s::attrgraph, {CAP})"
        if method:
            search = f"knn_search(NULL::samples, 'graph', {measure}, {K}, '{method}')"
            return database.run(f"SELECT distance FROM {search}", query)
        return database.run(f"SELECT graph <-> {measure} FROM samples ORDER BY 1 LIMIT {K}", query)

    ours = timed_in_server(database, nearest, queries)
    np.testing.assert_equal(ours.answers, [nearest(query, "exhaustive") for query in queries])
    with tempfile.TemporaryDirectory() as folder, BlockLogs():
        file = str(Path(folder, "hiv.h5"))
        molecules = [[rows[at][1], int(at)] for at in stored]
        create_db_file(molecules, file, "smiles", "Morgan", dict(FINGERPRINT))
        engine = FPSim2Engine(file)
        peer = timed(lambda smiles: engine.top_k(smiles, K, 0.0), [rows[at][1] for at in held])
    work = "10-NN by `jaccard`, 41,000 HIV molecules"
    yield line(work, ours, {"FPSim2": peer.seconds}, (0.5, 2))
