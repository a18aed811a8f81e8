CREATE TEMP TABLE items AS
SELECT id, label, label = 'a' AS is_a, ARRAY[[x]]::vecset AS shape, ARRAY[x, -x]::real[] AS p,
       format('{"nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', x)::attrgraph AS graph
FROM (VALUES (1, 'b', 1), (2, 'a', 2), (3, 'a', 3), (4, 'b', 4), (5, 'c', 9), (6, NULL, 0), (7, 'c', 20), (8, 'c', 20), (9, 'c', 5)) v(id, label, x);
INSERT INTO items (id, label) VALUES (10, 'd');

-- Winner first; equal votes go to the label met first; a row without a label has no vote
SELECT * FROM knn_classify(NULL::items, 'shape', 'label', '[[0]]', 3);
SELECT * FROM knn_classify(NULL::items, 'shape', 'label', '[[0]]'::vecset, distance_op => '<+>');
SELECT * FROM knn_classify(NULL::items, 'graph', 'is_a', (SELECT graph FROM items WHERE id = 2), 2);
SELECT * FROM knn_classify(NULL::items, 'p', 'id', nmatch('{20,0}', 1), 1);
SELECT count(*) FROM knn_classify(NULL::items, 'shape', 'label', NULL);

-- Rows come in table order, and each counts itself. Row 9 is a border point.
\set clusters 'SELECT radius, min_points, (SELECT array_agg(cluster) FROM density_clusters(NULL::items, ''shape'', radius, min_points)) AS by_shape, (SELECT array_agg(cluster) FROM density_clusters(NULL::items, ''graph'', radius, min_points)) AS by_graph FROM (VALUES (0, 2), (1, 1), (1, 3), (4, 2)) v(radius, min_points);'
:clusters
CREATE INDEX ON items USING similarity (shape);
CREATE INDEX ON items USING similarity (graph);
CREATE INDEX ON items USING similarity (p);
SET enable_seqscan = off;
:clusters
SELECT method FROM similarity_last_search();
SELECT * FROM knn_classify(NULL::items, 'shape', 'label', '[[0]]', 3) UNION ALL
SELECT * FROM knn_classify(NULL::items, 'p', 'label', '{"query": [0, 0], "n": 2}', 3);
CREATE TEMP VIEW few AS SELECT id, shape FROM items WHERE id > 6;
SELECT * FROM density_clusters(NULL::few, 'shape', 0);

SELECT knn_classify(NULL::items, 'shape', 'class', '[]');
SELECT knn_classify(NULL::items, 'id', 'label', '1');
SELECT knn_classify(NULL::items, 'p', 'label', '[]'::vecset);
SELECT density_clusters(NULL::items, 'p', 1);
SELECT density_clusters(NULL::items, 'shape', -1);
SELECT density_clusters(NULL::items, 'shape', 1, distance_op => '<~>');
