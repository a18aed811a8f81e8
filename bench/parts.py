"""The command line of a benchmark that comes in named parts."""

import sys
from collections.abc import Callable, Iterable, Mapping

from bench.database import Database
from bench.datasets import DataFolder, MissingDataError, argument_parser


def run_parts(
    description: str | None,
    parts: Mapping[str, Callable[[Database, DataFolder], None]],
    usual: Iterable[str],
) -> None:
    """Runs the parts that the command line names, or else the usual ones."""
    parser = argument_parser(description)
    parser.add_argument("only", nargs="*", help=f"some of {', '.join(parts)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")

    database = Database()
    for name in arguments.only or usual:
        try:
            parts[name](database, arguments.data)
        except MissingDataError as error:
            print(f"{name} skipped: {error}", file=sys.stderr)
