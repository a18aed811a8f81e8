"""Plots the speed targets of the benchmarks' page, so that the plot and the table agree."""

import argparse
import re
from pathlib import Path

from matplotlib.figure import Figure

from bench.timing import HEADER


def target_rows(page: Path) -> list[dict[str, str]]:
    lines = [line for line in page.read_text().splitlines() if re.match(r"\| S\d+ ", line)]
    return [dict(zip(HEADER, map(str.strip, line[1:-1].split("|")), strict=True)) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("plot", type=Path)
    arguments = parser.parse_args()
    rows = target_rows(arguments.page)
    names = [f"{row['#']}  {row['Work']}".replace("`", "") for row in rows]
    figure = Figure(figsize=(10, 8), layout="constrained")
    axes = figure.subplots()
    for column, style in (("Must", "k|"), ("Aim", "gd"), ("Ratio", "ro")):
        ratios = [float(re.sub("[,x]", "", row[column])) for row in rows]
        axes.semilogx(ratios, names, style, fillstyle="none", label=column.lower())
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    axes.set_xlabel("the peer's time divided by ours")
    axes.legend()
    figure.savefig(arguments.plot, dpi=80)


if __name__ == "__main__":
    main()
