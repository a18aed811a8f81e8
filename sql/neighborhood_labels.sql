-- Users store these labels, so the hashes here must never change.
SELECT jsonb_pretty(neighborhood_labels('{"nodes": [{"e": "C", "x": 1.5}, {"e": "O"}],
                                          "edges": [{"source": 0, "target": 1, "double": true}]}', 2)::jsonb->'nodes');

CREATE FUNCTION pg_temp.path(elements text, directed boolean DEFAULT false) RETURNS attrgraph RETURN jsonb_build_object(
    'directed', directed,
    'nodes', (SELECT jsonb_agg(jsonb_build_object('e', e, 'place', 'at ' || i)) FROM unnest(string_to_array(elements, NULL)) WITH ORDINALITY n(e, i)),
    'edges', (SELECT jsonb_agg(jsonb_build_object('source', i - 1, 'target', i)) FROM generate_series(1, length(elements) - 1) i))::attrgraph;

-- Numbers the vertices by the first that has the same label.
CREATE FUNCTION pg_temp.classes(g attrgraph, round integer) RETURNS bigint[] RETURN (
    SELECT array_agg(first ORDER BY i) FROM (
        SELECT i, min(i) OVER (PARTITION BY node->>('neighborhood_' || round)) AS first
        FROM jsonb_array_elements(g::jsonb->'nodes') WITH ORDINALITY n(node, i)) s);

-- Each round tells apart the vertices that are one step further from an end.
SELECT round, pg_temp.classes(neighborhood_labels(pg_temp.path('CCCCCCC'), 3, '{e}'), round) AS undirected,
       pg_temp.classes(neighborhood_labels(pg_temp.path('CCCCCCC', true), 3, '{e}'), round) AS directed,
       pg_temp.classes(neighborhood_labels(pg_temp.path('CCCCCCC'), 3), round) AS by_all_categories
FROM generate_series(1, 3) round;

-- The order of the vertices plays no part, and isomers that have the same edges come apart.
SELECT a, b, keep_attributes(pg_temp.path(a), '{e}') <-> keep_attributes(pg_temp.path(b), '{e}') AS plain,
       neighborhood_labels(keep_attributes(pg_temp.path(a), '{e}'), 2) <-> neighborhood_labels(keep_attributes(pg_temp.path(b), '{e}'), 2) > 0 AS differ
FROM (VALUES ('CCOCCCC', 'CCCCOCC'), ('CCOCCCC', 'CCCOCCC')) v(a, b);

SELECT neighborhood_labels(pg_temp.path('CO'), 0) = pg_temp.path('CO') AS is_same, neighborhood_labels('{}', 2), neighborhood_labels(NULL, 2);
SELECT neighborhood_labels('{}', -1);
SELECT neighborhood_labels('{}', 101);
SELECT neighborhood_labels('{"nodes": [{"x": 1}]}', 1, '{x}');
SELECT neighborhood_labels('{}', 1, '{NULL}');
SELECT neighborhood_labels(neighborhood_labels('{"nodes": [{}]}', 1), 1);
