# shellcheck shell=bash
# Dump and restore, binary COPY and logical replication keep every value and index.

start_server target
start_server source wal_level=logical
sql --file="$ROOT/test/tap/moved.sql" --command='CALL add_moved(1, 300)'

is_same() {
    local expected
    expected=$(sql <<<'SELECT verify_moved()')
    prints "$1" "$expected" on target sql <<<'SELECT verify_moved()'
}

pg_dump --format=custom --file="$WORK/dump"
ok "a dump restores without error" on target pg_restore --exit-on-error --dbname=postgres "$WORK/dump"
on target sql <<<'ALTER DATABASE postgres SET search_path = public, sim'
is_same "and has the same rows"

sql --command='COPY moved TO STDOUT (FORMAT binary)' |
    on target sql --command='TRUNCATE moved' --command='COPY moved FROM STDIN (FORMAT binary)'
is_same "so has a binary COPY"

sql <<<'CREATE PUBLICATION everything FOR TABLE moved'
last=300
for binary in false true; do
    on target sql <<<"TRUNCATE moved; SET client_min_messages = warning; CREATE SUBSCRIPTION copy
        CONNECTION 'host=$PGHOST user=postgres dbname=postgres' PUBLICATION everything WITH (binary = $binary)"
    await on target is_true "SELECT bool_and(srsubstate IN ('s', 'r')) FROM pg_subscription_rel"
    sql <<<"DELETE FROM moved WHERE id % 50 = 2; UPDATE moved SET parts = '[]' WHERE id % 50 = 3;
        CALL add_moved($((last + 1)), $((last + 100)))"
    ((last += 100))
    await on target is_true "SELECT max(id) = $last FROM moved"
    is_same "and a subscriber, with binary = $binary"
    on target sql <<<'SET client_min_messages = warning; DROP SUBSCRIPTION copy'
done
