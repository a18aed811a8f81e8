"""Prints the speed table: each target beside its peer, with the answers checked."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import (
    chains,
    compounds,
    filters,
    growth,
    indexed,
    loading,
    methods,
    parallel,
    plans,
    shapes,
    structures,
    token_sets,
    turned_parts,
    unindexed,
    vectors,
    writes,
)
from bench.database import Database
from bench.datasets import DataFolder
from bench.parts import run_parts
from bench.tables import print_header
from bench.timing import HEADER, Line

TARGETS = {
    "S1": unindexed.set_pairs,
    "S2": unindexed.graph_pairs,
    "S3": unindexed.set_search,
    "S4": unindexed.vector_search,
    "S5": indexed.set_search,
    "S6": indexed.graph_search,
    "S7": indexed.vector_search,
    "S8": indexed.frequent_search,
    "S9": writes.builds,
    "S10": writes.inserts,
    "S11": writes.grown_index,
    "S12": shapes.covers,
    "S13": vectors.searches,
    "S14": token_sets.max_sim,
    "S15": token_sets.earth_mover,
    "S16": compounds.search,
    "S17": chains.search,
    "S18": turned_parts.search,
    "S20": parallel.searches,
    "plans": plans.statements,
    "growth": growth.growth,
    "wide-growth": vectors.growth,
    "uniform": vectors.uniform_vectors,
    "HNSW": vectors.hnsw,
    "rerank": token_sets.rerank,
    "turned": shapes.oriented_search,
    "loader": shapes.loader,
    "edit": structures.edit_distances,
    "SCOP": structures.protein_search,
    "auto": methods.choices,
}


def print_lines(
    target: str,
    lines: Callable[[Database, DataFolder], Iterator[Line]],
    database: Database,
    data: DataFolder,
) -> None:
    for line in lines(database, data):
        line.print(target)


if __name__ == "__main__":
    print_header(*HEADER)
    parts: dict[str, Callable[[Database, DataFolder], None]] = {
        name: partial(print_lines, name, lines) for name, lines in TARGETS.items()
    }
    # These have tables of their own, and so come last.
    parts["loading"] = loading.print_loading
    parts["S19"] = filters.print_filters
    run_parts(__doc__, parts, parts)
