SET jit = off;
SELECT setseed(0.125) \gset
CREATE FUNCTION pg_temp.plan(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
BEGIN
    FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
        IF line ~ 'Scan|Index Name' AND line !~ 'Top-K' THEN
            RETURN NEXT coalesce(substring(line FROM 'Similarity Scan|Index Name: \w+'), substring(line FROM '\w[\w ]*Scan(?: using \w+)?(?: on \w+)?'));
        END IF;
    END LOOP;
END $$;

-- Row i is at distance i from the origin, in every column.
CREATE TABLE items (id integer PRIMARY KEY, tag integer, shape vecset, graph attrgraph, p real[]) WITH (autovacuum_enabled = off, fillfactor = 80);
INSERT INTO items
SELECT i, i % 1000, ARRAY[[i, 0], [0, 0]], format('{"nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', i - 1)::json, ARRAY[i, -i]
FROM generate_series(1, 5000) i ORDER BY random();
INSERT INTO items VALUES (0);
CREATE INDEX shape_index ON items USING similarity (shape);
CREATE INDEX CONCURRENTLY graph_index ON items USING similarity (graph);
CREATE INDEX p_index ON items USING similarity (p);
CREATE INDEX tag_index ON items (tag);
VACUUM ANALYZE items;

-- The planner's choices at default settings
PREPARE nearest AS SELECT id FROM items ORDER BY shape <-> $1 LIMIT $2;
SET plan_cache_mode = force_generic_plan;
SELECT query, string_agg(plan, '; ') FROM unnest(ARRAY[
    $$SELECT id FROM items ORDER BY shape <-> '[]' LIMIT 10$$,
    $$SELECT id FROM items ORDER BY '[]' <+> shape LIMIT 10$$,
    $$EXECUTE nearest('[]', 10)$$,
    $$SELECT id FROM items ORDER BY graph <-> (SELECT graph FROM items WHERE id = 1) LIMIT 10$$,
    $$SELECT id FROM items ORDER BY p <-> nmatch('{0,0}', 1) LIMIT 10$$,
    $$SELECT b.id FROM items a, LATERAL (SELECT id FROM items ORDER BY shape <-> a.shape LIMIT 3) b$$,
    $$SELECT id FROM items WHERE dwithin(shape, '[]', 3)$$,
    $$SELECT id FROM items WHERE dwithin(shape, '[]', 1e9)$$,
    $$SELECT id FROM items WHERE dwithin('{}', graph, 3)$$,
    $$SELECT id FROM items WHERE dwithin(p, nmatch('{0,0}', 2), 3)$$,
    $$SELECT id FROM items WHERE dwithin(p, nmatch('{0,0}', 2), 1e9)$$,
    $$SELECT id FROM items WHERE dwithin(shape, '[]', 3) OR dwithin(p, nmatch('{0,0}', 2), 3)$$,
    $$SELECT 1 FROM items a JOIN items b ON dwithin(b.shape, a.shape, 1) WHERE a.id = 1$$,
    $$SELECT id FROM items WHERE id = 7 ORDER BY shape <-> '[]' LIMIT 10$$,
    $$SELECT id FROM items WHERE dwithin(shape, '[]', id)$$,
    $$SELECT id FROM items ORDER BY shape <-> '[]'$$]) WITH ORDINALITY q(query, position), pg_temp.plan(query) plan
GROUP BY query, position ORDER BY position;
SELECT pg_temp.plan($$SELECT id FROM items WHERE tag = 7 ORDER BY shape <-> '[]' LIMIT 10$$);

SET enable_seqscan = off;
SELECT id, shape <-> '[]' FROM items ORDER BY 2 LIMIT 2;
SELECT method, rows_filtered, exact_distances < 100 FROM similarity_last_search();
SELECT count(*) FROM items;
SELECT id FROM items ORDER BY shape <-> '[[3,0]]', shape <+> '[[4,0]]' LIMIT 3;

-- Nulls come last, and a null query orders nothing
SELECT id FROM items ORDER BY graph <-> '{}' OFFSET 4999;
SELECT count(*), count(DISTINCT id) FROM (SELECT id FROM items ORDER BY shape <-> (SELECT NULL::vecset)) s;
SELECT id FROM items WHERE dwithin(shape, '[]', 1) ORDER BY shape <-> (SELECT NULL::vecset);
SELECT count(*) FROM items WHERE dwithin(shape, (SELECT NULL::vecset), 9) OR false;
SELECT count(*) FROM items WHERE dwithin(shape, '[]', (SELECT NULL::float8));

-- A row exactly at the radius; conditions about several queries; the operator by name
SELECT array_agg(id ORDER BY id) FROM items WHERE dwithin(graph, '{}', 3);
SELECT array_agg(id ORDER BY id) FROM items WHERE dwithin(shape, '[]', 9) AND dwithin(shape, '[]', 6) AND dwithin(shape, '[[8,0]]', 3);
SELECT array_agg(id ORDER BY id) FROM items WHERE dwithin(graph, '{}', 3) OR dwithin(p, nmatch('{0,0}', 2), 3);
SELECT id FROM items WHERE dwithin(p, nmatch('{0,0}', 2), 3) ORDER BY p <-> nmatch('{9,-9}', 1);
SELECT id FROM items WHERE dwithin(graph, '{}', 2) AND dwithin(graph, (SELECT graph FROM items WHERE id = 3), 1);
SELECT count(*) FROM items WHERE shape <@ ('[]', 4)::vecset_ball;
SELECT '[[1]]'::vecset <@ ('[]', NULL)::vecset_ball;

-- Locks, HOT updates and cursors, with the index changing under the cursor
BEGIN;
SELECT id, ctid = (SELECT ctid FROM items WHERE id = s.id) AS true_ctid FROM items s ORDER BY shape <-> '[]' LIMIT 2 FOR UPDATE;
ALTER TABLE items ADD note text;
UPDATE items SET note = 'hot' WHERE id <= 2;
DECLARE walk SCROLL CURSOR FOR SELECT id, note FROM items ORDER BY p <-> nmatch('{0,0}', 2);
FETCH 2 walk;
INSERT INTO items (id, p) SELECT -i, '{0,0}' FROM generate_series(1, 40000) i;
MOVE 2000 walk;
FETCH 1 walk;
FETCH BACKWARD 1 walk;
MOVE 2997 walk;
FETCH ALL walk;
ROLLBACK;

-- The nearest 1,000 rows are dead
DELETE FROM items WHERE id BETWEEN 1 AND 1000;
SELECT (SELECT id FROM items ORDER BY shape <-> '[]' LIMIT 1), (SELECT id FROM items ORDER BY graph <-> '{}' LIMIT 1),
       (SELECT id FROM items ORDER BY p <-> nmatch('{0,0}', 1) LIMIT 1);
RESET enable_seqscan;

-- The search functions use the index, through a view and under row-level security too
CREATE VIEW even AS SELECT id, shape, p FROM items WHERE id % 2 < 1;
SELECT array_agg((item).id) FROM knn_search(NULL::even, 'shape', '[]', 3);
SELECT method FROM similarity_last_search();
CREATE ROLE regress_reader;
GRANT SELECT ON items TO regress_reader;
ALTER TABLE items ENABLE ROW LEVEL SECURITY;
CREATE POLICY some_rows ON items USING (id % 10 < 1);
SET ROLE regress_reader;
SELECT array_agg((item).id) FROM range_search(NULL::items, 'graph', '{}', 1030);
SELECT method FROM similarity_last_search();
SELECT m, (SELECT array_agg(((item).id, frequency)) FROM frequent_k_n_match(NULL::items, 'p', '{2000,-3000}', 3, scale => '{1,2}', method => m))
FROM unnest('{auto,ad,scan,exhaustive}'::text[]) m;
SELECT (item).id FROM k_n_match(NULL::items, 'p', '{0,0}', 1, 1, method => 'ad');
-- The counts would tell of hidden rows
SELECT * FROM similarity_last_search();
SELECT similarity_check('p_index');
RESET ROLE;

-- A scan remembers nothing from one outer row to the next
CREATE FUNCTION pg_temp.memory(integer) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name ~ '^(similarity scan|Executor|ExprContext)');
END $$;
SET enable_memoize = off;
SELECT max(memory) - min(memory) < 10000 AS flat
FROM (SELECT CASE WHEN a.id % 500 = 0 THEN pg_temp.memory(b.id) END AS memory
      FROM items a, LATERAL (SELECT id FROM items ORDER BY shape <-> a.shape LIMIT 1) b OFFSET 1500) s;

-- VACUUM makes room, and an emptied index takes another dimension
CREATE TABLE churn (shape vecset) WITH (autovacuum_enabled = off);
CREATE INDEX churn_index ON churn USING similarity (shape);
\set fill 'INSERT INTO churn SELECT ARRAY[[i, i]] FROM generate_series(1, 30000) i; DELETE FROM churn; VACUUM churn;'
:fill
SELECT pg_relation_size('churn_index') AS first_size \gset
:fill :fill :fill
SELECT pg_relation_size('churn_index') <= :first_size * 1.1 AS reused;
INSERT INTO churn VALUES ('[[1,2,3]]'), ('[]');

-- The row log reuses the gaps that merges of arrays leave, which are too small for a segment
CREATE UNLOGGED TABLE filled (p real[]) WITH (autovacuum_enabled = off);
CREATE INDEX filled_index ON filled USING similarity (p);
INSERT INTO filled SELECT ARRAY(SELECT random()::real FROM generate_series(1, 32 + 0 * i)) FROM generate_series(1, 300000) i;
SELECT pg_relation_size('filled_index') < 1.4 * sum(pg_column_size(p)) AS compact FROM filled;
DROP TABLE filled;

-- A merged segment spans a part of the row log that was freed, and now holds something else
CREATE TABLE gap (id integer, shape vecset) WITH (autovacuum_enabled = off);
CREATE INDEX gap_index ON gap USING similarity (shape);
\set add 'INSERT INTO gap SELECT i, array_fill(i, ARRAY[1, 60]) FROM generate_series'
:add (1, 4000) i;
VACUUM gap;
:add (-500, -100) i;
DELETE FROM gap WHERE id < 0;
VACUUM gap;
:add (4001, 6000) i;
VACUUM gap;
SELECT similarity_check('gap_index');
DROP TABLE gap;

-- Any valid value: empty, out of line, huge, and far from all before it
CREATE UNLOGGED TABLE large (id integer, shape vecset);
INSERT INTO large SELECT i, array_fill(i, ARRAY[20, 128]) FROM generate_series(1, 200) i;
CREATE INDEX ON large USING similarity (shape);
INSERT INTO large VALUES (0, '[]'), (-1, array_fill(0.001, ARRAY[2000, 128])), (-2, array_fill(3e38, ARRAY[1, 128]));
ANALYZE large;
SELECT pg_temp.plan($$SELECT id FROM large ORDER BY shape <-> '[]' LIMIT 3$$);
SELECT id FROM large ORDER BY shape <-> '[]' LIMIT 3;
SELECT id FROM large ORDER BY shape <-> array_fill(2e38, ARRAY[1, 128])::vecset LIMIT 1;
TRUNCATE large;
SELECT count(*) FROM knn_search(NULL::large, 'shape', '[[1]]', 3);

-- Partial and expression indexes, on a partitioned table
CREATE TABLE parted (id integer, x float8) PARTITION BY HASH (id);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted SELECT i, i / 2 FROM generate_series(1, 4000) i;
CREATE INDEX ON parted USING similarity ((ARRAY[[x]]::vecset)) WHERE id > 100;
CREATE INDEX ON parted USING similarity ((ARRAY[x, id]));
ANALYZE parted;
CREATE VIEW points AS SELECT id, ARRAY[x, id] AS p FROM parted;
SELECT pg_temp.plan($$SELECT id FROM parted WHERE id > 100 ORDER BY ARRAY[[x]]::vecset <-> '[]' LIMIT 3$$);
SELECT x FROM parted WHERE id > 100 ORDER BY ARRAY[[x]]::vecset <-> '[]' LIMIT 3;
SELECT array_agg((item).id) FROM k_n_match(NULL::points, 'p', '{50,100.25}', 3, 2, method => 'scan');
SELECT method FROM similarity_last_search();
SET enable_seqscan = off;
SELECT count(*) FROM parted WHERE id > 100;

-- Errors
INSERT INTO churn VALUES ('[[1]]');
SELECT * FROM churn ORDER BY shape <-> '[[1]]';
INSERT INTO items (id, graph) VALUES (1, '{"directed": true}');
SELECT id FROM items ORDER BY graph <-> '{"directed": true}';
INSERT INTO items (id, p) VALUES (1, '{1,2,3}');
INSERT INTO items (id, p) VALUES (1, '{}');
SELECT id FROM items ORDER BY p <-> nmatch('{1}', 1);
CREATE INDEX ON items USING similarity ((CASE WHEN id = 5000 THEN '[[1]]' ELSE shape END));
CREATE INDEX ON items USING similarity (shape) WITH (lists = 100);
CREATE INDEX ON items USING similarity (shape, graph);
SELECT similarity_check('items');
SELECT similarity_check('tag_index');
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'p_index'::regclass;
SELECT similarity_check('p_index');

BEGIN;
CREATE OPERATOR CLASS wrong_type FOR TYPE text USING similarity AS OPERATOR 1 =;
CREATE OPERATOR CLASS wrong_operators FOR TYPE vecset USING similarity AS
    OPERATOR 1 =, OPERATOR 2 <-> FOR ORDER BY integer_ops, OPERATOR 9 <+> FOR ORDER BY float_ops;
SELECT amvalidate(oid) FROM pg_opclass WHERE opcname LIKE 'wrong%' ORDER BY opcname;
ROLLBACK;

SET client_min_messages = warning;
DROP TABLE items, churn, large, parted CASCADE;
DROP ROLE regress_reader;
