"""The command. It exits with 1 if some input could not be read, and with 2 if nothing was done."""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import psycopg

from pgsimilarity import picture, search
from pgsimilarity.catalog import KINDS, Table, connect
from pgsimilarity.load import error_text, load
from pgsimilarity.records import InputError, Problem, Record, find_sources, read_source
from pgsimilarity.tables import Labels

EXTRAS = {
    "trimesh": "meshes",
    "matplotlib": "image",
    "gemmi": "proteins",
    "freesasa": "proteins",
    "rdkit": "molecules",
    "networkx": "graphs",
}


def whole_number(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most}")
        return int(text)

    return parse


def weights(text: str) -> dict[str, float]:
    try:
        parsed = json.loads(text)
        if all(0 <= factor < 1e38 for factor in parsed.values()):
            return dict(parsed)
    except (AttributeError, TypeError, ValueError):
        pass
    raise argparse.ArgumentTypeError('must be JSON with factors from 0 up, like {"charge": 2}')


def make_parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--table", required=True, help="as in SQL, with a schema if need be")
    common.add_argument(
        "-d",
        "--dbname",
        default="",
        help="database or connection string; PG* variables give the rest",
    )
    parser = argparse.ArgumentParser(
        prog="pgsimilarity", description="Similarity search of files in PostgreSQL."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    kinds = commands.add_parser("load", help="load or update files").add_subparsers(
        dest="kind", required=True
    )
    for name, kind in KINDS.items():
        loader = kinds.add_parser(name, parents=[common], help=" ".join(kind.suffixes))
        loader.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
        loader.add_argument(
            "--labels", type=Path, metavar="CSV", help="with the columns name (or file) and label"
        )
        loader.add_argument(
            "--label-column",
            metavar="NAME",
            help="of that CSV, or of a SMILES table or an SDF file",
        )
        if name == "meshes":
            loader.add_argument("--resolution", type=whole_number(128), help="voxels a side (30)")
            loader.add_argument("--covers", type=whole_number(8192), help="boxes a part (7)")
            loader.add_argument(
                "--align",
                action="store_true",
                default=None,
                help="turn each part to its principal axes",
            )
        else:
            loader.add_argument(
                "--weights", type=weights, metavar="JSON", help="factors of attributes, by name"
            )
        if name == "proteins":
            loader.add_argument(
                "--residues", choices=("surface", "all"), help="the vertices (surface)"
            )

    for name, k, description in (
        ("search", 10, "print the nearest rows"),
        ("classify", 5, "print their labels' votes"),
    ):
        query = commands.add_parser(name, parents=[common], help=description)
        query.add_argument("file", type=Path, metavar="FILE")
        query.add_argument("-k", type=whole_number(2**31 - 1), default=k, help=f"neighbours ({k})")
        query.add_argument(
            "--keep-orientation", action="store_true", help="do not turn or mirror a mesh"
        )
        if name == "search":
            query.add_argument("--image", type=Path, metavar="PNG", help="draw a mesh and its hits")
    return parser


def run_load(table: Table, arguments: argparse.Namespace) -> int:
    kind = KINDS[arguments.kind]
    labels = arguments.labels and Labels(arguments.labels, arguments.label_column or "label")
    sources = [
        s
        for s in find_sources(arguments.paths, kind.suffixes)
        if not labels or s.path != arguments.labels.resolve()
    ]
    for source in sources:
        source.label_column = None if labels else arguments.label_column
    given = {
        key: getattr(arguments, key) for key in kind.defaults if getattr(arguments, key) is not None
    }
    count, problems = load(table, arguments.kind, sources, given, labels)
    if labels and (unused := labels.unused()):
        print(
            f'{arguments.labels}: {len(unused)} names match nothing loaded, such as "{unused[0]}"',
            file=sys.stderr,
        )
    print(
        f"Loaded {count} rows into {arguments.table}"
        + (f"; {problems} could not be read" if problems else "")
    )
    return problems


def print_rows(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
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


def answer(table: Table, record: Record, arguments: argparse.Namespace) -> None:
    if record.place:
        print(f"# {record.name}")
    if arguments.command == "classify":
        votes = search.votes(table, record, arguments.k, arguments.keep_orientation)
        if not votes:
            raise InputError("the table has no labels; load it with --labels")
        print_rows(("label", "votes", "distance"), votes)
        return
    hits = search.nearest(table, record, arguments.k, arguments.keep_orientation)
    print_rows(("distance", "name", "label"), [hit[:3] for hit in hits])
    if arguments.image:
        panels = [(f"{name}\n{distance:.4f}", Path(path)) for distance, name, _, path in hits]
        picture.draw([(f"{record.name}\nquery", arguments.file), *panels], arguments.image)


def run_query(table: Table, arguments: argparse.Namespace) -> int:
    if not table.settings:
        raise InputError(f"table {arguments.table} does not exist; make it with pgsimilarity load")
    if getattr(arguments, "image", None) and not table.holds_meshes:
        raise InputError("--image draws only meshes")
    table.use_extension()
    problems = 0
    for source in find_sources([arguments.file], table.kind.suffixes):
        for item in read_source(table.kind, source, table.settings):
            if isinstance(item, Problem):
                print(item.describe(source), file=sys.stderr)
                problems += 1
            else:
                item.place = item.place or (source.name if arguments.file.is_dir() else "")
                answer(table, item, arguments)
    return problems


def main(argv: Sequence[str] | None = None) -> None:
    arguments = make_parser().parse_args(argv)
    # A refused value is reported with its file; psycopg's warning would only repeat it.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    try:
        with connect(arguments.dbname) as connection:
            run = run_load if arguments.command == "load" else run_query
            sys.exit(1 if run(Table.open(connection, arguments.table), arguments) else 0)
    except ModuleNotFoundError as error:
        extra = EXTRAS.get(str(error.name).partition(".")[0])
        message = f"{error}; install pgsimilarity[{extra}]" if extra else str(error)
    except psycopg.Error as error:
        message = error_text(error)
    except (InputError, OSError) as error:
        message = str(error)
    print(f"pgsimilarity: {message}", file=sys.stderr)
    sys.exit(2)
