-- A search and an index scan inside the view that it reads each keep their own query and limit.
SET jit = off;
CREATE TABLE items AS
SELECT i AS id, array_fill(i, ARRAY[7, 6])::vecset AS shape, ARRAY[i, -i]::real[] AS p FROM generate_series(1, 300) i;
CREATE INDEX shape_index ON items USING similarity (shape);
CREATE INDEX p_index ON items USING similarity (p);
VACUUM ANALYZE items;

-- The inner scans take the outer row as their query, so for one row it is the search's own query.
CREATE VIEW counted AS
SELECT a.*, (SELECT count(*) FROM (SELECT FROM items b ORDER BY b.shape <-> a.shape LIMIT 50) s) AS by_shape,
       (SELECT count(*) FROM (SELECT FROM items b ORDER BY b.p <-> nmatch(a.p, 2) LIMIT 50) s) AS by_p,
       (SELECT count(*) FROM knn_search(NULL::items, 'shape', a.shape, 50)) AS by_search
FROM items a;

-- Neighbouring shapes are 7 * sqrt(6) apart. Each search must give rows 6 to 8, with counts of 50.
CREATE VIEW answers AS
SELECT search, array_agg((item).id ORDER BY (item).id) AS ids, array_agg((item).by_shape) AS by_shape,
       array_agg((item).by_p) AS by_p, array_agg((item).by_search) AS by_search
FROM items x, LATERAL (
    SELECT 'range_search', item FROM range_search(NULL::counted, 'shape', x.shape, 20)
    UNION ALL SELECT 'knn_search', item FROM knn_search(NULL::counted, 'shape', x.shape, 3)
    UNION ALL SELECT 'k_n_match', item FROM k_n_match(NULL::counted, 'p', x.p, 3, 2)
    UNION ALL SELECT 'frequent_k_n_match', item FROM frequent_k_n_match(NULL::counted, 'p', x.p, 3)) s(search, item)
WHERE x.id = 7 GROUP BY search ORDER BY search;

SET enable_seqscan = off;
BEGIN;
SELECT pg_stat_get_xact_numscans('shape_index'::regclass) AS shape_scans, pg_stat_get_xact_numscans('p_index'::regclass) AS p_scans \gset
TABLE answers;
SELECT pg_stat_get_xact_numscans('shape_index'::regclass) - :shape_scans >= 12 AS shape_index_used,
       pg_stat_get_xact_numscans('p_index'::regclass) - :p_scans >= 12 AS p_index_used;
COMMIT;
SET similarity.enable_custom_scan = off;
TABLE answers;

DROP VIEW answers, counted;
DROP TABLE items;
