# shellcheck shell=bash
# The recipe in examples/shards.sql gives one server's answers, and moves few rows.

for shard in shard{0,1,2}; do
    start_server "$shard" log_statement=all
    sql --file="$ROOT/examples/shard.sql"
done
start_server front
sql --set=host{0="$WORK/shard0",1="$WORK/shard1",2="$WORK/shard2"} --file="$ROOT/examples/shards.sql" --file="$ROOT/test/index_checks.sql"
sql <<<"CREATE TABLE whole AS SELECT i::bigint AS id, ARRAY[random_point(3, 'uniform'), random_point(3, 'uniform')]::vecset AS shape,
            random_point(4, 'uniform', 'missing')::real[] AS features FROM generate_series(1, 9000) i;
        INSERT INTO items TABLE whole; ANALYZE items"
for shard in shard{0,1,2}; do
    on "$shard" sql <<<'VACUUM ANALYZE items'
    : >"$WORK/$shard/log"
done

nearest="ORDER BY shape <-> '[[0.1,0.2,0.3],[0.5,0.5,0.5]]' LIMIT 10"
point="'{0.3,0.6,0.2,0.9}'"
same "k-NN" "SELECT id FROM items $nearest" "SELECT id FROM whole $nearest"
for call in "2, 2:k_n_match(NULL::TABLE, 'features', $point, 10, 2)" "1, 4:frequent_k_n_match(NULL::TABLE, 'features', $point, 10)"; do
    query="SELECT * FROM ${call#*:}"
    same "${call#*:}" "SELECT FROM gather_matches($point, 10, ${call%%:*}) \\g /dev/null
        ${query/TABLE/matches}" "${query/TABLE/whole}"
done

# That was one k-NN and five single n.
for shard in shard{0,1,2}; do
    prints "$shard sent one batch of rows a query" 6 grep -c 'FETCH 12 FROM' "$WORK/$shard/log"
    await on "$shard" is_true "SELECT sum(idx_scan) = 6 FROM pg_stat_user_indexes WHERE indexrelname <> 'items_pkey'"
    report ok "$shard used its indexes for each"
done

# The same recipe for the table that random queries are made for.
tables=(--command='CREATE SCHEMA queries; SET search_path = queries, public' --file="$ROOT/test/query_checks.sql" --file=-)
for shard in shard{0,1,2}; do
    on "$shard" sql --file="$ROOT/test/index_checks.sql" "${tables[@]}" <<<"SELECT 'CREATE INDEX ON items USING ' ||
        unnest('{similarity (shape),similarity (graph),similarity (p),btree (tag)}'::text[]) \\gexec"
done
ok "random queries give one server's rows" sql "${tables[@]}" <<'SQL'
SELECT setseed(0.5);
CALL add_items(1, 1500);
CREATE TABLE sharded (LIKE items) PARTITION BY HASH (id);
SELECT format($$CREATE FOREIGN TABLE part%s PARTITION OF sharded FOR VALUES WITH (MODULUS 3, REMAINDER %1$s)
                SERVER shard%1$s OPTIONS (table_name 'items', fetch_size '100')$$, generate_series(0, 2)) \gexec
INSERT INTO sharded TABLE items;
ANALYZE sharded, groups;
DO $$
DECLARE
    query text;
BEGIN
    FOR i IN 1..60 LOOP
        query := random_query('items');
        ASSERT (rows_by('node', replace(query, 'FROM items', 'FROM sharded'))).rows = (rows_by('table', query)).rows, query;
    END LOOP;
END $$;
SQL
await on shard0 is_true "SELECT sum(idx_scan) >= 10 FROM pg_stat_user_indexes WHERE schemaname = 'queries' AND indexrelname !~ 'tag'"
report ok "and the shards answered them from their indexes"

control shard1 stop --mode=immediate
fails "a lost shard fails a k-NN query" 'could not connect to server "shard1"' sql --command="SELECT id FROM items $nearest"
fails "and a k-n-match" 'could not connect to server "shard1"' sql --command="SELECT gather_matches($point, 10, 1, 4)"
