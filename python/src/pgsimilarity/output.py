"""Prints results as an aligned table, as CSV, or as one JSON object a line."""

import csv
import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

FORMATS = ("table", "csv", "json")

# What a spreadsheet would evaluate. A plain number, such as the label -1, is harmless.
FORMULA = re.compile(r"(?![+-][\d.]+\Z)\s*[=+\-@]")


def cell_text(column: str, cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.4f}" if column == "distance" else f"{cell:g}"
    return str(cell or "")


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [
        header,
        *([cell_text(name, cell) for name, cell in zip(header, row, strict=True)] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def print_csv(rows: Sequence[Sequence[Any]]) -> None:
    """An apostrophe before a cell makes a spreadsheet take it as text."""
    csv.writer(sys.stdout).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )


def print_rows(
    form: str, header: Sequence[str], rows: Sequence[Mapping[str, Any]], is_first: bool
) -> None:
    """CSV has its header only before the first rows."""
    cells = [[row[name] for name in header] for row in rows]
    if form == "table":
        print_table(header, cells)
    elif form == "csv":
        print_csv([header, *cells] if is_first else cells)
    else:
        for row in cells:
            print(json.dumps(dict(zip(header, row, strict=True))))
