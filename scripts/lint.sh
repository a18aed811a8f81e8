# shellcheck shell=bash
# The linters and the formatters.

files_named() {
    find "$ROOT/src" "$ROOT/test" -name "$1" | sort
}

fetch_with_pip() {
    fetch_tool python3-pip
    # A bare machine has no certificates but those just unpacked.
    [[ -e /etc/ssl/certs/ca-certificates.crt ]] ||
        { cat "$TOOLS"/usr/share/ca-certificates/*/*.crt >"$TOOLS/ca.crt" && export PIP_CERT=$TOOLS/ca.crt; }
    PYTHONPATH=$TOOLS/usr/lib/python3/dist-packages quietly python3 -m pip install --target "$@"
}

# Debian has no ruff.
need_python_linters() {
    if command -v micromamba >/dev/null; then
        need_conda linters python=3.12 ruff=0.16 mypy=1.20 numpy psycopg
    else
        once linters fetch_with_pip "$CACHE/linters" 'ruff==0.16.*' 'mypy==1.20.*' numpy psycopg
        export PYTHONPATH=$CACHE/linters
    fi
    LINTERS=$CACHE/linters/bin
}

tidy() {
    local flags=(-std=gnu11 -D_GNU_SOURCE -I"$ROOT/src" -isystem "$(pg_config --includedir-server)")
    [[ ! -d $CACHE/sysroot ]] || flags+=(--sysroot="$CACHE/sysroot")
    # A kernel is checked as the baseline, which every processor has.
    files_named '*.c' | xargs --delimiter='\n' --max-procs="$(nproc)" -I{} \
        clang-tidy --quiet {} -- "${flags[@]}" -DINSTRUCTION_SET=baseline 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

task_lint() {
    open_work_folder
    need_program clang-format
    need_program clang-tidy
    need_program shellcheck
    need_python_linters
    cd "$ROOT" || exit
    files_named '*.[ch]' | xargs --delimiter='\n' clang-format --dry-run --Werror
    shellcheck --external-sources --source-path=scripts scripts/* test/tap/*.sh sql/install/*.sh .ci/run
    "$LINTERS/ruff" format --no-cache --check --quiet
    "$LINTERS/ruff" check --no-cache --quiet
    "$LINTERS/mypy" --cache-dir="$CACHE/mypy"
    tidy
    say "The linters found nothing."
}

task_format() {
    need_program clang-format
    need_python_linters
    files_named '*.[ch]' | xargs --delimiter='\n' clang-format -i
    (cd "$ROOT" && "$LINTERS/ruff" format --no-cache --quiet)
}
