"""Node-link JSON, GraphML, and the text format of TU Dortmund's graph collections."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from pgsimilarity.graphml import read_graphml
from pgsimilarity.records import (
    InputError,
    Kind,
    Problem,
    Record,
    Settings,
    Source,
    plain_name,
    read_text,
)


def parse_json(text: str) -> Any:
    """Python and pandas write a missing number as NaN."""
    return json.loads(text, parse_constant=lambda name: None if name == "NaN" else float(name))


def with_links_by_id(graph: dict[str, Any]) -> dict[str, Any]:
    """NetworkX 1 and D3 give the ends of links as positions in the list of nodes."""
    try:
        ids = [node["id"] for node in graph["nodes"]]
        ends = [link[end] for link in graph["links"] for end in ("source", "target")]
    except (KeyError, TypeError):
        return graph
    # Only NetworkX 1 wrote the graph's own attributes as a list.
    is_old = isinstance(graph.get("graph"), list) or set(map(str, ids)).isdisjoint(map(str, ends))
    if is_old and all(isinstance(end, int) and 0 <= end < len(ids) for end in ends):
        for link in graph["links"]:
            link |= {end: ids[link[end]] for end in ("source", "target")}
    return graph


def json_record(graph: Any, name: str, place: str) -> Record | Problem:
    if not isinstance(graph, dict):
        return Problem(place, "a graph must be a JSON object")
    return Record(name, (with_links_by_id(graph),), place=place)


def read_json(source: Source) -> Iterator[Record | Problem]:
    """One graph, or a list of them."""
    try:
        content = parse_json(read_text(source.path))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from error
    if isinstance(content, list):
        for number, graph in enumerate(content, 1):
            yield json_record(graph, f"{source.path.name} {number}", f"graph {number}")
    else:
        yield json_record(content, source.name, "")


def read_json_lines(source: Source) -> Iterator[Record | Problem]:
    lines = [row for row in enumerate(read_text(source.path).split("\n"), 1) if row[1].strip()]
    for number, (line, text) in enumerate(lines, 1):
        try:
            yield json_record(parse_json(text), f"{source.path.name} {number}", f"line {line}")
        except json.JSONDecodeError as error:
            yield Problem(f"line {line}", f"not valid JSON: {error.msg}: column {error.colno}")


class Collection:
    """The files NAME_*.txt beside NAME_A.txt."""

    def __init__(self, source: Source) -> None:
        self.name = source.path.name[: plain_name(source.path).rindex("_a.txt")]
        self.edge_list = source.path

    def table(self, part: str, rows: int | None = None) -> Any:
        ending = self.edge_list.name[len(self.name) + len("_A") :]
        path = self.edge_list.with_name(f"{self.name}_{part}{ending}")
        if not path.exists() and rows is not None:
            return None
        try:
            table = np.loadtxt(io.StringIO(read_text(path)), delimiter=",", ndmin=2)
        except (InputError, ValueError) as error:
            raise InputError(f"{path.name}: {error}") from error
        if rows is not None and len(table) != rows:
            raise InputError(f"{path.name} has {len(table)} rows, not {rows}")
        return table

    def elements(self, domain: str, count: int) -> list[dict[str, Any]]:
        labels, numbers = (
            self.table(f"{domain}_labels", count),
            self.table(f"{domain}_attributes", count),
        )
        elements: list[dict[str, Any]] = [{} for _ in range(count)]
        for element, row in zip(elements, [] if labels is None else labels.tolist(), strict=False):
            element["label"] = ",".join(f"{value:.15g}" for value in row)
        for element, row in zip(
            elements, [] if numbers is None else numbers.tolist(), strict=False
        ):
            element["x"] = row
        return elements


def read_collection(source: Source) -> Iterator[Record]:
    files = Collection(source)
    graph_of = (files.table("graph_indicator")[:, 0].astype(int) - 1).tolist()
    pairs = [tuple(pair) for pair in files.table("A").astype(int).tolist()]
    if min(graph_of) < 0 or not 1 <= np.min(pairs) <= np.max(pairs) <= len(graph_of):
        raise InputError(
            f"graphs and nodes must be numbered from 1, and {files.name}_graph_indicator.txt"
            f" must have a row for each node; it has {len(graph_of)}"
        )
    graphs: list[dict[str, list[Any]]] = [
        {"nodes": [], "edges": []} for _ in range(max(graph_of) + 1)
    ]
    for number, node in enumerate(files.elements("node", len(graph_of)), 1):
        graphs[graph_of[number - 1]]["nodes"].append({"id": number} | node)
    # The format lists an edge in both directions, though not every collection does.
    listed = set(pairs)
    for (first, second), edge in zip(pairs, files.elements("edge", len(pairs)), strict=True):
        if first <= second or (second, first) not in listed:
            graphs[graph_of[first - 1]]["edges"].append({"source": first, "target": second} | edge)
    labels = files.table("graph_labels", len(graphs))
    for number, graph in enumerate(graphs, 1):
        label = None if labels is None else f"{labels[number - 1, 0]:.15g}"
        yield Record(f"{files.name} {number}", (graph,), label, f"graph {number}")


READERS = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".graphml": read_graphml,
    "_a.txt": read_collection,
}


def read(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    name = plain_name(source.path)
    return next(reader for suffix, reader in READERS.items() if name.endswith(suffix))(source)


KIND = Kind(
    tuple(READERS),
    read,
    {"weights": {}},
    companions=("_graph_indicator.txt", "_labels.txt", "_attributes.txt"),
)
