"""Adapters and file readers for PostgreSQL's similarity extension."""

from pgsimilarity.adapters import register, register_async

__all__ = ["register", "register_async"]
__version__ = "0.2.0"
