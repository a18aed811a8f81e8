# shellcheck shell=bash
# pg_upgrade from 15 to 18 keeps the values, and the indexes' files as they are.

old_bin=$POSTGRES_BIN
start_server old
sql --file="$ROOT/test/tap/moved.sql" --command='CALL add_moved(1, 3000)'
expected=$(sql <<<'SELECT verify_moved()')
control old stop
quietly as_server_user pg_checksums --enable --no-sync --pgdata="$WORK/old/data" # as 18 has them

POSTGRES=18 choose_postgres
install_extension
make_cluster new
ok "pg_upgrade" as_server_user env -C "$WORK/new" pg_upgrade --old-bindir="$old_bin" --no-sync \
    --old-datadir="$WORK/old/data" --new-datadir="$WORK/new/data"
control new start
export PGHOST=$WORK/new
prints "the server is the new one" 18 sql <<<"SELECT current_setting('server_version_num')::integer / 10000"
prints "the rows are the same, and index = scan" "$expected" sql <<<'SELECT verify_moved()'
ok "also after more writes" sql <<<'CALL add_moved(3001, 6000); DELETE FROM moved WHERE id % 3 = 0; VACUUM moved; SELECT verify_moved()'
