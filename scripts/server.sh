# shellcheck shell=bash
# PostgreSQL with the extension built into it, and throwaway clusters on that. The clusters and the
# build live in $WORK, which is removed on exit.

# The settings of the user's own server must not reach ours.
unset "${!PG@}"

# POSTGRES=14 to 18 takes that version from conda-forge; by default it is a copy of Debian's,
# and with POSTGRES=cassert a copy of Debian's source built with assertions.
choose_postgres() {
    local copy=$WORK/postgres lock
    if [[ -n ${POSTGRES:-} && $POSTGRES != cassert ]]; then
        need_program make
        need_conda "postgres-$POSTGRES" "postgresql=$POSTGRES" pgvector "gcc=$GCC_VERSION" \
            sysroot_linux-64=2.17 # the C library that its headers were configured for
        # These builds know their folder, so they cannot be copied: tasks take turns with them.
        exec {lock}>"$CACHE/lock-$POSTGRES"
        flock "$lock"
        POSTGRES_BIN=$CACHE/postgres-$POSTGRES/bin
    else
        need_compiler
        if [[ -n ${POSTGRES:-} ]]; then
            need_cassert_postgres
        else
            once postgres fetch_debian_postgres "$CACHE/postgres"
        fi
        cp -al "$CACHE/postgres${POSTGRES:+-cassert}" "$copy"
        use_root "$copy"
        POSTGRES_BIN=$(echo "$copy"/usr/lib/postgresql/*/bin)
    fi
    PATH=$POSTGRES_BIN:$PATH
}

as_server_user() {
    if ((EUID == 0)); then
        (cd / && setpriv --reuid=nobody --regid=nogroup --clear-groups "$@")
    else
        "$@"
    fi
}

give_to_server_user() {
    ((EUID != 0)) || chown -R nobody: "$@"
}

stop_servers() {
    local pid_file
    for pid_file in "$WORK"/*/data/postmaster.pid; do
        [[ ! -e $pid_file ]] ||
            as_server_user pg_ctl stop --silent --mode=immediate --pgdata="${pid_file%/*}" || true
    done
}

close_work_folder() {
    # After a failure, tests may still be running in the background.
    wait
    stop_servers
    rm -rf "$WORK"
}

open_work_folder() {
    WORK=$(mktemp -d "$CACHE/run-XXXXXX")
    chmod 755 "$WORK"
    trap close_work_folder EXIT
    choose_postgres
}

# Without the task's own variables, of which DATA means something else to PGXS.
fresh_make() {
    env -u MAKEFLAGS -u MAKELEVEL -u DATA make --silent "$@"
}

# Runs make on a copy of the sources, so that the checkout's own build is left alone.
make_in_copy() {
    fresh_make --directory="$WORK/build" "$@"
}

extension_version() {
    sed -n "s/^default_version = '\(.*\)'/\1/p" "$ROOT/similarity.control"
}

install_extension() {
    say "Building similarity for $(pg_config --version)"
    rm -rf "$WORK/build"
    mkdir "$WORK/build"
    tar --create --directory="$ROOT" --exclude='*.o' --exclude="similarity--$(extension_version).sql" \
        --exclude="similarity_pgvector--$(extension_version).sql" \
        Makefile similarity{,_pgvector}.control expected specs sql src test | tar --extract --directory="$WORK/build"
    make_in_copy --jobs="$(nproc)" "$@" all
    make_in_copy install
}

# A cluster NAME lives in $WORK/NAME, and listens only on a socket there that nobody else can reach.
make_cluster_folder() {
    mkdir -m 700 "$WORK/$1"
    give_to_server_user "$WORK/$1"
}

# configure NAME [SETTING=VALUE...]. With the JIT, making random test data takes ten times as long.
configure() {
    printf '%s\n' "listen_addresses=''" "unix_socket_directories='$WORK/$1'" fsync=off jit=off "${@:2}" \
        >>"$WORK/$1/data/postgresql.conf"
}

# control NAME ARGUMENT...: pg_ctl, in a session of its own so that Ctrl-C in psql spares the server.
control() {
    as_server_user env LD_PRELOAD="${SERVER_PRELOAD:-}" setsid --wait \
        pg_ctl --silent --pgdata="$WORK/$1/data" --log="$WORK/$1/log" "${@:2}" ||
        fail "pg_ctl ${*:2}: $(tail "$WORK/$1/log")"
}

# make_cluster NAME [SETTING=VALUE...]
make_cluster() {
    make_cluster_folder "$1"
    quietly as_server_user initdb --pgdata="$WORK/$1/data" --username=postgres --auth=trust \
        --encoding=UTF8 --no-locale --no-sync
    configure "$@"
}

# start_server NAME [SETTING=VALUE...]: a new cluster, to which the clients then connect.
start_server() {
    make_cluster "$@"
    control "$1" start
    export PGHOST=$WORK/$1 PGUSER=postgres PGDATABASE=postgres
}
