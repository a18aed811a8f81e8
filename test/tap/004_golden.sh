# shellcheck shell=bash
# Values and indexes of format version 1, on little-endian machines, are read and take writes. What
# this version would write is free to differ: its files are replaced whole. A later format adds its own.

start_server golden
sql --command='CREATE EXTENSION similarity' --file="$ROOT/test/index_checks.sql" --file="$ROOT/test/golden/rows.sql"

disable_checksums golden
for relation in stored_values {shape,graph,p,d,many_shapes,many_p}_index; do
    replace_file golden "$relation" < <(zcat "$ROOT/test/golden/$relation.1.gz")
    ok "$relation holds the old bytes and no others" \
        cmp <(sql <<<"SELECT pages_of('$relation')" | base64 --decode) <(zcat "$ROOT/test/golden/$relation.1.gz")
done

same "the stored values print as their literals do" 'TABLE stored_values' 'TABLE literals'
prints "and equal them" 2 sql <<<'SELECT count(*) FROM stored_values NATURAL JOIN literals'

check_indexes() {
    prints "$1 are whole" 6 sql <<<"SELECT count(similarity_check(indexrelid)) FROM pg_index
        WHERE indrelid IN ('golden'::regclass, 'many'::regclass)"
    # \gset fails unless there is a row.
    ok "and give what a scan gives" sql <<<"
        SELECT check_index('golden', 'shape', g.shape), check_index('golden', 'graph', graph),
               check_index('golden', 'p', nmatch(g.p, 2)), check_index('golden', 'd', nmatch(d, 2)),
               check_index('many', 'shape', m.shape), check_index('many', 'p', nmatch(m.p, 2))
        FROM golden g JOIN many m USING (id) WHERE id = 17 \\gset"
}

check_indexes "the stored indexes"
sql <<<'CALL add_golden(46, 60); INSERT INTO many SELECT id + 4200, shape, p FROM many WHERE id <= 50'
check_indexes "after inserts they"
sql <<<'DELETE FROM golden WHERE id % 4 = 0; DELETE FROM many WHERE id % 4 = 0; VACUUM golden, many'
check_indexes "after VACUUM they"
