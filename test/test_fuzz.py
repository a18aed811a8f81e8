"""Mutated input gives a value that survives a round trip, or an error that blames the input.

The run is short and seeded, unless FUZZ_SECONDS asks for a long one with a new seed.
"""

import itertools
import os
import random
import time

import psycopg
import pytest

SEEDS = {
    "vecset": ["[[1,2],[-3.5,4e-3]]", "{{1},{2},{3}}", "[]", " [ [ 3e38 , 1e-45 , 0 ] ] "],
    "attrgraph": [
        '{"directed": true, "multigraph": false, "graph": {"a": [1, {"b": null}]},'
        ' "nodes": [{"id": "é", "c": "N", "v": [0.1, 2]}, {"id": [7], "b": true}],'
        ' "edges": [{"source": "é", "target": [7], "key": 0, "w": 1.5}]}',
        '{"nodes": [{"x": 1}, {"x": null}], "links": [{"source": 0, "target": 1, "t": "\\u00e9"}]}',
    ],
    "nmatch": ['{"query": [1, null, -2e300], "n": 2, "scale": [2, 0.5, 1]}', '{"n":1,"query":[0]}'],
    "similarity_measure": [
        '{"measure": "jaccard", "cap": 0.5, "ground": "l1", "query": [[1, 2], [3e38, -4]]}',
        '{"query": [], "measure": "maxsim"}',
        '{"measure": "earth_mover", "query": {"nodes": [{"c": "N"}, {"x": [1, 2]}],'
        ' "edges": [{"source": 0, "target": 1}]}}',
    ],
}
TOKENS = [
    *(bytes([byte]) for byte in b'[]{},:"\\-+.e09 \xff\x7f\x80\x01'),
    *b"null true NaN Infinity 1e39 1e-320 1e999 -0 0x1p3 2147483648".split(),
    *rb'"id" "n" \u0000 \ud800'.split(),
    b"\xef\xbb\xbf",
]
SELF_DISTANCE = {
    "vecset": "v <-> v",
    "attrgraph": "v <-> v",
    "nmatch": "0",
    "similarity_measure": "0 * length(((v::jsonb->>'query') <-> v)::text)",
}

# Data exceptions, limits, unsupported versions and short messages
INPUT_ERRORS = (b"22", b"54", b"0A000", b"42804", b"08P01")


def mutate(generator, corpus):
    content = bytearray(generator.choice(corpus))
    for _ in range(generator.choice([1, 1, 1, 2, 3, 8])):
        start = generator.randrange(len(content) + 1)
        donor = generator.choice(corpus)
        piece = donor[generator.randrange(len(donor)) :][: generator.randrange(40)]
        content[start : start + generator.choice([0, 0, 1, 1, 4, 20])] = generator.choice(
            [generator.choice(TOKENS), generator.randbytes(1), b"", piece, piece * 300]
        )
    return bytes(content)


@pytest.fixture
def server():
    with psycopg.connect(autocommit=True) as connection:
        connection.execute("CREATE EXTENSION IF NOT EXISTS similarity")
        yield connection


@pytest.mark.parametrize("form", ["text", "binary"])
@pytest.mark.parametrize("type_name", SEEDS)
def test_parser(server, type_name, form):
    seconds = float(os.environ.get("FUZZ_SECONDS", "0"))
    generator = random.Random(None if seconds else 1)
    corpus = [seed.encode() for seed in SEEDS[type_name]]
    if form == "binary":
        send = f"SELECT {type_name}_send(%s)"
        corpus = [server.execute(send, [seed]).fetchone()[0] for seed in SEEDS[type_name]]
    check = f"""SELECT v = v::text::{type_name} AND {SELF_DISTANCE[type_name]} = 0
                FROM (SELECT $1::{type_name} AS v) s"""
    server.pgconn.prepare(b"check", check.encode())

    accepted, deadline = 0, time.monotonic() + seconds
    for tried in itertools.count():
        if tried >= 5000 and time.monotonic() > deadline:
            break
        content = mutate(generator, corpus)
        if form == "text":
            content = content.replace(b"\0", b"")  # libpq would drop all that follows
        result = server.pgconn.exec_prepared(b"check", [content], [form == "binary"])
        if result.status == psycopg.pq.ExecStatus.TUPLES_OK:
            assert result.get_value(0, 0) == b"t", content
            accepted += 1
            if len(content) < 1000:
                corpus.append(content)
                del corpus[len(SEEDS[type_name]) : -500]
        else:
            state = result.error_field(psycopg.pq.DiagnosticField.SQLSTATE) or b""
            assert state.startswith(INPUT_ERRORS), (content, result.error_message)
    print(f"{type_name}, {form}: {tried:,} inputs, {accepted:,} accepted")
    assert 0 < accepted < tried


@pytest.mark.parametrize("type_name", SEEDS)
def test_input_errors_are_soft(server, type_name):
    if server.info.server_version < 160000:
        pytest.skip("soft errors came with PostgreSQL 16")
    generator = random.Random(2)
    corpus = [seed.encode() for seed in SEEDS[type_name]]
    texts = [
        mutate(generator, corpus).decode(errors="ignore").replace("\0", "") for _ in range(2000)
    ]
    verdicts = "SELECT DISTINCT pg_input_is_valid(t, %s) FROM unnest(%s::text[]) t ORDER BY 1"
    assert server.execute(verdicts, [type_name, texts]).fetchall() == [(False,), (True,)]
