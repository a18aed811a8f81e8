# shellcheck shell=bash
# Damage that PostgreSQL's own checksums are not there to catch gives an error, never a crash.

start_with_items damaged
sql <<<'VACUUM items; REINDEX TABLE items'

# Those let a page of zeros pass.
overwrite damaged shape_index 0 < <(head --bytes=8192 /dev/zero)
fails "a lost metapage is not taken for an empty index" 'index "shape_index" is damaged at block 0' \
    sql <<<"SET enable_seqscan = off; SELECT id FROM items ORDER BY shape <-> '[]' LIMIT 1"
sql <<<'REINDEX INDEX shape_index'
disable_checksums damaged

for column in shape graph p; do
    index=${column}_index
    query=$([[ $column == p ]] && echo "nmatch(array_fill(0, '{40}'), 9)" || echo "(SELECT $column FROM stock LIMIT 1)")
    search="SET enable_seqscan = off; SELECT id FROM items ORDER BY $column <-> $query LIMIT 1"

    overwrite damaged "$index" $((8192 + 70)) <<<'not what was written'
    fails "$index: a search reports a damaged page" "index \"$index\" is damaged at block 1.*REINDEX" sql --command="$search"
    fails "$index: so does the check" "index \"$index\" is damaged" sql --command="SELECT similarity_check('$index')"
    sql <<<"REINDEX INDEX $index"

    overwrite damaged "$index" 8192 < <(head -c 8192 /dev/zero)
    fails "$index: a search reports a lost page" "index \"$index\" is damaged at block 1" sql --command="$search"
    sql <<<"REINDEX INDEX $index"
done

overwrite damaged shape_index 68 < <(printf '\x07\x07\x07\x07')
fails "an unknown version is refused" 'index "shape_index" has unsupported format version.*REINDEX' sql --command='CALL add_rows(1)'
sql <<<'REINDEX INDEX shape_index'

set_ready() {
    sql <<<"UPDATE pg_index SET indisready = $1, indisvalid = $1 WHERE indexrelid = 'p_index'::regclass"
}
set_ready false
sql <<<'CALL add_rows(1)'
set_ready true
fails "the check finds a row that the index lacks" 'index "p_index" lacks row' sql --command="SELECT similarity_check('p_index')"
sql <<<'REINDEX INDEX p_index'
ok "REINDEX has mended everything" verify
