-- index = scan after any mix of changes, for every kind of value and on each instruction set.
\set ECHO none
SET client_min_messages = warning;
CREATE SCHEMA index_random;
SET search_path = index_random, public;
\i test/index_checks.sql
SELECT setseed(0.75) \gset
-- Small segments, so that a few thousand rows are sealed and merged many times.
SET maintenance_work_mem = '1MB';
SET work_mem = '64kB';
SET jit = off;

\i test/random_measure.sql
CREATE TABLE sorts (name text, type text, batch integer, value text, query text, operator text DEFAULT '<->', checks integer DEFAULT 0);
INSERT INTO sorts (name, type, batch, value, operator) VALUES
    ('sets', 'vecset', 900, $$random_set(7, 6, 'uniform')$$, '<->'),
    ('sets_manhattan', 'vecset', 600, $$random_set(11, 3, 'outliers')$$, '<+>'),
    ('sets_oriented', 'vecset', 300, $$random_set(5, 6, 'outliers')$$, '<~>'),
    ('sets_oriented_tied', 'vecset', 200, $$random_set(3, 6, 'ties')$$, '<~>'),
    ('sets_oriented_wild', 'vecset', 100, $$random_set(2, 6, 'wild')$$, '<~>'),
    ('sets_tied', 'vecset', 900, $$random_set(2, 1, 'ties')$$, '<->'),
    ('sets_far', 'vecset', 400, $$random_set(4, 2, 'far')$$, '<->'),
    ('sets_tiny', 'vecset', 400, $$random_set(4, 2, 'tiny')$$, '<->'),
    ('sets_wild', 'vecset', 400, $$random_set(3, 2, 'wild')$$, '<->'),
    ('sets_wide', 'vecset', 25, $$random_set(20, 65, 'uniform')$$, '<->'),
    ('sets_large', 'vecset', 20, $$random_set(150, 3, 'uniform')$$, '<->'),
    ('sets_large_tied', 'vecset', 20, $$random_set(70, 2, 'ties')$$, '<+>'),
    ('sets_large_oriented', 'vecset', 8, $$random_set(40, 6, 'outliers')$$, '<~>'),
    ('graphs_large', 'attrgraph', 15, $$random_graph(80, false, 'uniform')$$, '<->'),
    ('graphs', 'attrgraph', 400, $$random_graph(9, false, NULL)$$, '<->'),
    ('graphs_numeric', 'attrgraph', 300, $$random_graph(6, true, 'outliers')$$, '<->'),
    ('graphs_wild', 'attrgraph', 200, $$random_graph(4, false, 'wild')$$, '<->');
-- Some of these sets are too large for the tail.
INSERT INTO sorts (name, type, batch, value, query) VALUES
    ('sets_huge', 'vecset', 6, $$random_set(CASE WHEN random() < 0.5 THEN 1000 ELSE 30 END, 64, 'uniform')$$, $$random_set(30, 64, 'uniform')$$);
INSERT INTO sorts (name, type, batch, value, query)
SELECT name, type, batch, value, format('random_measure(%s, %s)', value, cap)
FROM (VALUES ('measured_sets', 'vecset', 200, $$random_set(6, 3, 'outliers')$$, 0.5),
             ('measured_ties', 'vecset', 200, $$random_set(4, 2, 'ties')$$, 1),
             ('measured_wide', 'vecset', 25, $$random_set(12, 40, 'uniform')$$, 2.6),
             ('measured_graphs', 'attrgraph', 100, $$neighborhood_labels(random_graph(6, false, NULL), 1)$$, 3),
             ('measured_numeric', 'attrgraph', 100, $$random_graph(6, true, 'uniform')$$, 2)) v(name, type, batch, value, cap);
INSERT INTO sorts (name, type, batch, value, query)
SELECT name, type, batch, point,
       format('nmatch(%s, 1 + floor(random() ^ 2 * %s)::integer, CASE WHEN random() < 0.4 THEN ARRAY(SELECT 0.5 + x FROM unnest(random_point(%2$s, ''uniform'')) x) END)', point, dimensions)
FROM (VALUES ('points', 'real[]', 1500, 8, '{uniform}'), ('points_1', 'real[]', 2000, 1, '{missing}'),
             ('points_54', 'real[]', 500, 54, '{uniform,binary,binary,ties,binary,constant}'),
             ('points_rough', 'real[]', 900, 7, '{missing,outliers,wild,ties}'),
             ('points_fine', 'float8[]', 900, 5, '{fine,fine,missing}'),
             ('points_130', 'real[]', 200, 130, '{uniform,missing,outliers,wild,ties,constant}'),
             ('points_binary', 'float8[]', 150, 150, '{binary,binary,binary,fine}'),
             ('points_300', 'real[]', 60, 300, '{uniform,missing,ties}'),
             ('points_packed', 'smallint[]', 300, 40, '{ties,binary,uniform}'),
             ('points_1100', 'real[]', 25, 1100, '{uniform,missing,binary}')) v(name, type, batch, dimensions, styles),
     format('random_point(%s, VARIADIC %L)', dimensions, styles) point;

CREATE SEQUENCE ids;
CREATE FUNCTION check_sort(sort_name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    sort sorts := (SELECT s FROM sorts s WHERE name = sort_name);
BEGIN
    BEGIN
        PERFORM set_config('similarity.simd', (ARRAY['baseline', 'avx2', 'avx512'])[1 + sort.checks % 3], true);
    EXCEPTION WHEN invalid_parameter_value THEN
    END;
    EXECUTE format('SELECT check_index(%L, ''value'', %s, %L)', sort.name, coalesce(sort.query, sort.value), sort.operator);
    PERFORM similarity_check((sort.name || '_value_idx')::regclass);
    UPDATE sorts SET checks = checks + 1 WHERE name = sort_name;
END $$;

SELECT format('CREATE TABLE %s (id bigint DEFAULT nextval(''ids''), tag integer, value %s) WITH (fillfactor = 70, autovacuum_enabled = off)', name, type),
       format('CREATE INDEX ON %s USING similarity (value)', name)
FROM sorts \gexec

-- Each table starts empty, and ends with an index built in bulk.
WITH changes(kind, sql) AS (VALUES
    (0, 'INSERT INTO %1$s (value) SELECT CASE WHEN random() < 0.98 THEN %2$s END FROM generate_series(1, %3$s)'),
    (1, 'BEGIN; INSERT INTO %1$s (value) SELECT %2$s FROM generate_series(1, %3$s); DELETE FROM %1$s WHERE id %% 2 = 0; ROLLBACK'),
    (2, 'UPDATE %1$s SET tag = id WHERE random() < 0.3'),
    (3, 'UPDATE %1$s SET value = %2$s WHERE random() < 0.2'),
    (4, 'DELETE FROM %1$s WHERE random() < 0.3'),
    (5, 'VACUUM %1$s'),
    (6, 'REINDEX TABLE %1$s'),
    (7, 'SELECT 1 WHERE false')),
steps AS (
    SELECT s.*, step, CASE WHEN step = 1 THEN 7 WHEN step = 16 THEN 6 WHEN step % 3 = 2 THEN 0 ELSE 1 + floor(random() * 5) END AS kind
    FROM sorts s, generate_series(1, 16) step)
SELECT CASE WHEN kind <> 7 THEN format(sql, name, value, batch) END, format('DO $$ BEGIN PERFORM check_sort(%L); END $$', name)
FROM steps JOIN changes USING (kind) ORDER BY name, step \gexec

-- A segment so large that like rows are put together, and whole blocks of them are skipped
RESET maintenance_work_mem;
RESET work_mem;
INSERT INTO sorts (name, query) VALUES
    ('many_points', $$nmatch(random_point(6, 'uniform', 'binary', 'missing', 'ties', 'outliers'), 1 + floor(random() * 6)::integer)$$);
CREATE TABLE many_points AS
SELECT id, random_point(6 + 0 * id, 'uniform', 'binary', 'missing', 'ties', 'outliers')::real[] AS value FROM generate_series(1, 17000) id;
CREATE INDEX ON many_points USING similarity (value);
DO $$ BEGIN PERFORM check_sort('many_points') FROM generate_series(1, 9); END $$;

SELECT name, checks FROM sorts ORDER BY name;
DROP SCHEMA index_random CASCADE;
