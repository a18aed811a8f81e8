# A cursor keeps its snapshot's rows, in order and once each, while the index is sealed, merged,
# vacuumed and refilled under it. Row i is at distance i from the query in every column.

setup
{
    CREATE FUNCTION graph_at(i integer) RETURNS attrgraph LANGUAGE sql
        RETURN jsonb_build_object('nodes', jsonb_build_array(jsonb_build_object('x', i - 1), jsonb_build_object()),
            'edges', jsonb_build_array(jsonb_build_object('source', 0, 'target', 1)))::attrgraph;
    CREATE TABLE items (id integer, shape vecset, graph attrgraph, p real[]) WITH (autovacuum_enabled = off);
    CREATE INDEX shape_index ON items USING similarity (shape);
    CREATE INDEX graph_index ON items USING similarity (graph);
    CREATE INDEX p_index ON items USING similarity (p);
    CREATE PROCEDURE add_rows(first integer, last integer) LANGUAGE sql AS
        'INSERT INTO items SELECT i, ARRAY[[i]], graph_at(i), ARRAY[i, -i] FROM generate_series(first, last) i';
    CALL add_rows(1, 9000);
    DELETE FROM items WHERE id % 3 = 0;

    -- Returns how many ids the cursor gives, and the first and last. They must ascend.
    CREATE FUNCTION walk(rows refcursor, most integer, OUT count integer, OUT first integer, OUT last integer)
    LANGUAGE plpgsql AS $$
    DECLARE
        id integer;
    BEGIN
        count := 0;
        WHILE count < most LOOP
            FETCH rows INTO id;
            EXIT WHEN id IS NULL;
            ASSERT id > coalesce(last, 0);
            count := count + 1;
            first := coalesce(first, id);
            last := id;
        END LOOP;
    END $$;
}

teardown
{
    DROP TABLE items;
    DROP ROUTINE add_rows, graph_at, walk;
}

session reader
setup { SET enable_seqscan = off; }
step open
{
    BEGIN;
    DECLARE shapes CURSOR FOR SELECT id FROM items ORDER BY shape <-> '[]';
    DECLARE graphs CURSOR FOR SELECT id FROM items ORDER BY graph <-> jsonb_build_object()::attrgraph;
    DECLARE points CURSOR FOR SELECT id FROM items ORDER BY p <-> nmatch(ARRAY[0,0], 2);
}
step some { SELECT w.* FROM unnest(ARRAY['shapes', 'graphs', 'points']::refcursor[]) c, walk(c, 20) w; }
step rest { SELECT w.* FROM unnest(ARRAY['shapes', 'graphs', 'points']::refcursor[]) c, walk(c, 99999) w; COMMIT; }
step nearest
{
    SELECT (SELECT id FROM items ORDER BY shape <-> '[]' LIMIT 1) AS shape,
           (SELECT id FROM items ORDER BY graph <-> jsonb_build_object()::attrgraph LIMIT 1) AS graph,
           (SELECT (item).id FROM k_n_match(NULL::items, 'p', ARRAY[0,0], 1, 2, method => 'ad')) AS ad,
           (SELECT (item).id FROM k_n_match(NULL::items, 'p', ARRAY[0,0], 1, 2, method => 'scan')) AS scan;
}
step verify { SELECT count(similarity_check(i)) FROM unnest(ARRAY['shape_index', 'graph_index', 'p_index']::regclass[]) i; }

session writer
step begin { BEGIN; }
step insert { CALL add_rows(1, 30000); }
step delete { DELETE FROM items WHERE id < 5000; }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session vacuumer
step vacuum { VACUUM items; }

permutation open some vacuum insert some delete vacuum rest nearest verify
permutation open insert vacuum rest verify
permutation delete begin insert nearest vacuum verify commit nearest verify
permutation delete begin insert vacuum rollback nearest vacuum insert nearest verify
