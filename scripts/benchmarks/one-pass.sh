# shellcheck shell=bash
# The default run, which varies every kind, against the plain test run.
# BENCH_PROJECT names a folder to measure in place of the two subjects here, and BENCH_PLAIN its plain test run.

# compare PLAIN...: in the current project. BENCH_FLAGS adds flags such as --debug.
compare() {
    local plain ours
    "$@" >"$WORK/output" 2>&1 || true
    plain=$(seconds "$@")
    rm -rf .jriffle
    # shellcheck disable=SC2086 # It holds several words.
    ours=$(seconds "$BIN/jriffle" test ${BENCH_FLAGS:-})
    echo "${PWD##*/}: $(ratio "$ours" "$plain")x ($ours s, $plain s), $(query '"\(.suite | length) tests, \(.tests | length) with a verdict, \(.launches) launches"')"
}

if [[ -n ${BENCH_PROJECT:-} ]]; then
    cd "$BENCH_PROJECT" || return
    # shellcheck disable=SC2086 # It holds several words.
    compare ${BENCH_PLAIN:-mvn -B test}
else
    enter_project commons-lang 8
    compare mvn -B test
    enter_project spring-boot 21
    compare mvn -B test
fi
