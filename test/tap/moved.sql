-- A database to move: the extension in its own schema, expression indexes and a generated column.
CREATE SCHEMA sim;
CREATE EXTENSION similarity SCHEMA sim;
ALTER DATABASE postgres SET search_path = public, sim;
SET search_path = public, sim;
\ir ../index_checks.sql

CREATE TABLE moved (
    id integer PRIMARY KEY, corners float8[], shape vecset(3) GENERATED ALWAYS AS (corners::vecset) STORED,
    parts vecset, graph attrgraph, d float8[], query nmatch);
CREATE INDEX ON moved USING similarity (shape);
CREATE INDEX ON moved USING similarity (parts);
CREATE INDEX ON moved USING similarity (graph);
CREATE INDEX ON moved USING similarity (keep_attributes(graph, '{c}')) WHERE id > 10;
CREATE INDEX ON moved USING similarity (d);
CREATE INDEX ON moved USING similarity ((d::real[]));

CREATE PROCEDURE add_moved(first integer, last integer) LANGUAGE sql AS $$
    INSERT INTO moved (id, corners, parts, graph, d, query)
    SELECT i, ARRAY[random_point(3, 'wild'), random_point(3, 'uniform')], random_set(9, 4, 'wild'),
           random_graph(6, false, 'wild'), random_point(5, 'missing'), nmatch(random_point(3, 'missing'), 2)
    FROM generate_series(first, last) i
$$;

-- Checks the indexes, and returns their number and a digest of the rows.
CREATE FUNCTION verify_moved() RETURNS text LANGUAGE sql AS $$
    SELECT similarity_check(indexrelid) FROM pg_index WHERE indrelid = 'moved'::regclass AND NOT indisprimary;
    SELECT check_index('moved', 'shape', shape), check_index('moved', 'graph', graph),
           check_index('moved', 'd', nmatch(d, 2)) FROM (SELECT * FROM moved ORDER BY id LIMIT 1) first;
    SELECT (SELECT count(*) FROM pg_index WHERE indrelid = 'moved'::regclass AND indisvalid) || ' indexes, '
           || count(*) || ' rows, ' || md5(string_agg(moved::text, '' ORDER BY id)) FROM moved;
$$;
