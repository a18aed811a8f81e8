"""Prints results as an aligned table, as CSV, or as one JSON object a line."""

import csv
import json
import re
import sys
from collections.abc import Sequence
from typing import Any

FORMATS = ("table", "csv", "json")

# What a spreadsheet would evaluate. A plain number, such as the label -1, is harmless.
FORMULA = re.compile(r"(?![+-][\d.]+\Z)\s*[=+\-@]")


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [
        header,
        *(
            [f"{cell:.4f}" if isinstance(cell, float) else str(cell or "") for cell in row]
            for row in rows
        ),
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


def print_json(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    for row in rows:
        print(json.dumps(dict(zip(header, row, strict=True))))
