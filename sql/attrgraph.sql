\pset format unaligned
\set SHOW_CONTEXT never
-- What NetworkX writes comes back
SELECT '{"directed": true, "multigraph": true, "graph": {"name": "g"},
         "nodes": [{"element": "C", "charge": 0.1, "id": "a"}, {"xyz": [1, 2.5], "id": [0, 1]}, {"ring": true, "id": null}],
         "links": [{"bond": "double", "source": "a", "target": [0, 1], "key": 0},
                   {"source": null, "target": null, "key": "k", "id": 7}]}'::attrgraph;
-- Defaults: undirected, ids by position, null for absent
SELECT '{}'::attrgraph;
SELECT U&'\FEFF{"directed": null, "nodes": [{"x": null, "v": []}, {"x": -0.0}], "edges": [{"source": 1.0, "target": 0}]}'::attrgraph;
SELECT '{"nodes": [{"é\"": "\n€", "big": 3e38, "small": 1e-300, "exact": 0.1234567890123456}]}'::attrgraph;
SELECT vertex_count(g), edge_count(g)
FROM CAST('{"nodes": [{}, {}, {}], "edges": [{"source": 0, "target": 0}, {"source": 0, "target": 0}]}' AS attrgraph) g;

-- Casts
CREATE TEMP TABLE graphs (g attrgraph);
INSERT INTO graphs VALUES ('{"nodes": [{"x": 1}]}'::json);
INSERT INTO graphs VALUES ('{"nodes": [{"x": 1.0, "id": 0}], "links": []}'::jsonb);
SELECT g::json, g::jsonb, count(*) FROM graphs GROUP BY g;

-- Equal means the same output, not isomorphic
SELECT a = b, a <> b, (a < b) <> (a >= b), (a <= b) <> (a > b), attrgraph_hash(a) = attrgraph_hash(b),
       attrgraph_hash_extended(a, 1) = attrgraph_hash_extended(b, 1)
FROM CAST('{"nodes": [{"x": 1, "y": 2}, {}]}' AS attrgraph) a,
     unnest(ARRAY['{"nodes": [{"y": 2, "x": 1}, {"id": 1}]}', '{"nodes": [{}, {"x": 1, "y": 2}]}',
                  '{"nodes": [{"x": 1, "y": 2}, {"x": 0}]}']::attrgraph[]) b;

-- Bad input
CREATE FUNCTION pg_temp.read(input text) RETURNS attrgraph LANGUAGE sql AS 'SELECT input::attrgraph';
SELECT pg_temp.read('{"nodes": [{"x": NaN}]}');
SELECT pg_temp.read('[]');
SELECT pg_temp.read('7');
SELECT pg_temp.read('{"vertices": []}');
SELECT pg_temp.read('{"directed": 1}');
SELECT pg_temp.read('{"nodes": {}}');
SELECT pg_temp.read('{"edges": [], "links": []}');
SELECT pg_temp.read('{"nodes": [{}, 5]}');
SELECT pg_temp.read('{"nodes": [{"id": 1}, {}]}');
SELECT pg_temp.read('{"nodes": [{"id": "a"}, {"id": "a"}]}');
SELECT pg_temp.read('{"nodes": [{}], "edges": [{"source": 0}]}');
SELECT pg_temp.read('{"nodes": [{}], "edges": [{"source": 0, "target": "0"}]}');
SELECT pg_temp.read('{"nodes": [{"x": {"y": 1}}]}');
SELECT pg_temp.read('{"nodes": [{"x": [1, "2"]}]}');
SELECT pg_temp.read('{"nodes": [{"x": [1, null]}]}');
SELECT pg_temp.read('{"nodes": [{"x": 1e39}]}');
SELECT pg_temp.read('{"nodes": [{"x": "1"}, {"x": 1}]}');
SELECT pg_temp.read('{"nodes": [{"x": [1]}, {"x": 1}]}');
SELECT pg_temp.read('{"nodes": [{"x": 1}], "edges": [{"source": 0, "target": 0, "x": true}]}');

-- Limits
SELECT vertex_count(pg_temp.read('{"nodes": [' || repeat('{},', 8191) || '{}]}'));
SELECT pg_temp.read('{"nodes": [' || repeat('{},', 8192) || '{}]}');
SELECT pg_temp.read('{"edges": [' || repeat('{},', 8192) || '{}]}');
SELECT vertex_count(pg_temp.read('{"nodes": [{"x": [' || repeat('1,', 4095) || '1]}]}'));
SELECT pg_temp.read('{"nodes": [{"x": [' || repeat('1,', 4095) || '1]}, {"y": 1}]}');

-- attribute_stats, standardize and keep_attributes
TRUNCATE graphs;
INSERT INTO graphs VALUES
    ('{"nodes": [{"x": 1, "v": [1, 10], "c": 0.1, "e": "C"}, {"id": "b", "v": [3]}], "edges": [{"source": 0, "target": "b", "x": 10}]}'),
    ('{"nodes": [{"x": 5, "c": 0.1}], "edges": [{"source": 0, "target": 0, "x": 20}]}'), (NULL);
SELECT attribute_stats(g) AS stats FROM graphs \gset
\echo :stats
SELECT attribute_stats(g) IS NULL FROM graphs WHERE g IS NULL;
SELECT standardize(g, :'stats') FROM graphs;
SELECT standardize(g, :'stats', '{"x": 3, "v": 0.5, "e": 0}') FROM graphs LIMIT 1;
SELECT standardize('{"nodes": [{"new": 2}]}', :'stats', '{"new": 2}'), standardize('{}', NULL);
SELECT keep_attributes(g, '{x,e,unknown}') FROM graphs;
ALTER TABLE graphs ADD standard attrgraph GENERATED ALWAYS AS (standardize(keep_attributes(g, '{x}'), :'stats')) STORED;
SELECT attribute_stats(standard) FROM graphs;
SELECT standardize(g, :'stats', '{"e": 2}') FROM graphs;
SELECT standardize(g, '[]') FROM graphs;
SELECT standardize(g, '{"x": {"mean": 0, "stddev": 1}}') FROM graphs;
SELECT standardize(g, '{"nodes": {"x": {"mean": 0, "stddev": -1}}}') FROM graphs;
SELECT standardize(g, '{"nodes": {"x": {"mean": 0, "stddev": 1e-50}}}') FROM graphs;
SELECT keep_attributes(g, '{x,NULL}') FROM graphs;

-- round_attributes
SELECT step, round_attributes('{"nodes": [{"x": 0.31, "v": [-0.01, 12.5, 17.5], "e": "C"}], "edges": [{"source": 0, "target": 0, "w": -1.04}]}', step)
FROM unnest('{0.1, 0.0625, 5, 1e-300, 5e-324, 1e300}'::float8[]) step;
SELECT round_attributes('{}', 0);
SELECT round_attributes('{}', 'NaN');
SELECT round_attributes('{}', 'Infinity');
SELECT round_attributes('{"nodes": [{"x": 3e38}]}', 4e38);
