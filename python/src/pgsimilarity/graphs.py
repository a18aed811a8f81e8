"""Node-link JSON, GraphML, and the text format of TU Dortmund's graph collections."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from pgsimilarity.records import (
    InputError,
    Kind,
    Problem,
    Record,
    Settings,
    Source,
    plain_name,
    read_bytes,
    read_text,
)


def read_json(source: Source) -> Iterator[Record | Problem]:
    """One graph, a list of them, or in a .jsonl file one a line."""
    text = read_text(source.path)
    try:
        if plain_name(source.path).endswith(".jsonl"):
            content = [json.loads(line) for line in text.split("\n") if line.strip()]
        else:
            content = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from error
    is_list = isinstance(content, list)
    for number, graph in enumerate(content if is_list else [content], 1):
        name = f"{source.path.name} {number}" if is_list else source.name
        place = f"graph {number}" if is_list else ""
        if isinstance(graph, dict):
            yield Record(name, (graph,), place=place)
        else:
            yield Problem(place, "a graph must be a JSON object")


def read_graphml(source: Source) -> Iterator[Record]:
    import networkx

    graph = networkx.read_graphml(io.BytesIO(read_bytes(source.path)))
    for _, attributes in graph.nodes(data=True):
        attributes.update(graph.graph.get("node_default", {}) | attributes)
    for *_, attributes in graph.edges(data=True):
        attributes.pop("id", None)  # GraphML's name for the edge, not something to compare
        attributes.update(graph.graph.get("edge_default", {}) | attributes)
    yield Record(source.name, (networkx.node_link_data(graph, edges="edges"),))


class Collection:
    """The files NAME_*.txt beside NAME_A.txt."""

    def __init__(self, source: Source) -> None:
        self.name = source.path.name[: plain_name(source.path).rindex("_a.txt")]
        self.edge_list = source.path

    def table(self, part: str, rows: int | None = None) -> Any:
        path = self.edge_list.with_name(self.edge_list.name.replace("_A.txt", f"_{part}.txt"))
        if not path.exists() and rows is not None:
            return None
        table = np.loadtxt(io.StringIO(read_text(path)), delimiter=",", ndmin=2)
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


def read(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    if plain_name(source.path).endswith("_a.txt"):
        return read_collection(source)
    return (
        read_graphml(source) if plain_name(source.path).endswith(".graphml") else read_json(source)
    )


KIND = Kind((".json", ".jsonl", ".graphml", "_a.txt"), read, {"weights": {}})
