"""CSV files as people save them, and the labels in them."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pgsimilarity.records import InputError, Problem, Record, Source, read_text

KEY_COLUMNS = ("name", "file", "path", "filename", "id")


@dataclass
class Table:
    columns: list[str]  # in lower case
    rows: list[tuple[int, list[str]]]  # each with its line number

    def find(self, names: Sequence[str]) -> int | None:
        """The place of the first of the names that is a column."""
        for name in map(str.lower, names):
            if self.columns.count(name) > 1:
                raise InputError(f'two columns are called "{name}"')
            if name in self.columns:
                return self.columns.index(name)
        return None

    def checked_rows(self) -> Iterator[tuple[str, list[str]] | Problem]:
        for line, cells in self.rows:
            if any(cells[len(self.columns) :]):
                yield Problem(
                    f"line {line}",
                    "it has more cells than the header; quote the one with the delimiter",
                )
            else:
                yield f"line {line}", cells + [""] * len(self.columns)


def read_table(path: Path, column: str) -> Table:
    """The header is the first row that names `column`, and it shows the delimiter."""
    lines = io.StringIO(read_text(path)).readlines()
    for start, line in enumerate(lines):
        for delimiter in "\t;,":
            header = [
                cell.strip().lower()
                for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if column.lower() not in header:
                continue
            reader = csv.reader(
                lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True
            )
            try:
                rows = [
                    (start + 1 + reader.line_num, [cell.strip() for cell in row]) for row in reader
                ]
            except csv.Error as error:
                raise InputError(f"line {start + 1 + reader.line_num}: {error}") from error
            return Table(
                header,
                [
                    row
                    for row in rows
                    if any(row[1]) and [cell.lower() for cell in row[1]] != header
                ],
            )
    raise InputError(f'no header row has a column "{column}"')


class Labels:
    """A label for each name. A file's name may be given with or without folders and suffixes."""

    def __init__(self, path: Path, column: str) -> None:
        self.by_key: dict[str, str] = {}
        self.used: set[str] = set()
        try:
            self.read(read_table(path, column), column)
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {error}") from error

    def read(self, table: Table, column: str) -> None:
        label_at = table.find([column])
        key_at = table.find([name for name in KEY_COLUMNS if name != column.lower()])
        if key_at is None or label_at is None:
            raise InputError(f"the names need a column called one of {', '.join(KEY_COLUMNS)}")
        for row in table.checked_rows():
            if isinstance(row, Problem):
                raise InputError(f"{row.place}: {row.cause}")
            place, cells = row
            key, label = cells[key_at].replace("\\", "/").removeprefix("./"), cells[label_at]
            if label and self.by_key.setdefault(key, label) != label:
                raise InputError(
                    f'{place}: "{key}" has two labels, "{self.by_key[key]}" and "{label}"'
                )

    def of(self, record: Record, source: Source) -> str | None:
        names = [record.name.replace("\\", "/")]
        if record.name == source.name:
            file = PurePosixPath(source.name.removesuffix(".gz"))
            names += [
                source.path.as_posix(),
                str(file),
                str(file.with_suffix("")),
                source.path.name,
                file.name,
                file.stem,
            ]
        key = next((name for name in names if name in self.by_key), None)
        if key is None:
            return None
        self.used.add(key)
        return self.by_key[key]

    def unused(self) -> list[str]:
        return [key for key in self.by_key if key not in self.used]
