"""Prints the speed table: each target beside its peer, with the answers checked."""

import sys

from bench import indexed, methods, shapes, structures, unindexed, writes
from bench.database import Database
from bench.datasets import MissingDataError, argument_parser
from bench.tables import print_header
from bench.timing import HEADER

TARGETS = {
    "S1": unindexed.set_pairs,
    "S2": unindexed.graph_pairs,
    "S3": unindexed.set_search,
    "S4": unindexed.vector_search,
    "S5": indexed.set_search,
    "S6": indexed.graph_search,
    "S7": indexed.vector_search,
    "S8": indexed.frequent_search,
    "S9": writes.builds,
    "S10": writes.inserts,
    "S11": writes.grown_index,
    "S12": shapes.covers,
    "turned": shapes.oriented_search,
    "loader": shapes.loader,
    "edit": structures.edit_distances,
    "SCOP": structures.protein_search,
    "auto": methods.choices,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("only", nargs="*", help=f"some of {', '.join(TARGETS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")

    database = Database()
    print_header(*HEADER)
    for target in arguments.only or TARGETS:
        try:
            for line in TARGETS[target](database, arguments.data):
                line.print(target)
        except MissingDataError as error:
            print(f"{target} skipped: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
