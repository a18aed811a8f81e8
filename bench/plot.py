"""Plots the first table of the benchmarks' page, so that the plot and the table agree."""

import argparse
import re
from pathlib import Path

from matplotlib.figure import Figure


def first_table(page: Path) -> list[dict[str, str]]:
    table = next(part for part in page.read_text().split("\n\n") if part.startswith("|"))
    header, _, *rows = (
        [cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("plot", type=Path)
    arguments = parser.parse_args()
    rows = first_table(arguments.page)
    names = [f"{row['Work']}, beside {row['Peer']}".replace("`", "") for row in rows]
    figure = Figure(figsize=(11, 7), layout="constrained")
    axes = figure.subplots()
    axes.semilogx([float(re.sub("[,x]", "", row["Ratio"])) for row in rows], names, "o")
    axes.axvline(1, color="black")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    axes.set_xlabel("the peer's time divided by ours")
    figure.savefig(arguments.plot, dpi=80)


if __name__ == "__main__":
    main()
