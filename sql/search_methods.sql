-- Every method gives the rows that plain SQL gives, with no more work than the papers allow.
SELECT setseed(0.5);
SET jit = off;

CREATE TEMP TABLE items AS
SELECT id,
       (SELECT vecset_agg(ARRAY[floor(random() * 9), floor(random() * 9)]) FROM generate_series(0, id % 4)) AS shape,
       jsonb_build_object(
           'nodes', (SELECT jsonb_agg(jsonb_build_object('c', floor(random() * 3)::text, 'x', floor(random() * 3))) FROM generate_series(id, id + 3)),
           'edges', (SELECT jsonb_agg(jsonb_build_object('source', floor(random() * 4), 'target', floor(random() * 4)))
                     FROM generate_series(1, id % 6)))::attrgraph AS graph,
       ARRAY(SELECT CASE WHEN random() < 0.1 THEN NULL WHEN i < 4 THEN floor(random() * 3) ELSE random() END::real
             FROM generate_series(1, 6 + 0 * id) i) AS p
FROM generate_series(1, 512) id;
CREATE TEMP TABLE queries AS WITH held AS (DELETE FROM items WHERE id > 500 RETURNING *) TABLE held;

CREATE FUNCTION pg_temp.check_nearest(col text, query anyelement, k integer, method text,
                                      OUT knn_same boolean, OUT range_same boolean, OUT wasted bigint)
LANGUAGE plpgsql AS $$
DECLARE
    bound text := CASE col WHEN 'shape' THEN 'centroid_bound(shape, $1)' ELSE 'size_bound(graph, $1) + attribute_bound(graph, $1)' END;
    expected text[];
    radius float8;
    needed bigint;
BEGIN
    EXECUTE format('SELECT array_agg((id, d)::text), max(d) FROM (SELECT id, %I <-> $1 AS d FROM items ORDER BY 2, 1 LIMIT $2) s', col)
        INTO expected, radius USING query, k;
    EXECUTE format('SELECT count(*) FROM items WHERE %s <= $2', bound) INTO needed USING query, radius;
    knn_same := expected = ARRAY(SELECT ((item).id, distance)::text FROM knn_search(NULL::items, col, query, k, method));
    wasted := (similarity_last_search()).exact_distances - needed;
    EXECUTE format('SELECT ARRAY(SELECT (id, %1$I <-> $1)::text FROM items WHERE dwithin(%1$I, $1, $2) ORDER BY %1$I <-> $1, id)', col)
        INTO expected USING query, radius;
    range_same := expected = ARRAY(SELECT ((item).id, distance)::text FROM range_search(NULL::items, col, query, radius, method));
END $$;

SELECT method, count(*), bool_and(knn_same) AS knn_same, bool_and(range_same) AS range_same,
       bool_and(wasted = 0) AS just_the_optimal_distances
FROM queries, unnest('{1,7,60}'::integer[]) k, unnest('{auto,coarse,exhaustive}'::text[]) method,
     LATERAL (SELECT * FROM pg_temp.check_nearest('shape', shape, k, method)
              UNION ALL SELECT * FROM pg_temp.check_nearest('graph', graph, k, method)) checks
GROUP BY 1 ORDER BY 1;

-- Each row's rank in the k-n-match order, from the definition
CREATE TEMP TABLE ranks AS
SELECT query, n, id, sorted[n] AS difference, missing, total,
       row_number() OVER (PARTITION BY query, n ORDER BY sorted[n], missing, total, id) AS rank
FROM (SELECT q.id AS query, items.id, array_agg(coalesce(delta, 'Infinity') ORDER BY delta) AS sorted,
             count(*) - count(delta) AS missing, coalesce(sum(delta ORDER BY i), 0) AS total
      FROM queries q, items, generate_series(1, 6) i, LATERAL (SELECT abs(items.p[i]::float8 - q.p[i]) / i) d(delta)
      GROUP BY 1, 2) s, generate_series(1, 6) n;
CREATE INDEX ON ranks (query, rank);

SELECT method, count(*), bool_and(
    ARRAY(SELECT (id, difference)::text FROM ranks r WHERE query = q.id AND r.n = levels.n AND rank <= k ORDER BY rank) =
    ARRAY(SELECT ((item).id, difference)::text FROM k_n_match(NULL::items, 'p', p, k, n, '{1,2,3,4,5,6}', method))) AS same
FROM queries q, unnest('{1,7,60}'::integer[]) k, generate_series(1, 6) levels(n), unnest('{auto,ad,scan,exhaustive}'::text[]) method
GROUP BY 1 ORDER BY 1;

SELECT method, count(*), bool_and(
    ARRAY(SELECT (id, count(*))::text FROM ranks WHERE query = q.id AND n BETWEEN n0 AND n1 AND rank <= k AND difference < 'Infinity'
          GROUP BY id, missing, total ORDER BY count(*) DESC, missing, total, id LIMIT k) =
    ARRAY(SELECT ((item).id, frequency)::text FROM frequent_k_n_match(NULL::items, 'p', p, k, n0, n1, '{1,2,3,4,5,6}', method))) AS same
FROM queries q, unnest('{1,7,60}'::integer[]) k, (VALUES (1, 6), (2, 4), (5, 6)) v(n0, n1), unnest('{auto,ad,scan,exhaustive}'::text[]) method
GROUP BY 1 ORDER BY 1;

-- Frequent k-n-match by AD reads no more than the k-n1-match reads
CREATE FUNCTION pg_temp.attributes_read(query real[], n1 integer, OUT single bigint, OUT frequent bigint) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM k_n_match(NULL::items, 'p', query, 5, n1, method => 'ad');
    single := (similarity_last_search()).attributes_read;
    PERFORM frequent_k_n_match(NULL::items, 'p', query, 5, 1, n1, method => 'ad');
    frequent := (similarity_last_search()).attributes_read;
END $$;
SELECT n1, bool_and(frequent <= single) AS no_more, bool_and(single > 0) AS some, min(single) < 2400 AS not_all
FROM queries, generate_series(1, 5) n1, pg_temp.attributes_read(p, n1) GROUP BY 1 ORDER BY 1;

-- With hundreds of values of n the index rules out too little, so a small table is read instead
SET max_parallel_workers_per_gather = 0;  -- with workers the counts would vary
CREATE TABLE long_rows AS
SELECT id, ARRAY(SELECT random()::real FROM generate_series(1, 256 + 0 * id)) AS p FROM generate_series(1, 3000) id;
CREATE FUNCTION pg_temp.frequent(method text, OUT answer text[], OUT distances bigint) LANGUAGE plpgsql AS $$
BEGIN
    answer := ARRAY(SELECT ((item).id, frequency)::text
                    FROM frequent_k_n_match(NULL::long_rows, 'p', array_fill(0.5::real, '{256}'), 5, method => method));
    distances := (similarity_last_search()).exact_distances;
END $$;
CREATE TEMP TABLE unindexed AS SELECT * FROM pg_temp.frequent('auto');
CREATE INDEX ON long_rows USING similarity (p);
ANALYZE long_rows;
SELECT method, f.answer = u.answer AS same, f.distances = u.distances AS read_the_table
FROM unnest('{auto,scan}'::text[]) method, pg_temp.frequent(method) f, unindexed u;
DROP TABLE long_rows;
