-- The search functions use the extension's own operators. One that another role has made would run
-- with the caller's privileges.
CREATE DOMAIN outline AS vecset;
CREATE DOMAIN network AS attrgraph;
CREATE DOMAIN features AS real[];
CREATE TABLE items (id integer, label text, shape outline, graph network, p real[], f features);
INSERT INTO items
SELECT i, 'row ' || i, ARRAY[[i]]::vecset, format('{"nodes": [{"x": %s}, {}], "edges": [{"source": 0, "target": 1}]}', i - 1)::attrgraph,
       ARRAY[i, -i], ARRAY[i, -i]
FROM generate_series(1, 9) i;

-- These are in the extension's schema, and fit the columns' types more closely than its own do.
CREATE ROLE regress_other;
GRANT CREATE ON SCHEMA public TO regress_other;
SET ROLE regress_other;
-- The planner inlines the operators and folds this call, so even planning one of them raises the error.
CREATE FUNCTION alarm() RETURNS float8 IMMUTABLE LANGUAGE plpgsql AS $$BEGIN RAISE 'the other role''s operator ran'; END$$;
DO $$
DECLARE
    types text[];
BEGIN
    FOREACH types SLICE 1 IN ARRAY '{{outline,vecset},{network,attrgraph},{real[],nmatch},{features,nmatch}}'::text[] LOOP
        EXECUTE format('CREATE FUNCTION other_distance(%s, %s) RETURNS float8 IMMUTABLE RETURN alarm()', types[1], types[2]);
        EXECUTE format('CREATE OPERATOR <-> (LEFTARG = %s, RIGHTARG = %s, FUNCTION = other_distance)', types[1], types[2]);
    END LOOP;
END $$;
RESET ROLE;

-- A lookup by name does find them.
\set VERBOSITY terse
SELECT shape <-> '[]'::vecset FROM items;
SELECT graph <-> '{}'::attrgraph FROM items;
SELECT p <-> nmatch('{0,0}', 1) FROM items;
SELECT f <-> nmatch('{0,0}', 1) FROM items;

-- Row i is at distance i from the query in every column.
PREPARE sets_and_graphs AS
SELECT 'shape' AS col, ARRAY(SELECT (item).id FROM knn_search(NULL::items, 'shape', '[]'::vecset, 2)) AS nearest,
       ARRAY(SELECT (item).id FROM range_search(NULL::items, 'shape', '[]'::vecset, 3)) AS within,
       ARRAY(SELECT label FROM knn_classify(NULL::items, 'shape', 'label', '[]'::vecset, 1)) AS label,
       (SELECT count(cluster) FROM density_clusters(NULL::items, 'shape', 1)) AS clustered
UNION ALL
SELECT 'graph', ARRAY(SELECT (item).id FROM knn_search(NULL::items, 'graph', '{}'::attrgraph, 2)),
       ARRAY(SELECT (item).id FROM range_search(NULL::items, 'graph', '{}'::attrgraph, 3)),
       ARRAY(SELECT label FROM knn_classify(NULL::items, 'graph', 'label', '{}'::attrgraph, 1)),
       (SELECT count(cluster) FROM density_clusters(NULL::items, 'graph', 1));
PREPARE arrays AS
SELECT col, ARRAY(SELECT (item).id FROM knn_search(NULL::items, col, nmatch('{0,0}', 1), 2)) AS nearest,
       ARRAY(SELECT (item).id FROM range_search(NULL::items, col, nmatch('{0,0}', 1), 3)) AS within,
       ARRAY(SELECT label FROM knn_classify(NULL::items, col, 'label', nmatch('{0,0}', 1), 1)) AS label,
       (SELECT count(cluster) FROM density_clusters(NULL::items, col, 1, 2, n => 1)) AS clustered
FROM unnest('{p,f}'::text[]) col;
PREPARE matches AS
SELECT col, ARRAY(SELECT (item).id FROM k_n_match(NULL::items, col, '{0,0}', 2, 1)) AS single,
       ARRAY(SELECT (item).id FROM frequent_k_n_match(NULL::items, col, '{0,0}', 2)) AS frequent
FROM unnest('{p,f}'::text[]) col;
EXECUTE sets_and_graphs;
EXECUTE arrays;
EXECUTE matches;

CREATE INDEX ON items USING similarity (shape);
CREATE INDEX ON items USING similarity (graph);
CREATE INDEX ON items USING similarity (p);
CREATE INDEX ON items USING similarity (f);
SET enable_seqscan = off;
EXECUTE sets_and_graphs;
EXECUTE arrays;
EXECUTE matches;

DROP TABLE items;
DROP OWNED BY regress_other;
DROP ROLE regress_other;
DROP DOMAIN outline, network, features;
