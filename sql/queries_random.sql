-- node = plain index scan = sequential scan, for random queries on a table, a view, partitions and
-- a table under row-level security, before and after rows change.
\set ECHO none
SET client_min_messages = warning;
CREATE SCHEMA queries_random;
SET search_path = queries_random, public;
\i test/index_checks.sql
\i test/query_checks.sql
SELECT setseed(0.25) \gset
SET maintenance_work_mem = '1MB';
SET jit = off;

CALL add_items(1, 2500);
CREATE TABLE parts (LIKE items) PARTITION BY HASH (id);
SELECT format('CREATE TABLE part_%s PARTITION OF parts FOR VALUES WITH (MODULUS 4, REMAINDER %1$s)', i)
FROM generate_series(0, 3) i \gexec
INSERT INTO parts TABLE items;
SELECT format('CREATE INDEX ON %s USING %s', t, i)
FROM unnest('{items,parts}'::text[]) t,
     unnest('{similarity (shape),similarity (graph),similarity (p),btree (tag)}'::text[]) i \gexec
CREATE VIEW listed AS SELECT * FROM items WHERE id % 3 > 0;
ANALYZE items, parts, groups;

CREATE ROLE regress_reader;
GRANT USAGE ON SCHEMA queries_random TO regress_reader;
GRANT SELECT ON items, groups TO regress_reader;
ALTER TABLE items ENABLE ROW LEVEL SECURITY;
CREATE POLICY some_groups ON items USING (grp < 25);
CREATE FUNCTION leak(grp integer) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.0001
    AS $$BEGIN ASSERT grp < 25, 'a hidden row reached a filter'; RETURN true; END$$;
CREATE VIEW leaky AS SELECT * FROM items WHERE leak(grp);
ALTER VIEW leaky OWNER TO regress_reader;
\set ECHO all

SELECT relation, check_queries(relation, 150) > 0.7 AS is_served FROM unnest('{items,listed,parts}'::text[]) relation;

-- The statistics are left as they were, so the estimates are wrong from here on.
DELETE FROM items WHERE id % 5 = 0;
VACUUM items;
CALL add_items(2501, 3200);
UPDATE items SET tag = 7 WHERE id % 4 = 0;
UPDATE items SET shape = random_set(3, 6, 'ties'), p = random_point(4, 'ties') WHERE id % 11 = 0;
DELETE FROM parts WHERE id % 4 = 0;
INSERT INTO parts SELECT * FROM items WHERE id > 2500;
SET work_mem = '64kB';
SELECT relation, check_queries(relation, 150) > 0.7 AS is_served FROM unnest('{items,parts}'::text[]) relation;

BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT check_queries('items', 50) > 0.7 AS is_served;
COMMIT;

SET ROLE regress_reader;
SELECT relation, check_queries(relation, 80) > 0.7 AS is_served FROM unnest('{items,leaky}'::text[]) relation;
RESET ROLE;

-- A generic plan learns the query, the radius and the limit only when it runs.
SET plan_cache_mode = force_generic_plan;
PREPARE nearest(vecset, float8, integer) AS
SELECT ARRAY(SELECT id FROM items WHERE shape <-> $1 < $2 ORDER BY shape <-> $1, id LIMIT $3) =
       ARRAY(SELECT id FROM items WHERE (shape <-> $1) + 0 < $2 ORDER BY (shape <-> $1) + 0, id LIMIT $3) AS is_same;
EXECUTE nearest('[[0,1,0,1,0,1]]', 2, 5);
EXECUTE nearest('[[0,1,0,1,0,1]]', 'Infinity', NULL);
EXECUTE nearest('[[0,1,0,1,0,1]]', 'NaN', 3000);
EXECUTE nearest('[[0,1,0,1,0,1]]', NULL, 5);
EXECUTE nearest('[]', 0, 0);

-- A threshold as a join condition.
SELECT plan ~ 'Similarity Scan' AS is_served, rows = (rows_by('table', query)).rows AS is_same, cardinality(rows) > 20 AS has_rows
FROM (VALUES ('SELECT a.id, b.id FROM items a JOIN items b ON b.shape <-> a.shape < 1.2 WHERE a.id < 30 ORDER BY 1, 2')) v(query),
     rows_by('node', query);

\set ECHO none
DROP SCHEMA queries_random CASCADE;
DROP ROLE regress_reader;
