-- A row with fewer than n values to compare is at distance Infinity. That says nothing about its
-- likeness to the query, so it earns no vote and no frequency.
CREATE TABLE items AS
SELECT i AS id, CASE WHEN i <= 2 THEN ARRAY[i, i, i, i] ELSE ARRAY[i, i, NULL, NULL] END::real[] AS p,
       CASE WHEN i <= 2 THEN 'whole' ELSE 'gaps' END AS label
FROM generate_series(1, 100) i;

PREPARE votes AS
SELECT query, n, ARRAY(SELECT (label, votes, distance) FROM knn_classify(NULL::items, 'p', 'label', nmatch(query, n), 5)) AS votes
FROM (VALUES ('{NULL,NULL,NULL,NULL}'::float8[], 1), ('{0,0,NULL,NULL}', 3), ('{0,0,0,0}', 3), ('{0,0,0,0}', 2)) q(query, n);

-- The reference counts, for each row, the values of n at which it is among the three nearest finite ones.
PREPARE frequencies AS
SELECT query, reference, bool_and(reference = ARRAY(
           SELECT frequency FROM frequent_k_n_match(NULL::items, 'p', query, 3, method => method))) AS all_methods_agree
FROM unnest('{auto,exhaustive,ad,scan}'::text[]) method,
     (VALUES ('{NULL,NULL,NULL,NULL}'::float8[]), ('{90,90,NULL,NULL}'), ('{0,0,0,0}'), ('{NULL,NULL,0,0}')) q(query),
     LATERAL (SELECT ARRAY(
         SELECT count(*)::integer FROM generate_series(1, 4) n, LATERAL (
             SELECT id FROM items WHERE nmatch_difference(p, query, n) < 'Infinity' ORDER BY nmatch_difference(p, query, n) LIMIT 3) s
         GROUP BY id ORDER BY 1 DESC LIMIT 3)) r(reference)
GROUP BY query, reference ORDER BY query;

EXECUTE votes;
EXECUTE frequencies;

CREATE INDEX ON items USING similarity (p);
SET enable_seqscan = off;
SET jit = off;
EXECUTE votes;
EXECUTE frequencies;

DROP TABLE items;
