"""The command's arguments."""

import argparse
import json
import math
import re
from collections.abc import Callable
from pathlib import Path

from pgsimilarity import __version__, output
from pgsimilarity.catalog import KINDS


def whole_number(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most}")
        return int(text)

    return parse


def number(most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) or not float(text) < most:
            raise argparse.ArgumentTypeError(f"must be a number from 0 to below {most:g}")
        return float(text)

    return parse


def residue_range(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(-?\d+)\s*[-\u2013]\s*(-?\d+)\s*", text)
    if not found or int(found[1]) > int(found[2]):
        raise argparse.ArgumentTypeError("must be the first and the last residue, like 1-145")
    return int(found[1]), int(found[2])


def weights(text: str) -> dict[str, float]:
    try:
        parsed = json.loads(text)
        if all(0 <= factor < 1e38 for factor in parsed.values()):
            return dict(parsed)
    except (AttributeError, TypeError, ValueError):
        pass
    raise argparse.ArgumentTypeError('must be JSON with factors from 0 up, like {"charge": 2}')


def add_column_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--smiles-column", metavar="COLUMN", help="a name, or a number from 1")
    parser.add_argument(
        "--name-column", metavar="COLUMN", help="the same, or a field of an SDF file"
    )


def add_confidence_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-plddt",
        type=number(100),
        metavar="N",
        help="drop a predicted structure's residues of lower confidence",
    )


def add_load_options(parser: argparse.ArgumentParser, kind: str) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    add("--labels", type=Path, metavar="CSV", help="with the columns name (or file) and label")
    add("--label-column", metavar="NAME", help="of that CSV, or of a SMILES table or an SDF file")
    if kind == "meshes":
        add("--resolution", type=whole_number(128), help="voxels a side, for `shape` (30)")
        add("--covers", type=whole_number(8192), help="boxes in `shape` (7)")
        add("--align", action="store_true", default=None, help="turn `shape` to its principal axes")
    else:
        add("--weights", type=weights, metavar="JSON", help="factors of attributes, by name")
    if kind == "molecules":
        add_column_options(parser)
    if kind == "proteins":
        add("--residues", choices=("contacts", "surface", "all"), help="the model (contacts)")
        add_confidence_option(parser)


def add_query_options(parser: argparse.ArgumentParser, k: int) -> None:
    add = parser.add_argument
    add("query", metavar="QUERY", help="a file, a folder or a SMILES string")
    add("-k", type=whole_number(2**31 - 1), default=k, help=f"neighbours ({k})")
    add("--partial", action="store_true", help="find the molecules or chains that contain it")
    add("--same-size", action="store_true", help="only meshes of its length, width and height")
    add("--keep-orientation", action="store_true", help="do not turn or mirror a mesh")
    add("--chain", metavar="ID", help="only this chain of a protein")
    add("--range", type=residue_range, metavar="FIRST-LAST", help="only these residues")
    add_confidence_option(parser)
    add_column_options(parser)


def make_parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--table", required=True, help="as in SQL, with a schema if need be")
    common.add_argument(
        "-d",
        "--dbname",
        default="",
        help="database or connection string; PG* variables give the rest",
    )
    results = argparse.ArgumentParser(add_help=False, parents=[common])
    results.add_argument(
        "--within", type=number(math.inf), metavar="D", help="the largest distance"
    )
    results.add_argument("--format", choices=output.FORMATS, default="table")

    parser = argparse.ArgumentParser(
        prog="pgsimilarity", description="Similarity search of files in PostgreSQL."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    absent = "labels label_column smiles_column name_column chain range min_plddt image"
    parser.set_defaults(**dict.fromkeys(absent.split()))
    commands = parser.add_subparsers(dest="command", required=True)

    kinds = commands.add_parser("load", help="load or update files").add_subparsers(
        dest="kind", required=True
    )
    for name, kind in KINDS.items():
        add_load_options(
            kinds.add_parser(name, parents=[common], help=" ".join(kind.suffixes)), name
        )
    search = commands.add_parser("search", parents=[results], help="print the nearest rows")
    add_query_options(search, 10)
    search.add_argument("--image", type=Path, metavar="PNG", help="draw the query and its hits")
    add_query_options(
        commands.add_parser("classify", parents=[results], help="print their labels' votes"), 5
    )
    commands.add_parser(
        "duplicates", parents=[results], help="print groups of rows that are the same"
    )
    return parser
