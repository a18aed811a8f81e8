"""STEP files, which Open CASCADE meshes and places."""

import codecs
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pgsimilarity.records import InputError, read_bytes

# How far a mesh may stray from its file: as a share of an edge's length, and in radians
TOLERANCES = (0.01, 0.3)
STANDARD_STREAMS = (1, 2)


@contextmanager
def output_to(log: Path) -> Iterator[None]:
    """Redirects the file descriptors, since the CAD kernel prints its errors from C++."""
    saved = {stream: os.dup(stream) for stream in STANDARD_STREAMS}
    try:
        with log.open("wb") as file:
            for stream in saved:
                os.dup2(file.fileno(), stream)
        yield
    finally:
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


@contextmanager
def step_as_gltf(path: Path) -> Iterator[Path]:
    try:
        import cascadio
    except ModuleNotFoundError as error:
        raise InputError("STEP needs a CAD kernel; install pgsimilarity[step]") from error

    content = read_bytes(path).removeprefix(codecs.BOM_UTF8).lstrip()
    if b"ISO-10303-21;" not in content[:4096]:
        raise InputError("it does not begin with ISO-10303-21, so it is not a STEP file")
    if b"END-ISO-10303-21" not in content:
        raise InputError("the file is truncated: it has no END-ISO-10303-21")
    with tempfile.TemporaryDirectory() as folder:
        step, meshed, log = (Path(folder, name) for name in ("part.step", "part.glb", "log"))
        step.write_bytes(content)
        with output_to(log):
            cascadio.step_to_glb(str(step), str(meshed), *TOLERANCES, tol_relative=True)
        # The kernel would go on without the faces that need such an entity.
        if b"Unresolved Reference" in log.read_bytes():
            raise InputError("it refers to entities that are missing or cannot be parsed")
        if not meshed.exists():
            raise InputError("the CAD kernel found no solid or surface in it")
        yield meshed
