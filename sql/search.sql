CREATE TEMP TABLE items (id integer, gone text, shape vecset, graph attrgraph, features real[]);
ALTER TABLE items DROP gone;
INSERT INTO items
SELECT id, ARRAY[[x], [10]], format('{"nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', x)::json, ARRAY[x, id]
FROM (VALUES (1, 4), (2, 2), (3, 1), (4, 2), (5, 9)) v(id, x);
INSERT INTO items VALUES (6);
ALTER TABLE items ADD note text DEFAULT 'new';

-- Best first, ties to the earlier row, null values skipped
SELECT item, distance FROM knn_search(NULL::items, 'shape', '[[0],[10]]', 1);
SELECT method, (SELECT array_agg(((item).id, distance)) FROM knn_search(NULL::items, 'shape', '[[3],[10]]', 2, method)) AS two,
       (SELECT array_agg((item).id) FROM knn_search(NULL::items, 'graph', '{}'::attrgraph, 2147483647, method)) AS every,
       (SELECT array_agg((item).id) FROM range_search(NULL::items, 'shape', '[[3],[10]]'::vecset, 2, method, '<+>')) AS within
FROM unnest('{auto,coarse,exhaustive}'::text[]) method;
SELECT (item).id, distance FROM range_search(NULL::items, 'graph', (SELECT graph FROM items WHERE id = 4), 0);
SELECT * FROM similarity_last_search();

-- Queries as people type them
PREPARE nearest AS SELECT (item).id FROM knn_search(NULL::items, 'shape', $1, $2);
EXECUTE nearest('{{9},{10}}', 1);
PREPARE matches AS SELECT (item).id FROM k_n_match(NULL::items, 'features', $1, 1, 2);
EXECUTE matches('{9,5}');
SELECT (item).id FROM k_n_match(NULL::items, 'features', ARRAY[9,5], 1, 2)
UNION ALL SELECT (item).id FROM k_n_match(NULL::items, 'features', ARRAY[9.1,5], 1, 2, ARRAY[1,2])
UNION ALL SELECT (item).id FROM frequent_k_n_match(NULL::items, 'features', '{9,5}'::real[], k => 1);
SELECT a.id, (b.item).id FROM items a, knn_search(NULL::items, 'shape', a.shape, 1) b ORDER BY 1;

-- Nothing to find
SELECT (SELECT count(*) FROM knn_search(NULL::items, 'shape', NULL, 3)) AS null_query,
       (SELECT count(*) FROM knn_search(NULL::items, 'shape', '[]', 0)) AS zero_k,
       (SELECT count(*) FROM range_search(NULL::items, 'shape', '[]', NULL)) AS null_radius,
       (SELECT count(*) FROM range_search(NULL::items, 'shape', '[]', -1)) AS negative_radius,
       (SELECT count(*) FROM k_n_match(NULL::items, 'features', NULL, 3, 1)) AS null_point;
CREATE TEMP TABLE nothing (LIKE items);
SELECT count(*) FROM frequent_k_n_match(NULL::nothing, 'features', '{1,2}', 3, method => 'ad');

-- n-match ties: fewer missing values, then the smaller sum, then the earlier row
CREATE TEMP TABLE readings (id integer, p float8[]);
INSERT INTO readings VALUES (1, '{0,NULL,1}'), (2, '{0,5,5}'), (3, '{4,0,4}'), (4, '{4,4,0}'), (5, '{NaN,NULL,NULL}'), (6, '{1,1,1}');
SELECT method, (SELECT array_agg(((item).id, difference)) FROM k_n_match(NULL::readings, 'p', '{0,0,0}', 9, 1, NULL, method)),
       (SELECT array_agg(((item).id, frequency)) FROM frequent_k_n_match(NULL::readings, 'p', '{0,0,0}', 2, method => method))
FROM unnest('{auto,ad,scan,exhaustive}'::text[]) method;
SELECT (item).id, frequency FROM frequent_k_n_match(NULL::readings, 'p', '{0,0,0}', 2, n0 => 2, n1 => 2);

-- Rows that spill to disk, and values stored out of line
CREATE TEMP TABLE wide AS
SELECT id, repeat(md5(id::text), 50) AS padding, (SELECT vecset_agg(ARRAY[id, i]) FROM generate_series(1, 300) i) AS shape
FROM generate_series(120, 1, -1) id;
SET work_mem = '64kB';
SELECT method, count(*), bool_and((item).id = ordinality AND (item).padding = repeat(md5(ordinality::text), 50)) AS in_order
FROM unnest('{auto,coarse}'::text[]) method,
     knn_search(NULL::wide, 'shape', (SELECT shape FROM wide WHERE id = 1), 100, method) WITH ORDINALITY
GROUP BY 1 ORDER BY 1;
RESET work_mem;

SELECT knn_search(NULL::integer, 'shape', '[]', 1);
SELECT knn_search(NULL::items, 'Shape', '[]', 1);
SELECT knn_search(NULL::items, NULL, '[]', 1);
SELECT knn_search(NULL::items, 'features', '{1,2}', 1);
SELECT knn_search(NULL::items, 'graph', '[]'::vecset, 1);
SELECT knn_search(NULL::items, 'shape', '[[1,2]]', 1);
SELECT knn_search(NULL::items, 'graph', '{"directed": true}', 1, 'coarse');
SELECT knn_search(NULL::items, 'shape', '[]', -1);
SELECT knn_search(NULL::items, 'shape', '[]', NULL);
SELECT knn_search(NULL::items, 'shape', '[]', 1, 'ad');
SELECT range_search(NULL::items, 'graph', '{}', 1, distance_op => '<+>');
SELECT k_n_match(NULL::items, 'shape', '{1}', 1, 1);
SELECT k_n_match(NULL::items, 'features', '{1}', 1, 1);
SELECT k_n_match(NULL::items, 'features', '{1,2}', 1, 3);
SELECT k_n_match(NULL::items, 'features', '{1,2}', 1, 1, method => 'coarse');
SELECT frequent_k_n_match(NULL::items, 'features', '{1,2}', 1, 2, 1);
SELECT frequent_k_n_match(NULL::items, 'features', '{1,2}', 1, 1, 3);
