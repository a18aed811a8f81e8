# shellcheck shell=bash
# Tests that need servers of their own. Each is a script that prints TAP; PostgreSQL's Perl modules
# for this are missing from many of its builds.

# sql [PSQL-OPTION...] <<<STATEMENTS, on the cluster in $PGHOST
sql() {
    psql --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 "$@"
}

# on NAME COMMAND...
on() {
    PGHOST=$WORK/$1 "${@:2}"
}

report() {
    echo "$1 $((++TESTS_RUN)) - $2"
    [[ $1 == ok ]] || {
        printf '# %s\n' "${3//$'\n'/$'\n# '}"
        exit 1
    }
}

# ok DESCRIPTION COMMAND...
# Here and below, bash ignores `set -e` inside the command, so a function must chain its steps itself.
ok() {
    local output
    if output=$("${@:2}" 2>&1); then report ok "$1"; else report "not ok" "$1" "$output"; fi
}

# is DESCRIPTION GOT EXPECTED, for values that the script has computed. The status of a $(command)
# among the arguments is lost, and a failed one mostly prints nothing, so an empty value never passes.
is() {
    [[ -n $3 ]] || report "not ok" "$1" "the expected value is empty"
    [[ $2 == "$3" ]] || report "not ok" "$1" "$(diff --label=expected --label=got -U1 <(echo "$3") <(echo "$2"))"
    report ok "$1"
}

# prints DESCRIPTION EXPECTED COMMAND...: the command succeeds, with this output.
prints() {
    local output
    output=$("${@:3}" 2>"$WORK/errors") || report "not ok" "$1" "$(cat "$WORK/errors")"
    is "$1" "$output" "$2"
}

# same DESCRIPTION QUERY REFERENCE: both succeed, and give the same rows, at least one.
same() {
    local reference
    reference=$(sql <<<"$3" 2>"$WORK/errors") || report "not ok" "$1" "$(cat "$WORK/errors")"
    prints "$1" "$reference" sql <<<"$2"
}

# fails DESCRIPTION PATTERN COMMAND...
fails() {
    local output
    if ! output=$("${@:3}" 2>&1) && [[ $output =~ $2 ]]; then report ok "$1"; else report "not ok" "$1" "$output"; fi
}

# await COMMAND...: until it succeeds, for at most a minute
await() {
    local attempt
    for ((attempt = 0; attempt < 1200; attempt++)); do
        "$@" &>/dev/null && return
        sleep 0.05
    done
    fail "timed out waiting for: $*"
}

is_true() {
    [[ $(sql <<<"$1") == t ]]
}

# The table `items` has an index of each kind; `verify()` compares each with a sequential scan.
start_with_items() {
    start_server "$1" maintenance_work_mem=1MB "${@:2}"
    sql --command='CREATE EXTENSION similarity' --file="$ROOT/test/index_checks.sql" --file="$ROOT/test/tap/items.sql"
}

verify() {
    sql <<<'BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT verify(); COMMIT' >/dev/null
}

# Inserts, updates, deletes and vacuums for some seconds; it fails if one of them does.
write_load() {
    pgbench --no-vacuum --client="${WRITERS:-3}" --time="$1" --file="$ROOT/test/tap/write.sql@12" \
        --file="$ROOT/test/tap/vacuum.sql@1" &>"$WORK/load.log"
}

# disable_checksums NAME
disable_checksums() {
    control "$1" stop
    ! pg_controldata "$PGHOST/data" | grep -q 'checksum version: *1' ||
        quietly as_server_user pg_checksums --disable --no-sync --pgdata="$PGHOST/data"
    control "$1" start
}

# overwrite NAME INDEX OFFSET <BYTES
overwrite() {
    local file
    file=$PGHOST/data/$(sql --command="SELECT pg_relation_filepath('$2')")
    control "$1" stop </dev/null
    dd of="$file" bs=1 seek="$3" conv=notrunc status=none
    control "$1" start </dev/null
}

# replace_file NAME RELATION <BYTES: nothing stays of what the relation held, in any fork.
replace_file() {
    local file
    file=$PGHOST/data/$(sql --command="SELECT pg_relation_filepath('$2')")
    control "$1" stop </dev/null
    cat >"$file"
    rm -f "$file"[._]*
    control "$1" start </dev/null
}

make_standby() {
    make_cluster_folder "$1"
    as_server_user pg_basebackup --pgdata="$WORK/$1/data" --checkpoint=fast --write-recovery-conf --no-sync \
        --create-slot --slot="$1"
    configure "$@"
    control "$1" start
}

await_replay() {
    await on "$1" is_true "SELECT pg_last_wal_replay_lsn() >= '$(sql <<<'SELECT pg_current_wal_flush_lsn()')'"
}

run_tap_tests() {
    local test data
    for test in "$@"; do
        echo "# ${test#"$ROOT"/}"
        (
            TESTS_RUN=0
            trap stop_servers EXIT
            # shellcheck source=/dev/null
            source "$test"
            echo "1..$TESTS_RUN"
        )
        for data in "$WORK"/*/data; do rm -rf "${data%/data}"; done
    done
}

# The last release, from which the upgrade test starts.
RELEASE_COMMIT=08fd9901c5c237bb94242231791ba414e582b139

has_release() {
    git -C "$ROOT" cat-file -e "$RELEASE_COMMIT^{commit}" 2>/dev/null
}

# A library fits only the build of PostgreSQL whose headers it was compiled with.
release_folder() {
    echo "$CACHE/release-$RELEASE_COMMIT-$(pg_config --version --configure | cksum | cut -d' ' -f1)"
}

build_release() {
    rm -rf "$1"
    mkdir "$1"
    git -C "$ROOT" archive "$RELEASE_COMMIT" | tar --extract --directory="$1"
    # Its speed does not matter here, and optimising it would take a minute. These flags come last.
    quietly fresh_make --jobs="$(nproc)" --directory="$1" TARGET_ARCH=-Og
}

need_release() {
    local folder
    folder=$(release_folder)
    once "${folder##*/}" build_release "$folder"
}
