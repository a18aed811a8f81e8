# shellcheck shell=bash
# Readers on a primary and on a standby while writers reuse the index's pages; then promotion.

# Replay compares each page with the primary's. It waits for readers only where the table needs it.
start_with_items primary wal_consistency_checking=generic log_min_messages=debug1
make_standby standby hot_standby_feedback=on max_standby_streaming_delay=-1

for server in primary standby; do
    write_load "${LOAD_SECONDS:-4}" &
    load=$!
    checks=0
    while kill -0 "$load" 2>/dev/null; do
        ok "$server: index = scan beside the writers, check $((++checks))" on "$server" verify
    done
    wait "$load" || fail "$(cat "$WORK/load.log")"
done

echo "# reads that met reused pages: $(cat "$WORK"/{primary,standby}/log | grep -c 'were reused' || true)"
await_replay standby
ok "standby: index = scan once it has caught up" on standby verify
control primary stop --mode=immediate
control standby promote
export PGHOST=$WORK/standby
ok "promoted: it takes writes" write_load 1
ok "promoted: index = scan" verify
