"""An index on arrays of integers is about as small as they are, and loses none of their values."""

import numpy as np
import pytest

BRACES = str.maketrans("[]", "{}")
# The metapage, the directory and the cells weigh more in a small table.
CASES = [
    ("smallint", 16, 6000, 255, 1.75),
    ("smallint", 100, 17000, 1000, 1.5),
    ("smallint", 200, 3000, 2**15 - 1, 1.75),
    ("integer", 64, 6000, 10**5, 1.75),
    ("integer", 1100, 600, 2**31 - 1, 1.75),
    ("bigint", 1100, 600, 10**6, 1),
]


def insert(database, rows):
    with database.cursor().copy("COPY items FROM STDIN") as copy:
        for row in rows:
            copy.write_row([str(row.tolist()).replace("None", "NULL").translate(BRACES)])


def check_searches(database, rows, queries):
    for query, n in zip(queries, (1, 3, rows.shape[1] // 2, rows.shape[1]), strict=True):
        differences = np.sort(np.abs(rows - query).filled(np.inf), axis=1)[:, n - 1]
        for method in ("ad", "scan"):
            found = database.execute(
                """SELECT difference FROM k_n_match(NULL::items, 'value', %s::float8[], 10, %s,
                                                    method => %s)""",
                [query.tolist(), n, method],
            ).fetchall()
            assert [distance for (distance,) in found] == np.sort(differences)[:10].tolist()


@pytest.mark.parametrize(("element", "length", "count", "largest", "most_share"), CASES)
def test_size_and_answers(database, element, length, count, largest, most_share):
    random = np.random.default_rng(length)
    rows = np.ma.array(random.integers(-largest, largest, (count, length), endpoint=True))
    rows[0, 0], rows[1, 0] = -largest - 1, largest
    rows[2, 1] = np.ma.masked
    queries = rows[:4].filled(0) + np.array([[0], [0.5], [1], [0]])
    database.execute(f"CREATE TABLE items (value {element}[])")
    database.execute("ALTER TABLE items ALTER value SET STORAGE EXTERNAL")
    insert(database, rows)
    database.execute("CREATE INDEX items_index ON items USING similarity (value)")
    share = "SELECT pg_indexes_size('items')::float8 / sum(pg_column_size(value)) FROM items"
    assert database.execute(share).fetchone()[0] < most_share
    check_searches(database, rows.astype(float), queries)

    insert(database, rows[::3])
    grown = np.ma.vstack([rows, rows[::3]]).astype(float)
    check_searches(database, grown, queries)
    database.execute("VACUUM items")
    database.execute("SELECT similarity_check('items_index')")
    check_searches(database, grown, queries)
