-- What the index tells PostgreSQL's statistics and catalog functions, and the user, about itself.
SET jit = off;
SET enable_seqscan = off;
SELECT setseed(0.75) \gset
CREATE TABLE items WITH (autovacuum_enabled = off) AS
SELECT ARRAY[[random(), random()], [random(), random()]]::vecset AS shape, '{}'::attrgraph AS graph, ARRAY[i]::real[] AS p
FROM generate_series(1, 5000) i;
CREATE INDEX shape_index ON items USING similarity (shape);
CREATE INDEX graph_index ON items USING similarity (graph);
CREATE INDEX p_index ON items USING similarity (p);

SELECT index, pg_index_column_has_property(index, 1, 'distance_orderable') AS distance_orderable,
       pg_index_column_has_property(index, 1, 'orderable') AS orderable
FROM unnest('{shape_index,graph_index,p_index}'::regclass[]) index;

-- Every hit that EXPLAIN sees belongs to the table or the index. The counters of the transaction are
-- read because they need no flush, and the earlier runs take the catalog's pages out of the count.
CREATE FUNCTION pg_temp.hits(OUT index_has_hits boolean, OUT uncounted bigint) LANGUAGE plpgsql AS $$
DECLARE
    plan json;
    index_hits bigint;
    table_hits bigint;
BEGIN
    FOR run IN 1..3 LOOP
        index_hits := pg_stat_get_xact_blocks_hit('shape_index'::regclass);
        table_hits := pg_stat_get_xact_blocks_hit('items'::regclass);
        EXECUTE $q$EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT FROM items ORDER BY shape <-> '[[0.5,0.5]]' LIMIT 100$q$ INTO plan;
        index_hits := pg_stat_get_xact_blocks_hit('shape_index'::regclass) - index_hits;
        table_hits := pg_stat_get_xact_blocks_hit('items'::regclass) - table_hits;
    END LOOP;
    index_has_hits := index_hits > 5;
    uncounted := greatest((plan->0->'Plan'->>'Shared Hit Blocks')::bigint - index_hits - table_hits, 0);
END $$;
SELECT * FROM pg_temp.hits();

-- The counts of a search would tell the caller of a SECURITY DEFINER function about rows that it may not read.
CREATE ROLE regress_caller;
CREATE FUNCTION by_function() RETURNS float8 SECURITY DEFINER
    RETURN (SELECT distance FROM knn_search(NULL::items, 'shape', '[[0,0]]', 1));
CREATE FUNCTION by_operator() RETURNS float8 SECURITY DEFINER
    RETURN (SELECT shape <-> '[[0,0]]' FROM items ORDER BY 1 LIMIT 1);
PREPARE counts AS SELECT method, num_nonnulls(rows_filtered, exact_distances, attributes_read) AS counts FROM similarity_last_search();
SET ROLE regress_caller;
SELECT by_function() > 0;
EXECUTE counts;
SELECT by_operator() > 0;
EXECUTE counts;

-- The owner sees them, and so does the caller after a search of its own.
RESET ROLE;
EXECUTE counts;
GRANT SELECT ON items TO regress_caller;
SET ROLE regress_caller;
SELECT count(*) FROM knn_search(NULL::items, 'shape', '[[0,0]]', 1);
EXECUTE counts;
RESET ROLE;

DROP FUNCTION by_function, by_operator;
DROP TABLE items;
DROP ROLE regress_caller;
