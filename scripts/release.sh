# shellcheck shell=bash
# Builds the packages into dist/, and runs the README's first example from each.

# From the last commit, so that stray files stay out.
make_source_archive() {
    git -C "$ROOT" archive --prefix="$1/" --output="$ROOT/dist/$1.tar.gz" HEAD
}

make_debian_package() {
    local major tree=$WORK/deb
    major=$(pg_config --version | grep -o '[0-9]*' | head -1)
    fresh_make --directory="$1" install DESTDIR="$tree" \
        pkglibdir="/usr/lib/postgresql/$major/lib" datadir="/usr/share/postgresql/$major"
    mkdir "$tree/DEBIAN"
    cat >"$tree/DEBIAN/control" <<CONTROL
Package: postgresql-$major-similarity
Version: $VERSION
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBEMAIL:-the similarity project}
Depends: postgresql-$major, libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2))
Suggests: postgresql-$major-pgvector
Section: database
Priority: optional
Description: exact similarity search by matching for PostgreSQL
 Vector sets, attributed graphs and k-n-match, with an exact index.
 The companion extension similarity_pgvector indexes pgvector's columns.
CONTROL
    quietly dpkg-deb --root-owner-group --build "$tree" "$ROOT/dist"
}

run_first_example() {
    awk '/^```$/ && on {exit} on; /^```sql/ {on = 1}' "$ROOT/README.md" | sql | cut -d'|' -f1
}

# Then removes the extension's files, so that the next package has to bring its own.
try_first_example() {
    start_server "$1"
    prints "the first example runs from the $1" $'bracket\nplate' run_first_example
    ok "the $1 has the companion for pgvector" is_true \
        "SELECT count(*) = 1 FROM pg_available_extension_versions WHERE name = 'similarity_pgvector'"
    [[ $1 != package ]] || try_wheel
    stop_servers
    find "$WORK/postgres" -name 'similarity[._-]*' -delete
}

# In an environment with nothing else, so that a dependency that the package forgot shows.
install_extra() {
    make_environment "$WORK/wheel"
    pip_in "$WORK/wheel" install --only-binary=:all: "$(echo "$ROOT/dist/pgsimilarity-$VERSION"-*.whl)[$1]"
}

# try_extra EXTRA KIND FOLDER...
try_extra() {
    local folders=("${@:3}")
    install_extra "$1"
    ok "the extra $1 alone loads $2" "$WORK/wheel/bin/pgsimilarity" load "$2" \
        "${folders[@]/#/$ROOT/python/tests/cases/$2/}" --table "$1"
}

try_wheel() {
    local library bin=$WORK/wheel/bin
    try_extra proteins proteins repeated-chain no-alt-id/full.cif
    try_extra molecules molecules record-ends extra-columns column-names
    try_extra graphs graphs graphml-parts nan
    ok "and has NetworkX for the adapters" "$bin/python" -c 'import networkx'
    for library in asyncpg sqlalchemy django; do
        install_extra "$library"
        ok "the extra $library alone is enough for its module" "$bin/python" -c "import pgsimilarity.$library"
    done
    try_extra meshes meshes 3mf concave-face names-not-utf8
    "$bin/python" -c 'import sys, trimesh; trimesh.creation.box().export(sys.argv[1])' "$WORK/box.glb"
    ok "and searches for a glTF file" "$bin/pgsimilarity" search "$WORK/box.glb" --table meshes
    try_extra step meshes ../../cylinder.step
    try_extra image meshes 3mf concave-face
    ok "and searches for a mesh" "$bin/pgsimilarity" search "$WORK/box.glb" --table image --image "$WORK/hits.png"
    ok "and draws the hits" test -s "$WORK/hits.png"
}

install_from() {
    fresh_make --jobs="$(nproc)" --directory="$1" install
}

task_packages() {
    export TESTS_RUN=0
    VERSION=$(extension_version)
    need_python
    POSTGRES='' open_work_folder
    mkdir -p "$ROOT/dist"

    make_source_archive "similarity-$VERSION"
    tar --extract --file="$ROOT/dist/similarity-$VERSION.tar.gz" --directory="$WORK"
    install_from "$WORK/similarity-$VERSION"
    try_first_example archive

    make_environment "$WORK/wheel"
    pip_in "$WORK/wheel" wheel --no-deps --wheel-dir="$ROOT/dist" "$WORK/similarity-$VERSION/python"
    make_debian_package "$WORK/similarity-$VERSION"
    dpkg-deb --extract "$ROOT"/dist/postgresql-*-similarity_"$VERSION"_*.deb "$WORK/postgres"
    try_first_example package

    git clone --quiet "file://$ROOT" "$WORK/git"
    install_from "$WORK/git"
    try_first_example clone
    ls "$ROOT/dist"
}
