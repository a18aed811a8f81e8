"""Repeats the efficiency comparison of Zhang's talk on k-n-match (2006), and plots it."""

import argparse
import statistics
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from bench.database import Database, array_literal
from bench.tables import print_header, print_row
from bench.timing import QUERIES, timed
from bench.workloads import load_vectors, uniform

METHODS = {"ad": "AD", "scan": "VA-file", "exhaustive": "sequential scan"}
MEASURES = ("milliseconds", "attributes read", "pages read")
SWEEPS = {
    "n": (1, 2, 4, 8, 12, 16),
    "k": (1, 10, 100, 1000),
    "rows": (10_000, 30_000, 100_000, 300_000),
    "dimensions": (8, 16, 32, 64),
}


@dataclass
class Case:
    n: int = 4
    k: int = 10
    rows: int = 100_000
    dimensions: int = 16


def measure(database: Database, case: Case, queries: list[str], method: str) -> tuple[float, ...]:
    arguments = f"{case.k}, {case.n}, method => '{method}'"
    seconds = timed(partial(database.search, "k_n_match", "items", arguments=arguments), queries)
    attributes, pages = [], []
    for query in queries:
        plan = database.run(
            "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)"
            f" SELECT FROM k_n_match(NULL::items, 'value', '{query}', {arguments})"
        )[0][0][0]["Plan"]
        pages.append(plan["Shared Hit Blocks"] + plan["Shared Read Blocks"])
        attributes.append(database.last_search("attributes_read"))
    return seconds.seconds * 1e3, statistics.median(attributes), statistics.median(pages)


def sweep(database: Database, varied: str) -> dict[str, list[tuple[float, ...]]]:
    results: dict[str, list[tuple[float, ...]]] = {method: [] for method in METHODS}
    for value in SWEEPS[varied]:
        case = replace(Case(), **{varied: value})
        vectors = uniform(case.rows + QUERIES, case.dimensions)
        queries = [array_literal(query) for query in load_vectors(database, vectors)[1]]
        database.create_index()
        for method, measured in results.items():
            measured.append(measure(database, case, queries, method))
            time, attributes, pages = measured[-1]
            counts = (f"{count:,.0f}" for count in (attributes, pages))
            print_row(*asdict(case).values(), METHODS[method], f"{time:.3g}", *counts)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path)
    plot = parser.parse_args().plot
    figure = Figure(figsize=(11, 7), layout="constrained")
    panels = figure.subplots(len(MEASURES), len(SWEEPS), sharex="col", sharey="row")
    print_header(*asdict(Case()), "method", *MEASURES)
    for column, (varied, values) in enumerate(SWEEPS.items()):
        for method, measured in sweep(Database(), varied).items():
            for row, series in enumerate(zip(*measured, strict=True)):
                panels[row, column].loglog(values, series, "o-", label=METHODS[method])
                panels[row, 0].set_ylabel(MEASURES[row])
        panels[-1, column].set_xlabel(varied)
        panels[-1, column].set_xticks(values, [f"{value:,}" for value in values], fontsize=8)
        panels[-1, column].minorticks_off()
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(plot, dpi=80)


if __name__ == "__main__":
    main()
