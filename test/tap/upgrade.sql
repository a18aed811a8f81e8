-- What a user of version 0.1.0 may have stored: every type, with every kind of index on it.
CREATE TABLE stored (
    id integer PRIMARY KEY, label text, shape vecset(6), graph attrgraph, p real[], d float8[], query nmatch,
    shape_ball vecset_ball, graph_ball attrgraph_ball, query_ball nmatch_ball, shapes vecset[],
    size integer GENERATED ALWAYS AS (edge_count(graph)) STORED);

CREATE PROCEDURE add_stored(first integer, last integer) LANGUAGE sql AS $$
    WITH new AS MATERIALIZED (
        SELECT i, random_set(CASE WHEN i % 100 = 0 THEN 300 ELSE 7 END, 6, 'uniform') AS shape,
               random_graph(6, false, 'uniform') AS graph, random_point(8, 'uniform', 'uniform', 'missing') AS p,
               random_point(5, 'fine') AS d
        FROM generate_series(first, last) i)
    INSERT INTO stored
    SELECT i, chr(65 + i % 3), CASE WHEN i % 90 > 0 THEN shape END, graph, p, d, nmatch(p, 1 + i % 8),
           (shape, 1)::vecset_ball, (graph, 2)::attrgraph_ball, (nmatch(d, 2), 3)::nmatch_ball, ARRAY[shape, '[]']
    FROM new
$$;

CREATE PROCEDURE write_batch(batch integer) LANGUAGE sql AS $$
    SELECT setseed(batch / 10.0);
    CALL add_stored(1000 * (batch + 1), 1000 * (batch + 1) + 150);
    UPDATE stored SET p = p[2:] || p[1] WHERE id % 20 = batch;
    DELETE FROM stored WHERE id % 8 = batch + 4;
$$;

SELECT setseed(0.5) \gset
CALL add_stored(1, 900);
CREATE TABLE queries AS SELECT * FROM stored WHERE id <= 100 AND cardinality(shape) BETWEEN 2 AND 7 AND size > 1 ORDER BY id LIMIT 3;

CREATE INDEX ON stored USING similarity (shape);
CREATE INDEX ON stored USING similarity (graph);
CREATE INDEX ON stored USING similarity (p);
CREATE INDEX ON stored USING similarity (d);
CREATE INDEX ON stored USING similarity (keep_attributes(graph, '{c}')) WHERE id > 10;

-- The largest sets do not fit into a B-tree.
CREATE TABLE by_btree AS SELECT id, shape, graph, query FROM stored WHERE cardinality(shape) < 8;
CREATE TABLE by_hash AS TABLE by_btree;
SELECT format('CREATE INDEX ON by_%s USING %1$s (%s)', method, col)
FROM unnest('{btree,hash}'::text[]) method, unnest('{shape,graph,query}'::text[]) col \gexec

-- An update that dropped what these depend on would fail for a user too.
CREATE VIEW near AS
SELECT q.id AS query_id, s.id, s.shape <-> q.shape AS distance FROM queries q JOIN stored s ON dwithin(s.shape, q.shape, 2);
CREATE VIEW nearest AS
SELECT q.id AS query_id, (item).id, distance FROM queries q, knn_search(NULL::stored, 'shape', q.shape, 5);

CREATE VIEW similarity_indexes AS
SELECT c.oid::regclass AS index FROM pg_class c JOIN pg_am a ON a.oid = c.relam WHERE amname = 'similarity';

CREATE FUNCTION verify_stored() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    q queries := (SELECT queries FROM queries ORDER BY id LIMIT 1);
    t text;
    col text;
BEGIN
    PERFORM similarity_check(index) FROM similarity_indexes;
    PERFORM check_index('stored', 'shape', q.shape), check_index('stored', 'shape', q.shape, '<+>'),
            check_index('stored', 'graph', q.graph), check_index('stored', 'p', q.query),
            check_index('stored', 'd', nmatch(q.d, 2));
    PERFORM check_index('meshes', 'shape', (SELECT shape FROM meshes ORDER BY id LIMIT 1), '<~>');
    FOREACH t IN ARRAY '{proteins,molecules,graphs}'::text[] LOOP
        EXECUTE format('SELECT check_index(%L, ''graph'', (SELECT graph FROM %1$I ORDER BY id LIMIT 1))', t);
    END LOOP;

    -- If the order or the hash of a type had changed, its old index would not find every value.
    FOREACH t IN ARRAY '{by_btree,by_hash}'::text[] LOOP
        FOREACH col IN ARRAY '{shape,graph,query}'::text[] LOOP
            EXECUTE format('INSERT INTO %I SELECT * FROM %1$I WHERE id %% 100 = 1 LIMIT 5', t);
            ASSERT run_by(true, format('SELECT bool_and((SELECT bool_or(b.id = a.id) FROM %I b WHERE b.%I = a.%2$I) IS TRUE) FROM %1$I a',
                                       t, col), as_plain_scan => true) = '{(t)}',
                format('the index of %s on %s misses a value', t, col);
        END LOOP;
    END LOOP;
END $$;
