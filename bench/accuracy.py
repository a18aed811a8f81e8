"""Prints how often the searches find rows of the query's class."""

import sys

from bench.database import Database
from bench.datasets import MissingDataError, argument_parser
from bench.effectiveness import print_effectiveness
from bench.retrieval import print_graphs, print_meshes


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    for print_table in (print_effectiveness, print_meshes, print_graphs):
        try:
            print_table(Database(), data)
        except MissingDataError as error:
            print(f"skipped: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
