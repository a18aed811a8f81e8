-- The types and the index behave as PostgreSQL's own do.
SELECT to_json(t), to_jsonb(t) = to_json(t)::jsonb AS same_as_jsonb
FROM (SELECT '[[1,2]]'::vecset AS s, '{"nodes": [{}]}'::attrgraph AS g, nmatch('{1}', 1) AS m, ARRAY['[]'::vecset] AS sets) t;

-- An array literal may quote its numbers, as node-postgres does
SELECT '{{"3","4"},{"1", " 2 "}}'::vecset;
SELECT '{{"1}}'::vecset;

-- NaN is no radius
CREATE TEMP TABLE items AS SELECT i AS id, ARRAY[[i]]::vecset AS s, '{}'::attrgraph AS g, ARRAY[i]::real[] AS p FROM generate_series(1, 2000) i;
SELECT count(*) FROM items WHERE dwithin(s, '[]', 'NaN');
SELECT count(*) FROM items WHERE dwithin(g, '{}', 'NaN');
SELECT count(*) FROM items WHERE p <@ (nmatch('{1}', 1), 'NaN')::nmatch_ball;
SELECT count(*) FROM range_search(NULL::items, 's', '[]', 'NaN');
