# shellcheck shell=bash
# VACUUM clears dead rows though the index cannot grow, and merges once it can.

start_server full autovacuum=off
sql <<'SQL'
CREATE EXTENSION similarity;
CREATE TABLE items (id integer, shape vecset);
CREATE PROCEDURE add_rows(first integer, last integer) LANGUAGE sql AS $$
    INSERT INTO items SELECT i, ARRAY[i || array_fill(0, '{99}')]::vecset FROM generate_series(first, last) i $$;
CALL add_rows(1, 50000);
CREATE INDEX shape_index ON items USING similarity (shape);
CALL add_rows(50001, 50200);
DELETE FROM items WHERE id % 4 = 0;
SQL

# The server ignores the signal for a file that is too large, so the write fails as on a full disk.
# The index is larger than the table and than a WAL file, so only it is affected.
when_full() {
    sql <<SQL
SELECT format('COPY (SELECT WHERE false) TO PROGRAM ''prlimit --pid=%s --fsize=%s''',
              pg_backend_pid(), pg_relation_size('shape_index')) \\gexec
$1
SQL
}

nearest() {
    sql <<<"SELECT FROM similarity_check('shape_index') \\g /dev/null
        SELECT array_agg((item).id) FROM knn_search(NULL::items, 'shape', '[]', 5)"
}

warnings=$(when_full 'VACUUM items' 2>&1)
ok "VACUUM says that it skips a merge" grep --quiet 'WARNING: *skipping a merge in index "shape_index"' <<<"$warnings"
prints "it has freed the table's dead rows" 37650 sql <<<"SELECT reltuples FROM pg_class WHERE relname = 'shape_index'"
fails "an insert that needs a new page fails" 'could not extend file' when_full 'CALL add_rows(60001, 65000)'
sql <<<'CALL add_rows(70001, 80000)'
prints "their TIDs can be used again" '{1,2,3,5,6}' nearest

free_pages() {
    sql <<<'VACUUM VERBOSE items' 2>&1 | grep --after-context=3 shape_index | grep --only-matching --perl-regexp '\d+(?= (are currently )?reusable)'
}
ok "with room, the next VACUUM rewrites the segments" test "$(free_pages)" -gt 500
prints "and the answers stay" '{1,2,3,5,6}' nearest
