# shellcheck shell=bash
# pgvector's own queries are as they were beside the extension, and similarity_pgvector gives them an
# index that keeps pgvector's order.

if [[ ! -e $(pg_config --sharedir)/extension/vector.control ]]; then
    report ok "# SKIP this PostgreSQL has no pgvector"
    return
fi

start_server beside
sql <<<"CREATE EXTENSION vector; CREATE TABLE items AS
    SELECT i AS id, ARRAY[random(), random(), random()]::vector(3) AS embedding FROM generate_series(1, 5000) i"

# Literals and arrays without a cast are what a second <-> could make ambiguous.
queries="SELECT id FROM items ORDER BY embedding <-> '[0.1,0.2,0.3]' LIMIT 3;
    SELECT id FROM items ORDER BY '[0.1,0.2,0.3]' <-> embedding LIMIT 3;
    SELECT embedding <-> ARRAY[1, 2, 3]::vector, embedding::real[], vector_dims(embedding) FROM items WHERE id = 1;
    PREPARE nearest AS SELECT id FROM items ORDER BY embedding <-> \$1 LIMIT 3; EXECUTE nearest('[1,1,1]')"
before=$(sql <<<"$queries")
sql --command='CREATE EXTENSION similarity' --file="$ROOT/test/index_checks.sql" \
    --command='CREATE INDEX ON items USING similarity ((embedding::real[])); ANALYZE items'
prints "pgvector's queries give what they gave" "$before" sql <<<"$queries"
ok "the expression index = scan" sql <<<"SELECT check_same(format(
    'SELECT id FROM items ORDER BY embedding::real[] <-> nmatch(''{0.1,0.5,0.9}'', %s) LIMIT 10', n)) FROM generate_series(1, 3) n"

if [[ -z $(sql <<<"SELECT to_regtype('halfvec')") ]]; then
    fails "an old pgvector is named as the cause" 'needs pgvector 0.7' sql <<<'CREATE EXTENSION similarity_pgvector'
    return
fi
sql --command='CREATE SCHEMA companion; CREATE EXTENSION similarity_pgvector SCHEMA companion' \
    --command='ALTER DATABASE postgres SET search_path = public, companion'
prints "its operator classes are valid" 2 sql <<<"
    SELECT count(*) FROM pg_opclass WHERE opcnamespace = 'companion'::regnamespace AND amvalidate(oid)"
prints "arrays of vectors become sets" '[[1,2],[3,4]]|[[-0.5],[6.097555e-05],[65504]]|[]' sql <<<"
    SELECT ARRAY['[3,4]', '[1,2]']::vector[]::vecset, ARRAY['[65504]', '[-0.5]', '[0.000061]']::halfvec[]::vecset, '{}'::vector[]::vecset"
fails "but not with a null" 'cannot contain nulls' sql --command="SELECT ARRAY['[1]', NULL]::vector[]::vecset"
fails "or of mixed dimensions" 'same dimensions' sql --command="SELECT ARRAY['[1]', '[1,2]']::vector[]::vecset"

sql --file="$ROOT/test/tap/pgvector.sql" >/dev/null
for sort in $(sql <<<'SELECT name FROM sorts'); do
    ok "$sort: index = pgvector's scan, before and after changes" sql <<<"CALL check_sort('$sort')"
done
prints "the summary spares most exact distances" t sql <<<"
    SELECT FROM mixtures ORDER BY value <=> (SELECT value FROM mixtures ORDER BY id LIMIT 1) LIMIT 5 \\g /dev/null
    SELECT method = 'index' AND exact_distances < rows_filtered / 5 FROM similarity_last_search()"

# The doubled rows fit the components of those before them, and the rotated ones do not.
sql <<<"SET maintenance_work_mem = '2MB';
    CREATE VIEW stages AS SELECT (ARRAY[value, value + value, subvector(value, 8, 89) || subvector(value, 1, 7)])[stage] AS value
        FROM generate_series(1, 3) stage, mixtures ORDER BY stage;
    CREATE TABLE drifting (id serial, value vector); INSERT INTO drifting (value) TABLE stages;
    CREATE INDEX ON drifting USING similarity (value); INSERT INTO drifting (value) TABLE stages; ANALYZE drifting"
ok "segments that share their components, and others" sql <<<"
    SELECT check_same(format('SELECT value %s %L FROM drifting WHERE %s ORDER BY 1 LIMIT 10', operator, value, filter))
    FROM unnest('{<->,<#>,<=>}'::text[]) operator, unnest(ARRAY['true', 'id % 9 = 0']) filter,
        (SELECT value FROM drifting WHERE id % 2500 = 1 AND value IS NOT NULL) queries"

sql <<<"CREATE TABLE spread (id integer, value vector) PARTITION BY HASH (id);
    SELECT format('CREATE TABLE spread_%s PARTITION OF spread FOR VALUES WITH (MODULUS 3, REMAINDER %1\$s)', i) FROM generate_series(0, 2) i \\gexec
    INSERT INTO spread SELECT id, value FROM mixtures;
    CREATE INDEX ON spread USING similarity (value); CREATE INDEX ON spread (id); VACUUM ANALYZE spread"
for filter in 'id % 7 = 0' 'id < 200' 'id < 0'; do
    PGOPTIONS='-c parallel_setup_cost=0 -c min_parallel_index_scan_size=0' \
        ok "partitions and workers, WHERE $filter" sql <<<"
        SELECT check_same(format('SELECT value %s %L FROM spread WHERE %s ORDER BY 1 LIMIT 10', operator, value, '$filter'))
        FROM unnest('{<->,<#>,<=>}'::text[]) operator, mixtures WHERE id = 1"
done

sql <<<"CREATE TABLE odd (id, value) AS VALUES (1, '[1,0]'::vector), (2, '[0,0]'), (3, '[3e38,3e38]'), (4, '[-3e38,-3e38]'), (5, NULL);
    CREATE INDEX ON odd USING similarity (value)"
prints "NaN sorts after Infinity and before null" '{"(3,-Infinity)","(1,-2)","(2,-0)","(4,Infinity)","(5,)"}|{"(1,0)","(2,NaN)"}' sql <<'SQL'
SELECT run_by(true, $$SELECT id, value <#> '[2,2]' FROM odd ORDER BY 2 LIMIT 5$$),
       run_by(true, $$SELECT id, value <=> '[1,0]' FROM odd WHERE id < 3 ORDER BY 2$$)
SQL
fails "other dimensions get pgvector's error" 'different vector dimensions 2 and 1' sql <<<"SELECT id FROM odd ORDER BY value <-> '[1]' LIMIT 1"
fails "and the index refuses them" 'holds values of 2 dimensions, not 3' sql <<<"INSERT INTO odd VALUES (6, '[1,2,3]')"
