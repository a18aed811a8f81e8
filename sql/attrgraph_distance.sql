CREATE TEMP TABLE molecules (name text, g attrgraph);
INSERT INTO molecules VALUES
    ('C=O', '{"nodes": [{"element": "C", "charge": 0.25}, {"element": "O", "charge": -0.5}],
              "edges": [{"source": 0, "target": 1, "bond": "double"}]}'),
    ('O=C', '{"nodes": [{"element": "O", "charge": -0.5}, {"element": "C", "charge": 0.25}, {"element": "Na"}],
              "edges": [{"source": 0, "target": 1, "bond": "double"}]}'),
    ('C-C-O', '{"nodes": [{"element": "C"}, {"element": "C"}, {"element": "O", "charge": -0.25}],
                "edges": [{"source": 0, "target": 1, "bond": "single"}, {"source": 1, "target": 2, "bond": "single"}]}'),
    ('none', '{}');
CREATE TEMP VIEW pairs AS
SELECT a.name AS a_name, b.name AS b_name, a.g AS a, b.g AS b FROM molecules a, molecules b WHERE a.name = 'C=O';

-- Definition 3. Against C-C-O: 1 for the bond, 0.5 for the charges, and 4 for the leftover C-C.
SELECT b_name, a <-> b AS edges, vertex_matching_distance(a, b) AS vertices, size_bound(a, b),
       round(attribute_bound(a, b)::numeric, 9) AS attribute_bound, round(matching_bound(a, b)::numeric, 9) AS matching_bound,
       dwithin(a, b, 4.75)
FROM pairs ORDER BY 1;
SELECT edge_matching_distance(a, b) AS plain, edge_matching_distance(a, b, '{"charge": 4, "bond": 0, "other": 9}') AS weighted,
       edge_matching_distance(a, b, penalty => 10) AS penalty, vertex_matching_distance(a, b, '{"element": 0}') AS vertices,
       round(attribute_bound(a, b, '{"charge": 4, "bond": 0}')::numeric, 9) AS bound, edge_matching_distance(a, NULL)
FROM pairs WHERE b_name = 'C-C-O';
SELECT b_name, m.* FROM pairs, edge_matching(a, b) m ORDER BY 1, 2, 3;
SELECT m.* FROM pairs, edge_matching(b, a, '{"element": 2}') m WHERE b_name = 'C-C-O' ORDER BY 1;
SELECT name, filter_vector(g, '{charge,element,unknown}') FROM molecules ORDER BY 1;

-- A directed edge keeps its orientation
SELECT directed, format(g, directed, 0, 1)::attrgraph <-> format(g, directed, 1, 0)::attrgraph
FROM unnest('{false,true}'::text[]) directed,
     text('{"directed": %s, "nodes": [{"x": 1}, {"x": 3}], "edges": [{"source": %s, "target": %s}]}') g;

-- Attributes are compared by name and kind; a loop has its vertex at both ends
SELECT a, b, format(g, a)::attrgraph <-> format(g, b)::attrgraph AS distance, filter_vector(format(g, a)::attrgraph, '{x}')
FROM (VALUES ('2', '"2"'), ('true', '"true"'), ('2', 'null'), ('0', 'null'), ('[1,-2]', '[4]'), ('2', '[2,1]')) v(a, b),
     text('{"nodes": [{"x": %s}], "edges": [{"source": 0, "target": 0}]}') g;

-- Edit distance: to C-C-O, insert a C (2) and its bond (2), and change a bond (1) and two charges (0.5)
SELECT b_name, graph_edit_distance(a, b), graph_edit_distance(b, a, '{"charge": 0}') AS uncharged FROM pairs ORDER BY 1;
SELECT graph_edit_distance('{}', NULL), graph_edit_distance('{}', ('{"nodes": [' || repeat('{},', 31) || '{}]}')::attrgraph);

SELECT graph_edit_distance('{}', ('{"nodes": [' || repeat('{},', 32) || '{}]}')::attrgraph);
SELECT '{"directed": true}'::attrgraph <-> '{}';
SELECT size_bound('{"directed": true}', '{}');
SELECT edge_matching_distance('{}', '{}', '[1]');
SELECT edge_matching_distance('{}', '{}', '{"x": -1}');
SELECT edge_matching_distance('{}', '{}', '{"x": "1"}');
SELECT edge_matching_distance('{}', '{}', penalty => 'Infinity');
SELECT filter_vector('{}', '{x,y,x}');
