"""The chains of amino acids in a PDB or mmCIF file, through gemmi."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, starmap
from pathlib import Path
from typing import Any

from pgsimilarity.records import InputError, UniqueNames, has_suffix, read_text

ASSEMBLY_SUFFIX = ".pdb[0-9]*"
NO_ID = "-"  # the name of a chain that has no id

# The names that force fields give to protonation states and disulphide bridges
STANDARD_NAMES = {
    **dict.fromkeys(("HID", "HIE", "HIP", "HSD", "HSE", "HSP"), "HIS"),
    **dict.fromkeys(("CYX", "CYM"), "CYS"),
    **{"ASH": "ASP", "GLH": "GLU", "LYN": "LYS", "ARN": "ARG", "TYM": "TYR"},
}
CALCIUM_NAMES = ("CA", "CAL", "CA2")

# The alpha carbons on either side of a peptide bond are 3.8 angstroms apart.
PEPTIDE_ANGSTROMS = 4.3

CIF_COLUMNS = (
    "id",
    "type_symbol",
    "label_alt_id",
    "label_asym_id",
    "Cartn_x",
    "Cartn_y",
    "Cartn_z",
)


@dataclass
class Residue:
    name: str  # its chain, its number and any insertion code
    number: int
    segment: str
    b_factor: float  # of its alpha carbon; a predicted structure has its confidence there
    letter: str  # a modified residue has its parent's, so selenomethionine is M
    positions: dict[str, Any]  # of its heavy atoms, by their names
    is_declared: bool  # the file says that it is an amino acid of a polymer


def read_cif(text: str) -> Any:
    import gemmi

    blocks = [b for b in gemmi.cif.read_string(text) if b.find_mmcif_category("_atom_site.")]
    if len(blocks) != 1:
        raise InputError(f"the file has {len(blocks)} data blocks with _atom_site, and needs one")
    structure = gemmi.make_structure_from_block(blocks[0])
    for column in CIF_COLUMNS:
        if len(structure) == 0 and not blocks[0].find_values(f"_atom_site.{column}"):
            raise InputError(f"the column _atom_site.{column} is missing")
    return structure


def read_pdb(text: str) -> Any:
    import gemmi

    # The segment id ends at column 76. Old files have line numbers after it.
    structure = gemmi.read_pdb_string(text, max_line_length=76, split_chain_on_ter=True)
    listed = len(re.findall(r"(?m)^ *(ATOM|HETATM)", text))
    if (found := sum(model.count_atom_sites() for model in structure)) < listed:
        raise InputError(f"{listed - found} of its {listed} atoms are indented or come after END")
    return structure


def element_of(atom_name: str) -> str:
    """Derives the element from the atom's name, since files often lack or misplace its column."""
    return "Se" if atom_name == "SE" else atom_name.lstrip("0123456789")[:1]


def most_occupied(name: str, alternatives: list[Any]) -> Residue:
    """One location of each atom, of one of the amino acids that the file offers for a place."""
    import gemmi

    residue = max(alternatives, key=lambda r: round(sum(atom.occ for atom in r["CA"]), 3))
    if len({atom.altloc for atom in residue["CA"]}) < len(residue["CA"]):
        raise InputError(f"residue {name} occurs twice; tell its chains apart by an id or by TER")
    atoms: dict[str, Any] = {}
    for atom in residue:
        if atom.name not in atoms or atom.occ > atoms[atom.name].occ:
            atoms[atom.name] = atom
    known = gemmi.find_tabulated_residue(STANDARD_NAMES.get(residue.name, residue.name))
    is_amino_acid = known is not None and known.is_amino_acid()
    return Residue(
        name,
        residue.seqid.num,
        residue.segment,
        atoms["CA"].b_iso,
        known.one_letter_code.upper() if is_amino_acid else "X",
        {key: atom.pos for key, atom in atoms.items() if element_of(key) not in ("H", "D")},
        residue.label_seq is not None or (is_amino_acid and residue.het_flag != "H"),
    )


def are_bonded(first: Residue, second: Residue) -> bool:
    return bool(first.positions["CA"].dist(second.positions["CA"]) < PEPTIDE_ANGSTROMS)


def chain_residues(chain: Any) -> Iterator[Residue]:
    """Ligands can have an atom CA too, but they are not bonded to the residue before or after."""
    candidates = []
    for (_, number), group in groupby(
        (r for r in chain if r.find_atom("CA", "*") and r.name not in CALCIUM_NAMES),
        lambda residue: (residue.segment, str(residue.seqid)),
    ):
        same = list(group)
        are_alternatives = any(residue["CA"][0].has_altloc() for residue in same)
        for alternatives in [same] if are_alternatives else [[residue] for residue in same]:
            candidates.append(most_occupied(f"{chain.name}:{number}", alternatives))
    bonds = [False, *starmap(are_bonded, pairwise(candidates)), False]
    for at, residue in enumerate(candidates):
        if bonds[at] or bonds[at + 1] or (residue.is_declared and len(candidates) > 1):
            yield residue


@dataclass
class Structure:
    # A TER record ends a piece. Each comes with the number of its model and its chain id.
    pieces: list[tuple[int, str, list[Residue]]]
    is_experimental: bool

    def residues(self) -> list[Residue]:
        """Those of all chains, each with a name that no other has."""
        return with_unique_names([residue for *_, piece in self.pieces for residue in piece])

    def chains(self) -> dict[str, list[Residue]]:
        """Pieces with one id are one chain, unless their residues' numbers repeat."""
        chains: dict[str, list[Residue]] = {}
        latest: dict[tuple[int, str, str], list[Residue]] = {}
        names = UniqueNames()
        for model, chain_id, piece in self.pieces:
            for segment, group in groupby(piece, lambda residue: residue.segment):
                residues, key = list(group), (model, chain_id, segment)
                if key not in latest or not continues(latest[key], residues, bool(chain_id)):
                    latest[key] = chains[names.add(chain_id or segment or NO_ID)] = []
                latest[key] += residues
        return {name: with_unique_names(chain) for name, chain in chains.items()}


def continues(chain: list[Residue], piece: list[Residue], has_id: bool) -> bool:
    """Simulations write chains without ids, and number the residues straight through."""
    is_new = {residue.name for residue in chain}.isdisjoint(residue.name for residue in piece)
    return is_new and (has_id or are_bonded(chain[-1], piece[0]))


def with_unique_names(residues: list[Residue]) -> list[Residue]:
    names = UniqueNames()
    return [replace(residue, name=names.add(residue.name)) for residue in residues]


def read_structure(path: Path) -> Structure:
    """Reads the first model, or all models of a biological assembly."""
    text = read_text(path, "replace")
    structure = read_cif(text) if has_suffix(path, (".cif", ".mmcif")) else read_pdb(text)
    method = dict(structure.info.items()).get("_exptl.method", "").upper()
    # In an assembly the models are the copies of the chains, unless they are an NMR ensemble.
    is_assembly = has_suffix(path, [ASSEMBLY_SUFFIX]) and "NMR" not in method
    pieces = [
        (number, chain.name, list(chain_residues(chain)))
        for number, model in enumerate(list(structure)[: None if is_assembly else 1])
        for chain in model
    ]
    return Structure(pieces, bool(re.search("DIFFRACTION|NMR|ELECTRON", method)))
