"""The command. It exits with 1 if some input could not be read, and with 2 if nothing was done."""

import argparse
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import psycopg

from pgsimilarity import output, picture, search
from pgsimilarity.catalog import KINDS, Table, connect
from pgsimilarity.load import BAD_VALUE, error_text, load
from pgsimilarity.records import InputError, Problem, Record, Source, find_sources, read_source
from pgsimilarity.tables import Labels

EXTRAS = {
    "lxml": "meshes",
    "mapbox_earcut": "meshes",
    "networkx": "meshes",
    "trimesh": "meshes",
    "matplotlib": "image",
    "gemmi": "proteins",
    "rdkit": "molecules",
}
SIGPIPE = 13  # which the signal module lacks on Windows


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


def add_column_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--smiles-column", metavar="COLUMN", help="a name, or a number from 1")
    parser.add_argument(
        "--name-column", metavar="COLUMN", help="the same, or a field of an SDF file"
    )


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
    parser.set_defaults(
        labels=None, label_column=None, smiles_column=None, name_column=None, image=None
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
        if name == "molecules":
            add_column_options(loader)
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
        query.add_argument("--format", choices=output.FORMATS, default="table")
        add_column_options(query)
        if name == "search":
            query.add_argument("--image", type=Path, metavar="PNG", help="draw a mesh and its hits")
    return parser


def with_columns(sources: list[Source], arguments: argparse.Namespace) -> list[Source]:
    for source in sources:
        source.label_column = None if arguments.labels else arguments.label_column
        source.smiles_column, source.name_column = arguments.smiles_column, arguments.name_column
    return sources


def describe_skipped(files: Sequence[Path]) -> str:
    suffixes = sorted({file.suffix.lower() or "none" for file in files})
    shown = ", ".join(suffixes[:5] + ["..."] * (len(suffixes) > 5))
    return f"; {len(files)} skipped for their suffix ({shown})" if files else ""


def run_load(table: Table, arguments: argparse.Namespace) -> int:
    kind = KINDS[arguments.kind]
    if arguments.label_column and not arguments.labels and arguments.kind != "molecules":
        raise InputError(f"--label-column needs --labels, since {arguments.kind} have no columns")
    labels = arguments.labels and Labels(arguments.labels, arguments.label_column or "label")
    sources, skipped = find_sources(arguments.paths, kind, arguments.labels)
    given = {
        key: getattr(arguments, key) for key in kind.defaults if getattr(arguments, key) is not None
    }
    count, problems = load(table, arguments.kind, with_columns(sources, arguments), given, labels)
    if labels and (unused := labels.unused()):
        print(
            f'{arguments.labels}: {len(unused)} names match nothing loaded, such as "{unused[0]}"',
            file=sys.stderr,
        )
    print(
        f"Loaded {count} rows into {arguments.table}"
        + (f"; {problems} could not be read" if problems else "")
        + describe_skipped(skipped)
    )
    return problems


def answer(table: Table, record: Record, arguments: argparse.Namespace, is_first: bool) -> None:
    if arguments.command == "classify":
        header = ["label", "votes", "distance"]
        rows = search.votes(table, record, arguments.k, arguments.keep_orientation)
        if not rows:
            raise InputError("the table has no labels; load it with --labels")
    else:
        header = search.hit_columns(table)
        rows = search.nearest(table, record, arguments.k, arguments.keep_orientation)
    with_query = [(record.name, *row) for row in rows]
    if arguments.format == "csv":
        output.print_csv([("query", *header), *with_query] if is_first else with_query)
    elif arguments.format == "json":
        output.print_json(("query", *header), with_query)
    else:
        if record.place:
            print(f"# {record.name}")
        output.print_table(header[:3], [row[:3] for row in rows])
    if arguments.image:
        panels = [(f"{name}\n{distance:.4f}", Path(path)) for distance, name, _, path, *_ in rows]
        picture.draw([(f"{record.name}\nquery", arguments.file), *panels], arguments.image)


def run_query(table: Table, arguments: argparse.Namespace) -> int:
    if not table.settings:
        raise InputError(f"table {arguments.table} does not exist; make it with pgsimilarity load")
    if arguments.image and not table.holds_meshes:
        raise InputError("--image draws only meshes")
    table.use_extension()
    problems = answers = 0
    for source in with_columns(find_sources([arguments.file], table.kind)[0], arguments):
        for item in read_source(table.kind, source, table.settings):
            if isinstance(item, Record):
                place = item.place
                item.place = place or (source.name if arguments.file.is_dir() else "")
                try:
                    answer(table, item, arguments, answers == 0)
                    answers += 1
                    continue
                except BAD_VALUE as error:
                    item = Problem(place, error_text(error))
            print(item.describe(source), file=sys.stderr)
            problems += 1
    if answers == 0:
        raise InputError("no query could be read")
    return problems


def main(argv: Sequence[str] | None = None) -> None:
    arguments = make_parser().parse_args(argv)
    # A refused value is reported with its file; psycopg's warning would only repeat it.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    try:
        with connect(arguments.dbname) as connection:
            run = run_load if arguments.command == "load" else run_query
            problems = run(Table.open(connection, arguments.table), arguments)
        sys.stdout.flush()
        sys.exit(1 if problems else 0)
    except BrokenPipeError:
        # The reader, such as head, has enough. Python would complain as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + SIGPIPE)
    except ModuleNotFoundError as error:
        extra = EXTRAS.get(str(error.name).partition(".")[0])
        message = f"{error}; install pgsimilarity[{extra}]" if extra else str(error)
    except psycopg.Error as error:
        message = error_text(error)
    except (InputError, OSError, UnicodeError) as error:
        message = str(error)
    print(f"pgsimilarity: {message}", file=sys.stderr)
    sys.exit(2)
