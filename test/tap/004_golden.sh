# shellcheck shell=bash
# Values and indexes of format version 1, on little-endian machines. A later format adds its own
# files, and must still pass the reading half for these.

start_server golden
sql --command='CREATE EXTENSION similarity' --file="$ROOT/test/index_checks.sql" --file="$ROOT/test/golden/rows.sql"

for index in {shape,graph,p,d,many_shapes,many_p}_index; do
    ok "$index: it is written as before" \
        cmp <(sql <<<"SELECT pages_of('$index')" | base64 --decode) <(zcat "$ROOT/test/golden/$index.1.gz")
done

disable_checksums golden
for relation in stored_values {shape,graph,p,d,many_shapes,many_p}_index; do
    overwrite golden "$relation" 0 < <(zcat "$ROOT/test/golden/$relation.1.gz")
done
is "the stored values print as their literals do" "$(sql <<<'TABLE stored_values')" "$(sql <<<'TABLE literals')"
is "and equal them" "$(sql <<<'SELECT count(*) FROM stored_values NATURAL JOIN literals')" 2
ok "the large stored indexes give what a scan gives" sql <<<"
    SELECT check_index('many', 'shape', shape), check_index('many', 'p', nmatch(p, 2))
    FROM many WHERE id = 17"
for change in '' 'CALL add_golden(46, 60); DELETE FROM golden WHERE id % 4 = 0; VACUUM golden;'; do
    ok "the stored indexes are whole, and index = scan${change:+ after changes}" sql <<<"$change
        SELECT similarity_check(indexrelid) FROM pg_index WHERE indrelid = 'golden'::regclass;
        SELECT check_index('golden', 'shape', shape), check_index('golden', 'graph', graph),
               check_index('golden', 'p', nmatch(p, 2)), check_index('golden', 'd', nmatch(d, 2))
        FROM golden WHERE id = 17"
done
