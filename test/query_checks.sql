-- Random queries from every part that the planner's nodes serve, and a check that the nodes, a plain
-- index scan and a sequential scan give the same rows. It needs test/index_checks.sql, and works on
-- any relation with the columns of `items`.

\ir random_measure.sql

CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql AS $$
    SELECT choices[1 + floor(random() * cardinality(choices))] $$;

CREATE TABLE groups AS SELECT grp, grp % 3 = 0 AS is_wanted FROM generate_series(0, 29) grp;
CREATE TABLE items (id integer, tag integer, grp integer, shape vecset, graph attrgraph, p real[])
    WITH (fillfactor = 80, autovacuum_enabled = off);
CREATE PROCEDURE add_items(first integer, last integer) LANGUAGE sql AS $$
    INSERT INTO items
    SELECT id, nullif(floor(random() * 100), 99), floor(random() * 40),
           CASE WHEN id % 97 > 0 THEN random_set(3, 6, pick('uniform', 'ties')) END,
           CASE WHEN id % 89 > 0 THEN random_graph(5, false, NULL) END,
           CASE WHEN id % 83 > 0 THEN random_point(4, 'uniform', 'ties', 'missing') END
    FROM generate_series(first, last) id $$;

CREATE FUNCTION is_even_volatile(value integer) RETURNS boolean LANGUAGE plpgsql AS 'BEGIN RETURN value % 2 = 0; END';

-- Gives a query value, and a distance from it in which QUERY stands for that value.
CREATE FUNCTION random_distance(OUT operand text, OUT distance text) LANGUAGE plpgsql AS $$
BEGIN
    CASE pick('shape', 'shape', 'graph', 'p', 'shape by measure', 'graph by measure')
    WHEN 'shape by measure' THEN
        operand := format('%L::similarity_measure', random_measure(random_set(3, 6, pick('uniform', 'ties')), 1.5));
        distance := pick('t.shape <-> QUERY', 'QUERY <-> t.shape');
    WHEN 'graph by measure' THEN
        operand := format('%L::similarity_measure', random_measure(random_graph(5, false, NULL), 2));
        distance := pick('t.graph <-> QUERY', 'QUERY <-> t.graph');
    WHEN 'shape' THEN
        operand := format('%L::vecset', random_set(3, 6, pick('uniform', 'ties')));
        distance := pick('t.shape <-> QUERY', 'QUERY <-> t.shape', 't.shape <+> QUERY', 'matching_distance(t.shape, QUERY)');
    WHEN 'graph' THEN
        operand := format('%L::attrgraph', random_graph(5, false, NULL));
        distance := pick('t.graph <-> QUERY', 'QUERY <-> t.graph', 'edge_matching_distance(t.graph, QUERY)');
    ELSE
        operand := format('nmatch(%L::float8[], %s)', random_point(4, 'uniform', 'ties'), pick('1', '2', '4'));
        distance := 't.p <-> QUERY';
    END CASE;
END $$;

CREATE FUNCTION random_filter() RETURNS text LANGUAGE sql AS $$
    SELECT pick('true', 'true', 't.id % 2 = 0', 't.id % 211 = 0', 't.id % 2 = 5', 't.tag < 50', 't.tag = 7',
                't.tag IN (1, 2) OR t.tag > 95', 't.tag IS NULL', 't.p[1] > 0.9', 'is_even_volatile(t.id)',
                't.tag < (SELECT 20)', 't.grp IN (SELECT grp FROM groups WHERE is_wanted)',
                'NOT EXISTS (SELECT FROM groups g WHERE g.grp = t.grp AND g.grp % 5 > 0)') $$;

-- Each query has one right answer: it orders by a unique key at last, or returns nothing that tells
-- tied rows apart, or returns all of them and sorts them again.
CREATE FUNCTION random_query(relation text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    operand text;
    distance text;
    radius text;
    rows text;
    count text := pick('1', '10', '10', '70', '600', '(SELECT 5)');
    skip text := pick('', '', 'OFFSET 3', 'OFFSET 200');
    joined text := pick('', '', '', 'JOIN groups j ON j.grp = t.grp AND j.is_wanted',
                        'JOIN groups j ON j.grp = t.grp AND j.grp = 3', 'LEFT JOIN groups j ON j.grp IN (t.grp, t.tag)');
    query text;
BEGIN
    SELECT * INTO operand, distance FROM random_distance();
    -- The radius is some row's distance, so that < and <= differ.
    EXECUTE format('SELECT quote_literal(%s) FROM %s t ORDER BY %1$s OFFSET %3$s LIMIT 1',
                   replace(distance, 'QUERY', operand), relation, pick('0', '8', '300')) INTO radius;
    rows := format('FROM %s t %s WHERE (%s) AND %s', relation, joined, random_filter(),
                   format(pick('true', 'true', '%s < %s', '%s <= %s', '%2$s > %1$s'), distance, coalesce(radius, '0')));
    query := format(pick('SELECT %1$s %2$s ORDER BY 1 LIMIT %3$s %4$s',
                         'SELECT t.id, %1$s %2$s ORDER BY 2, t.id LIMIT %3$s %4$s',
                         'SELECT t.id %2$s ORDER BY %1$s, t.tag DESC, t.id LIMIT %3$s %4$s',
                         'SELECT * FROM (SELECT t.id, %1$s %2$s ORDER BY 2 FETCH FIRST %3$s ROWS WITH TIES) s ORDER BY 1',
                         'SELECT t.id, %1$s %2$s ORDER BY 2, t.id',
                         'SELECT t.id %2$s ORDER BY t.id'),
                    distance, rows, count, skip);
    RETURN CASE pick('literal', 'literal', 'subquery', 'lateral')
        WHEN 'literal' THEN replace(query, 'QUERY', operand)
        WHEN 'subquery' THEN replace(query, 'QUERY', format('(SELECT %s)', operand))
        -- The search starts again for each outer row, one of which has a null query.
        ELSE format('SELECT ARRAY(SELECT s::text FROM (%s) s) FROM (VALUES (%s), (NULL), (%2$s)) o(q)',
                    replace(query, 'QUERY', 'o.q'), operand) END;
END $$;

-- The way is 'node', 'cursor', 'workers', 'index' or 'table'. The first three use the planner's nodes.
CREATE FUNCTION rows_by(way text, query text, OUT rows text[], OUT plan text) LANGUAGE plpgsql AS $$
DECLARE
    item record;
BEGIN
    PERFORM set_config('similarity.enable_custom_scan', (way NOT IN ('index', 'table'))::text, true),
            set_config('enable_indexscan', (way <> 'table')::text, true),
            set_config('enable_bitmapscan', (way <> 'table')::text, true),
            set_config('enable_seqscan', (way = 'table')::text, true),
            set_config('max_parallel_workers_per_gather', CASE way WHEN 'workers' THEN '2' ELSE '0' END, true);
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    IF way = 'cursor' THEN
        rows := '{}';
        FOR item IN EXECUTE query LOOP
            rows := rows || item::text;
        END LOOP;
    ELSE
        EXECUTE format('SELECT ARRAY(SELECT r::text FROM (%s) r)', query) INTO rows;
    END IF;
END $$ SET similarity.enable_custom_scan = on SET enable_indexscan = on SET enable_bitmapscan = on
    SET enable_seqscan = on SET max_parallel_workers_per_gather = 0 SET jit = off
    SET parallel_setup_cost = 0 SET min_parallel_table_scan_size = 0 SET min_parallel_index_scan_size = 0;

-- Returns the share of the queries that a node served, without which the check would prove nothing.
CREATE FUNCTION check_queries(relation text, count integer) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    query text;
    way text;
    expected text[];
    found record;
    served float8 := 0;
BEGIN
    FOR i IN 1..count LOOP
        query := random_query(relation);
        expected := (rows_by('table', query)).rows;
        FOREACH way IN ARRAY ARRAY['index', pick('node', 'node', 'node', 'cursor', 'workers')] LOOP
            SELECT * INTO found FROM rows_by(way, query);
            ASSERT found.rows = expected, format(E'%s\n%s: %s\ntable: %s', query, way, found.rows[1:20], expected[1:20]);
        END LOOP;
        served := served + (found.plan ~ 'Similarity Scan')::integer;
    END LOOP;
    RETURN served / count;
END $$;
