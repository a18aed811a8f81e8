"""Tables in text files as people save them, and the labels in them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path, PurePosixPath

from pgsimilarity.records import InputError, Problem, Record, Source, composed, read_text

KEY_COLUMNS = ("name", "file", "path", "filename", "id")
DELIMITERS = "\t;,"
# No SMILES has a comma or a semicolon. The comma in a name such as 1,2-diol is no delimiter.
DELIMITED = re.compile(r"(?!#|.*\t)\S*(;|,(?![\dN][-,']))")
QUOTED = re.compile(r'"([^"]|"")*"')

# Extended SMILES have a second part between bars, which belongs to the word before it.
WORD = re.compile(r"\S+(?:[ \t]\|[^|]*\|)?")


Rows = list[tuple[int, list[str]]]  # each with its line number


@dataclass
class Table:
    titles: list[str]  # none if there is no header
    rows: Rows

    def __post_init__(self) -> None:
        """Drops empty rows, and the header where joining files has repeated it."""
        self.columns = [title.lower() for title in self.titles]
        self.rows = [
            (line, cells)
            for line, cells in self.rows
            if any(cells) and [cell.lower() for cell in cells] != self.columns
        ]

    def find(self, names: Sequence[str]) -> int | None:
        """The place of the first of the names that is a column."""
        for name in map(str.lower, names):
            if self.columns.count(name) > 1:
                raise InputError(f'two columns are called "{name}"')
            if name in self.columns:
                return self.columns.index(name)
        return None

    def chosen(self, option: str | None) -> int | None:
        """The place of the column that an option gives by its name, or by its number from 1."""
        if option is None:
            return None
        if (at := self.find([option])) is not None:
            return at
        if option.isdecimal() and any(0 < int(option) <= len(cells) for _, cells in self.rows):
            return int(option) - 1
        raise InputError(f'there is no column "{option}"')

    def checked_rows(self) -> Iterator[tuple[str, list[str]] | Problem]:
        for line, cells in self.rows:
            if self.columns and any(cells[len(self.columns) :]):
                yield Problem(
                    f"line {line}",
                    "it has more cells than the header; quote the one with the delimiter",
                )
            else:
                yield f"line {line}", cells + [""] * len(self.columns)


def split_csv(lines: list[str], delimiter: str, start: int) -> Rows:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [(start + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {start + reader.line_num}: {error}") from error


def read_csv(path: Path, *tests: Callable[[str], object]) -> Table:
    """The header shows the delimiter. It is the first row with a cell that passes the first test,
    or else the second."""
    lines = io.StringIO(read_text(path)).readlines()
    for is_wanted, (start, line), delimiter in product(tests, enumerate(lines), DELIMITERS):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        header = [cell.strip() for cell in cells]
        if any(is_wanted(cell.lower()) for cell in header):
            return Table(header, split_csv(lines, delimiter, start + 1))
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    # A first line such as "sep=;" tells Excel the delimiter.
    return Table([], split_csv(lines, delimiter, int("".join(lines[:1]).startswith("sep="))))


def has_delimiters(path: Path) -> bool:
    """Whether commas or semicolons separate the cells of the first line, or of most lines."""
    lines = filter(str.strip, read_text(path).split("\n", 100)[:100])
    found = [bool(DELIMITED.match(line)) for line in lines]
    return any(found[:1]) or 2 * sum(found) > len(found)


def split_tabs(line: str) -> list[str]:
    """Spreadsheets put some cells in quotes."""
    cells = map(str.strip, line.split("\t"))
    return [cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell for cell in cells]


def split_words(line: str, has_two_cells: bool) -> list[str]:
    """Tabs separate cells, or else spaces do. The second of two cells may hold spaces."""
    words = WORD.findall(line)
    if not words or words[0].startswith("#"):
        return []
    if has_two_cells:
        return [words[0].strip('"'), *split_tabs(line.strip()[len(words[0]) :].strip())]
    return split_tabs(line) if "\t" in line.strip() else words


def read_words(path: Path, is_wanted: Callable[[str], object], has_two_cells: bool) -> Table:
    """A table separated by white space. Its header is a row with a wanted cell: the first row,
    or the first with tabs, which may be below a title."""
    lines = read_text(path).split("\n")
    start, header = 0, []
    for mark in ("\t", ""):
        for number, line in enumerate(lines):
            if mark in line.strip() and (cells := split_words(line, False)):
                if any(is_wanted(cell.lower()) for cell in cells):
                    start, header = number, cells
                break
    if header:
        has_two_cells = len(header) <= 2 and bool(is_wanted(header[0].lower()))
    rows = [
        (number, split_words(line, has_two_cells))
        for number, line in enumerate(lines[start:], start + 1)
        if line.lower().split() != [cell.lower() for cell in header]
    ]
    return Table(header if len(header) > 1 else [], rows)


class Labels:
    """A label for each name. A file's name may be given with or without folders and suffixes."""

    def __init__(self, path: Path, column: str) -> None:
        self.by_key: dict[str, str] = {}
        self.used: set[str] = set()
        try:
            self.read(read_csv(path, lambda cell: cell == column.lower()), column)
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {error}") from error

    def read(self, table: Table, column: str) -> None:
        label_at = table.find([column])
        key_at = table.find([name for name in KEY_COLUMNS if name != column.lower()])
        if label_at is None:
            raise InputError(f'no header row has a column "{column}"')
        if key_at is None:
            raise InputError(f"the names need a column called one of {', '.join(KEY_COLUMNS)}")
        for row in table.checked_rows():
            if isinstance(row, Problem):
                raise InputError(f"{row.place}: {row.cause}")
            place, cells = row
            key, label = cells[key_at].replace("\\", "/").removeprefix("./"), cells[label_at]
            if label and not key:
                key = f"(no name, {place})"
            if label and self.by_key.setdefault(key, label) != label:
                raise InputError(
                    f'{place}: "{key}" has two labels, "{self.by_key[key]}" and "{label}"'
                )
        if not self.by_key:
            raise InputError(f'the column "{column}" has no labels')

    def of(self, record: Record, source: Source) -> str | None:
        names = [record.name.replace("\\", "/")]
        if record.name.removesuffix(record.suffix) == source.name:
            file = PurePosixPath(source.name.removesuffix(".gz"))
            files = [
                source.name,
                source.path.as_posix(),
                str(file),
                str(file.with_suffix("")),
                source.path.name,
                file.name,
                file.stem,
            ]
            names += [name + suffix for suffix in (record.suffix, "") for name in files]
        key = next((name for name in map(composed, names) if name in self.by_key), None)
        if key is None:
            return None
        self.used.add(key)
        return self.by_key[key]

    def unused(self) -> list[str]:
        return [key for key in self.by_key if key not in self.used]
