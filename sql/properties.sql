-- Seeded comparisons with brute force in plain SQL, on each instruction set the processor has.
SELECT setseed(0.25);

CREATE TEMP TABLE sets AS
SELECT id, style, coalesce((
    SELECT vecset_agg(v)
    FROM (SELECT ARRAY[origin + unit * floor(random() * steps), origin + unit * floor(random() * steps)]
          FROM generate_series(1, id % 5)) vectors(v)), '[]') AS s
FROM (VALUES ('plain', -1, 1e-3, 2000), ('ties', 0, 1, 2), ('far', 1e7, 1, 9), ('tiny', 0, 1e-33, 1000)) v(style, origin, unit, steps),
     generate_series(1, 15) id;

CREATE TEMP TABLE graphs AS
SELECT id, style, jsonb_build_object(
    'directed', style = 'ties',
    'nodes', (SELECT jsonb_agg(jsonb_build_object('id', i, 'x', origin + unit * floor(random() * steps),
                                                 'c', (ARRAY['A', 'B'])[floor(random() * 3)]))
              FROM generate_series(0, 2) i),
    'edges', (SELECT jsonb_agg(jsonb_build_object('source', floor(random() * 3), 'target', floor(random() * 3), 'x', floor(random() * 2)))
              FROM generate_series(1, id % 5)))::attrgraph AS g
FROM (VALUES ('plain', -1, 1e-3, 2000), ('ties', 0, 1, 2), ('far', 1e7, 1, 9), ('tiny', 0, 1e-33, 1000)) v(style, origin, unit, steps),
     generate_series(1, 10) id;

-- The cheapest of all permutations of a square matrix
CREATE FUNCTION pg_temp.cheapest(costs float8[], size integer) RETURNS float8 LANGUAGE sql AS $$
    WITH RECURSIVE chosen(used, total) AS (
        SELECT '{}'::integer[], 0::float8
        UNION ALL
        SELECT used || j, total + costs[cardinality(used) * size + j] FROM chosen, generate_series(1, size) j WHERE j <> ALL (used))
    SELECT min(total) FROM chosen WHERE cardinality(used) = size $$;

CREATE FUNCTION pg_temp.set_distance(a real[], b real[], size integer) RETURNS float8 LANGUAGE sql AS $$
    SELECT pg_temp.cheapest(array_agg(sqrt((coalesce(a[i][1], 0)::float8 - coalesce(b[j][1], 0)) ^ 2 +
                                           (coalesce(a[i][2], 0)::float8 - coalesce(b[j][2], 0)) ^ 2) ORDER BY i, j), size)
    FROM generate_series(1, size) i, generate_series(1, size) j $$;

CREATE FUNCTION pg_temp.cost(a jsonb, b jsonb) RETURNS float8 LANGUAGE sql AS $$
    SELECT abs(coalesce((a->>'x')::float8, 0) - coalesce((b->>'x')::float8, 0)) + (a->'c' IS DISTINCT FROM b->'c')::integer $$;

CREATE FUNCTION pg_temp.graph_distance(a jsonb, b jsonb, size integer) RETURNS float8 LANGUAGE sql AS $$
    SELECT pg_temp.cheapest(array_agg((e IS NULL OR f IS NULL)::integer + pg_temp.cost(e, f) + least(
               pg_temp.cost(es, fs) + pg_temp.cost(et, ft),
               CASE WHEN a->'directed' = 'false' THEN pg_temp.cost(es, ft) + pg_temp.cost(et, fs) END) ORDER BY i, j), size)
    FROM generate_series(0, size - 1) i, generate_series(0, size - 1) j,
         LATERAL (SELECT a->'edges'->i, b->'edges'->j) edges(e, f),
         LATERAL (SELECT a->'nodes'->(e->>'source')::integer, a->'nodes'->(e->>'target')::integer,
                         b->'nodes'->(f->>'source')::integer, b->'nodes'->(f->>'target')::integer) ends(es, et, fs, ft) $$;

SET jit = off;
CREATE TEMP TABLE set_pairs AS
SELECT style, a.id AS a_id, b.id AS b_id, a.s AS a, b.s AS b,
       pg_temp.set_distance(a.s::real[], b.s::real[], greatest(cardinality(a.s), cardinality(b.s))) AS expected
FROM sets a JOIN sets b USING (style);
CREATE TEMP TABLE graph_pairs AS
SELECT style, a.id AS a_id, b.id AS b_id, a.g AS a, b.g AS b,
       pg_temp.graph_distance(a.g::jsonb, b.g::jsonb, greatest(edge_count(a.g), edge_count(b.g))) AS expected
FROM graphs a JOIN graphs b USING (style);

CREATE TEMP VIEW results AS
SELECT 'vecset' AS kind, style, a_id, b_id, expected, a <-> b AS distance, b <-> a AS reversed, centroid_bound(a, b) AS paper_bound,
       matching_bound(a, b) AS bound, (SELECT coalesce(sum(cost), 0) FROM matching(a, b)) AS total, dwithin(a, b, a <-> b) AS within
FROM set_pairs
UNION ALL
SELECT 'attrgraph', style, a_id, b_id, expected, a <-> b, b <-> a, size_bound(a, b) + attribute_bound(a, b),
       matching_bound(a, b), (SELECT coalesce(sum(cost), 0) FROM edge_matching(a, b)), dwithin(a, b, a <-> b)
FROM graph_pairs;

CREATE TEMP TABLE runs AS SELECT NULL::text AS simd, * FROM results LIMIT 0;
DO $$
DECLARE
    level text;
BEGIN
    FOREACH level IN ARRAY '{baseline,avx2,avx512}'::text[] LOOP
        BEGIN
            PERFORM set_config('similarity.simd', level, true);
        EXCEPTION WHEN invalid_parameter_value THEN
            CONTINUE;
        END;
        INSERT INTO runs SELECT level, * FROM results;
    END LOOP;
END $$;

SELECT kind, count(DISTINCT (style, a_id, b_id)) AS pairs,
       count(DISTINCT (style, a_id, b_id, distance, paper_bound, bound)) AS results_over_all_paths,
       bool_and(abs(distance - expected) <= 1e-14 * expected) AS exact, bool_and(distance = reversed) AS symmetric,
       bool_and(paper_bound <= bound AND bound <= distance) AS bounded, bool_and(within) AS within,
       bool_and(abs(total - distance) <= 1e-14 * distance) AS costs_add_up
FROM runs GROUP BY 1 ORDER BY 1;

SELECT kind, bool_and(ac.distance <= (ab.distance + bc.distance) * (1 + 1e-14)) AS triangle
FROM runs ab JOIN runs bc USING (simd, kind, style) JOIN runs ac USING (simd, kind, style)
WHERE ab.b_id = bc.a_id AND ac.a_id = ab.a_id AND ac.b_id = bc.b_id GROUP BY 1 ORDER BY 1;
