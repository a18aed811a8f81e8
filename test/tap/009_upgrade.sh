# shellcheck shell=bash
# What version 0.1.0 stored gives the same answers under this library, and takes writes, both before
# and after ALTER EXTENSION UPDATE. The updated extension is the one that CREATE EXTENSION makes.

old_version=0.1.0
if ! has_release; then
    report ok "# SKIP version $old_version is built from the git history, which is not here"
    return
fi

need_release
old=$(release_folder)

# Not by its `make install`, which might rebuild in the cache that tasks share.
install_old_version() {
    install "$old/similarity.so" "$(pg_config --pkglibdir)"
    install --mode=644 "$old/similarity.control" "$old/sql/similarity--$old_version.sql" "$(pg_config --sharedir)/extension"
    package=$old/python/src
}

install_new_version() {
    rm -f "$(pg_config --sharedir)/extension/similarity--$old_version.sql"
    make_in_copy install
    package=$ROOT/python/src
}

pgsimilarity() {
    PYTHONPATH=$package "$PYTHON_TOOLS/python" -B -m pgsimilarity "$@"
}

kinds=(meshes proteins molecules graphs)

# write BATCH: inserts, updates and deletes, which are the same on every run.
write() {
    local kind
    sql <<<"CALL write_batch($1)" || return
    for kind in "${kinds[@]}"; do
        pgsimilarity load "$kind" "$WORK/files/$kind/$1" --table "$kind" || return
    done
}

write_and_vacuum() {
    write "$1" && sql <<<'VACUUM ANALYZE'
}

answers() {
    local kind
    sql --file="$ROOT/test/tap/upgrade_answers.sql" || return
    for kind in "${kinds[@]}"; do
        pgsimilarity search "$WORK/files/$kind/query" --table "$kind" -k 5 2>"$WORK/notice" |
            awk '{ print $1, $2 }' || return
        # A table of graphs has no newer model to be told of.
        [[ $package != "$ROOT/python/src" || $kind == graphs ]] || grep --quiet 'model of version 0.1' "$WORK/notice" || return
    done
}

# check DESCRIPTION BATCH: against what the old version answered after that batch.
check() {
    prints "$1: the answers are the same" "${expected[$2]}" answers
    ok "$1: the indexes are whole, and index = scan" sql <<<'SELECT verify_stored()'
}

update() {
    ok "$PGDATABASE: the owner updates the extension" sql --username=keeper <<<'ALTER EXTENSION similarity UPDATE'
    prints "$PGDATABASE: its catalog equals a fresh one" "$fresh_catalog" catalog
}

catalog() {
    sql --username=postgres --file="$ROOT/test/tap/catalog.sql"
}

# make_database NAME [TEMPLATE]. The extension is trusted and relocatable, so its scripts have to work
# for an ordinary role, and outside the schema public.
make_database() {
    sql --username=postgres --dbname=postgres <<<"CREATE DATABASE $1 OWNER keeper TEMPLATE ${2:-template0};
        ALTER DATABASE $1 SET search_path = public, sim"
    export PGDATABASE=$1
    [[ -n ${2:-} ]] || sql <<<'CREATE SCHEMA sim; CREATE EXTENSION similarity SCHEMA sim'
}

# Some servers are installed into in place, so even a failure must not leave the old version behind.
trap 'stop_servers; install_new_version' EXIT
install_old_version
"$PYTHON_TOOLS/python" "$ROOT/test/tap/upgrade_files.py" "$WORK/files"

# Autovacuum would empty the tails, and little memory gives several segments.
start_server upgrade autovacuum=off maintenance_work_mem=1MB
sql <<<'CREATE ROLE keeper LOGIN'
export PGUSER=keeper
make_database stored
prints "the old version is installed" "$old_version" sql <<<"SELECT extversion FROM pg_extension WHERE extname = 'similarity'"
sql --file="$ROOT/test/index_checks.sql" --file="$ROOT/test/tap/upgrade.sql"
quietly write_and_vacuum 0
quietly write 1

# In format 1, the metapage has the size of the directory at byte 92, and that of the tail at byte 108.
# The loaded tables have no tail, since the loader ends with a VACUUM.
prints "an index of every kind has segments and a tail" '5|' sql --username=postgres <<<"CHECKPOINT;
    SELECT count(DISTINCT index), string_agg(index || ' at ' || at, ', ') FILTER (WHERE size = '\\x00000000')
    FROM similarity_indexes, unnest('{92,108}'::integer[]) at, pg_read_binary_file(pg_relation_filepath(index), at, 4) size
    WHERE index::text ~ '^stored'"

# The old version goes on in a copy, to say what the answers are after each batch.
make_database reference stored
expected=()
expected[1]=$(answers)
for batch in 2 3; do
    quietly write_and_vacuum "$batch"
    expected[batch]=$(answers)
done

control upgrade stop
install_new_version
control upgrade start
make_database fresh
fresh_catalog=$(catalog)

# Here the update comes late, so the new library first works under the old catalog.
make_database late stored
ok "the library has every function that the old catalog names" sql --username=postgres <<<"
    SELECT 1 / count(fmgr_c_validator(oid)) FROM pg_proc WHERE probin ~ 'similarity'"
check "before the update" 1
ok "it takes writes and VACUUM" write_and_vacuum 2
check "before the update, after writes" 2
update
check "after the update" 2
ok "it takes writes and VACUUM" write_and_vacuum 3
check "after the update and more writes" 3

# Here it comes at once, so the new catalog meets indexes that only the old library has written.
make_database early stored
update
check "after an update at once" 1
ok "it takes writes and VACUUM" write_and_vacuum 2
check "after that and writes" 2
