-- A build with parallel workers gives the same answers as any other. The table's option asks for
-- the workers, and the output is the same whether or not one starts in time to take any rows.
SET jit = off;
SET enable_seqscan = off;
SET max_parallel_maintenance_workers = 2;
SET maintenance_work_mem = '1MB';
\set VERBOSITY terse

-- Row i is at distance i from the origin. Every tenth row is null.
CREATE FUNCTION point_at(i integer) RETURNS real[] IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN i % 10 <> 0 THEN ARRAY[i, 0, 0] END;
-- Whoever reads the first row pauses, which leaves the rest of the table to the others.
CREATE FUNCTION slowly(i integer) RETURNS integer IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
BEGIN
    IF i = 1 THEN PERFORM pg_sleep(0.05); END IF;
    RETURN i;
END $$;
CREATE TABLE shared_rows (id integer, p real[], shape vecset)
    WITH (parallel_workers = 2, autovacuum_enabled = off);
INSERT INTO shared_rows SELECT i, point_at(i), CASE WHEN i % 10 <> 0 THEN ARRAY[point_at(i)]::vecset END
FROM generate_series(1, 10000) i;

CREATE FUNCTION verify_build(name regclass, OUT indexes bigint, OUT matches bigint, OUT ascends boolean)
LANGUAGE plpgsql AS $$
BEGIN
    SELECT count(similarity_check(indexrelid)::text) INTO indexes FROM pg_index WHERE indrelid = name;
    EXECUTE format('SELECT count(*), array_agg(id) = array_agg(id ORDER BY id)
                    FROM (SELECT id FROM %s WHERE shape IS NOT NULL ORDER BY shape <-> ''[[0,0,0]]'') s', name)
    INTO matches, ascends;
END $$;

CREATE INDEX shared_shape ON shared_rows USING similarity (shape);
CREATE INDEX shared_p ON shared_rows USING similarity (p);
SELECT * FROM verify_build('shared_rows');
-- The rows of all participants are counted.
SELECT relname, reltuples FROM pg_class WHERE relname IN ('shared_shape', 'shared_p') ORDER BY 1;

-- A concurrent build, of an index with an expression and a predicate.
CREATE INDEX CONCURRENTLY shared_part ON shared_rows USING similarity (point_at(id)) WHERE slowly(id) % 2 = 1;
SELECT reltuples FROM pg_class WHERE relname = 'shared_part';
REINDEX INDEX CONCURRENTLY shared_shape;
SELECT * FROM verify_build('shared_rows');

-- The workers see what their leader's transaction has changed.
BEGIN;
DELETE FROM shared_rows WHERE id % 3 = 0;
INSERT INTO shared_rows VALUES (10001, point_at(10001), '[[10001,0,0]]');
REINDEX TABLE shared_rows;
SELECT * FROM verify_build('shared_rows');
ROLLBACK;

-- The build goes on if no worker can be had.
SET max_parallel_workers = 0;
REINDEX INDEX shared_shape;
RESET max_parallel_workers;
SELECT * FROM verify_build('shared_rows');

-- The participants agree on the dimensions. Which of the two the message names first may vary.
DROP INDEX shared_p;
INSERT INTO shared_rows (id, p) VALUES (0, '{1, 2}');
\set VERBOSITY sqlstate
CREATE INDEX shared_p ON shared_rows USING similarity (p) WHERE slowly(id) >= 0;
DELETE FROM shared_rows WHERE id = 0;
CREATE INDEX shared_p ON shared_rows USING similarity (p) WHERE slowly(id) >= 0;
INSERT INTO shared_rows (id, p) VALUES (0, '{1, 2}');
\set VERBOSITY terse

-- Each partition has a build of its own, and one of them has no rows.
CREATE TABLE shared_parts (id integer, shape vecset) PARTITION BY RANGE (id);
CREATE TABLE shared_low PARTITION OF shared_parts FOR VALUES FROM (0) TO (5000) WITH (parallel_workers = 1);
CREATE TABLE shared_high PARTITION OF shared_parts FOR VALUES FROM (5000) TO (20000) WITH (parallel_workers = 1);
CREATE TABLE shared_rest PARTITION OF shared_parts DEFAULT WITH (parallel_workers = 1);
INSERT INTO shared_parts SELECT id, shape FROM shared_rows;
CREATE INDEX ON shared_parts USING similarity (shape);
SELECT * FROM verify_build('shared_parts');

-- TRUNCATE of a new table builds its indexes in place, and runs none of their expressions.
CREATE FUNCTION noisy() RETURNS integer IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'the expression has run';
    RETURN 1;
END $$;
BEGIN;
SET LOCAL client_min_messages = warning;
CREATE TABLE shared_new (id integer) WITH (parallel_workers = 1);
CREATE INDEX ON shared_new USING similarity ((ARRAY[id, noisy()]));
SET LOCAL client_min_messages = notice;
TRUNCATE shared_new;
ROLLBACK;

DROP TABLE shared_rows, shared_parts;
DROP FUNCTION point_at, slowly, noisy, verify_build;
