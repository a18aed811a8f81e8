"""What every reader gives, and the files it takes."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

Settings = dict[str, Any]


class InputError(Exception):
    """Something that the user can put right; the message says what."""


@dataclass
class Record:
    """One row to be. `values` are the parameters of its table layout's expressions."""

    name: str
    values: tuple[Any, ...]
    label: str | None = None
    place: str = ""  # where it is in a file of many, such as "line 7"


@dataclass
class Source:
    path: Path
    name: str  # the path from the folder that was given
    label_column: str | None = None


@dataclass
class Problem:
    place: str
    cause: str

    def describe(self, source: Source) -> str:
        return ": ".join(filter(None, [source.name, self.place, self.cause]))


Reader = Callable[[Source, Settings], Iterator[Record | Problem]]


@dataclass
class Kind:
    """A sort of file. `read` imports its field's libraries only when called."""

    suffixes: tuple[str, ...]
    read: Reader
    defaults: Settings = field(default_factory=dict)


def plain_name(path: Path) -> str:
    """In lower case, and without a .gz at the end."""
    return path.name.lower().removesuffix(".gz")


def open_bytes(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read()
    if not content.strip():
        raise InputError("the file is empty")
    return content


def read_text(path: Path) -> str:
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from error
    if "\0" in text:
        raise InputError("the file is not UTF-8 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def find_sources(paths: Sequence[Path], suffixes: tuple[str, ...]) -> list[Source]:
    """The files named, and those with a known suffix in the folders named, but no hidden ones."""
    sources: dict[Path, Source] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        found = {path: path.name}
        if path.is_dir():
            found = {
                file: file.relative_to(path).as_posix()
                for file in sorted(path.rglob("*"))
                if plain_name(file).endswith(suffixes)
                and not file.name.startswith(".")
                and not file.is_dir()
            }
        sources |= {file.resolve(): Source(file.resolve(), name) for file, name in found.items()}
    if not sources:
        raise InputError(f"found no file ending in {', '.join(suffixes)}")
    return list(sources.values())


def read_source(kind: Kind, source: Source, settings: Settings) -> Iterator[Record | Problem]:
    """The file's records, each name once. Whatever goes wrong with the file becomes a Problem."""
    names: dict[str, int] = {}
    is_empty = True
    try:
        if not plain_name(source.path).endswith(kind.suffixes):
            raise InputError(f"its name does not end in one of {', '.join(kind.suffixes)}")
        for item in kind.read(source, settings):
            is_empty = False
            if isinstance(item, Record):
                names[item.name] = count = names.get(item.name, 0) + 1
                item.name += f" #{count}" if count > 1 else ""
            yield item
        if is_empty:
            yield Problem("", "the file has no records")
    except ImportError:
        raise
    except Exception as error:  # The fields' parsers raise all sorts.
        known = isinstance(error, InputError | OSError)
        yield Problem(
            "", str(error) if known else f"damaged or truncated ({type(error).__name__}: {error})"
        )
