"""The triangles of STL, OBJ, OFF and PLY files, checked against the counts that the files give.

The general mesh libraries return what they can of a damaged file, and skip lines of a sound one
that they do not expect. Either way the part silently becomes another shape.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pgsimilarity.polygons import UNKNOWN_VERTEX, Points, cut_faces, first_unknown, triangulate
from pgsimilarity.records import InputError, check_count, decode, read_bytes

STL_HEADER_BYTES = 84
STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
PADDING = b"\0\t\n\r\x1a "

PLY_ORDERS: dict[str, Any] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# The format's other names, such as float32, mean the same to NumPy.
PLY_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2",
    "int": "i4", "uint": "u4", "float": "f4", "double": "f8",
}  # fmt: skip
PLY_CORNERS = ("vertex_indices", "vertex_index")
PLY_BLOCK_ROWS = 1024

# A property has a name and a type, and a list the type of its length before that.
Properties = list[tuple[str, list[Any]]]
Elements = list[tuple[str, int, Properties]]  # each with its name and count


def read_text_stl(text: str) -> Points:
    *facets, rest = re.split(r"end\s*loop", text.lower())
    if re.search(r"outer\s+loop", rest) or not re.search(r"end\s*solid", rest):
        raise InputError("the file is truncated or not STL: it does not end in endsolid")
    numbers: list[str] = []
    for number, facet in enumerate(facets, 1):
        words = facet.rpartition("loop")[2].split()
        if len(words) != 12 or facet.count("outer loop") > 1:
            raise InputError(f"facet {number}: it does not have three vertices of three numbers")
        del words[::4]
        numbers += words
    return np.array(numbers, dtype=np.float64).reshape(-1, 3, 3)


def read_stl(path: Path) -> Points:
    content = read_bytes(path)
    # Binary files often begin with "solid" too, and some text files pad their name with NULs.
    start = content[:1024].replace(b"\0", b"")
    if b"\0" not in content or re.search(rb"(?i)outer\s+loop\s+vertex", start):
        return read_text_stl(decode(content.replace(b"\0", b""), "replace"))
    body = content[STL_HEADER_BYTES:]
    held, odd_bytes = divmod(len(body), STL_FACET.itemsize)
    # A program that writes to a stream cannot go back to fill in the count.
    count = int.from_bytes(content[80:STL_HEADER_BYTES], "little") or held + (odd_bytes > 0)
    surplus = body[count * STL_FACET.itemsize :].strip(PADDING)
    if held < count or (not odd_bytes and b"\0" in surplus):
        check_count("facets", held, count)
    return np.frombuffer(body, STL_FACET, count)["corners"].astype(np.float64)


def lines_of_words(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Comments and blank lines are left out. A backslash continues a line."""
    words: list[str] = []
    for number, line in enumerate(decode(read_bytes(path), "replace").split("\n"), 1):
        code = line.partition("#")[0].rstrip()
        words += code.removesuffix("\\").split()
        if words and not code.endswith("\\"):
            yield number, words
            words = []


def point(words: Sequence[str]) -> tuple[float, float, float]:
    if len(words) < 3:
        raise ValueError("a vertex needs three coordinates")
    return float(words[0]), float(words[1]), float(words[2])


def read_obj(path: Path) -> Points:
    vertices: list[tuple[float, float, float]] = []
    faces = []
    for number, (keyword, *words) in lines_of_words(path):
        try:
            if keyword == "v":
                vertices.append(point(words))
            elif keyword == "f":
                corners = [int(word.partition("/")[0]) for word in words]
                faces.append([len(vertices) + at if at < 0 else at - 1 for at in corners])
            elif keyword == "surf":
                raise ValueError("free-form surfaces are not supported; export polygons")
        except ValueError as error:
            raise InputError(f"line {number}: {error}") from error
    return triangulate(vertices, faces)


def columns_of(lines: list[str], places: Sequence[int], columns: range, kind: type) -> Any:
    """Some columns of the lines at these places, by NumPy's parser, which is written in C."""
    try:
        return np.loadtxt([lines[at] for at in places], kind, usecols=columns, ndmin=2)
    except (ValueError, OverflowError) as error:
        if len(places) == 1:
            raise InputError(f"line {places[0] + 1}: it needs {columns.stop} numbers") from error
    halves = places[: len(places) // 2], places[len(places) // 2 :]
    return np.concatenate([columns_of(lines, half, columns, kind) for half in halves])


def read_off(path: Path) -> Points:
    lines = re.sub("#.*", "", decode(read_bytes(path), "replace")).split("\n")
    places = [at for at, line in enumerate(lines) if line.strip()]
    # The counts may follow the keyword on its line, and in ModelNet even without a space.
    header = re.match(
        r"(?i)(?:(?:ST)?C?N?OFF\s*)?(\d+) (\d+).*",
        "\n".join(" ".join(lines[at].split()) for at in places[:2]),
    )
    if not header:
        raise InputError("the file does not begin with OFF and the numbers of vertices and faces")
    rows = places[header[0].count("\n") + 1 :]
    vertex_count, face_count = int(header[1]), int(header[2])
    check_count("vertices", len(rows[:vertex_count]), vertex_count)
    by_size = defaultdict(list)
    for at in rows[vertex_count:]:
        if (size := lines[at].split(None, 1)[0]).isdecimal():
            by_size[size].append(at)
    check_count("faces", sum(map(len, by_size.values())), face_count)
    if not vertex_count or not face_count:
        return np.empty((0, 3, 3))
    vertices = columns_of(lines, rows[:vertex_count], range(3), float)
    parts = []
    for size, group in by_size.items():
        if not 3 <= int(size) < len(lines[group[0]]):
            raise InputError(f"line {group[0] + 1}: it cannot be a face of {size} corners")
        corners = columns_of(lines, group, range(1, int(size) + 1), int)
        if (bad := first_unknown(vertices, corners)) is not None:
            raise InputError(f"line {group[bad] + 1}: it {UNKNOWN_VERTEX}")
        parts.append(cut_faces(vertices, corners))
    return np.concatenate(parts)


def binary_block(body: memoryview, properties: Properties, most: int) -> Any:
    """The first rows of an element, for as long as their lists have the lengths of the first."""
    fields: list[Any] = []
    lengths = {}
    for name, (*length_type, value_type) in properties:
        shape: tuple[int, ...] = ()
        if length_type:
            fields.append((f"{name} length", length_type[0]))
            if len(body) >= np.dtype(fields).itemsize:
                shape = (int(np.frombuffer(body, fields, 1)[0][-1]),)
                lengths[f"{name} length"] = shape[0]
        fields.append((name, value_type, shape))
    rows = np.frombuffer(body, fields, min(most, len(body) // np.dtype(fields).itemsize))
    for name, length in lengths.items():
        rows = rows[: np.argmax(np.append(rows[name] != length, True))]
    return rows


def binary_values(content: bytes, elements: Elements) -> Iterator[tuple[str, str, list[Any]]]:
    body = memoryview(content)
    for element, count, properties in elements:
        done = 0
        while len(rows := binary_block(body, properties, min(count - done, PLY_BLOCK_ROWS))):
            body, done = body[rows.nbytes :], done + len(rows)
            yield from ((element, name, rows[name].tolist()) for name, _ in properties)
        check_count(f"{element} elements", done, count)
    if b"\0" in bytes(body).strip(PADDING):
        raise InputError("the file has more elements than its header declares")


def text_values(content: bytes, elements: Elements) -> Iterator[tuple[str, str, list[Any]]]:
    """A row is a line, on which MeshLab may put more values than it declares."""
    lines = filter(None, map(str.split, decode(content).split("\n")))
    for element, count, properties in elements:
        done = 0
        for done, words in enumerate(islice(lines, count), 1):
            for name, types in properties:
                is_list = len(types) > 1
                size = int(words.pop(0)) if is_list and words else 1
                if len(words) < size:
                    raise InputError(f"{element} {done}: the line is truncated before {name} ends")
                yield (
                    element,
                    name,
                    [list(map(int, words[:size]))] if name in PLY_CORNERS else words[:size],
                )
                del words[:size]
        check_count(f"{element} elements", done, count)
    if next(lines, [""])[0].isdigit():
        raise InputError("the file has more elements than its header declares")


def read_ply(path: Path) -> Points:
    content = read_bytes(path)
    end = re.search(rb"[\r\n]\s*end_header[ \t]*(\r\n|\n|\r)", content)
    header = decode(content[: end.start()], "replace") if end else ""
    layout = re.search(rf"(?m)^\s*format\s+({'|'.join(PLY_ORDERS)})", header)
    if not end or not layout:
        raise InputError("the file is truncated or not PLY: it lacks format or end_header")
    order = PLY_ORDERS[layout[1]]
    elements: Elements = []
    for keyword, *words in filter(None, map(str.split, header.split("\n"))):
        if keyword == "element":
            elements.append((words[0], int(words[1]), []))
        elif keyword == "property":
            types = [np.dtype(PLY_TYPES.get(word, word)) for word in words[:-1] if word != "list"]
            elements[-1][2].append((words[-1], [each.newbyteorder(order) for each in types]))
    columns: dict[tuple[str, str], list[Any]] = {
        **{("vertex", axis): [] for axis in "xyz"},
        **{("face", name): [] for name in PLY_CORNERS},
    }
    read_values = text_values if layout[1] == "ascii" else binary_values
    for element, name, values in read_values(content[end.end() :], elements):
        columns.get((element, name), []).extend(values)
    x, y, z, *faces = columns.values()
    return triangulate(list(zip(x, y, z, strict=True)), max(faces, key=len))
