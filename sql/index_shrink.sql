-- VACUUM gives free pages back, wherever they lie, and only where it may truncate the table.
CREATE TABLE shrinking (id integer, tag integer, p real[]) WITH (autovacuum_enabled = off);
CREATE INDEX shrinking_index ON shrinking USING similarity (p);
CREATE TABLE shrinking_rows AS
SELECT id, id AS tag, ARRAY(SELECT sin(id * k)::real FROM generate_series(1, 40) k) AS p
FROM generate_series(1, 12000) id;

-- The size is compared with that of the values, and the answer with that of the table alone.
CREATE FUNCTION shrinking_state(OUT is_small boolean, OUT is_right boolean) AS $$
    SELECT similarity_check('shrinking_index');
    SELECT pg_relation_size('shrinking_index') < 1.5 * sum(pg_column_size(p)),
           ARRAY(SELECT p <-> nmatch(array_fill(0.5, '{40}'), 3) FROM shrinking ORDER BY 1 LIMIT 20) =
           (array_agg(p <-> nmatch(array_fill(0.5, '{40}'), 3)
                      ORDER BY p <-> nmatch(array_fill(0.5, '{40}'), 3)))[:20]
    FROM shrinking
$$ LANGUAGE sql SET enable_seqscan = off;

-- With this little memory there are several segments, and merging leaves a gap too small for any.
SET maintenance_work_mem = '2MB';
INSERT INTO shrinking TABLE shrinking_rows;
SET maintenance_work_mem = '6MB';
VACUUM (TRUNCATE off) shrinking;
SELECT * FROM shrinking_state();
ALTER TABLE shrinking SET (vacuum_truncate = off);
VACUUM shrinking;
SELECT * FROM shrinking_state();
VACUUM (TRUNCATE) shrinking;
SELECT * FROM shrinking_state();
ALTER TABLE shrinking RESET (vacuum_truncate);

-- Rows that are rolled back, and so dead under any snapshot, leave a gap before the newer ones.
BEGIN;
INSERT INTO shrinking TABLE shrinking_rows;
ROLLBACK;
INSERT INTO shrinking TABLE shrinking_rows;
VACUUM shrinking;
SELECT * FROM shrinking_state();

-- A parallel VACUUM takes two other indexes.
CREATE INDEX ON shrinking (id);
CREATE INDEX ON shrinking (tag);
SET min_parallel_index_scan_size = 0;
SET max_parallel_maintenance_workers = 1;
BEGIN;
INSERT INTO shrinking TABLE shrinking_rows;
ROLLBACK;
VACUUM (PARALLEL 1) shrinking;
SELECT * FROM shrinking_state();

TRUNCATE shrinking;
BEGIN;
INSERT INTO shrinking TABLE shrinking_rows;
ROLLBACK;
VACUUM shrinking;
SELECT pg_relation_size('shrinking_index') / current_setting('block_size')::integer AS pages;
INSERT INTO shrinking TABLE shrinking_rows;
SELECT is_right FROM shrinking_state();

DROP TABLE shrinking, shrinking_rows;
DROP FUNCTION shrinking_state;

-- The records of these rows lie between the small segments that VACUUM merges.
RESET maintenance_work_mem;
CREATE TABLE shrinking_sets (shape vecset) WITH (autovacuum_enabled = off);
CREATE INDEX shrinking_sets_index ON shrinking_sets USING similarity (shape);
INSERT INTO shrinking_sets
SELECT ARRAY[ARRAY(SELECT sin(id * k) FROM generate_series(1, 60) k)]::vecset FROM generate_series(1, 10000) id;
VACUUM shrinking_sets;
SELECT pg_relation_size('shrinking_sets_index') < 1.5 * sum(pg_column_size(shape)) AS is_small FROM shrinking_sets;
DROP TABLE shrinking_sets;
