"""The embeddings that `make embeddings` puts into the folder that EMBEDDINGS names."""

import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


class MissingDataError(Exception):
    pass


@dataclass
class Sets:
    vectors: Floats
    offsets: NDArray[np.integer[Any]]

    @staticmethod
    def of(sets: list[Floats]) -> "Sets":
        """Leaves out the empty ones."""
        kept = [vectors for vectors in sets if len(vectors)]
        return Sets(np.vstack(kept), np.cumsum([0, *map(len, kept)]))

    def split(self) -> list[Floats]:
        return [self.vectors[first:end] for first, end in pairwise(self.offsets)]


def path_of(name: str) -> Path:
    return Path(os.environ["EMBEDDINGS"]) / f"{name}.npz"


def save(name: str, content: Floats | Sets) -> None:
    path_of(name).parent.mkdir(parents=True, exist_ok=True)
    np.savez(path_of(name), **vars(content) if isinstance(content, Sets) else {"vectors": content})


def read(name: str) -> Any:
    if not path_of(name).is_file():
        raise MissingDataError(f"{path_of(name)} is missing; make it with `make embeddings`")
    return np.load(path_of(name))


def vectors(name: str) -> Floats:
    return np.asarray(read(name)["vectors"], np.float32)


def sets(name: str) -> list[Floats]:
    return Sets(**read(name)).split()
