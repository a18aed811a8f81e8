-- The searches by n-match difference give what plain SQL gives.
SET jit = off;
SELECT setseed(0.5) \gset
CREATE TABLE items AS
SELECT i AS id, ARRAY(SELECT CASE WHEN random() < 0.9 THEN floor(random() * 256) / 4 END FROM generate_series(1, 4 + 0 * i))::real[] AS p
FROM generate_series(1, 120) i;

-- The difference by its definition uses nothing of the extension. The query has the id 0.
CREATE TABLE cases (n integer, scale float8[], radius float8);
INSERT INTO cases VALUES (1, NULL, 0), (2, NULL, 1), (3, NULL, 5), (4, NULL, 14), (3, '{1,2,4,0.5}', 3);
\set query '''{30,10.5,41,22.25}''::float8[]'
CREATE TABLE pairs AS
SELECT c.*, a.id AS a, b.id AS b,
       (SELECT coalesce(abs(x - y) / coalesce(s, 1), 'Infinity') FROM unnest(a.p, b.p, scale) u(x, y, s) ORDER BY 1 OFFSET n - 1 LIMIT 1) AS difference
FROM cases c, (SELECT id, p::float8[] FROM items UNION ALL SELECT 0, :query) a, items b;

-- Rows may tie at the k-th place, so any row will do that has the right difference.
PREPARE searches AS
SELECT n, scale, bool_and(nearest.distances = differences[1:10] AND nearest.found <@ scored) AS knn_search,
       bool_and(within.distances = differences[1:inside] AND within.found <@ scored) AS range_search, bool_and(inside > 1) AS has_rows
FROM (SELECT n, scale, 2 * radius + 1 AS radius, array_agg(difference ORDER BY difference) AS differences,
             array_agg((b, difference)::text) AS scored, count(*) FILTER (WHERE difference <= 2 * radius + 1) AS inside
      FROM pairs WHERE a = 0 GROUP BY n, scale, pairs.radius) reference,
     unnest('{auto,exhaustive,coarse}'::text[]) method,
     LATERAL (SELECT array_agg(distance), array_agg(((item).id, distance)::text) FROM
              knn_search(NULL::items, 'p', nmatch(:query, n, scale), 10, method)) nearest(distances, found),
     LATERAL (SELECT array_agg(distance), array_agg(((item).id, distance)::text) FROM
              range_search(NULL::items, 'p', nmatch(:query, n, scale), radius, method)) within(distances, found)
GROUP BY n, scale ORDER BY n, scale;

-- In DBSCAN a row counts itself, and one with three neighbours is a core. Clusters are numbered by
-- their first cores, and any other row joins the first cluster that reaches it.
CREATE TABLE clusters AS
SELECT n, scale, radius, ARRAY(
    WITH RECURSIVE near AS (SELECT a, b FROM pairs p WHERE (p.n, p.radius) = (c.n, c.radius) AND a > 0 AND (difference <= radius OR a = b)),
    cores AS (SELECT a FROM near GROUP BY a HAVING count(*) >= 3),
    reach(start, id) AS (SELECT a, a FROM cores UNION SELECT start, b FROM reach JOIN cores ON cores.a = id JOIN near ON near.a = id),
    numbered AS (SELECT id, dense_rank() OVER (ORDER BY min(start)) AS cluster FROM reach GROUP BY id)
    SELECT cluster::integer FROM items LEFT JOIN numbered USING (id) ORDER BY id) AS reference
FROM cases c;
PREPARE clusters AS
SELECT n, scale, reference = ARRAY(SELECT cluster FROM density_clusters(NULL::items, 'p', radius, 3, n, scale) ORDER BY (item).id) AS density_clusters,
       (SELECT max(c) > 1 AND count(c) < count(*) FROM unnest(reference) c) AS has_clusters_and_noise
FROM clusters ORDER BY n, scale;

EXECUTE searches;
EXECUTE clusters;

CREATE INDEX ON items USING similarity (p);
SET enable_seqscan = off;
EXECUTE searches;
EXECUTE clusters;

DROP TABLE items, cases, pairs, clusters;
