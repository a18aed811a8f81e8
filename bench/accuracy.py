"""Prints how often the searches find rows of the query's class."""

from bench import chains, compounds, turned_parts
from bench.effectiveness import print_effectiveness
from bench.parts import run_parts
from bench.retrieval import print_graphs, print_meshes

PARTS = {
    "parts": turned_parts.print_accuracy,
    "molecules": compounds.print_accuracy,
    "proteins": chains.print_accuracy,
    "n-match": print_effectiveness,
    "covers": print_meshes,
    "graphs": print_graphs,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS, PARTS)
