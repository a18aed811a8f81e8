-- Definition 2: the leftover pays its own norm, and the greedy matching is not the best
SELECT '[[1],[10]]'::vecset <-> '[[4]]' AS seven, '[[0],[3]]'::vecset <-> '[[2],[5]]' AS four,
       '[[0]]'::vecset <-> '[]' AS zero, '[]'::vecset <-> '[]' AS zero;
SELECT '[[3,4]]'::vecset <-> '[]' AS l2, '[[3,4]]'::vecset <+> '[]' AS l1;
SELECT matching_distance('[[0,0],[3,4]]', '[[0,1]]'),
       matching_distance('[[0,0],[3,4]]', '[[0,1]]', 'L1'),
       matching_distance('[[0,0],[3,4]]', '[[0,1]]', omega => '{3,5}'),
       matching_distance('[[0,0],[3,4]]', '[[0,1]]', omega => ARRAY[3,5], penalty => 10),
       matching_distance(NULL, '[[1]]');
SELECT dwithin('[[1],[10]]'::vecset, '[[4]]', r) FROM unnest('{6.999,7,-1,Infinity,NULL}'::float8[]) r;

-- A huge vector or penalty does not drown the small differences
SELECT '[[1e30],[1],[2]]'::vecset <-> '[[1e30],[1.5]]',
       (SELECT a_vector FROM matching('[[1],[2]]', '[[1.75]]', penalty => 1e30) WHERE b_vector IS NULL);

SELECT * FROM matching('[[1],[10]]', '[[4]]');
SELECT * FROM matching('[[4]]', '[[1],[10]]', penalty => 0.5);
SELECT * FROM matching('[]', '[[3,4]]', 'l1', ARRAY[1.5,2]);
SELECT count(*) FROM matching('[]', '[]') UNION ALL SELECT count(*) FROM matching(NULL, '[[1]]');

-- The filters
SELECT extended_centroid('[[1,2],[3,6]]', 2), extended_centroid('[[1,2],[3,6]]', 4), extended_centroid('[]', 3);
SELECT round(centroid_bound(a, b)::numeric, 9) AS centroid, round(matching_bound(a, b)::numeric, 9) AS tightest,
       a <-> b AS distance, matching_bound(a, b) <= a <-> b AS holds
FROM (VALUES ('[[1],[10]]'::vecset, '[[4]]'::vecset), ('[[-3],[3]]', '[[-1],[1]]'), ('[[3,4]]', '[]'), ('[]', '[]')) v(a, b);

SELECT '[[1]]'::vecset <-> '[[1,2]]';
SELECT centroid_bound('[[1]]', '[[1,2]]');
SELECT matching_distance('[[1]]', '[[2]]', 'cosine');
SELECT matching_distance('[[1]]', '[[2]]', NULL);
SELECT matching_distance('[[1]]', '[[2]]', omega => '{1,2}');
SELECT matching_distance('[[1]]', '[[2]]', omega => '{NULL}');
SELECT matching_distance('[[1]]', '[[2]]', penalty => -1);
SELECT matching_distance('[[1]]', '[[2]]', penalty => 'NaN');
SELECT extended_centroid('[[1],[2]]', 1);

-- Values stored out of line, on either side, changing from row to row
CREATE TEMP TABLE large AS
SELECT shift, vecset_agg(ARRAY[i * 10, shift]) AS s FROM generate_series(0, 2) shift, generate_series(1, 600) i GROUP BY shift;
SELECT a.shift, array_agg(a.s <-> b.s ORDER BY b.shift) FROM large a, large b GROUP BY 1 ORDER BY 1;

SET similarity.simd = 'sse9';
