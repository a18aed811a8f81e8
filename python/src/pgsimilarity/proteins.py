"""PDB and mmCIF files as records, one for each chain."""

from collections.abc import Iterator
from typing import Any

from pgsimilarity.contacts import contact_graph
from pgsimilarity.records import (
    InputError,
    Kind,
    Problem,
    Record,
    Settings,
    Source,
    is_from_first_release,
)
from pgsimilarity.residue_graphs import residue_graph
from pgsimilarity.residues import ASSEMBLY_SUFFIX, Residue, read_structure

BACKBONE_ATOMS = 4
NO_PROTEIN = "the first model has no chain of amino acids"


def chosen_residues(chain: list[Residue], source: Source, is_predicted: bool) -> list[Residue]:
    if source.residue_range:
        first, last = source.residue_range
        numbered = f"{chain[0].number} to {chain[-1].number}"
        chain = [residue for residue in chain if first <= residue.number <= last]
        if len(chain) < 2:
            raise InputError(f"--range leaves fewer than two of its residues, {numbered}")
    if source.min_plddt and is_predicted:
        # Some predictors give the confidence from 0 to 1.
        scale = 100 if max(residue.b_factor for residue in chain) <= 1 else 1
        chain = [residue for residue in chain if residue.b_factor * scale >= source.min_plddt]
        if len(chain) < 2:
            raise InputError("--min-plddt leaves fewer than two of its residues")
    return chain


def chain_graph(chain: list[Residue], settings: Settings) -> dict[str, Any]:
    if settings["residues"] == "contacts":
        return contact_graph(chain)
    needs_areas = settings["residues"] == "surface" or settings["weights"]["exposure"]
    if needs_areas and 2 * sum(len(r.positions) > BACKBONE_ATOMS for r in chain) < len(chain):
        raise InputError(
            "it lacks the side chains that a surface needs; --residues contacts needs only CA atoms"
        )
    return residue_graph(chain, settings["residues"])


def read(source: Source, settings: Settings) -> Iterator[Record | Problem]:
    structure = read_structure(source.path)
    chains = {name: chain for name, chain in structure.chains().items() if len(chain) > 1}
    if not chains:
        raise InputError(NO_PROTEIN)
    if source.chain is not None and source.chain not in chains:
        raise InputError(f'it has no chain "{source.chain}", only {", ".join(chains)}')
    if source.residue_range and source.chain is None and len(chains) > 1:
        raise InputError(f"--range needs --chain, one of {', '.join(chains)}")
    is_predicted = not structure.is_experimental
    if is_from_first_release(settings):
        residues = structure.residues() if source.chain is None else chains[source.chain]
        residues = chosen_residues(residues, source, is_predicted)
        yield Record(source.name, (residue_graph(residues, settings["residues"]),))
        return
    for name in chains if source.chain is None else [source.chain]:
        suffix, place = f":{name}", f"chain {name}" if len(chains) > 1 else ""
        try:
            graph = chain_graph(chosen_residues(chains[name], source, is_predicted), settings)
            yield Record(source.name + suffix * bool(place), (graph, name), None, place, suffix)
        except InputError as error:
            yield Problem(place, str(error))


KIND = Kind(
    (".pdb", ASSEMBLY_SUFFIX, ".ent", ".cif", ".mmcif"),
    read,
    {"residues": "contacts", "weights": {}},
)
