"""The records that all readers yield, and finding and decoding their files."""

import gzip
import json
import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def is_from_first_release(settings: Settings) -> bool:
    """A table that version 0.1 created keeps its columns and its model."""
    return "version" not in settings


class InputError(Exception):
    """Something that the user can put right; the message says what."""


@dataclass
class Record:
    """The input for one row. `values` are the parameters of its model's `select`."""

    name: str
    values: tuple[Any, ...]
    label: str | None = None
    place: str = ""  # where it is in a file of many, such as "line 7"
    suffix: str = ""  # what may follow its file's name to name it, such as ":A" for a chain


@dataclass
class Source:
    path: Path
    name: str  # the path from the folder that was given
    label_column: str | None = None
    smiles_column: str | None = None
    name_column: str | None = None
    chain: str | None = None
    residue_range: tuple[int, int] | None = None
    min_plddt: float | None = None
    fault: str = ""  # why it cannot be searched, if it is a folder


@dataclass
class Problem:
    place: str
    cause: str

    def describe(self, source: Source) -> str:
        return ": ".join(filter(None, [source.name, self.place, self.cause]))


Reader = Callable[[Source, Settings], Iterator[Record | Problem]]


@dataclass
class Kind:
    """A sort of file. `read` imports the libraries that it needs only when called."""

    suffixes: tuple[str, ...]  # which may have wildcards
    read: Reader
    defaults: Settings = field(default_factory=dict)
    vague_suffixes: tuple[str, ...] = ()  # taken from a folder only if it has no other file to load
    companions: tuple[str, ...] = ()  # the suffixes of files that belong to another


def check_count(things: str, found: int, declared: int) -> None:
    if found != declared:
        fault = "is truncated" if found < declared else "has a wrong count"
        raise InputError(f"the file {fault}: it declares {declared} {things} and has {found}")


class UniqueNames:
    """Numbers the repeats of a name."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}

    def add(self, name: str) -> str:
        self.counts[name] = count = self.counts.get(name, 0) + 1
        return name if count == 1 else self.add(f"{name} #{count}")


def plain_name(path: Path) -> str:
    """Returns the file's name in lower case, and without a .gz at the end."""
    return path.name.lower().removesuffix(".gz")


def has_suffix(path: Path, suffixes: Sequence[str]) -> bool:
    return any(fnmatchcase(plain_name(path), f"*{suffix}") for suffix in suffixes)


def read_bytes(path: Path) -> bytes:
    content = path.read_bytes()
    if path.suffix.lower() == ".gz":
        content = gzip.decompress(content)
    if not content.strip():
        raise InputError("the file is empty")
    return content


def composed(text: str) -> str:
    """Names that look the same must be equal, despite macOS's accents and no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def to_json(value: object) -> str:
    """Avoids Unicode escapes, which a database in SQL_ASCII cannot expand."""
    return json.dumps(value, ensure_ascii=False)


def decode(content: bytes, errors: str = "strict") -> str:
    """The text, with a line feed at the end of each line."""
    try:
        text = content.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8; save the file as UTF-8") from error
    if "\0" in text.rstrip("\0"):
        raise InputError("the file has NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    return composed(text.rstrip("\0\x1a")).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, errors: str = "strict") -> str:
    return decode(read_bytes(path), errors)


def real_path(path: Path | str) -> Path:
    """Unlike Path.resolve, this accepts a loop of links."""
    return Path(os.path.realpath(path))


def walk(top: Path) -> tuple[list[Path], dict[Path, str]]:
    """The files below a folder, and the folders that cannot be searched, each with the cause.

    Links are followed, but each folder is searched once, and under its own name if it has one.
    """
    files: list[Path] = []
    faults: dict[Path, str] = {}
    root, seen = real_path(top), set()

    def report(error: OSError) -> None:
        faults[Path(error.filename)] = f"the folder cannot be read: {error.strerror}"

    for parent, folders, names in os.walk(top, onerror=report, followlinks=True):
        folder, real = Path(parent), real_path(parent)
        is_alias = real.is_relative_to(root) and real != root / folder.relative_to(top)
        if real in root.parents:
            faults[folder] = f"the link leads to a folder above {top}, so it is not followed"
        if is_alias or real in seen or folder in faults:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        files += [folder / name for name in names if not name.startswith(".")]
    return sorted(files), faults


def find_sources(
    paths: Sequence[Path], kind: Kind, labels: Path | None = None
) -> tuple[list[Source], list[Path]]:
    """The files named and those of the kind in the folders named, then the folders' other files.

    Hidden files are in neither list.
    """
    sources: dict[Path, Source] = {}
    others: set[Path] = set()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        found = {path: path.name}
        faults: dict[Path, str] = {}
        if path.is_dir():
            files, faults = walk(path)
            taken = [file for file in files if has_suffix(file, kind.suffixes)] or [
                file for file in files if has_suffix(file, kind.vague_suffixes)
            ]
            found = {file: file.relative_to(path).as_posix() for file in [*taken, *faults]}
            others |= {
                real_path(file)
                for file in files
                if not has_suffix(file, kind.companions)
                and "/." not in f"/{file.relative_to(path).as_posix()}"
            }
        for file, name in found.items():
            real = real_path(file)
            sources[real] = Source(
                real, str(path) if name == "." else name, fault=faults.get(file, "")
            )
    others -= sources.keys()
    if labels:
        sources.pop(labels.resolve(), None)
        others.discard(labels.resolve())
    if not sources:
        raise InputError(f"found no file ending in {', '.join(kind.suffixes)}")
    return list(sources.values()), sorted(others)


def read_source(kind: Kind, source: Source, settings: Settings) -> Iterator[Record | Problem]:
    """The file's records, each name once. Whatever goes wrong with the file becomes a Problem."""
    names = UniqueNames()
    is_empty = True
    try:
        if source.fault:
            raise InputError(source.fault)
        if not has_suffix(source.path, kind.suffixes + kind.vague_suffixes):
            raise InputError(f"its name does not end in one of {', '.join(kind.suffixes)}")
        for item in kind.read(source, settings):
            is_empty = False
            if isinstance(item, Record):
                item.name = names.add(item.name)
            yield item
        if is_empty:
            yield Problem("", "the file has no records")
    except ImportError:
        raise
    except (InputError, OSError, EOFError, ValueError, RuntimeError) as error:
        yield Problem("", str(error))
    except Exception as error:  # Third-party parsers raise exceptions of any type.
        yield Problem("", f"its reader failed with {type(error).__name__}: {error}")
