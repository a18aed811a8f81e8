-- Odd names stay names
CREATE SCHEMA "odd schema";
CREATE DOMAIN "odd schema".shape AS vecset(1);
CREATE TABLE "odd schema"."t; DROP ""x""" ("select" integer, "my ""shape""" "odd schema".shape, t real[]);
INSERT INTO "odd schema"."t; DROP ""x""" VALUES (1, '[[1]]', '{1}'), (2, '[[2]]', '{2}');
SET search_path = '';
SELECT * FROM public.knn_search(NULL::"odd schema"."t; DROP ""x""", 'my "shape"', '[[3]]', 1);
SELECT * FROM public.k_n_match(NULL::"odd schema"."t; DROP ""x""", 't', '{3}', 1, 1);
RESET search_path;

-- Partitions whose columns stand in another order; ties go by (tableoid, ctid)
CREATE TABLE parted (id integer, owner name, shape vecset, p real[]) PARTITION BY RANGE (id);
CREATE TABLE parted_high (p real[], shape vecset, owner name, id integer);
CREATE TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (4);
ALTER TABLE parted ATTACH PARTITION parted_high FOR VALUES FROM (4) TO (9);
INSERT INTO parted
SELECT i, CASE WHEN i % 2 = 0 THEN 'regress_reader' END, ARRAY[[i % 3]], ARRAY[i % 3] FROM generate_series(1, 8) i;
SELECT array_agg((item).id) FROM knn_search(NULL::parted, 'shape', '[[0]]', 4);
SELECT array_agg((item).id) FROM k_n_match(NULL::parted, 'p', '{0}', 4, 1, method => 'ad');

-- Views, plain and materialized
CREATE VIEW shifted AS SELECT id, ARRAY[[id * 10]]::vecset AS shape FROM parted WHERE id > 2;
CREATE MATERIALIZED VIEW frozen AS TABLE shifted;
SELECT * FROM knn_search(NULL::shifted, 'shape', '[[0]]', 2, 'coarse') UNION ALL
SELECT ROW((item).*)::shifted, distance FROM knn_search(NULL::frozen, 'shape', '[[0]]', 2);

-- The caller's snapshot
WITH removed AS (DELETE FROM parted WHERE id = 3 RETURNING id)
SELECT array_agg((item).id) FROM removed, range_search(NULL::parted, 'shape', '[[0]]', removed.id - 3);
SELECT array_agg((item).id) FROM range_search(NULL::parted, 'shape', '[[0]]', 0);

-- Privileges
CREATE ROLE regress_reader;
SET ROLE regress_reader;
SELECT * FROM knn_search(NULL::parted, 'shape', '[[0]]', 1);
RESET ROLE;
GRANT SELECT (id, shape, p) ON parted TO regress_reader;
GRANT SELECT ON shifted TO regress_reader;
SET ROLE regress_reader;
SELECT * FROM knn_search(NULL::parted, 'shape', '[[0]]', 1);
SELECT * FROM knn_search(NULL::shifted, 'shape', '[[0]]', 1);
RESET ROLE;
GRANT SELECT (owner) ON parted TO regress_reader;
SET ROLE regress_reader;
SELECT * FROM knn_search(NULL::parted, 'shape', '[[0]]', 1);
RESET ROLE;

-- Row-level security: hidden rows are not returned, counted, or complained about
GRANT SELECT ON parted TO regress_reader;
ALTER TABLE parted ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON parted USING (owner = current_user);
INSERT INTO parted VALUES (0, NULL, '[[1,2,3]]', '{1,2,3}');
SET ROLE regress_reader;
SELECT array_agg((item).id) FROM knn_search(NULL::parted, 'shape', '[[1]]', 9);
SELECT rows_filtered FROM similarity_last_search();
SELECT (item).id, frequency FROM frequent_k_n_match(NULL::parted, 'p', '{1}', 2);
RESET ROLE;

SET client_min_messages = warning;
DROP TABLE parted CASCADE;
DROP SCHEMA "odd schema" CASCADE;
DROP ROLE regress_reader;
