# shellcheck shell=bash
# The memory of a search follows the rows asked for, even when most rows tie or a writer makes it
# start again. That of a distance follows the pairs of elements.

if [[ -n ${ASAN_OPTIONS:-} ]]; then
    report ok "# SKIP AddressSanitizer reserves terabytes of address space"
    return
fi

# Workers would take a share of the memory out of the backend that is measured.
start_server memory max_parallel_workers=0 autovacuum=off
sql --command='CREATE EXTENSION similarity'

# Prints the statement's rows, and then the most that it has added to the backend's address space, in kB.
measured() {
    local peak="substring(pg_read_file('/proc/self/status', 0, 9999) FROM 'VmPeak:\\s*(\\d+)')::integer"
    sql <<<"LOAD 'similarity'; SET enable_seqscan = off; ${2:-}
        SELECT $peak AS before \\gset
        $1;
        SELECT $peak - :before"
}

# uses_under DESCRIPTION MEGABYTES OUTPUT-OF-MEASURED EXPECTED-ROWS
uses_under() {
    local added=${3##*$'\n'}
    is "$1 gives the right answer" "${3%$'\n'*}" "$4"
    is "$1 adds $added kB" $((added < $2 * 1024)) 1
}

# Nearly every row equals the query in nearly every dimension.
sql <<'SQL' >/dev/null
SELECT setseed(0.5);
CREATE TABLE sparse AS
WITH stock AS MATERIALIZED (
    SELECT i, ARRAY(SELECT (random() < 0.03)::integer FROM generate_series(1, 16 + 0 * i))::real[] AS p FROM generate_series(1, 1000) i)
SELECT copy * 1000 + i AS id, p FROM generate_series(0, 399) copy, stock;
CREATE INDEX ON sparse USING similarity (p);
ANALYZE sparse;
SQL
origin="array_fill(0, '{16}')::float8[]"
for call in "k_n_match(NULL::sparse, 'p', $origin, 10, 8" "frequent_k_n_match(NULL::sparse, 'p', $origin, 10"; do
    search="SELECT array_agg((item).id) FROM $call, method =>"
    expected=$(sql <<<"$search 'exhaustive')")
    for method in auto ad scan; do
        output=$(measured "$search '$method')")
        uses_under "${call%%(*} by $method among ties" 8 "$output" "$expected"
    done
done

# It may take work_mem, which is 4 MB, and 8 bytes for each row.
output=$(measured "SELECT count(*) FROM (SELECT id FROM sparse ORDER BY p <-> nmatch($origin, 16) OFFSET 0) s")
uses_under "reading the whole table in order" $((4 + 3)) "$output" 400000

# The index's expression waits for a lock, which holds the search in the middle of its pass.
sql <<'SQL' >/dev/null
SELECT setseed(0.5);
CREATE FUNCTION gate(p real[]) RETURNS real[] IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('application_name') = 'reader' THEN
        PERFORM pg_advisory_xact_lock_shared(1), set_config('application_name', 'released', false);
    END IF;
    RETURN p;
END $$;
CREATE TABLE points AS
SELECT i AS id, ARRAY(SELECT random() FROM generate_series(1, 64 + 0 * i))::real[] AS p FROM generate_series(1, 40000) i;
SET maintenance_work_mem = '4MB';
CREATE INDEX points_index ON points USING similarity (gate(p));
ANALYZE points;
SQL
query="nmatch(array_fill(0.5, '{64}'), 8)"
expected=$(sql <<<"SELECT id FROM points ORDER BY p <-> $query LIMIT 10")

{
    echo 'SELECT pg_advisory_lock(1);'
    await test -e "$WORK/memory/rewritten"
} | sql >/dev/null &
await is_true "SELECT count(*) = 1 FROM pg_locks WHERE locktype = 'advisory' AND granted"
# With this much memory for maintenance, the reader would take every segment for a small one.
PGAPPNAME=reader measured "SELECT id FROM points ORDER BY gate(p) <-> $query LIMIT 10" \
    "SET maintenance_work_mem = '1GB'; SET log_min_messages = debug1;" >"$WORK/memory/answer" &
reader=$!
await is_true "SELECT count(*) = 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
# VACUUM merges the segments a few at a time, and writes each new one into the pages of earlier ones.
sql <<<"SET maintenance_work_mem = '16MB'; VACUUM points"
touch "$WORK/memory/rewritten"
wait "$reader"
uses_under "a search whose segments are rewritten" 6 "$(cat "$WORK/memory/answer")" "$expected"
ok "it met reused pages, and started again" grep --quiet 'pages of index "points_index" were reused' "$WORK/memory/log"

# The manual allows 8 bytes for each pair of edges, which is 512 MB here. Every vertex differs from
# the others, so nothing can be shared. Each edge has a twin in the other graph, so the solver is quick.
sql <<'SQL'
CREATE FUNCTION ring(shift float8) RETURNS attrgraph RETURN (
    SELECT jsonb_build_object('nodes', jsonb_agg(jsonb_build_object('x', i + shift)),
                              'edges', jsonb_agg(jsonb_build_object('source', i, 'target', (i + 1) % 8192)))
    FROM generate_series(0, 8191) i);
CREATE TABLE graphs AS SELECT ring(0) AS a, ring(0.125) AS b;
SQL
output=$(measured 'SELECT a <-> b FROM graphs')
uses_under "a distance of two graphs at the limits" $((512 + 32)) "$output" $((8192 * 2 / 8))

# One graph has the most vertices and the other the most attributes. There are few pairs of edges,
# and no table may have a cell for each vertex of the one and each attribute of the other.
sql <<'SQL'
CREATE TABLE unlike AS SELECT ring(0) AS a, jsonb_build_object(
    'nodes', jsonb_build_array(jsonb_build_object('y', array_fill(0, '{4096}')), jsonb_build_object('y', array_fill(1, '{4096}'))),
    'edges', '[{"source": 0, "target": 1}]'::jsonb)::attrgraph AS b
SQL
output=$(measured 'SELECT a <-> b = b <-> a FROM unlike')
uses_under "a distance of graphs with different attributes" 32 "$output" t
