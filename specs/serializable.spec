# Two transactions each insert a row only if none is near. One of them must fail.

setup
{
    CREATE TABLE items (shape vecset);
    CREATE INDEX ON items USING similarity (shape);
}

teardown { DROP TABLE items; }

session one
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; SET enable_seqscan = off; }
step look_one { SELECT count(*) FROM items WHERE dwithin(shape, '[[1]]', 1); }
step add_one { INSERT INTO items VALUES ('[[1]]'); COMMIT; }

session two
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; SET enable_seqscan = off; }
step look_two { SELECT count(*) FROM range_search(NULL::items, 'shape', '[[1]]', 1); }
step add_two { INSERT INTO items VALUES ('[[1]]'); }
step end_two { ROLLBACK; }

permutation look_one look_two add_one add_two end_two
