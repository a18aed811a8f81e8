CREATE TABLE items (id bigserial PRIMARY KEY, tag integer, shape vecset, graph attrgraph, p real[], d float8[])
WITH (autovacuum_enabled = off);
CREATE INDEX shape_index ON items USING similarity (shape);
CREATE INDEX graph_index ON items USING similarity (graph);
CREATE INDEX p_index ON items USING similarity (p);
CREATE INDEX d_index ON items USING similarity (d);

-- Making values is slow, so writers draw them from here.
CREATE TABLE stock AS
SELECT i, random_set(9, 12, 'outliers') AS shape, random_graph(9, false, 'uniform') AS graph,
       random_point(40, 'uniform', 'missing', 'binary') AS p, random_point(9, 'fine') AS d
FROM generate_series(0, 999) i;
CREATE INDEX ON stock (i);

-- The count of committed rows, kept beside them.
CREATE TABLE ledger (rows bigint);

CREATE PROCEDURE add_rows(count integer) LANGUAGE sql AS $$
    WITH picks AS MATERIALIZED (SELECT floor(random() * 1000)::integer AS i FROM generate_series(1, count))
    INSERT INTO items (shape, graph, p, d) SELECT shape, graph, p, d FROM picks JOIN stock USING (i);
    INSERT INTO ledger VALUES (count);
$$;

CREATE FUNCTION verify() RETURNS void LANGUAGE sql AS $$
    SELECT similarity_check(indexrelid) FROM pg_index WHERE indrelid = 'items'::regclass AND indisvalid AND NOT indisprimary;
    SELECT check_same('SELECT count(*) FROM (SELECT id FROM items ORDER BY shape <-> ''[]'') s', 'SELECT sum(rows) FROM ledger');
    SELECT check_index('items', 'shape', random_set(9, 12, 'outliers')), check_index('items', 'graph', random_graph(9, false, 'uniform')),
           check_index('items', 'p', nmatch(random_point(40, 'uniform'), 1 + floor(random() * 9)::integer)),
           check_index('items', 'd', nmatch(random_point(9, 'fine'), 1 + floor(random() * 9)::integer));
$$;

CALL add_rows(1500);
