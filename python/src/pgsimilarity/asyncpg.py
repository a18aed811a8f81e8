"""Binary codecs for asyncpg."""

import asyncpg

from pgsimilarity import codec

__all__ = ["register"]

SCHEMA = """
    SELECT n.nspname FROM pg_catalog.pg_extension e
    JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace WHERE e.extname = 'similarity'"""


async def register(connection: asyncpg.Connection) -> None:
    """Adapts the types on this connection, for parameters, results and COPY.

    It finds the extension in any schema, and can be a pool's `init`.
    """
    schema = await connection.fetchval(SCHEMA)
    if schema is None:
        raise ValueError(codec.MISSING_EXTENSION)
    for name, encoder, decoder in [
        ("vecset", codec.set_to_binary, codec.set_from_binary),
        ("attrgraph", codec.graph_to_binary, codec.graph_from_binary),
    ]:
        await connection.set_type_codec(
            name, schema=schema, encoder=encoder, decoder=decoder, format="binary"
        )
