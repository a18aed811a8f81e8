"""SMILES and SDF files as records, through RDKit."""

import re
from collections.abc import Iterator
from typing import Any

from pgsimilarity.chemistry import element_graph, parent_of, parse, parse_smiles, typed_graph
from pgsimilarity.records import (
    InputError,
    Kind,
    Problem,
    Record,
    Settings,
    Source,
    UniqueNames,
    has_suffix,
    is_from_first_release,
    read_text,
)
from pgsimilarity.tables import Table, has_delimiters, read_csv, read_words

CSV_SUFFIXES, SDF_SUFFIXES = (".csv", ".tsv"), (".sdf", ".mol")

SDF_FIELD = re.compile(r"^>.*?<(.*)>.*\n((?:(?!>.*<).+\n)*)", re.MULTILINE)
# The three lines above the counts may be blank, and so may stray lines above those.
SDF_HEADER = re.compile(r"(?:.*\n){0,3}(?=[ \d]{6}.*V[23]000\n)")


def molecule_values(
    molecule: Any, smiles: str | None, fields: dict[str, str], settings: Settings
) -> tuple[Any, ...]:
    """`smiles` is None for a molecule that was not given as one."""
    from rdkit import Chem

    if is_from_first_release(settings):
        return (element_graph(molecule),)
    graph = typed_graph(parent_of(molecule), settings["weights"])
    return graph, smiles or Chem.MolToSmiles(molecule), fields


def smiles_query(smiles: str, settings: Settings) -> Record:
    try:
        return Record(smiles, molecule_values(parse_smiles(smiles), smiles, {}, settings))
    except InputError as error:
        raise InputError(f'"{smiles}" is neither a file nor valid SMILES: {error}') from error


def column_hint(cells: list[str]) -> str:
    for number, cell in enumerate(cells, 1):
        try:
            parse_smiles(cell)
        except InputError:
            continue
        return f"; if column {number} has the SMILES, give --smiles-column {number}"
    return ""


def find_columns(table: Table, source: Source) -> tuple[int, int | None, int | None]:
    """The places of the SMILES, the name and the label."""
    smiles_at = table.chosen(source.smiles_column)
    if smiles_at is None:
        found = [at for at, name in enumerate(table.columns) if "smiles" in name]
        if len(found) > 1 and "smiles" not in table.columns:
            names = ", ".join(table.columns[at] for at in found)
            raise InputError(f"choose among the columns {names} with --smiles-column")
        smiles_at = table.find(["smiles", *(table.columns[at] for at in found)]) or 0
    name_at = table.chosen(source.name_column)
    if name_at is None:
        others = [name for name in table.columns if re.search(r"(\b|_)(name|c?id)$", name)]
        name_at = table.find(["name", "id", *others])
    if name_at is None and not (table.columns and has_suffix(source.path, CSV_SUFFIXES)):
        name_at = 0 if smiles_at else 1
    label_at = table.chosen(source.label_column) if source.label_column else table.find(["label"])
    return smiles_at, name_at, label_at


def read_smiles_table(source: Source) -> Table:
    is_numbered = (source.smiles_column or "").isdecimal()
    wanted = "smiles" if is_numbered else (source.smiles_column or "smiles").lower()
    # The column may have a longer name, as canonical_smiles is.
    is_similar = re.compile(rf"[a-z_ .-]*{re.escape(wanted)}[a-z_ ()]*").fullmatch
    is_csv = has_suffix(source.path, CSV_SUFFIXES)
    if not is_csv and not has_delimiters(source.path):
        # Unless columns are asked for, all that follows the SMILES on a line is the name.
        is_plain = source.smiles_column in (None, "1") and not source.name_column
        return read_words(source.path, is_similar, is_plain and not source.label_column)
    table = read_csv(source.path, lambda cell: cell == wanted, is_similar)
    if not table.columns and not is_numbered and (is_csv or source.smiles_column):
        raise InputError(
            f'no header row has a column "{wanted}"; give the name or the number of the column'
            " with --smiles-column, and that of the names with --name-column"
        )
    return table


def read_smiles(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    table = read_smiles_table(source)
    places = find_columns(table, source)
    names = UniqueNames()
    titles = [title and names.add(title) for title in table.titles]
    for row in table.checked_rows():
        if isinstance(row, Problem):
            yield row
            continue
        place, cells = row
        smiles, name, label = ("" if at is None else "".join(cells[at : at + 1]) for at in places)
        fields = {
            "".join(titles[at : at + 1]) or str(at + 1): cell
            for at, cell in enumerate(cells)
            if cell and at not in places
        }
        try:
            values = molecule_values(parse_smiles(smiles), smiles, fields, settings)
            yield Record(name or smiles, values, label or None, place)
        except InputError as error:
            hint = "" if table.columns else column_hint(cells)
            yield Problem(place, f'"{smiles}" is not valid SMILES: {error}{hint}')


def sdf_record(text: str, source: Source, number: int, settings: Settings) -> Record:
    from rdkit import Chem

    block, end, data = text.partition("\nM  END\n")
    if not end:
        raise InputError('it is truncated or not a MOL block: there is no line "M  END"')
    if end in data:
        raise InputError('it holds several molecules; end each with a line "$$$$"')
    header = SDF_HEADER.search(block + "\n") or re.match(r"(?:.*\n){0,3}", block)
    assert header
    title = ["", "", "", *header[0].split("\n")][-4].strip()
    molecule = parse(
        Chem.MolFromMolBlock, "\n\n\n" + re.sub("\n+", "\n", block[header.end() :] + end)
    )
    written = {name: value.strip() for name, value in SDF_FIELD.findall(data)}
    fields = {name.lower(): value for name, value in written.items()}
    name = fields.get((source.name_column or "").lower()) or title or f"{source.path.name} {number}"
    label = fields.get((source.label_column or "label").lower())
    values = molecule_values(molecule, None, written, settings)
    return Record(name, values, label or None, f"molecule {number}")


def read_sdf(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    """RDKit's own suppliers lose their place after an odd record, and drop those that follow."""
    # The format names no encoding, and old files have Latin-1 in titles and comments.
    text = re.sub(r"[ \t]+\n", "\n", read_text(source.path, "backslashreplace") + "\n")
    if source.name_column and f"<{source.name_column}>".lower() not in text.lower():
        raise InputError(f'no molecule has a field "{source.name_column}"')
    for number, record in enumerate(filter(str.strip, re.split(r"(?m)^\${4}\n", text)), 1):
        try:
            yield sdf_record(record, source, number, settings)
        except InputError as error:
            yield Problem(f"molecule {number}", str(error))


def read(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    is_sdf = has_suffix(source.path, SDF_SUFFIXES)
    return (read_sdf if is_sdf else read_smiles)(source, settings)


KIND = Kind(
    (".smi", ".smiles", *CSV_SUFFIXES, *SDF_SUFFIXES),
    read,
    {"weights": {}},
    vague_suffixes=(".txt",),
)
