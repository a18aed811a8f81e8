# FOR UPDATE waits for a concurrent update, and then tests the filter and the threshold on the new
# version of the row. The planner's nodes must return what a sequential scan returns.

setup
{
    CREATE TABLE items AS SELECT id, true AS is_listed, ARRAY[[id]]::vecset AS shape FROM generate_series(1, 2000) id;
    CREATE INDEX ON items USING similarity (shape);
    ANALYZE items;
}

teardown { DROP TABLE items; }

session writer
step change
{
    BEGIN;
    UPDATE items SET is_listed = false WHERE id = 1;
    UPDATE items SET shape = '[[500]]' WHERE id = 2;
    UPDATE items SET shape = '[[3.5]]' WHERE id = 3;
    DELETE FROM items WHERE id = 4;
}
step commit { COMMIT; }

session reader
setup { RESET ALL; }
step by_node { SET enable_seqscan = off; }
step by_table { SET similarity.enable_custom_scan = off; SET enable_indexscan = off; SET enable_bitmapscan = off; }
step lock
{
    SELECT id, shape <-> '[[0]]' AS distance FROM items WHERE is_listed AND shape <-> '[[0]]' < 100
    ORDER BY distance LIMIT 3 FOR UPDATE;
}
step skip { SELECT id FROM items ORDER BY shape <-> '[[0]]' LIMIT 3 FOR UPDATE SKIP LOCKED; }

permutation by_node change skip lock commit
permutation by_table change skip lock commit
