"""SMILES and SDF files as graphs of heavy atoms, through RDKit."""

import io
from collections.abc import Iterator
from typing import Any

from pgsimilarity.records import (
    InputError,
    Kind,
    Problem,
    Record,
    Settings,
    Source,
    plain_name,
    read_bytes,
    read_text,
)
from pgsimilarity.tables import read_table


def molecule_graph(molecule: Any) -> dict[str, Any]:
    """A charge is a category: as a number, standardising would make the rare charged atom huge."""
    atoms = map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    bonds = map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))
    return {
        "nodes": [
            {
                "element": atom.GetSymbol(),
                "charge": f"{atom.GetFormalCharge():+}" if atom.GetFormalCharge() else None,
            }
            for atom in atoms
        ],
        "edges": [
            {
                "source": bond.GetBeginAtomIdx(),
                "target": bond.GetEndAtomIdx(),
                "bond": bond.GetBondType().name.lower(),
            }
            for bond in bonds
        ],
    }


def smiles_record(place: str, smiles: str, name: str, label: str | None = None) -> Record | Problem:
    from rdkit import Chem, rdBase

    # RDKit would drop what follows a space, and characters that are not ASCII at the ends.
    if not smiles.isascii() or len(smiles.split()) != 1:
        return Problem(place, f'"{smiles}" is not valid SMILES')
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
        if molecule is not None:
            return Record(name or smiles, (molecule_graph(molecule),), label or None, place)
        unchecked = Chem.MolFromSmiles(smiles, sanitize=False)
        causes = (
            [f": {problem.Message()}" for problem in Chem.DetectChemistryProblems(unchecked)]
            if unchecked
            else []
        )
    return Problem(place, f'"{smiles}" is not valid SMILES{"".join(causes[:1])}')


def read_smiles_lines(source: Source) -> Iterator[Record | Problem]:
    """Each line is a SMILES and perhaps a name."""
    for number, line in enumerate(read_text(source.path).split("\n"), 1):
        smiles, name, *_ = [*line.split(maxsplit=1), "", ""]
        if smiles and not smiles.startswith("#") and smiles.lower() != "smiles":
            yield smiles_record(f"line {number}", smiles, name.strip())


def read_smiles_table(source: Source) -> Iterator[Record | Problem]:
    table = read_table(source.path, "smiles")
    smiles_at, name_at = table.find(["smiles"]), table.find(["name", "id"])
    label_at = table.find([source.label_column or "label"])
    if label_at is None and source.label_column:
        raise InputError(f'the header has no column "{source.label_column}"')
    for row in table.checked_rows():
        if isinstance(row, Problem):
            yield row
        else:
            place, cells = row
            yield smiles_record(
                place, *("" if at is None else cells[at] for at in (smiles_at, name_at, label_at))
            )


def read_sdf(source: Source) -> Iterator[Record | Problem]:
    from rdkit import Chem, rdBase

    field = source.label_column or "label"
    with rdBase.BlockLogs():
        for number, molecule in enumerate(
            Chem.ForwardSDMolSupplier(io.BytesIO(read_bytes(source.path))), 1
        ):
            place = f"molecule {number}"
            if molecule is None:
                yield Problem(place, "its record is damaged, or its valences are impossible")
            else:
                label = molecule.GetProp(field).strip() if molecule.HasProp(field) else None
                yield Record(
                    molecule.GetProp("_Name").strip() or f"{source.path.name} {number}",
                    (molecule_graph(molecule),),
                    label,
                    place,
                )


def read(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    if plain_name(source.path).endswith((".sdf", ".mol")):
        return read_sdf(source)
    return (
        read_smiles_table(source)
        if plain_name(source.path).endswith((".csv", ".tsv"))
        else read_smiles_lines(source)
    )


KIND = Kind((".smi", ".smiles", ".csv", ".tsv", ".sdf", ".mol"), read, {"weights": {}})
