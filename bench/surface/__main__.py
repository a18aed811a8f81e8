"""Prints a table for each part of the surface."""

from bench.parts import run_parts
from bench.surface import conversions, drivers, functions, loaders, searches, storage, whole_tables

PARTS = {
    "conversions": conversions.conversions,
    "functions": functions.functions,
    "searches": searches.searches,
    "storage": storage.storage,
    "tables": whole_tables.whole_table_work,
    "drivers": drivers.drivers,
    "loaders": loaders.loaders,
}

run_parts(__doc__, PARTS | {"uncached": searches.uncached}, PARTS)
