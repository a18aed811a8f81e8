# shellcheck shell=bash
# A build keeps to maintenance_work_mem (with 1 MB for the catalog's caches),
# and a join's memory does not grow with its rows.

start_server memory shared_buffers=16MB
sql --command='CREATE EXTENSION similarity'
sql <<<"CREATE TABLE items AS SELECT i AS id, ARRAY[[random(), random()], [random(), random()]]::vecset AS shape,
            ARRAY[random(), random(), random(), random()]::real[] AS p FROM generate_series(1, 1000000) i;
        CREATE TABLE fewer AS SELECT * FROM items WHERE id <= 100000"

# The most that a statement adds to its backend's address space, in kB, after the second one has run.
growth() {
    local peak="substring(pg_read_file('/proc/self/status', 0, 9999) FROM 'VmPeak:\\s*(\\d+)')::integer"
    sql <<<"SET maintenance_work_mem = '4MB'; $2 \\g /dev/null
        SELECT $peak AS before \\gset
        $1 \\g /dev/null
        SELECT $peak - :before"
}

for column in shape p; do
    added=$(growth "CREATE INDEX ON items USING similarity ($column)" "SELECT '[]'::vecset")
    is "building on a million of $column in 4 MB adds $added kB" $((added < 4096 + 1024)) 1

    query=$([[ $column == p ]] && echo 'nmatch(a.p, 3)' || echo a.shape)
    sql <<<"CREATE INDEX ON fewer USING similarity ($column); ANALYZE fewer"
    join="SELECT count(*) FROM fewer a, LATERAL (SELECT FROM fewer b ORDER BY b.$column <-> $query LIMIT 3) b"
    added=$(growth "$join" "$join WHERE a.id % 20 = 0")
    is "a self-join of 100,000 rows by $column adds $added kB to one of 5,000" $((added < 2048)) 1
done

sql <<<'CREATE INDEX ON items USING similarity (shape)' &
await is_true "SELECT tuples_done > 0 FROM pg_stat_progress_create_index WHERE phase = 'building index: reading rows'"
report ok "a build shows its phase and its rows"
wait
