-- An index serves one ball and one distance at a time. Queries with more must still give the rows
-- that they give without it.
SET jit = off;
CREATE TABLE plain AS
SELECT i AS id, ARRAY[[i % 37, i % 11]]::vecset AS shape, ARRAY[i % 37, i % 11]::real[] AS p,
       format('{"nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', i)::attrgraph AS graph
FROM generate_series(1, 400) i;
CREATE TABLE indexed AS TABLE plain;
CREATE INDEX ON indexed USING similarity (shape);
CREATE INDEX ON indexed USING similarity (graph);
CREATE INDEX ON indexed USING similarity (p);
VACUUM ANALYZE plain, indexed;

CREATE TABLE queries (position serial, name text, query text);
INSERT INTO queries (name, query) VALUES
    ('any of two sets', $$SELECT id FROM %s WHERE shape <@ ANY (ARRAY[('[[1,1]]', 0.5), ('[[9,9]]', 0.5)]::vecset_ball[]) ORDER BY id$$),
    ('any of two graphs', $$SELECT id FROM %s WHERE graph <@ ANY (ARRAY[('{}', 2), ('{}', 4)]::attrgraph_ball[]) ORDER BY id$$),
    ('any of two points', $$SELECT id FROM %s WHERE p <@ ANY (ARRAY[(nmatch('{1,1}', 2), 0), (nmatch('{9,9}', 2), 0)]::nmatch_ball[]) ORDER BY id$$),
    ('any, with a null and a repeat', $$SELECT id FROM %s WHERE shape <@ ANY (ARRAY[('[[1,1]]', 0.5), NULL, ('[[1,1]]', 0.5)]::vecset_ball[]) ORDER BY id$$),
    ('any of none', $$SELECT id FROM %s WHERE shape <@ ANY ('{}'::vecset_ball[])$$),
    ('any of a computed array', $$SELECT id FROM %s WHERE shape <@ ANY (ARRAY(SELECT (shape, 0)::vecset_ball FROM plain WHERE id < 4)) ORDER BY id$$),
    ('any, by distance', $$SELECT id FROM %s WHERE shape <@ ANY (ARRAY[('[[1,1]]', 0.5), ('[[9,9]]', 0.5)]::vecset_ball[]) ORDER BY shape <-> '[[9,8]]' LIMIT 5$$),
    ('all of two', $$SELECT id FROM %s WHERE shape <@ ALL (ARRAY[('[[1,1]]', 1), ('[[3,1]]', 1)]::vecset_ball[]) ORDER BY id$$),
    ('two operators', $$SELECT id FROM %s ORDER BY shape <-> '[[1,1]]', shape <+> '[[1,1]]', id LIMIT 3$$),
    ('two queries', $$SELECT id FROM %s ORDER BY shape <-> '[[5,5]]', shape <-> '[[9,6]]' LIMIT 5$$),
    ('two values of n', $$SELECT id FROM %s ORDER BY p <-> nmatch('{5,5}', 1), p <-> nmatch('{5,5}', 2), id LIMIT 3$$),
    ('two columns', $$SELECT id FROM %s ORDER BY shape <-> '[[5,5]]', graph <-> '{}' LIMIT 3$$),
    ('a window', $$SELECT id, rank() OVER (ORDER BY shape <-> '[[1,1]]', shape <+> '[[1,1]]') FROM %s LIMIT 1$$),
    ('two windows', $$SELECT rank() OVER (ORDER BY id), rank() OVER (ORDER BY shape <-> '[[1,1]]', shape <+> '[[1,1]]') FROM %s ORDER BY 1 LIMIT 2$$),
    ('two distances in a ball', $$SELECT id FROM %s WHERE dwithin(shape, '[[5,5]]', 1) ORDER BY shape <-> '[[5,5]]', shape <-> '[[9,6]]'$$);

CREATE FUNCTION pg_temp.answer(query text, rel text) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    result text[];
BEGIN
    EXECUTE format('SELECT ARRAY(SELECT r::text FROM (%s) r)', format(query, rel)) INTO result;
    RETURN result;
END $$;
CREATE TABLE answers AS SELECT *, pg_temp.answer(query, 'plain') AS answer FROM queries;
SELECT name, answer FROM answers ORDER BY position;

PREPARE wrong AS SELECT name FROM answers WHERE pg_temp.answer(query, 'indexed') IS DISTINCT FROM answer;
EXECUTE wrong;
SET similarity.enable_custom_scan = off;
EXECUTE wrong;
SET enable_seqscan = off;
EXECUTE wrong;
SET enable_bitmapscan = off;
EXECUTE wrong;
SET similarity.enable_custom_scan = on;
EXECUTE wrong;
RESET enable_bitmapscan;
EXECUTE wrong;

-- A second distance does not cost the condition its index.
CREATE FUNCTION pg_temp.uses_index(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || format(query, 'indexed') INTO plan;
    RETURN plan ~ 'indexed_shape_idx';
END $$;
SELECT pg_temp.uses_index(query) FROM queries WHERE name = 'two distances in a ball';
SET similarity.enable_custom_scan = off;
SELECT pg_temp.uses_index(query) FROM queries WHERE name = 'two distances in a ball';

DROP TABLE plain, indexed, queries, answers;
