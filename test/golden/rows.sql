-- The rows that the files beside this one hold.
CREATE TABLE golden (id integer, shape vecset, graph attrgraph, p real[], d float8[])
WITH (autovacuum_enabled = off);

CREATE PROCEDURE add_golden(first integer, last integer) LANGUAGE sql AS $$
    INSERT INTO golden
    SELECT i, format('[[%s,%s],[%s,0.5]]', i % 7, i % 11, i)::vecset,
           format('{"nodes": [{"c": "%s"}, {"x": %s}], "edges": [{"source": 0, "target": 1, "w": %s}]}',
                  chr(65 + i % 3), i % 5, i)::attrgraph,
           ARRAY[i % 7, i * 0.25, nullif(i % 3, 0)], ARRAY[i % 2, 1 + i * 1e-12, -i]
    FROM generate_series(first, last) i
$$;

-- Each index gets a segment and a tail.
CALL add_golden(1, 40);
CREATE INDEX shape_index ON golden USING similarity (shape);
CREATE INDEX graph_index ON golden USING similarity (graph);
CREATE INDEX p_index ON golden USING similarity (p);
CREATE INDEX d_index ON golden USING similarity (d);
CALL add_golden(41, 45);

-- Large enough for several chunks, for zones, and for codes that keep to their pages.
CREATE TABLE many WITH (autovacuum_enabled = off) AS
SELECT i AS id, format('[[%s]]', i % 13)::vecset AS shape, ARRAY[i % 5, i % 3]::real[] AS p
FROM generate_series(1, 4200) i;
CREATE INDEX many_shapes_index ON many USING similarity (shape);
CREATE INDEX many_p_index ON many USING similarity (p);

CREATE VIEW literals (shape, graph, query) AS VALUES
    ('[[-0.5,1e-30],[1,2]]'::vecset,
     '{"directed": true, "graph": {"name": "é"}, "nodes": [{"id": "a", "c": "N", "v": [0.1, 2]}, {"id": 7, "b": true}],
       "edges": [{"source": "a", "target": 7, "w": 1.5}]}'::attrgraph,
     nmatch('{0.1,NULL}', 2, '{1,3}')),
    ('[]', '{}', nmatch('{1}', 1));
CREATE TABLE stored_values AS TABLE literals;
VACUUM FREEZE stored_values;
CHECKPOINT;

-- A relation's file in base64, without each page's WAL position and PostgreSQL's checksum.
CREATE FUNCTION pages_of(relation regclass) RETURNS text LANGUAGE sql AS $$
    SELECT encode(string_agg('\x00000000000000000000'::bytea
                             || pg_read_binary_file(pg_relation_filepath(relation), start + 10, 8182),
                             '' ORDER BY start), 'base64')
    FROM generate_series(0, pg_relation_size(relation) - 1, 8192) start
$$;
