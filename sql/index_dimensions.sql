-- Only the rows that exist decide an index's dimensions, or for graphs its directedness.
SET jit = off;
SET enable_seqscan = off;
\set VERBOSITY terse

-- Values come in two forms, 1 and 2, which cannot be compared with each other.
CREATE TABLE items (id integer, shape vecset, graph attrgraph, p real[]) WITH (autovacuum_enabled = off);
CREATE FUNCTION item(i integer, form integer) RETURNS items RETURN (
    i, ARRAY[array_fill(i, ARRAY[form])]::vecset,
    format('{"directed": %s, "nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', (form = 2)::text, i)::attrgraph,
    array_fill(i, ARRAY[form]))::items;
CREATE PROCEDURE add_rows(form integer, count integer) LANGUAGE sql AS $$
    INSERT INTO items SELECT r.* FROM generate_series(1, count) i, item(i, form) r $$;
CREATE PROCEDURE create_indexes() LANGUAGE sql AS $$
    CREATE INDEX shape_index ON items USING similarity (shape);
    CREATE INDEX graph_index ON items USING similarity (graph);
    CREATE INDEX p_index ON items USING similarity (p) $$;

-- The distance from the query grows with the id, so each index must give the lowest ids.
CREATE FUNCTION nearest(form integer, OUT by_shape integer[], OUT by_graph integer[], OUT by_p integer[]) LANGUAGE plpgsql AS $$
DECLARE
    query items := item(0, form);
BEGIN
    PERFORM similarity_check(indexrelid) FROM pg_index WHERE indrelid = 'items'::regclass;
    by_shape := ARRAY(SELECT id FROM items ORDER BY shape <-> query.shape LIMIT 3);
    by_graph := ARRAY(SELECT id FROM items ORDER BY graph <-> query.graph LIMIT 3);
    by_p := ARRAY(SELECT id FROM items ORDER BY p <-> nmatch(query.p, form) LIMIT 3);
END $$;

-- A rolled-back insert leaves its rows in the tail.
CALL create_indexes();
BEGIN;
CALL add_rows(1, 2);
ROLLBACK;
SELECT * FROM nearest(2);
CALL add_rows(2, 5);
SELECT * FROM nearest(2);

-- Rows that exist still keep the other form out.
INSERT INTO items (shape) SELECT shape FROM item(1, 1);
INSERT INTO items (graph) SELECT graph FROM item(1, 1);
INSERT INTO items (p) SELECT p FROM item(1, 1);

-- Deleted rows have no say, even before VACUUM, and even when they are in a segment.
CALL add_rows(2, 500);
VACUUM items;
DELETE FROM items;
SELECT * FROM nearest(1);
CALL add_rows(1, 5);
SELECT * FROM nearest(1);

-- When a change of form is rolled back, the old rows decide again.
BEGIN;
DELETE FROM items;
CALL add_rows(2, 2);
SELECT * FROM nearest(2);
ROLLBACK;
SELECT * FROM nearest(1);
INSERT INTO items (shape) SELECT shape FROM item(1, 2);
INSERT INTO items (graph) SELECT graph FROM item(1, 2);
INSERT INTO items (p) SELECT p FROM item(1, 2);
INSERT INTO items SELECT * FROM item(0, 1);
SELECT * FROM nearest(1);
VACUUM items;
SELECT * FROM nearest(1);

-- A build also indexes the old versions of rows that its own transaction has updated.
DROP INDEX shape_index, graph_index, p_index;
BEGIN;
UPDATE items SET (shape, graph, p) = (SELECT shape, graph, p FROM item(items.id, 2));
CALL create_indexes();
SELECT * FROM nearest(2);
COMMIT;
VACUUM items;
SELECT * FROM nearest(2);

DROP ROUTINE nearest, create_indexes, add_rows, item;
DROP TABLE items;
