-- Searches that meet a null or an empty value where there is no index entry for it.
SET jit = off;
\set VERBOSITY terse

-- A join's second plan scans a table that has a null and no index. The filter is slow, so that it gets turns.
CREATE TABLE few AS SELECT i AS id, CASE WHEN i <= 10 THEN ARRAY[[i]]::vecset END AS shape FROM generate_series(1, 11) i;
CREATE TABLE ids AS SELECT id FROM few;
ALTER TABLE ids ADD PRIMARY KEY (id);
ANALYZE few, ids;
CREATE FUNCTION slowly(integer) RETURNS boolean STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.002); RETURN true; END';
CREATE VIEW joined AS SELECT id, shape FROM few JOIN ids USING (id) WHERE slowly(few.id);
SET enable_seqscan = off;
SET enable_nestloop = off;
SELECT array_agg((item).id) FROM knn_search(NULL::joined, 'shape', '[[0]]', 5);
RESET enable_nestloop;

-- The query of a later branch is null, while workers are launched for the first.
CREATE TABLE many AS SELECT ARRAY[[random(), random()], [random(), random()]]::vecset AS shape FROM generate_series(1, 30000);
CREATE TABLE more AS SELECT * FROM many LIMIT 5000;
CREATE INDEX ON many USING similarity (shape);
CREATE INDEX ON more USING similarity (shape);
ANALYZE many, more;
SET parallel_setup_cost = 0;
SET min_parallel_index_scan_size = 0;
SELECT count(distance) FROM (
    SELECT shape <-> '[[0.5,0.5],[0.1,0.9]]' AS distance FROM many
    UNION ALL SELECT shape <-> (SELECT NULL::vecset) FROM more ORDER BY distance LIMIT 500) found;

-- This array has one dimension of length 0. It must not be taken for a null.
CREATE TABLE points (p smallint[]);
CREATE INDEX ON points USING similarity (p);
INSERT INTO points VALUES (''::int2vector::smallint[]);

DROP TABLE few, ids, many, more, points CASCADE;
DROP FUNCTION slowly;
