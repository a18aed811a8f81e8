-- Random values of many sorts, and a check that the index of a table with an id gives what a
-- sequential scan gives. Beside concurrent writers, call it at REPEATABLE READ.

CREATE FUNCTION random_number(style text) RETURNS float8 LANGUAGE sql AS $$
    SELECT CASE style
        WHEN 'ties' THEN floor(random() * 3)
        WHEN 'far' THEN 1e7 + floor(random() * 50)
        WHEN 'tiny' THEN (0.01 + random()) * 1e-30
        WHEN 'outliers' THEN (random() - 0.5) * CASE WHEN random() < 0.02 THEN 1e6 ELSE 1 END
        WHEN 'wild' THEN (CASE WHEN random() < 0.5 THEN 1 ELSE -1 END) * 10 ^ (random() * 74 - 37)
        WHEN 'binary' THEN (random() < 0.1)::integer
        WHEN 'constant' THEN 0.1
        WHEN 'fine' THEN 1 + random() * 1e-10
        WHEN 'missing' THEN CASE WHEN random() < 0.7 THEN random() WHEN random() < 0.5 THEN 'NaN' END
        ELSE random() END $$;

CREATE FUNCTION random_set(most integer, dimensions integer, style text) RETURNS vecset LANGUAGE sql AS $$
    SELECT coalesce(vecset_agg(ARRAY(SELECT random_number(style) FROM generate_series(1, dimensions + 0 * i))), '[]')
    FROM generate_series(1, floor(random() * (most + 1))::integer) i $$;

-- With no style its attributes are all categorical.
CREATE FUNCTION random_graph(most integer, directed boolean, style text) RETURNS attrgraph LANGUAGE sql AS $$
    SELECT jsonb_build_object(
        'directed', directed,
        'nodes', (SELECT jsonb_agg(jsonb_build_object('c', (ARRAY['C', 'C', 'N'])[1 + floor(random() * 4)],
                                                      'x', CASE WHEN style IS NOT NULL THEN random_number(style) END))
                  FROM generate_series(1, 4)),
        'edges', (SELECT jsonb_agg(jsonb_build_object('source', floor(random() * 4), 'target', floor(random() * 4),
                                                      'double', random() < 0.3))
                  FROM generate_series(1, floor(random() * (most + 1))::integer)))::attrgraph $$;

-- The styles take turns over the dimensions.
CREATE FUNCTION random_point(dimensions integer, VARIADIC styles text[]) RETURNS float8[] LANGUAGE sql AS $$
    SELECT array_agg(random_number(styles[1 + i % cardinality(styles)])) FROM generate_series(0, dimensions - 1) i $$;

CREATE FUNCTION index_scans() RETURNS numeric LANGUAGE sql AS $$
    SELECT sum(pg_stat_get_xact_numscans(c.oid)) FROM pg_class c JOIN pg_am a ON a.oid = c.relam WHERE amname = 'similarity' $$;

-- Fails unless the query ran in the way asked for. EXPLAIN does not show what a search function does,
-- so that is asked afterwards. It may report 'ad' without an index, so the index's scans are counted too.
CREATE FUNCTION run_by(use_index boolean, query text, as_bitmap boolean DEFAULT false, as_plain_scan boolean DEFAULT false)
RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    node text := CASE WHEN as_bitmap THEN 'Bitmap Index Scan' WHEN as_plain_scan THEN 'Index Scan' ELSE 'Similarity Scan' END;
    plan text;
    result text[];
    is_search boolean := query ~ '(knn|range)_search\(|k_n_match\(';
    scans numeric;
    method text;
BEGIN
    PERFORM set_config('enable_indexscan', (use_index AND NOT as_bitmap)::text, true),
            set_config('enable_bitmapscan', as_bitmap::text, true), set_config('enable_seqscan', (NOT use_index)::text, true),
            set_config('similarity.enable_custom_scan', (use_index AND node = 'Similarity Scan')::text, true);
    IF is_search THEN
        scans := index_scans();
    ELSE
        EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
        ASSERT CASE WHEN use_index THEN strpos(plan, to_json(node)::text) > 0 ELSE plan !~ '(Index|Similarity) Scan"' END,
            'wrong plan for ' || query;
    END IF;
    EXECUTE format('SELECT ARRAY(SELECT r::text FROM (%s) r)', query) INTO result;
    IF is_search THEN
        method := (similarity_last_search()).method;
        ASSERT (method IN ('index', 'ad', 'scan', 'ad+scan') AND index_scans() > scans) = use_index,
            format('wrong method %s for %s', method, left(query, 500));
    END IF;
    -- A SET clause would do this, but version 0.1.0 of the upgrade test refuses one that it does not know.
    PERFORM set_config('similarity.enable_custom_scan', 'on', true);
    RETURN result;
END $$ SET enable_indexscan = on SET enable_bitmapscan = on SET enable_seqscan = on SET jit = off;

CREATE FUNCTION check_same(query text, reference text DEFAULT NULL) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    indexed text[] := run_by(true, query);
    plain text[] := CASE WHEN reference IS NULL THEN run_by(true, query, as_plain_scan => true) ELSE indexed END;
    scanned text[] := run_by(false, coalesce(reference, query));
BEGIN
    ASSERT indexed = scanned AND plain = scanned,
        format(E'%s\nnode:  %s\nindex: %s\nscan:  %s', left(query, 500), indexed[1:20], plain[1:20], scanned[1:20]);
END $$;

-- Ties may come in any order under a bare ORDER BY, so those queries compare the distances.
CREATE FUNCTION check_index(t regclass, col name, query anyelement, operator text DEFAULT '<->') RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    operand text := format('%L::%s', query, pg_typeof(query));
    distance text := format('%I %s %s', col, operator, operand);
    ordered text := format('SELECT id, %s AS d FROM %s ORDER BY d', distance, t);
    sorted text[] := run_by(false, format('SELECT %s FROM %s WHERE %I IS NOT NULL ORDER BY 1', distance, t, col));
    radius text := format('%L::float8', coalesce(btrim(sorted[least(15, cardinality(sorted))], '()'), '0'));
    farthest text := format('%L::float8', coalesce(btrim(sorted[cardinality(sorted) - 3], '()'), '0'));
    k integer := 1 + floor(random() ^ 3 * 60);
    method text;
    -- Only the planner's node can search within a radius of a measure.
    has_ball boolean := pg_typeof(query)::text !~ 'similarity_measure';
BEGIN
    ASSERT query IS NOT NULL, 'a null query would compare nothing';
    PERFORM check_same(format('SELECT d FROM (%s LIMIT %s) s', ordered, k));
    PERFORM check_same(format('SELECT * FROM (%s FETCH FIRST %s ROWS WITH TIES) s ORDER BY d, id', ordered, k));
    PERFORM check_same(format('SELECT md5(array_agg(d)::text), count(DISTINCT id), sum(id) FROM (%s) s', ordered));
    PERFORM check_same(format('SELECT %s FROM %s WHERE %1$s >= %3$s ORDER BY 1 LIMIT 3', distance, t, farthest));
    PERFORM check_same(format('SELECT %s FROM %s WHERE id %% 7 = 0 ORDER BY 1 LIMIT 5', distance, t));
    PERFORM check_same(format('SELECT %s FROM %s WHERE %1$s < %3$s ORDER BY 1', distance, t, radius));
    IF operator = '<->' AND pg_typeof(query)::text !~ 'vector|halfvec' THEN
        method := format('SELECT id FROM %s WHERE dwithin(%I, %s, %s) ORDER BY id', t, col, operand, radius);
        PERFORM check_same(method, CASE WHEN NOT has_ball THEN method END);
        ASSERT NOT has_ball OR run_by(true, method, as_bitmap => true) = run_by(false, method), 'a bitmap differs for ' || left(method, 500);
        PERFORM check_same(format('SELECT %s FROM %s WHERE dwithin(%I, %s, %s) ORDER BY 1', distance, t, col, operand, radius));
    END IF;

    IF pg_typeof(query) <> 'nmatch'::regtype THEN
        method := format('SELECT (item).id, distance FROM knn_search(NULL::%s, %L, %s, %s, %%L, %L)', t, col, operand, k, operator);
        PERFORM check_same(format(method, 'auto'), format(method, 'exhaustive'));
        method := format('SELECT (item).id, distance FROM range_search(NULL::%s, %L, %s, %s, %%L, %L)', t, col, operand,
                         replace(radius, 'NaN', 'Infinity'), operator);
        PERFORM check_same(format(method, 'auto'), format(method, 'exhaustive'));
        RETURN;
    END IF;

    DECLARE
        parts jsonb := query::text::jsonb;
        point text := format('%L::float8[]', translate(parts->>'query', '[]', '{}'));
        scale text := format('%L::float8[]', translate(parts->>'scale', '[]', '{}'));
        single text := format('SELECT (item).id, difference FROM k_n_match(NULL::%s, %L, %s, %s, %s, %s, %%L)',
                              t, col, point, k, parts->>'n', scale);
        frequent text := format('SELECT (item).id, frequency FROM frequent_k_n_match(NULL::%s, %L, %s, %s, %s, NULL, %s, %%L)',
                                t, col, point, k, 1 + floor(random() ^ 3 * (parts->>'n')::integer), scale);
        expected text[] := run_by(false, format(single, 'exhaustive')) || run_by(false, format(frequent, 'exhaustive'));
    BEGIN
        FOREACH method IN ARRAY '{auto,ad,scan}'::text[] LOOP
            ASSERT run_by(true, format(single, method)) || run_by(true, format(frequent, method)) = expected,
                format(E'%s differs in one of\n%s\n%s', method, left(single, 500), left(frequent, 500));
        END LOOP;
    END;
END $$;
