"""The text of a graph follows the rules of jsonb, which is the oracle here."""

import random

import psycopg
import pytest

SCALARS = [
    *("0", "-0", "1", "1.0", "1e0", "10e-1", "-0.0", "1.50", "2E+3", "1e-30", "1e1000", "-1"),
    *("9007199254740992", "9007199254740993", "0.1000000000000000000001", "0.1"),
    *('"1"', '""', '"\\u00e9"', '"é"', '"a\\"\\n"', "true", "false", "null"),
]
NAMES = ['"a"', '"b"', '"aa"', '"\\u0061"', '""', '"é"']


def random_json(chance, depth):
    kind = chance.randrange(3) if depth else 0
    if kind == 0:
        return chance.choice(SCALARS)
    items = [random_json(chance, depth - 1) for _ in range(chance.randrange(4))]
    if kind == 1:
        return f"[ {','.join(items)}]"
    return "{" + " ,".join(f"{chance.choice(NAMES)}:{item}" for item in items) + "}"


def test_a_value_is_printed_as_jsonb_prints_it(database):
    chance = random.Random(0)
    for _ in range(300):
        value = f'{{"any": {random_json(chance, 3)}}}'
        ours, expected = database.execute(
            "SELECT %s::attrgraph::text, %s::jsonb::text", [f'{{"graph": {value}}}', value]
        ).fetchone()
        assert f'"graph": {expected}' in ours


def test_two_ids_are_the_same_if_jsonb_says_so(database):
    chance = random.Random(1)
    pairs = [(a, b) for a in SCALARS for b in SCALARS]
    pairs += [(random_json(chance, 1), random_json(chance, 1)) for _ in range(500)]
    pairs += [(f'{{"a": 2, "b": [{a}], "a": 1}}', f'{{"b": [{b}], "a": 1}}') for a, b in pairs[:99]]
    for a, b in pairs:
        graph = f'{{"nodes": [{{"id": {a}}}, {{"id": {b}}}]}}'
        if database.execute("SELECT %s::jsonb = %s::jsonb", [a, b]).fetchone()[0]:
            with pytest.raises(psycopg.DataError, match="duplicate node id"):
                database.execute("SELECT %s::attrgraph", [graph])
        else:
            database.execute("SELECT %s::attrgraph", [graph])


@pytest.mark.parametrize(
    "value",
    ["1e1000000", '"\\u0000"', '"\\ud800"', "[" * 200_000, "01", "[1,]"],
    ids=lambda text: text[:9],
)
def test_what_jsonb_refuses_is_refused_alike(database, value):
    errors = []
    for type_name in ("attrgraph", "jsonb"):
        with pytest.raises(psycopg.Error) as raised:
            database.execute(f"SELECT %s::{type_name}", [f'{{"graph": {value}, "graph": 1}}'])
        errors.append((raised.value.sqlstate, raised.value.diag.message_primary))
    assert errors[0] == errors[1]
