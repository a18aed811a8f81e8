"""A molecule's parent structure and its graph, through RDKit."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, suppress
from functools import cache
from typing import Any

from pgsimilarity.records import InputError
from pgsimilarity.tables import WORD

# What makes up an atom's type. A weight of 0 leaves one out.
TYPE_PARTS = ("element", "degree", "hydrogens", "charge", "ring")

# How a hit at distance 0 relates to the query, the closest first
RELATIONS = ("identical", "same parent", "stereoisomer or isotopologue")


def parse(parser: Callable[[str], Any], text: str) -> Any:
    from rdkit import rdBase

    # RDKit tells only its log why it refuses a molecule.
    rdBase.LogToPythonStderr()
    with redirect_stderr(io.StringIO()) as log:
        molecule = parser(text)
    if molecule is None:
        causes = re.findall(r"^\[[\d:]+\] (?!Warning)(?:SMILES .*?: )?(.+)", log.getvalue(), re.M)
        cause = next(iter(causes), "its atoms or bonds are not valid")
        raise InputError(re.sub(r" (for input|while parsing):.*", "", cause))
    return molecule


def parse_smiles(smiles: str) -> Any:
    from rdkit import Chem

    # RDKit would drop what follows a space, and characters that are not ASCII at the ends.
    if not smiles.isascii() or not WORD.fullmatch(smiles):
        raise InputError("it must be one word of ASCII characters" if smiles else "it is empty")
    return parse(Chem.MolFromSmiles, smiles)


def heavy_atoms(molecule: Any) -> Any:
    """The parsers keep isotopes of hydrogen, and those that define a double bond's geometry."""
    from rdkit import Chem

    if molecule.GetNumHeavyAtoms() in (0, molecule.GetNumAtoms()):
        return molecule
    # A full check would refuse the valences that a bridging hydrogen leaves behind.
    heavy = Chem.RemoveAllHs(molecule, sanitize=False)
    heavy.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(heavy)
    return heavy


class Standardizer:
    def __init__(self) -> None:
        from rdkit import Chem
        from rdkit.Chem.MolStandardize import rdMolStandardize

        self.alkali_bond = Chem.MolFromSmarts("[Li,Na,K]~[#7,#8,#16]")
        self.carbon = Chem.MolFromSmarts("[#6]")
        self.charged = Chem.MolFromSmarts("[!+0]")
        self.disconnector = rdMolStandardize.MetalDisconnector()
        self.salt_remover = rdMolStandardize.FragmentRemover("", True, True)
        self.chooser = rdMolStandardize.LargestFragmentChooser(preferOrganic=True)
        self.uncharger = rdMolStandardize.Uncharger()

    def parent_of(self, molecule: Any) -> Any:
        from rdkit import Chem

        parent = molecule
        if parent.HasSubstructMatch(self.alkali_bond):
            parent = self.disconnector.Disconnect(parent)
        if len(Chem.GetMolFrags(parent)) > 1:
            stripped = self.salt_remover.remove(parent)
            is_organic = stripped.HasSubstructMatch(self.carbon)
            parent = self.chooser.choose(stripped if is_organic else parent)
        if parent.HasSubstructMatch(self.charged):
            parent = self.uncharger.uncharge(parent)
        if parent is not molecule:
            Chem.SanitizeMol(parent)
        return parent


@cache
def standardizer() -> Standardizer:
    return Standardizer()


def parent_of(molecule: Any) -> Any:
    """Removes counter-ions and solvents, and neutralises charges where hydrogens can.

    An inorganic salt stays whole, and so does a complex that this would give impossible valences.
    """
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs(), suppress(Chem.MolSanitizeException):
        if molecule.HasSubstructMatch(standardizer().carbon):
            return standardizer().parent_of(molecule)
    return molecule


def charge_of(atom: Any) -> str | None:
    """A charge is a category: as a number, standardising would make the rare charged atom huge."""
    return f"{charge:+}" if (charge := atom.GetFormalCharge()) else None


def bonds_of(molecule: Any) -> list[dict[str, Any]]:
    return [
        {
            "source": bond.GetBeginAtomIdx(),
            "target": bond.GetEndAtomIdx(),
            "bond": bond.GetBondType().name.lower(),
        }
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))
    ]


def element_graph(molecule: Any) -> dict[str, Any]:
    """The model of version 0.1."""
    molecule = heavy_atoms(molecule)
    return {
        "nodes": [
            {"element": atom.GetSymbol(), "charge": charge_of(atom)}
            for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
        ],
        "edges": bonds_of(molecule),
    }


def typed_graph(molecule: Any, weights: Mapping[str, float]) -> dict[str, Any]:
    """A type reads as in SMARTS: "CD3H0r6" has three neighbours, no hydrogen, and a ring of six.

    The size of the ring tells decalin from bicyclopentyl, which no neighbourhood label can. The
    labels start from the coarse type, which says only whether the atom is in a ring, so that a ring
    of another size does not change all the labels around it.
    """
    molecule = heavy_atoms(molecule)
    smallest_ring = molecule.GetRingInfo().MinAtomRingSize
    forms = ("{0}", "D{1}", "H{2}", "{3}", "{4}")
    form = "".join(
        text for part, text in zip(TYPE_PARTS, forms, strict=True) if weights.get(part) != 0
    )
    nodes, edges = [], bonds_of(molecule)
    for at in range(molecule.GetNumAtoms()):
        atom = molecule.GetAtomWithIdx(at)
        element, degree, charge = atom.GetSymbol(), atom.GetDegree(), charge_of(atom)
        parts, ring = (element, degree, atom.GetTotalNumHs(), charge or ""), smallest_ring(at)
        nodes.append(
            {
                "element": element,
                "charge": charge,
                "type": form.format(*parts, f"r{ring}"),
                "coarse_type": form.format(*parts, "R" if ring else "R0"),
            }
        )
        # Graphs are compared by their edges, so water and methane need one each.
        if degree == 0:
            edges.append({"source": at, "target": at, "bond": "none"})
    return {"nodes": nodes, "edges": edges}


def identities(smiles: str) -> tuple[str, str, str]:
    """Canonical SMILES, each of which is the same for molecules in one of RELATIONS."""
    from rdkit import Chem

    molecule = parse_smiles(smiles)
    parent = parent_of(molecule)
    plain = Chem.Mol(heavy_atoms(parent))
    Chem.RemoveStereochemistry(plain)
    constitution = Chem.MolToSmiles(plain, isomericSmiles=False)
    return Chem.MolToSmiles(molecule), Chem.MolToSmiles(parent), constitution


def relation(query: tuple[str, ...], hit: tuple[str, ...]) -> str | None:
    """Returns the closest of RELATIONS that holds, given the identities() of both molecules."""
    return next((name for name, a, b in zip(RELATIONS, query, hit, strict=True) if a == b), None)
