"""What a table stores of each kind of file, and how its rows are compared."""

from dataclasses import dataclass, replace

from psycopg import sql

from pgsimilarity import chemistry, contacts, residue_graphs
from pgsimilarity.records import InputError, Settings, is_from_first_release, to_json

SIZES = ("length", "width", "height")
LABEL_ROUNDS = 2

# The radii of `duplicates`. The tutorials give the measured distances behind them.
SAME_SHAPE = 0.7
SAME_PROTEIN = 0.55


@dataclass(frozen=True)
class Model:
    columns: dict[str, str]  # the type of each that comes from a file
    select: str  # what follows SELECT to make those columns of a record's values
    indexed: tuple[str, ...] = ("graph",)  # the first is searched
    shown: tuple[str, ...] = ()  # the columns that a hit shows beside those of every table
    operator: str = "<->"
    cap: float | None = None  # if the rows are compared by jaccard
    radius: float = 0  # within which two rows are the same thing
    attributes: tuple[str, ...] = ()  # that take weights, unless the files choose them
    has_fixed_scales: bool = True  # or else each load standardises over the whole table

    @property
    def holds_graphs(self) -> bool:
        return "raw" in self.columns


GRAPHS = Model({"raw": "attrgraph"}, "%s::attrgraph", has_fixed_scales=False)
MOLECULES = Model(
    GRAPHS.columns | {"smiles": "text NOT NULL", "fields": "jsonb"},
    "%s::attrgraph, %s::text, %s::jsonb",
    shown=("smiles",),
    cap=5,
    attributes=(*chemistry.TYPE_PARTS, "bond"),
)
CHAINS = Model(
    GRAPHS.columns | {"chain": "text"},
    "%s::attrgraph, %s::text",
    shown=("chain",),
    attributes=residue_graphs.ATTRIBUTES,
)
CONTACTS = replace(
    CHAINS,
    cap=8,
    radius=SAME_PROTEIN,
    attributes=(*contacts.SCALES["nodes"], *contacts.SCALES["edges"]),
)


def mesh_model(settings: Settings) -> Model:
    resolution, covers, align = (int(settings[key]) for key in ("resolution", "covers", "align"))
    shape = f"cover_vecset(voxelize({{}}, {resolution}, {bool(align)}), {covers})"
    columns = {"shape": "vecset(6)"} | dict.fromkeys(SIZES, "float8")
    if is_from_first_release(settings):
        select = shape.format("%b") + ", %s, %s, %s"
        return Model(columns, select, ("shape",), SIZES, "<~>", radius=0.05)
    select = f"""{shape.format("mesh")}, length, width, height, view_vecset(mesh)
        FROM (SELECT %b OFFSET 0) file(mesh), mesh_box(mesh)"""
    return Model(
        columns | {"views": "vecset(60)"}, select, ("views", "shape"), SIZES, radius=SAME_SHAPE
    )


def model_of(settings: Settings) -> Model:
    is_old = is_from_first_release(settings)
    match settings["kind"]:
        case "meshes":
            return mesh_model(settings)
        case "molecules":
            return (
                replace(GRAPHS, attributes=("element", "charge", "bond")) if is_old else MOLECULES
            )
        case "proteins" if is_old:
            return replace(GRAPHS, attributes=residue_graphs.ATTRIBUTES)
        case "proteins":
            return CONTACTS if settings["residues"] == "contacts" else CHAINS
    return GRAPHS


def prepared_graph(settings: Settings, raw: sql.Composable) -> sql.Composable:
    """The graph that is searched. Attributes of weight 0 are dropped, since they only take time."""
    model, weights = model_of(settings), settings["weights"]
    kept = [name for name in model.attributes if weights.get(name) != 0]
    if model is MOLECULES:
        bond = ["bond"] if "bond" in kept else []
        labels = [f"neighborhood_{number + 1}" for number in range(LABEL_ROUNDS)]
        return sql.SQL(
            """keep_attributes(neighborhood_labels(
                   keep_attributes({raw}, {types}::text[]), {rounds}, ARRAY['coarse_type']),
               {compared}::text[])"""
        ).format(
            raw=raw,
            types=sql.Literal(["type", "coarse_type", *bond]),
            rounds=sql.Literal(LABEL_ROUNDS),
            compared=sql.Literal(["type", *labels, *bond]),
        )
    scaled = sql.SQL("standardize({}, {}, {})").format(
        raw, sql.Literal(to_json(settings["stats"])), sql.Literal(to_json(weights))
    )
    if step := settings.get("step"):
        scaled = sql.SQL("round_attributes({}, {})").format(scaled, sql.Literal(step))
    if settings["kind"] != "proteins" or len(kept) == len(model.attributes):
        return scaled
    return sql.SQL("keep_attributes({}, {}::text[])").format(scaled, sql.Literal(kept))


def protein_settings(residues: str) -> Settings:
    """The scales are stored with the table, so that no later release changes its distances."""
    is_contacts = residues == "contacts"
    scales = contacts.SCALES if is_contacts else residue_graphs.SCALES[residues]
    return {
        "weights": contacts.WEIGHTS if is_contacts else residue_graphs.WEIGHTS,
        "step": contacts.STEP if is_contacts else None,
        "stats": {
            domain: {name: {"mean": mean, "stddev": dev} for name, (mean, dev) in named.items()}
            for domain, named in scales.items()
        },
    }


def check_weights(settings: Settings, weights: dict[str, float], is_new: bool) -> None:
    model = model_of(settings)
    for name, factor in weights.items():
        if model.attributes and name not in model.attributes:
            raise InputError(f'--weights: "{name}" is not one of {", ".join(model.attributes)}')
        if model is MOLECULES and factor not in (0, 1):
            raise InputError(
                f'--weights: "{name}" is a category, which is either equal or not;'
                " give 1 to compare it, or 0 to ignore it"
            )
        if model is MOLECULES and not is_new and factor != settings["weights"].get(name, 1):
            raise InputError(
                "--weights: the atoms' types were fixed by the first load; use another table"
            )


def settled(stored: Settings, kind: str, defaults: Settings, given: Settings) -> Settings:
    """A table keeps its settings. Only weights may change, since the raw graphs are kept."""
    options = {key: value for key, value in given.items() if key != "weights"}
    settings: Settings = stored or {"kind": kind, "version": 2} | defaults | options
    if not stored and kind == "proteins":
        settings |= protein_settings(settings["residues"])
    for key, value in ({"kind": kind} | options).items():
        if settings[key] != value:
            raise InputError(
                f"the table was loaded with {key} {settings[key]}, not {value}; use another table"
            )
    if "weights" not in given:
        return settings
    check_weights(settings, given["weights"], not stored)
    return settings | {"weights": settings["weights"] | given["weights"]}
