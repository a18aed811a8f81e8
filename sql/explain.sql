-- EXPLAIN names the measure, the threshold and the filter, and with ANALYZE counts the work.
CREATE TABLE explained AS
SELECT id, id % 10 AS tag, ARRAY[[id / 50, id % 50]]::vecset AS shape FROM generate_series(1, 2500) id;
CREATE INDEX explained_shape ON explained USING similarity (shape);
ANALYZE explained;

EXPLAIN (COSTS OFF)
SELECT id FROM explained WHERE tag = 3 AND shape <+> '[[7,7]]' < 9 ORDER BY shape <+> '[[7,7]]' LIMIT 4;

CREATE FUNCTION pg_temp.scan_of(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    RETURN jsonb_path_query_first(plan, 'strict $.** ? (@."Custom Plan Provider" == "Similarity Scan")');
END $$;

-- Of the 13 points within 2 of the query, 5 have the tag.
SELECT scan->'Rows Bounded' AS bounded, scan->'Exact Distances' AS exact, scan->'Rows Removed by Filter' AS removed, scan->'Read' AS read
FROM pg_temp.scan_of($$SELECT id FROM explained WHERE tag = 7 AND shape <+> '[[7,7]]' <= 2 ORDER BY shape <+> '[[7,7]]' LIMIT 9$$) scan;

-- The counts would tell of rows that a policy hides.
CREATE ROLE regress_explainer;
GRANT SELECT ON explained TO regress_explainer;
ALTER TABLE explained ENABLE ROW LEVEL SECURITY;
CREATE POLICY one_tag ON explained USING (tag = 7);
SET ROLE regress_explainer;
SELECT scan->'Measure' AS measure, scan ?| '{Rows Bounded,Exact Distances,Rows Removed by Filter,Read}' AS has_counts
FROM pg_temp.scan_of($$SELECT id FROM explained ORDER BY shape <-> '[[7,7]]' LIMIT 3$$) scan;
RESET ROLE;

DROP TABLE explained;
DROP ROLE regress_explainer;
