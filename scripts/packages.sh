# shellcheck shell=bash
# Fetches packages into a cache of this user's. Nothing is installed on the system, so root is not
# needed and no existing PostgreSQL is touched.

# Not under $HOME: as root the server runs as nobody, who must be able to read it.
CACHE=${SIMILARITY_CACHE:-/var/tmp/similarity-$(id -u)}
TOOLS=$CACHE/tools

GCC_VERSION=16

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        say "$output"
        fail "failed: $*"
    }
}

open_cache() {
    umask 022
    mkdir -p "$CACHE"
    [[ -O $CACHE && ! -L $CACHE ]] || fail "$CACHE is not yours; set SIMILARITY_CACHE to another folder"
    # The user's own Python settings must not reach our environments.
    unset PYTHONHOME PYTHONPATH
    use_root "$TOOLS"
}

# Makes the programs and libraries unpacked under a folder usable.
use_root() {
    local triplet
    triplet=$(uname -m)-linux-gnu
    export PATH=$PATH:$1/usr/bin:$1/bin
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$1/usr/lib/$triplet:$1/lib/$triplet
}

# once MARK COMMAND...: runs the command unless it has succeeded before, one process at a time.
# Commands with different values of LOCK may run at once.
once() {
    local mark=$CACHE/done-$1
    shift
    (
        flock 9
        if [[ ! -e $mark ]]; then
            "$@"
            touch "$mark"
        fi
    ) 9>"$CACHE/lock${LOCK:+-$LOCK}"
}

private_apt() {
    "$1" -o Dir::State::lists="$CACHE/apt/lists" -o Dir::State::extended_states="$CACHE/apt/states" \
        -o Dir::Cache="$CACHE/apt" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

update_package_lists() {
    mkdir -p "$CACHE/apt/lists/partial" "$CACHE/apt/archives/partial"
    quietly private_apt apt-get update --error-on=any
}

unpack_downloads() {
    local package
    mkdir -p "$1"
    for package in "$CACHE"/apt/archives/*.deb; do
        [[ ! -e $package ]] || dpkg-deb --extract "$package" "$1"
        rm -f "$package"
    done
}

# unpack_alone FOLDER PACKAGE...: these Debian packages, whether or not the system has them.
unpack_alone() {
    (cd "$CACHE/apt/archives" && quietly private_apt apt-get download "${@:2}")
    unpack_downloads "$1"
}

# unpack_missing FOLDER PACKAGE...: whatever the system lacks of these and their dependencies.
unpack_missing() {
    quietly private_apt apt-get install --download-only --no-install-recommends --no-upgrade -y "${@:2}"
    # A second C library on the search path would not match the system's loader, and its development
    # files name absolute paths.
    rm -f "$CACHE"/apt/archives/libc6{,-dev}_*.deb
    unpack_downloads "$1"
}

fetch_tool() {
    say "Fetching $1"
    update_package_lists
    unpack_missing "$TOOLS" "$1"
}

# need_program PROGRAM [PACKAGE]
need_program() {
    command -v "$1" >/dev/null || once "${2:-$1}" fetch_tool "${2:-$1}"
}

# Debian's own GCC is too old, so a system without a new one gets conda-forge's.
need_compiler() {
    need_program make
    if ! gcc -E -include stdio.h -x c - &>/dev/null <<<"#if __GNUC__ < $GCC_VERSION
#error
#endif"; then
        need_conda compiler "gcc=$GCC_VERSION"
        PATH=$CACHE/compiler/bin:$PATH
    fi
}

debian_postgres_major() {
    private_apt apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p'
}

fetch_debian_postgres() {
    local major
    say "Fetching PostgreSQL"
    update_package_lists
    major=$(debian_postgres_major)
    unpack_missing "$1" "postgresql-$major"
    # The headers' package depends on LLVM only for bitcode, which this extension does not build.
    unpack_alone "$1" {postgresql,postgresql-client,postgresql-server-dev}-"$major" libpq5 libpq-dev
}

# Few systems list source repositories, so each binary one is taken for one.
fetch_postgres_source() {
    local list sources=$CACHE/apt/sources package
    local options=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$sources")
    update_package_lists
    package=postgresql-$(debian_postgres_major)
    rm -rf "$sources"
    mkdir "$sources"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -e $list ]] || sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/' \
            "$list" >"$sources/${list##*/}"
    done
    quietly private_apt apt-get "${options[@]}" update
    quietly private_apt apt-get "${options[@]}" source --download-only "$package"
    # Debian's patches only adapt paths and defaults to the system.
    tar --extract --no-same-owner --strip-components=1 --file="$(echo "$package"_*.orig.tar.bz2)"
}

# Into the layout of Debian's packages, so that it is copied and used as they are.
build_cassert_postgres() {
    local folder source=$CACHE/postgres-source
    say "Building PostgreSQL with assertions, which takes a few minutes"
    rm -rf "$1" "$source"
    mkdir "$source"
    cd "$source" || exit
    fetch_postgres_source
    quietly ./configure --enable-cassert --enable-debug --disable-rpath CFLAGS=-O1 \
        --prefix=/usr/lib/postgresql/cassert --libdir="/usr/lib/$(uname -m)-linux-gnu" \
        --without-icu --without-readline --without-zlib
    quietly fresh_make --jobs="$(nproc)"
    for folder in . contrib/postgres_fdw; do
        quietly fresh_make --directory="$folder" install DESTDIR="$1"
    done
    rm -rf "$source"
}

need_cassert_postgres() {
    need_program bzip2
    once postgres-cassert build_cassert_postgres "$CACHE/postgres-cassert"
}

fetch_conda() {
    say "Fetching ${*:2}"
    rm -rf "$1"
    quietly micromamba create --yes --root-prefix "$CACHE/conda" --prefix "$1" \
        --override-channels --channel conda-forge "${@:2}"
}

# need_conda NAME PACKAGE...: an environment from conda-forge, in $CACHE/NAME.
need_conda() {
    command -v micromamba >/dev/null || fail "this task takes $1 from conda-forge; install micromamba first"
    LOCK=conda once "${1##*/}-$(cksum <<<"$*" | cut -d' ' -f1)" fetch_conda "$CACHE/$1" "${@:2}"
}

# Debian's own Python, whole, so that neither the system's nor one on the PATH plays a part.
fetch_python() {
    local python
    say "Fetching Python"
    update_package_lists
    python=$(private_apt apt-cache depends python3 | sed -n 's/.*Depends: \(python3\.[0-9]*\)$/\1/p')
    unpack_missing "$TOOLS" "$python"
    unpack_alone "$CACHE/python" "$python-minimal" "lib$python"-{minimal,stdlib,dev} python3-pip-whl \
        ca-certificates
    ln -sf "$python" "$CACHE/python/usr/bin/python3"
    cat "$CACHE"/python/usr/share/ca-certificates/*/*.crt >"$CACHE/python/certificates.crt"
}

need_python() {
    # FreeSASA has no wheel for Linux, so pip compiles it.
    need_compiler
    once python fetch_python
}

# pip_in ENVIRONMENT ARGUMENT...
pip_in() (
    [[ -e /etc/ssl/certs/ca-certificates.crt ]] || export PIP_CERT=${PIP_CERT:-$CACHE/python/certificates.crt}
    export PIP_CACHE_DIR=$CACHE/pip CC=gcc CPATH=$CACHE/python/usr/include
    quietly "$1/bin/python" "$(echo "$CACHE"/python/usr/share/python-wheels/pip-*.whl)/pip" "${@:2}"
)

# make_environment FOLDER: an empty virtual environment
make_environment() {
    quietly "$CACHE/python/usr/bin/python3" -m venv --clear --without-pip "$1"
}

fetch_with_pip() {
    say "Fetching ${*:2}"
    make_environment "$1"
    pip_in "$1" install "${@:2}"
}

# need_pip NAME REQUIREMENT...: a virtual environment, whose programs are then in $PYTHON_TOOLS.
need_pip() {
    local name
    name=$1-$(cksum <<<"$*" | cut -d' ' -f1)
    need_python
    LOCK=pip once "pip-$name" fetch_with_pip "$CACHE/$name" "${@:2}"
    export PYTHON_TOOLS=$CACHE/$name/bin
}

# What the command needs with all its extras, and FreeSASA for the upgrade test's version 0.1.0.
PYTHON_LIBRARIES=(numpy 'psycopg[binary]' tqdm trimesh lxml mapbox-earcut cascadio matplotlib gemmi freesasa rdkit networkx)

need_python_tools() {
    local drivers=(asyncpg asyncpg-stubs django django-stubs pgvector 'sqlalchemy[asyncio]')
    need_pip python-tools "${PYTHON_LIBRARIES[@]}" "${drivers[@]}" pytest scikit-learn pot \
        'ruff==0.17.*' 'mypy==2.5.*'
}
