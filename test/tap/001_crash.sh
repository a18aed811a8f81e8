# shellcheck shell=bash
# Hard kills during builds, inserts, seals, merges and VACUUM. KILLS=50 is the stress test.

start_with_items crashing wal_keep_size=1GB
make_standby following
sql <<<'CREATE UNLOGGED TABLE scratch AS SELECT shape FROM items; CREATE INDEX ON scratch USING similarity (shape)'
RANDOM=1

kill_everything() {
    local postmaster
    postmaster=$(head -1 "$PGHOST/data/postmaster.pid")
    # The server leads its own session, but each child starts another.
    kill -STOP "$postmaster"
    # shellcheck disable=SC2046 # a list of process ids
    kill -KILL $(cat "/proc/$postmaster/task/$postmaster/children") "$postmaster" || true
    wait
    await test ! -e "/proc/$postmaster"
}

# It fails while a killed process still holds the shared memory.
restart() (
    control crashing start
)

for ((kill = 1; kill <= ${KILLS:-4}; kill++)); do
    ((kill % 3)) || sql <<<CHECKPOINT
    write_load 60 &
    while sql <<<'REINDEX INDEX CONCURRENTLY p_index; REINDEX INDEX shape_index'; do :; done &>/dev/null &
    sleep "0.$((RANDOM % 6 + 2))"
    committed=$(sql <<<"CALL add_rows(10); SELECT currval('items_id_seq')")
    sleep "0.0$((RANDOM % 100))"
    kill_everything
    await restart
    is "kill $kill: a committed row is there" "$(sql <<<"SELECT max(id) >= $committed FROM items")" t
    ok "kill $kill: no row is missing, and index = scan" verify
    sql <<<"SELECT format('DROP INDEX %s', indexrelid::regclass) FROM pg_index WHERE NOT indisvalid \\gexec"
done

await_replay following
ok "a standby that followed all the crashes: index = scan" on following verify

is "an unlogged index is empty and usable after a crash" "$(sql <<<"SET enable_seqscan = off;
    INSERT INTO scratch VALUES ('[[1]]'); SELECT shape FROM scratch ORDER BY shape <-> '[]'")" "[[1]]"
