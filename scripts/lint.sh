# shellcheck shell=bash
# The linters and the formatters.

CLANG_VERSION=22

files_named() {
    find "$ROOT/src" "$ROOT/test" -name "$1" | sort
}

tidy() {
    local flags=(-std=gnu23 -D_GNU_SOURCE -I"$ROOT/src" -isystem "$(pg_config --includedir-server)")
    # With its default budget the analyser spends minutes on the paths through unrolled loops.
    flags+=(-Xclang -analyzer-config -Xclang max-nodes=20000)
    [[ -e /usr/include/stdio.h ]] || flags+=(--sysroot="$(gcc -print-sysroot)")
    # A kernel is checked as the baseline, which every processor has.
    files_named '*.c' | xargs --delimiter='\n' --max-procs="$(nproc)" -I{} \
        "clang-tidy-$CLANG_VERSION" --quiet {} -- "${flags[@]}" -DINSTRUCTION_SET=baseline 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

task_lint() {
    open_work_folder
    need_program "clang-format-$CLANG_VERSION"
    need_program "clang-tidy-$CLANG_VERSION"
    need_program shellcheck
    need_python_tools
    cd "$ROOT" || exit
    files_named '*.[ch]' | xargs --delimiter='\n' "clang-format-$CLANG_VERSION" --dry-run --Werror
    shellcheck --external-sources --source-path=scripts scripts/* test/*/*.sh sql/install/*.sh .ci/run
    "$PYTHON_TOOLS/ruff" format --no-cache --check --quiet
    "$PYTHON_TOOLS/ruff" check --no-cache --quiet
    "$PYTHON_TOOLS/mypy" --cache-dir="$CACHE/mypy"
    tidy
    say "The linters found nothing."
}

task_format() {
    need_program "clang-format-$CLANG_VERSION"
    need_python_tools
    files_named '*.[ch]' | xargs --delimiter='\n' "clang-format-$CLANG_VERSION" -i
    (cd "$ROOT" && "$PYTHON_TOOLS/ruff" format --no-cache --quiet)
}
