# shellcheck shell=bash
# A private copy of PostgreSQL with the extension built into it, and a throwaway cluster on that.
# Everything lives in $WORK, which is removed on exit.

# The settings of the user's own server must not reach ours.
unset "${!PG@}"

# POSTGRES=14 to 18 takes that version from conda-forge; by default it is Debian's.
copy_postgres() {
    if [[ -n ${POSTGRES:-} ]]; then
        need_program make
        need_conda "postgres-$POSTGRES" "postgresql=$POSTGRES" pgvector c-compiler \
            sysroot_linux-64=2.17 # the C library that its headers were configured for
        cp -al "$CACHE/postgres-$POSTGRES" "$WORK/postgres"
        POSTGRES_BIN=$WORK/postgres/bin
    else
        need_compiler
        once postgres fetch_debian_postgres "$CACHE/postgres"
        cp -al "$CACHE/postgres" "$WORK/postgres"
        use_root "$WORK/postgres"
        POSTGRES_BIN=$(echo "$WORK"/postgres/usr/lib/postgresql/*/bin)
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

clean_up() {
    if [[ -e $WORK/cluster/data/postmaster.pid ]]; then
        as_server_user pg_ctl stop --silent --mode=immediate --pgdata="$WORK/cluster/data" || true
    fi
    rm -rf "$WORK"
}

open_work_folder() {
    WORK=$(mktemp -d "$CACHE/run-XXXXXX")
    chmod 755 "$WORK"
    trap clean_up EXIT
    copy_postgres
}

# Runs make on a copy of the sources, so that the checkout's own build is left alone.
make_in_copy() {
    env -u MAKEFLAGS -u MAKELEVEL make --silent --directory="$WORK/build" "$@"
}

install_extension() {
    say "Building similarity for $(pg_config --version)"
    mkdir "$WORK/build"
    tar --create --directory="$ROOT" --exclude='*.o' --exclude='similarity--*.sql' \
        Makefile similarity.control expected sql src test | tar --extract --directory="$WORK/build"
    make_in_copy --jobs="$(nproc)" "$@" all
    make_in_copy install
}

# start_server [SETTING=VALUE...]: listens only on a socket that nobody else can reach.
start_server() {
    local cluster=$WORK/cluster
    mkdir -m 700 "$cluster"
    give_to_server_user "$cluster"
    quietly as_server_user initdb --pgdata="$cluster/data" --username=postgres --auth=trust \
        --encoding=UTF8 --no-locale --no-sync
    printf '%s\n' "listen_addresses=''" "unix_socket_directories='$cluster'" fsync=off "$@" \
        >>"$cluster/data/postgresql.conf"
    # In a session of its own, so that Ctrl-C in psql cancels a query and not the server.
    as_server_user setsid --wait pg_ctl start --silent --pgdata="$cluster/data" --log="$cluster/log" ||
        fail "the server did not start: $(cat "$cluster/log")"
    export PGHOST=$cluster PGUSER=postgres PGDATABASE=postgres
}
