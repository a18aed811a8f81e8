"""What a migration needs besides the fields: the extension and its index."""

from django.contrib.postgres.indexes import PostgresIndex
from django.contrib.postgres.operations import CreateExtension


class SimilarityExtension(CreateExtension):
    def __init__(self) -> None:
        super().__init__("similarity")


class SimilarityIndex(PostgresIndex):
    """An index on one set, graph or array of numbers. It serves all their distances."""

    suffix = "similarity"
