"""The paper's model of a protein: all neighbours among its surface residues, or among all."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsimilarity.residues import Residue, element_of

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

# The mean and the deviation of each number in 299 SCOP domains
SCALES = {
    "surface": {
        "nodes": {
            "span": (8.59, 2.66), "pos": (0.5, 0.3), "rad": (18.79, 5.8),
            "hydrophobicity": (-1.39, 2.77), "charge": (-0.01, 0.6), "exposure": (0.44, 0.17),
        },
        "edges": {"len": (5.53, 1.3), "lsep": (1.18, 1.27)},
    },
    "all": {
        "nodes": {
            "span": (8.98, 2.82), "pos": (0.5, 0.29), "rad": (16.63, 6.06),
            "hydrophobicity": (-0.2, 3.08), "charge": (-0.02, 0.49), "exposure": (0.26, 0.23),
        },
        "edges": {"len": (5.09, 0.94), "lsep": (1.34, 1.42)},
    },
}  # fmt: skip


def accessible_areas(residues: list[Residue]) -> NDArray[np.float64]:
    from rdkit import Chem
    from rdkit.Chem import rdFreeSASA

    atoms = [atom for residue in residues for atom in residue.positions.items()]
    # Only the positions and the radii count, so the molecule's atoms can all be alike.
    molecule, conformer = Chem.RWMol(), Chem.Conformer(len(atoms))
    carbon = Chem.Atom("C")
    for _ in atoms:
        molecule.AddAtom(carbon)
    conformer.SetPositions(np.array([position.tolist() for _, position in atoms]))
    molecule.AddConformer(conformer)
    radii = [RADII.get(element_of(name), RADII["C"]) for name, _ in atoms]
    # Six times as fast as the default method, and typically within a hundredth of a residue's area
    method = rdFreeSASA.SASAOpts()
    method.algorithm = rdFreeSASA.ShrakeRupley
    rdFreeSASA.CalcSASA(molecule, radii, opts=method)
    areas = [molecule.GetAtomWithIdx(i).GetDoubleProp("SASA") for i in range(len(atoms))]
    owners = np.repeat(np.arange(len(residues)), [len(residue.positions) for residue in residues])
    return np.bincount(owners, areas).astype(np.float64)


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


def residue_graph(residues: list[Residue], residues_kept: str) -> dict[str, Any]:
    names, letters = [r.name for r in residues], [r.letter for r in residues]
    hydropathy, largest_area = np.array(
        [RESIDUES.get(letter, UNKNOWN_RESIDUE) for letter in letters]
    ).T
    points = np.array([residue.positions["CA"].tolist() for residue in residues])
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
