-- Arrays of any type of number give the answers that real[] gives for the same values.
SET jit = off;
SELECT setseed(0.25) \gset
CREATE TABLE source AS
SELECT i AS id, (i % 3)::text AS label,
       ARRAY(SELECT CASE WHEN random() < 0.95 THEN floor(random() * 200) - 100 END FROM generate_series(1, 6 + 0 * i))::real[] AS p
FROM generate_series(1, 600) i;

-- The query lies between whole numbers, so that rounding it to the column's type would show.
CREATE FUNCTION pg_temp.answers(rel text) RETURNS TABLE (name text, answer text[], scans bigint) LANGUAGE plpgsql AS $$
DECLARE
    query text;
    index regclass := to_regclass(rel || '_index');
BEGIN
    FOR name, query IN VALUES
        ('order', 'SELECT p <-> nmatch(%2$s, 3) FROM %1$s ORDER BY 1 LIMIT 20'),
        ('dwithin', 'SELECT id FROM %s WHERE dwithin(p, nmatch(%s, 3), 12.5) ORDER BY id'),
        ('knn_search', 'SELECT (item).id, distance FROM knn_search(NULL::%s, ''p'', nmatch(%s, 3), 20)'),
        ('range_search', 'SELECT (item).id, distance FROM range_search(NULL::%s, ''p'', nmatch(%s, 3), 12.5)'),
        ('k_n_match, ad', 'SELECT (item).id, difference FROM k_n_match(NULL::%s, ''p'', %s, 20, 3, method => ''ad'')'),
        ('k_n_match, scan', 'SELECT (item).id, difference FROM k_n_match(NULL::%s, ''p'', %s, 20, 3, method => ''scan'')'),
        ('frequent_k_n_match', 'SELECT (item).id, frequency FROM frequent_k_n_match(NULL::%s, ''p'', %s, 20)'),
        ('knn_classify', 'SELECT * FROM knn_classify(NULL::%s, ''p'', ''label'', nmatch(%s, 3), 20)'),
        ('density_clusters', 'SELECT (item).id, cluster FROM density_clusters(NULL::%s, ''p'', 10, 3, n => 4)')
    LOOP
        scans := pg_stat_get_xact_numscans(index);
        EXECUTE format('SELECT ARRAY(SELECT r::text FROM (%s) r)',
                       format(query, rel, $q$'{0.5,-20.25,33,7.75,-61.5,90}'::float8[]$q$)) INTO answer;
        scans := pg_stat_get_xact_numscans(index) - scans;
        RETURN NEXT;
    END LOOP;
END $$;
CREATE TABLE reference AS SELECT name, answer FROM pg_temp.answers('source');
SELECT name, cardinality(answer) >= 3 AS has_rows FROM reference;

-- Most rows are in a segment, and the rest are in the tail.
CREATE FUNCTION pg_temp.compare(type text, OUT wrong_without_index text[], OUT wrong_with_index text[], OUT index_unused text[])
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE typed AS SELECT id, label, p::%s FROM source', type);
    wrong_without_index := ARRAY(SELECT name FROM (SELECT name, answer FROM pg_temp.answers('typed') EXCEPT TABLE reference) s);
    TRUNCATE typed;
    INSERT INTO typed SELECT * FROM source WHERE id <= 500;
    CREATE INDEX typed_index ON typed USING similarity (p);
    INSERT INTO typed SELECT * FROM source WHERE id > 500;
    PERFORM similarity_check('typed_index');
    SELECT coalesce(array_agg(name) FILTER (WHERE a.answer IS DISTINCT FROM r.answer), '{}'),
           coalesce(array_agg(name) FILTER (WHERE scans = 0 AND name <> 'density_clusters'), '{}')
    INTO wrong_with_index, index_unused FROM pg_temp.answers('typed') a JOIN reference r USING (name);
    DROP TABLE typed;
END $$ SET enable_seqscan = off;
SELECT * FROM unnest('{real[],float8[],smallint[],integer[],bigint[],numeric[]}'::text[]) type, pg_temp.compare(type);

-- These values differ by less than real can tell, so an index that rounded them would lose their order.
CREATE TABLE fine AS
SELECT i AS id, ARRAY[2000000000 + i] AS a, ARRAY[4000000000000000 + 4 * i] AS b, ARRAY[1 + i * 1e-12] AS c FROM generate_series(1, 500) i;
CREATE INDEX ON fine USING similarity (a);
CREATE INDEX ON fine USING similarity (b);
CREATE INDEX ON fine USING similarity (c);
SET enable_seqscan = off;
SELECT ARRAY(SELECT id FROM fine ORDER BY a <-> nmatch('{2000000250.25}', 1) LIMIT 3) AS "integer",
       ARRAY(SELECT id FROM fine ORDER BY b <-> nmatch('{4000000000001001}', 1) LIMIT 3) AS "bigint",
       ARRAY(SELECT id FROM fine ORDER BY c <-> nmatch('{1.00000000025025}', 1) LIMIT 3) AS "numeric";

DROP TABLE source, reference, fine;
