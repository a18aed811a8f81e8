# shellcheck shell=bash
# The checks that take too long, or need too much, for every change.

task_versions() {
    local version
    for version in 14 15 16 17 18; do
        POSTGRES=$version "$ROOT/scripts/task" test
    done
}

# Beside its assertions, such a server overwrites freed memory and checks the end of each allocation.
task_cassert() {
    POSTGRES=cassert open_work_folder
    start_server assertions
    is_true "SELECT current_setting('debug_assertions')::boolean" || fail "the server has no assertions"
    stop_servers
    run_suite COPT=-Werror
}

# The optimisation level is given as TARGET_ARCH, since that comes after the Makefile's own.
SANITIZED=(TARGET_ARCH=-O1
    COPT='-g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all')

# The server itself is not instrumented, so the runtime has to be loaded ahead of it. Debian's build
# deadlocks on that as it starts.
open_sanitized_folder() {
    POSTGRES=${POSTGRES:-18}
    need_python_tools
    open_work_folder
    SERVER_PRELOAD=$(gcc -print-file-name=libasan.so)
    export SERVER_PRELOAD
    export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1:log_path=$WORK/findings/report
    # The frames that would show a use after return are not aligned for AVX-512.
    export ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:detect_stack_use_after_return=0
    ASAN_OPTIONS+=:log_path=$WORK/findings/report
    make_cluster_folder findings
    trap 'cat "$WORK"/findings/* 2>/dev/null || true; close_work_folder' EXIT
}

# A crash test would take a finding for one of its own kills.
check_no_findings() {
    [[ -z $(ls "$WORK/findings") ]] || fail "the sanitizers found something"
}

task_sanitize() {
    open_sanitized_folder
    run_suite "${SANITIZED[@]}"
    check_no_findings
}

task_fuzz() {
    local parser fuzzers=()
    open_sanitized_folder
    install_extension "${SANITIZED[@]}"
    start_server fuzz
    cd "$ROOT" || exit
    sql <<<'CREATE EXTENSION similarity'
    for parser in {vecset,attrgraph,nmatch,similarity_measure}-{text,binary}; do
        FUZZ_SECONDS=${FUZZ_SECONDS:-600} PYTHONDONTWRITEBYTECODE=1 \
            "$PYTHON_TOOLS/pytest" --quiet --capture=no "test/test_fuzz.py::test_parser[$parser]" &
        fuzzers+=($!)
    done
    for parser in "${fuzzers[@]}"; do wait "$parser"; done
    check_no_findings
}

task_stress() {
    open_work_folder
    install_extension
    run_tap_tests "$ROOT"/test/stress/{limits,memory}.sh
    KILLS=50 WRITERS=8 LOAD_SECONDS=20 run_tap_tests "$ROOT"/test/tap/00[12]_*.sh
}

task_upgrade() {
    POSTGRES=15 open_work_folder
    install_extension
    run_tap_tests "$ROOT/test/stress/upgrade.sh"
}

# core_tests FOLDER COMPILER: builds the core's tests, which need no PostgreSQL.
core_tests() {
    (cd "$ROOT" && find src/core test/core -type d -exec mkdir -p "$1/{}" \;)
    fresh_make --jobs="$(nproc)" --directory="$1" --file="$ROOT/test/core/alone.mk" \
        ROOT="$ROOT" CC="$2"
}

task_aarch64() {
    open_work_folder
    need_program qemu-aarch64 qemu-user
    need_conda aarch64 gcc_linux-aarch64
    core_tests "$WORK/native" gcc
    core_tests "$WORK/arm" "$CACHE/aarch64/bin/aarch64-conda-linux-gnu-gcc"
    "$WORK/native/run" >"$WORK/native.txt"
    qemu-aarch64 -L "$CACHE/aarch64/aarch64-conda-linux-gnu/sysroot" "$WORK/arm/run" | tee "$WORK/arm.txt"
    # Each line ends in a digest of the test's distances.
    diff <(grep baseline "$WORK/arm.txt") <(grep baseline "$WORK/native.txt") ||
        fail "the distances differ between the processors"
    say "The distances are the same to the bit."
}
