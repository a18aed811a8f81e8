# shellcheck shell=bash
# Readers on a primary and on a standby while writers reuse the index's pages; then promotion.

# Replay compares each page with the primary's. It waits for readers only where the table needs it.
start_with_items primary wal_consistency_checking=generic log_min_messages=debug1
make_standby standby hot_standby_feedback=on max_standby_streaming_delay=-1

for server in primary standby; do
    write_load "${LOAD_SECONDS:-4}" &
    load=$!
    checks=0
    while kill -0 "$load" 2>/dev/null; do
        ok "$server: index = scan beside the writers, check $((++checks))" on "$server" verify
    done
    wait "$load" || fail "$(cat "$WORK/load.log")"
done

# Those reads are so short that they meet a reused page only by luck. This one compares large sets in
# every orientation, and ranks all rows, so its pass over the index is long.
sql <<<"CREATE FUNCTION large_set(count integer) RETURNS vecset
    RETURN (SELECT vecset_agg(random_point(6 + 0 * i, 'uniform')) FROM generate_series(1, count) i)"
slow_search='SELECT id, shape <~> (TABLE probe) AS distance FROM slow ORDER BY distance LIMIT 100'

# rewrite_under_search SERVER VECTORS: the search has a query of that many vectors.
rewrite_under_search() {
    local expected reader
    # With little memory the build writes several segments.
    sql <<<"CREATE TABLE probe AS SELECT large_set($2);
        CREATE TABLE slow WITH (autovacuum_enabled = off) AS
        SELECT id, large_set(150 + 0 * id) AS shape FROM generate_series(1, 100) id;
        CREATE INDEX slow_index ON slow USING similarity (shape)"
    expected=$(sql <<<"SELECT run_by(false, '$slow_search')")
    await_replay standby

    # The reader stays connected, so that its start can be seen however soon it ends.
    {
        echo "SELECT run_by(true, '$slow_search');"
        await test -e "$WORK/rewritten"
    } | PGAPPNAME=reader on "$1" sql &>"$WORK/answer" &
    reader=$!
    await on "$1" is_true "SELECT count(*) > 0 FROM pg_stat_activity WHERE application_name = 'reader' AND query ~ 'run_by'"
    # VACUUM merges the segments into one, and the new rows take the pages that this frees.
    sql <<<"SET maintenance_work_mem = '64MB'; VACUUM slow; INSERT INTO slow SELECT -id, shape FROM slow"
    touch "$WORK/rewritten"
    wait "$reader" || fail "$(cat "$WORK/answer")"
    is "$1: index = scan while the segments are rewritten" "$(cat "$WORK/answer")" "$expected"
    sql <<<'DROP TABLE slow, probe'
    rm "$WORK/rewritten"
}

has_restarted() {
    grep --quiet 'pages of index "slow_index" were reused' "$WORK/$1/log"
}

# Should the search end before the writer, as on a busy machine, it is made slower until it does not.
for server in primary standby; do
    for vectors in 150 600 2400 8192; do
        rewrite_under_search "$server" "$vectors"
        ! has_restarted "$server" || break
    done
    ok "$server: the search met reused pages, and started again" has_restarted "$server"
done

sql --command='CREATE SCHEMA queries; SET search_path = queries, public' --file="$ROOT/test/query_checks.sql" --file=- <<'SQL' >/dev/null
SELECT setseed(0.5);
CALL add_items(1, 2000);
SELECT 'CREATE INDEX ON items USING ' || unnest('{similarity (shape),similarity (graph),similarity (p),btree (tag)}'::text[]) \gexec
DELETE FROM items WHERE id % 5 = 0;
VACUUM ANALYZE items;
CALL add_items(2001, 2300);
UPDATE items SET tag = 7 WHERE id % 4 = 0;
SQL

await_replay standby
prints "standby: node = plain index scan = sequential scan for random queries" t on standby sql <<<"
    SET search_path = queries, public; SELECT setseed(0.5) \\gset
    SELECT check_queries('items', 100) > 0.7"
ok "standby: index = scan once it has caught up" on standby verify
control primary stop --mode=immediate
control standby promote
export PGHOST=$WORK/standby
ok "promoted: it takes writes" write_load 1
ok "promoted: index = scan" verify
