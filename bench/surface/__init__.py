"""Times all that users call, each beside a floor: a built-in type, pgvector, or no index."""
