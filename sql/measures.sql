-- The measures, on values small enough to check by hand.
\set q '''[[0,0],[3,4]]'''
\set x '''[[0,1],[3,4],[9,12]]'''

-- With cap 2 the overlap is 1 + 1/2. Each vector of q keeps 1/3 of its 1/2, and sends 1/6 to (9,12).
SELECT :x <-> jaccard(:q, 2) AS jaccard, :x <-> containment(:q, 2) AS containment,
       round((:x <-> earth_mover(:q))::numeric, 9) AS earth_mover, :x <-> chamfer(:q) AS chamfer,
       :x <-> hausdorff(:q) AS hausdorff, :x <-> hausdorff(:q, ground => 'L1') AS manhattan, :x <-> maxsim(:q) AS maxsim;

-- With a tiny cap, jaccard is 1 - Tanimoto of the multisets.
SELECT '[[1],[1],[2],[3]]'::vecset <-> jaccard('[[1],[2],[2],[4],[1]]', 1e-9) AS half;

SELECT x, q, x <-> jaccard(q, 1) AS jaccard, x <-> containment(q, 1) AS containment, x <-> earth_mover(q) AS earth_mover,
       x <-> chamfer(q) AS chamfer, x <-> hausdorff(q) AS hausdorff, x <-> maxsim(q) AS maxsim
FROM (VALUES ('[]'::vecset, '[]'::vecset), ('[]', '[[1]]'), ('[[1]]', '[]'), (NULL, '[]'), ('[]', NULL)) v(x, q);

-- A path C-C-O, and the single bond C-N.
\set path '''{"nodes": [{"e": "C"}, {"e": "C"}, {"e": "O"}], "edges": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}'''
\set bond '''{"nodes": [{"e": "C"}, {"e": "N"}], "edges": [{"source": 0, "target": 1}]}'''
SELECT g <-> jaccard(:bond, 4) AS jaccard, containment(:bond, 4) <-> g AS containment, g <-> earth_mover(:bond) AS earth_mover,
       g <-> chamfer(:bond) AS chamfer, g <-> hausdorff(:bond) AS hausdorff, dwithin(g, containment(:bond, 4), 0.25) AS is_within
FROM (SELECT :path::attrgraph) v(g);

-- The pairs behind a distance.
SELECT * FROM matching(:x, containment(:q, 2)) ORDER BY 1;
SELECT * FROM matching(:x, jaccard(:q, 0.5));
SELECT * FROM matching(:x, maxsim('[[1,0],[0,-1]]'));
SELECT * FROM matching('[]', chamfer(:q));
SELECT * FROM edge_matching(:path, containment('{"nodes": [{"e": "O"}, {"e": "C"}], "edges": [{"source": 0, "target": 1}]}', 3));
SELECT * FROM edge_matching(:bond, chamfer(:path));
SELECT * FROM matching(:x, earth_mover(:q));

-- Untyped parameters resolve, and the calls of version 0.1 keep their meaning beside the new overloads.
PREPARE untyped AS SELECT :x::vecset <-> containment($1, $2), :path::attrgraph <-> chamfer($3);
EXECUTE untyped(:q, 2, :bond);
PREPARE plain AS SELECT dwithin(:x::vecset, $1, 1), :x::vecset <-> $2 AS distance, (SELECT count(*) FROM matching(:x::vecset, $3)),
                        (SELECT count(*) FROM matching(:x, :q)), (SELECT count(*) FROM edge_matching(:path, :bond));
SELECT parameter_types FROM pg_prepared_statements WHERE name = 'plain';
EXECUTE plain(:x, :q, :q);

-- The text form.
SELECT jaccard(:q, 0.1, 'l1'), maxsim('{{1,2}}'), to_jsonb(chamfer(:bond))->'query'->'nodes' AS nodes;
SELECT m = m::text::similarity_measure AND m = m::jsonb::similarity_measure AS survives
FROM (VALUES (jaccard(:q, 1e-300, 'l1')), (maxsim('[[0.1,3e38]]')), (containment(:path, 5))) v(m);

SELECT l2_normalize('[[3,4],[0,0],[0,-3e38],[1e-45,0]]'), l2_normalize('[]');

-- Bad arguments.
SELECT jaccard(:q, 0);
SELECT containment(:q, 'Infinity');
SELECT jaccard(:q, 'NaN');
SELECT chamfer(:q, 'l3');
SELECT chamfer(:q, NULL);
SELECT chamfer(:bond, 'l1');
SELECT maxsim(:bond);
SELECT :path::attrgraph <-> jaccard(:q, 1);
SELECT :x::vecset <-> hausdorff(:bond);
SELECT dwithin(7, chamfer(:q), 1);
SELECT '[[1,2,3]]' <-> maxsim(:q);
SELECT '{"directed": true}' <-> chamfer(:bond);
SELECT '{"measure": "cosine", "query": [[1]]}'::similarity_measure;
SELECT '{"measure": "chamfer", "cap": 1, "query": [[1]]}'::similarity_measure;

-- The search functions.
CREATE TABLE measured AS
SELECT id, 'class ' || id / 3 AS label, shape::vecset, ARRAY[id]::real[] AS p
FROM (VALUES (0, '[[0],[1]]'), (1, '[[0],[1],[50],[60]]'), (2, '[[0],[1.25]]'), (3, '[[50],[60]]'), (4, '[[50],[61]]'), (5, '[]')) v(id, shape);
CREATE INDEX ON measured USING similarity (shape);
SELECT (item).id, distance FROM knn_search(NULL::measured, 'shape', containment('[[0],[1]]', 1), 3);
SELECT (item).id, distance FROM range_search(NULL::measured, 'shape', maxsim('[[1]]'), -60);
SELECT * FROM knn_classify(NULL::measured, 'shape', 'label', chamfer('[[55]]'), 6);
SELECT array_agg(cluster) AS by_jaccard FROM density_clusters(NULL::measured, 'shape', 0.45, 2, 'jaccard', cap => 2);
SELECT array_agg(cluster) AS by_hausdorff FROM density_clusters(NULL::measured, 'shape', 0.5, 2, 'hausdorff');
SELECT FROM density_clusters(NULL::measured, 'shape', 1, 2, 'containment', 2);
SELECT FROM density_clusters(NULL::measured, 'shape', 1, 2, 'jaccard');
SELECT FROM knn_search(NULL::measured, 'p', chamfer('[[1]]'), 1);
SELECT FROM knn_search(NULL::measured, 'shape', chamfer(:bond), 1);
SELECT FROM knn_search(NULL::measured, 'shape', chamfer('[[1]]'), 1, distance_op => '<+>');
EXPLAIN (COSTS OFF) SELECT id FROM measured ORDER BY shape <-> maxsim('[[1]]') LIMIT 1;
DROP TABLE measured;
