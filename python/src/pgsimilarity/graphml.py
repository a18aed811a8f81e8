"""GraphML as node-link graphs.

NetworkX's reader is not used, since it drops all graphs but the first, nested graphs and some
defaults, and takes the place at which yEd draws a node for an attribute.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pgsimilarity.records import InputError, Problem, Record, Source, check_count, read_bytes

BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long"), int),
    **dict.fromkeys(("float", "double"), lambda text: None if math.isnan(x := float(text)) else x),
    "boolean": lambda text: BOOLEANS[text.lower()],
}


def attributes(element: Element, keys: dict[str | None, Element]) -> dict[str, Any]:
    domain = element.tag.rpartition("}")[2]
    place = " ".join(filter(None, [domain, element.get("id")]))
    given = {
        name: key.find("{*}default")
        for name, key in keys.items()
        if key.get("for", "all") in (domain, "all")
    } | {data.get("key"): data for data in element.iterfind("{*}data")}
    values: dict[str, Any] = {}
    for name, data in given.items():
        if name not in keys:
            raise InputError(f'{place}: the key "{name}" is not declared')
        if data is None:
            continue
        key, text = keys[name].attrib, (data.text or "").strip()
        if "yfiles.type" in key:
            # Of a drawing, only the caption says what the node or edge is.
            if caption := data.findtext(f".//{{*}}{domain.title()}Label", "").strip():
                values.setdefault("label", caption)
        elif text:
            convert = TYPES.get(key.get("attr.type", ""), str)
            try:
                values[key.get("attr.name", key["id"])] = convert(text)
            except (KeyError, ValueError):
                raise InputError(f'{place}: "{text}" is not a valid {key["attr.type"]}') from None
    values.pop("id", None)  # a name for the element, not something to compare
    return values


def node_link(graph: Element, keys: dict[str | None, Element]) -> dict[str, Any]:
    """Nested graphs become part of the graph that holds them."""
    if graph.find(".//{*}hyperedge") is not None or graph.find(".//{*}locator") is not None:
        raise InputError("hyperedges, and locators of parts in other files, are not supported")
    nodes = [
        {"id": node.get("id")} | attributes(node, keys) for node in graph.iterfind(".//{*}node")
    ]
    edges, directions = [], set()
    for part in (graph, *graph.iterfind(".//{*}graph")):
        is_directed = part.get("edgedefault", graph.get("edgedefault")) == "directed"
        for edge in part.iterfind("{*}edge"):
            directions.add(BOOLEANS.get(edge.get("directed", ""), is_directed))
            ends = {end: edge.get(end) for end in ("source", "target")}
            data = attributes(edge, keys).items()
            edges.append(ends | {f"data.{k}" if k in ends else k: value for k, value in data})
        for tag in ("node", "edge"):
            if declared := part.get(f"parse.{tag}s"):
                check_count(f"{tag}s", len(part.findall(f"{{*}}{tag}")), int(declared))
    if len(directions) > 1:
        raise InputError("the graph has both directed and undirected edges")
    return {
        "directed": directions.pop() if edges else graph.get("edgedefault") == "directed",
        "graph": attributes(graph, keys),
        "nodes": nodes,
        "edges": edges,
    }


def read_graphml(source: Source) -> Iterator[Record | Problem]:
    try:
        root = ElementTree.fromstring(read_bytes(source.path).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}") from error
    keys = {key.get("id"): key for key in root.iterfind("{*}key")}
    graphs = root.findall("{*}graph")
    for number, graph in enumerate(graphs, 1):
        place = f"graph {number}" if len(graphs) > 1 else ""
        name = f"{source.path.name} {number}" if place else source.name
        try:
            yield Record(name, (node_link(graph, keys),), place=place)
        except InputError as error:
            yield Problem(place, str(error))
