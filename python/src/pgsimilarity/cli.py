"""The command. It exits with 1 if some input could not be read, and with 2 if nothing was done."""

import argparse
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import psycopg

from pgsimilarity import hits, molecules, output, picture, search
from pgsimilarity.catalog import KINDS, Table, connect
from pgsimilarity.load import BAD_VALUE, error_text, load
from pgsimilarity.options import make_parser
from pgsimilarity.records import (
    InputError,
    Problem,
    Record,
    Source,
    find_sources,
    is_from_first_release,
    read_source,
)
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
# The kinds of table that an option of a query is for
OPTION_KINDS = {
    "image": ("meshes", "molecules"),
    "same_size": ("meshes",),
    "chain": ("proteins",),
    "range": ("proteins",),
    "min_plddt": ("proteins",),
}
SIGPIPE = 13  # which the signal module lacks on Windows


def with_options(sources: list[Source], arguments: argparse.Namespace) -> list[Source]:
    for source in sources:
        source.label_column = None if arguments.labels else arguments.label_column
        source.smiles_column, source.name_column = arguments.smiles_column, arguments.name_column
        source.chain, source.residue_range = arguments.chain, arguments.range
        source.min_plddt = arguments.min_plddt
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
    count, problems = load(table, arguments.kind, with_options(sources, arguments), given, labels)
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


def answer(table: Table, record: Record, arguments: argparse.Namespace, number: int) -> None:
    """`number` counts the queries from 1."""
    options = search.Options(
        arguments.k,
        arguments.within,
        arguments.partial,
        arguments.same_size,
        arguments.keep_orientation,
    )
    query = search.Search(table, record, options)
    if arguments.command == "classify":
        header, rows = ["label", "votes", "distance"], query.votes()
    else:
        found = hits.hits_of(query)
        header, rows = found.header, found.rows
        if arguments.image:
            stem = arguments.image.stem + (f"-{number}" if number > 1 else "")
            picture.draw(found.panels(), arguments.image.with_stem(stem))
    if arguments.format != "table":
        header, rows = ["query", *header], [{"query": record.name} | row for row in rows]
    elif record.place:
        print(f"# {record.name}")
    output.print_rows(arguments.format, header, rows, number == 1)


def check_query_options(table: Table, arguments: argparse.Namespace) -> None:
    for option, kinds in OPTION_KINDS.items():
        if getattr(arguments, option) and table.settings["kind"] not in kinds:
            raise InputError(f"--{option.replace('_', '-')} is only for {' and '.join(kinds)}")
    if arguments.partial and table.model.cap is None:
        raise InputError("--partial needs molecules or proteins, loaded with today's default model")
    if arguments.image and table.model.holds_graphs and table.model.cap is None:
        raise InputError("--image needs the molecules' SMILES, which this table does not keep")
    labelled = "SELECT 1 FROM {table} WHERE label IS NOT NULL LIMIT 1"
    if arguments.command == "classify" and not table.run(labelled).fetchall():
        raise InputError("the table has no labels; load it with --labels")


def queries(
    table: Table, arguments: argparse.Namespace
) -> Iterator[tuple[Source, Record | Problem]]:
    if not arguments.query.strip():
        raise InputError("the query is empty")
    path = Path(arguments.query)
    # Unlike Path's own method, this one accepts a SMILES that is too long for a file's name.
    if table.settings["kind"] == "molecules" and not os.path.exists(path):
        yield Source(path, ""), molecules.smiles_query(arguments.query.strip(), table.settings)
        return
    for source in with_options(find_sources([path], table.kind)[0], arguments):
        for item in read_source(table.kind, source, table.settings):
            yield source, item


def run_query(table: Table, arguments: argparse.Namespace) -> int:
    check_query_options(table, arguments)
    problems = answers = 0
    for source, item in queries(table, arguments):
        if isinstance(item, Record):
            place = item.place
            item.place = place or (source.name if os.path.isdir(arguments.query) else "")
            try:
                answer(table, item, arguments, answers + 1)
                answers += 1
                continue
            except BAD_VALUE as error:
                item = Problem(place, error_text(error))
        print(item.describe(source), file=sys.stderr)
        problems += 1
    if answers == 0:
        raise InputError("no query could be read")
    return problems


def run_duplicates(table: Table, arguments: argparse.Namespace) -> int:
    header = ["group", *search.COMMON_COLUMNS, *table.model.shown]
    output.print_rows(arguments.format, header, hits.duplicates(table, arguments.within), True)
    return 0


def run(table: Table, arguments: argparse.Namespace) -> int:
    """Returns the number of problems."""
    kind = table.settings.get("kind", "graphs")
    if kind != "graphs" and is_from_first_release(table.settings):
        print(
            f"{arguments.table} has the model of version 0.1; for better answers, load its files"
            f" into a new table: pgsimilarity load {kind} PATH --table NEW",
            file=sys.stderr,
        )
    if arguments.command == "load":
        return run_load(table, arguments)
    if not table.settings:
        raise InputError(f"table {arguments.table} does not exist; make it with pgsimilarity load")
    table.use_extension()
    return (run_duplicates if arguments.command == "duplicates" else run_query)(table, arguments)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = make_parser().parse_args(argv)
    # A refused value is reported with its file; psycopg's warning would only repeat it.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    try:
        with connect(arguments.dbname) as connection:
            problems = run(Table.open(connection, arguments.table), arguments)
        sys.stdout.flush()
        sys.exit(1 if problems else 0)
    except BrokenPipeError:
        # The reader, such as head, has quit. Flushing stdout on exit would fail again.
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
