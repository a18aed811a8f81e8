"""PDB and mmCIF files as graphs of residues, through gemmi and FreeSASA."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsimilarity.records import InputError, Kind, Record, Settings, Source, plain_name, read_bytes

# Hydropathy (Kyte and Doolittle 1982), and the largest accessible area in square angstroms
# (the theoretical values of Tien et al. 2013)
RESIDUES = {
    "A": (1.8, 129), "C": (2.5, 167), "D": (-3.5, 193), "E": (-3.5, 223), "F": (2.8, 240),
    "G": (-0.4, 104), "H": (-3.2, 224), "I": (4.5, 197), "K": (-3.9, 236), "L": (3.8, 201),
    "M": (1.9, 224), "N": (-3.5, 195), "P": (-1.6, 159), "Q": (-3.5, 225), "R": (-4.5, 274),
    "S": (-0.8, 155), "T": (-0.7, 172), "V": (4.2, 174), "W": (-0.9, 285), "Y": (-1.3, 263),
}  # fmt: skip
UNKNOWN_RESIDUE = (0.0, 200)
CHARGES = {"D": -1, "E": -1, "K": 1, "R": 1}

# United-atom radii in angstroms, since hydrogens are left out
RADII = {"C": 1.8, "N": 1.64, "O": 1.44, "S": 1.77, "Se": 1.9}

SURFACE_EXPOSURE = 0.2
CONTACT_ANGSTROMS = {"surface": 8.0, "all": 6.5}

ATTRIBUTES = ("span", "pos", "rad", "hydrophobicity", "charge", "exposure", "len", "lsep")

# The geometry recognises folds. The chemistry is kept at no weight, for users to raise.
WEIGHTS = {"pos": 3, "rad": 2, "lsep": 2, "hydrophobicity": 0, "charge": 0, "exposure": 0}


def read_residues(path: Path) -> list[tuple[str, Any]]:
    """The amino acids of the first model's chains, each with a name that no other has."""
    import gemmi

    content = read_bytes(path)
    if plain_name(path).endswith((".cif", ".mmcif")):
        structure = gemmi.make_structure_from_block(gemmi.cif.read_string(content)[0])
    else:
        # Old files have other things in the columns after 72.
        structure = gemmi.read_pdb_string(content, max_line_length=72)
    if len(structure) == 0:
        raise InputError("the file has no atoms")
    structure.setup_entities()
    structure.remove_alternative_conformations()
    structure.remove_hydrogens()
    return [
        (f"{chain.name}:{residue.seqid}", residue.clone())
        for chain in structure[0]
        for residue in chain.get_polymer()
        if residue.find_atom("CA", "*") and residue.find_atom("CA", "*").element.name == "C"
    ]


def letter_of(residue: Any) -> str:
    """A modified residue has its parent's letter, so selenomethionine is M."""
    import gemmi

    known = gemmi.find_tabulated_residue(residue.name)
    return str(known.one_letter_code).upper() if known else "X"


def accessible_areas(residues: list[Any]) -> NDArray[np.float64]:
    import freesasa

    atoms = [atom for residue in residues for atom in residue]
    coordinates = [value for atom in atoms for value in atom.pos.tolist()]
    radii = [RADII.get(atom.element.name, RADII["C"]) for atom in atoms]
    # Six times as fast as the default method, and typically within a hundredth of a residue's area
    method = freesasa.Parameters({"algorithm": freesasa.ShrakeRupley})
    areas = freesasa.calcCoord(coordinates, radii, method)
    owners = np.repeat(np.arange(len(residues)), [len(residue) for residue in residues])
    return np.bincount(owners, [areas.atomArea(i) for i in range(len(atoms))]).astype(np.float64)


def contacts(
    points: NDArray[np.float64], kept: NDArray[np.intp], within: float
) -> Iterator[tuple[int, int, float]]:
    for place, first in enumerate(kept.tolist()):
        later = kept[place + 1 :]
        lengths = np.linalg.norm(points[later] - points[first], axis=1)
        for second, length in zip(
            later[lengths < within].tolist(), lengths[lengths < within].tolist(), strict=True
        ):
            yield first, second, length


def protein_graph(path: Path, residues_kept: str) -> dict[str, Any]:
    named = read_residues(path)
    if len(named) < 2:
        raise InputError("the first model has no chain of amino acids")
    names, residues = [name for name, _ in named], [residue for _, residue in named]
    letters = [letter_of(residue) for residue in residues]
    hydropathy, largest_area = np.array(
        [RESIDUES.get(letter, UNKNOWN_RESIDUE) for letter in letters]
    ).T
    points = np.array([residue.find_atom("CA", "*").pos.tolist() for residue in residues])
    order = np.arange(len(points))
    attributes = {
        "span": np.linalg.norm(
            points[np.minimum(order + 2, order[-1])] - points[np.maximum(order - 2, 0)], axis=1
        ),
        "pos": order / order[-1],
        "rad": np.linalg.norm(points - points.mean(axis=0), axis=1),
        "hydrophobicity": hydropathy,
        "charge": np.array([CHARGES.get(letter, 0) for letter in letters]),
        "exposure": accessible_areas(residues) / largest_area,
    }
    kept = (
        order[attributes["exposure"] >= SURFACE_EXPOSURE] if residues_kept == "surface" else order
    )
    return {
        "nodes": [
            {"id": names[i]}
            | {key: round(float(values[i]), 4) for key, values in attributes.items()}
            for i in kept
        ],
        "edges": [
            {
                "source": names[i],
                "target": names[j],
                "len": round(length, 4),
                "lsep": round(float(np.log(j - i)), 4),
            }
            for i, j, length in contacts(points, kept, CONTACT_ANGSTROMS[residues_kept])
        ],
    }


def read(source: Source, settings: Settings) -> Iterator[Record]:
    yield Record(source.name, (protein_graph(source.path, settings["residues"]),))


KIND = Kind((".pdb", ".ent", ".cif", ".mmcif"), read, {"residues": "surface", "weights": WEIGHTS})
