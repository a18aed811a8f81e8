# shellcheck shell=bash
# Hard kills during builds, inserts, seals, merges and VACUUM. KILLS=50 is the stress test.

start_with_items crashing
# This gives every build a worker, however small the table and the memory are.
sql <<<'ALTER TABLE items SET (parallel_workers = 1)'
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
    load=$!
    while sql <<<'REINDEX INDEX CONCURRENTLY p_index; REINDEX INDEX shape_index'; do :; done &>/dev/null &
    sleep "0.$((RANDOM % 6 + 2))"
    # The writers add 100 rows at a time, so this count marks the transaction in the ledger.
    sql <<<"CALL add_rows($kill)"
    sleep "0.0$((RANDOM % 100))"
    ok "kill $kill: the writers are at work" kill -0 "$load"
    kill_everything
    await restart
    prints "kill $kill: a late commit is there" t sql <<<"SELECT count(*) > 0 FROM ledger WHERE rows = $kill"
    ok "kill $kill: no row is missing, and index = scan" verify
    sql <<<"SELECT format('DROP INDEX %s', indexrelid::regclass) FROM pg_index WHERE NOT indisvalid \\gexec"
done

# REINDEX CONCURRENTLY may deadlock with VACUUM. Any other error would have ended a writer unseen.
prints "no writer and no build failed" 0 awk '/ERROR:/ && !/deadlock detected/ {print; n++} END {print n + 0}' "$PGHOST/log"

index_size() {
    sql <<<"SELECT pg_relation_size('shape_index')"
}

sql <<<'BEGIN; CALL add_rows(6000); ROLLBACK'
grown=$(index_size)
sql <<<'VACUUM items'
shrunk=$(index_size)
ok "VACUUM truncates the index" test "$shrunk" -lt "$grown"
kill_everything
await restart
prints "recovery truncates it again" "$shrunk" index_size
ok "and index = scan" verify

await_replay following
prints "the standby has truncated it too" "$shrunk" on following index_size
ok "a standby that followed all the crashes: index = scan" on following verify

prints "an unlogged index is empty and usable after a crash" '{([[1]])}' sql <<'SQL'
INSERT INTO scratch VALUES ('[[1]]');
SELECT run_by(true, $$SELECT shape FROM scratch ORDER BY shape <-> '[]'$$)
SQL
