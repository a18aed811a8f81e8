"""The triangles of STL, OBJ, OFF and PLY files, checked against the counts that the files give.

The mesh libraries silently give another shape for some files. trimesh covers a concave face with
a fan, Assimp rounds coordinates to single precision, and potpourri3d fills a truncated file with
zeros. meshio refuses many sound files.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pgsimilarity.polygons import Points, triangulate
from pgsimilarity.records import InputError, check_count, decode, read_bytes, read_text

STL_HEADER_BYTES = 84
STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
PADDING = b"\0\t\n\r\x1a "

PLY_ORDERS: dict[str, Any] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# The format's other names, such as float32, mean the same to NumPy.
PLY_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2",
    "int": "i4", "uint": "u4", "float": "f4", "double": "f8",
}  # fmt: skip
PLY_USED = {"x": float, "y": float, "z": float, "vertex_indices": int, "vertex_index": int}
PLY_BLOCK_ROWS = 1024

# A property has a name and a type, and a list the type of its length before that.
Properties = list[tuple[str, list[Any]]]
Elements = list[tuple[str, int, Properties]]  # each with its name and count
Columns = defaultdict[tuple[str, str], list[Any]]  # by the names of the element and the property


def read_text_stl(text: str) -> Points:
    *facets, rest = re.split(r"end\s*loop", text.lower())
    if re.search(r"outer\s+loop", rest) or not re.search(r"end\s*solid", rest):
        raise InputError("the file is truncated or not STL: it does not end in endsolid")
    values: list[str] = []
    for number, facet in enumerate(facets, 1):
        words = facet.rpartition("loop")[2].split()
        if len(words) != 12 or facet.count("outer loop") > 1:
            raise InputError(f"facet {number}: it does not have three vertices of three numbers")
        del words[::4]
        values += words
    return np.array(values, dtype=np.float64).reshape(-1, 3, 3)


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


@contextmanager
def rows_of(text: str, first_line: int = 1) -> Iterator[Iterator[list[str]]]:
    """The words of each line that has any. A ValueError is blamed on the current line."""
    lines = text.split("\n")
    unread = iter(lines)
    try:
        yield filter(None, map(str.split, unread))
    except ValueError as error:
        left = len(list(unread))
        hint = "" if left else "; the line has no end, so the file may be truncated"
        raise InputError(f"line {first_line + len(lines) - left - 1}: {error}{hint}") from error


def numbers(words: list[str], count: int, kind: type) -> tuple[Any, ...]:
    if len(words) < count:
        raise ValueError("it has too few numbers")
    return tuple(map(kind, words[:count]))


def read_obj(path: Path) -> Points:
    text = re.sub("#.*", "", read_text(path, "replace"))
    # A backslash continues a line. Blank lines keep the numbers of the lines that follow.
    text = re.sub(
        r"\\ *\n(.*\\ *\n)*.*",
        lambda rest: re.sub(r"\\ *\n", " ", rest[0]) + "\n" * rest[0].count("\n"),
        text,
    )
    vertices, faces = [], []
    with rows_of(text) as rows:
        for keyword, *words in rows:
            if keyword == "v":
                vertices.append(numbers(words, 3, float))
            elif keyword == "f":
                corners = [int(word.partition("/")[0]) for word in words]
                faces.append([len(vertices) + at if at < 0 else at - 1 for at in corners])
            elif keyword == "surf":
                raise ValueError("free-form surfaces are not supported; export polygons")
    return triangulate(vertices, faces)


def read_off(path: Path) -> Points:
    text = re.sub("#.*", "", read_text(path, "replace"))
    # The counts may follow the keyword on its line, and in ModelNet even without a space.
    header = re.match(r"(?i)\s*((ST)?C?N?OFF\s*)?(?=\d+[ \t]+\d)", text)
    if not header:
        raise InputError("the file does not begin with OFF and the numbers of vertices and faces")
    with rows_of(text[header.end() :], header[0].count("\n") + 1) as rows:
        vertex_count, face_count = numbers(next(rows), 2, int)
        vertices = [numbers(words, 3, float) for words in islice(rows, vertex_count)]
        faces = [numbers(row[1:], int(row[0]), int) for row in rows if row[0].isdecimal()]
    check_count("vertices", len(vertices), vertex_count)
    check_count("faces", len(faces), face_count)
    return triangulate(vertices, faces)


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


def binary_columns(content: bytes, elements: Elements) -> Columns:
    body, columns = memoryview(content), Columns(list)
    for element, count, properties in elements:
        done = 0
        while len(rows := binary_block(body, properties, min(count - done, PLY_BLOCK_ROWS))):
            body, done = body[rows.nbytes :], done + len(rows)
            for name, _ in properties:
                columns[element, name] += rows[name].tolist()
        check_count(f"{element} elements", done, count)
    if b"\0" in bytes(body).strip(PADDING):
        raise InputError("the file has more elements than its header declares")
    return columns


def text_columns(text: str, first_line: int, elements: Elements) -> Columns:
    """A row is a line, on which MeshLab may put more values than it declares."""
    columns = Columns(list)
    with rows_of(text, first_line) as rows:
        for element, count, properties in elements:
            done = 0
            for words in islice(rows, count):
                done += 1
                for name, types in properties:
                    size = int(words.pop(0)) if len(types) > 1 and words else 1
                    values = numbers(words, size, PLY_USED.get(name, str))
                    columns[element, name].append(values if len(types) > 1 else values[0])
                    del words[:size]
            check_count(f"{element} elements", done, count)
        if next(rows, [""])[0].isdigit():
            raise InputError("the file has more elements than its header declares")
    return columns


def read_ply(path: Path) -> Points:
    content = read_bytes(path)
    end = re.search(rb"[\r\n]\s*end_header[ \t]*(\r\n|\n|\r)", content)
    header = decode(content[: end.end()], "replace") if end else ""
    layout = re.search(rf"(?m)^\s*format\s+({'|'.join(PLY_ORDERS)})", header)
    if not end or not layout:
        raise InputError("the file is truncated or not PLY: it lacks format or end_header")
    order, body = PLY_ORDERS[layout[1]], content[end.end() :]
    elements: Elements = []
    for keyword, *words in filter(None, map(str.split, header.split("\n"))):
        if keyword == "element":
            elements.append((words[0], int(words[1]), []))
        elif keyword == "property":
            types = [np.dtype(PLY_TYPES.get(word, word)) for word in words[:-1] if word != "list"]
            elements[-1][2].append((words[-1], [each.newbyteorder(order) for each in types]))
    if layout[1] == "ascii":
        columns = text_columns(decode(body), header.count("\n") + 1, elements)
    else:
        columns = binary_columns(body, elements)
    vertices = list(zip(*(columns["vertex", axis] for axis in "xyz"), strict=True))
    return triangulate(
        vertices, columns["face", "vertex_indices"] or columns["face", "vertex_index"]
    )
