# shellcheck shell=bash
# `--vary timing` on the faulty tests and their twins, idle and loaded, and its cost on commons-lang3 3.9.
# BENCH_SEEDS is the number of schedules that the correct tests run under. BENCH_PARTS picks from: faults twins loaded cost.

parts=${BENCH_PARTS:-faults twins loaded cost}
blamed='[.tests[] | select(.verdict == "timing-dependent") | .name]'
enter_project ../tests/fixtures/builds/timing 17

faults() {
    jriffle test --vary timing "$@" >/dev/null 2>&1 || true
    query "$blamed"' | "  \(map(select(test("Faulty"))) | length) of 15 faulty tests found, \(map(select(test("Faulty") | not)) | length) correct ones blamed"'
}

twins() {
    local seed
    for ((seed = 1; seed <= ${BENCH_SEEDS:-20}; seed++)); do
        jriffle test --vary timing --seed "$seed" --jobs 5 --tests TwinTest >/dev/null 2>&1 || true
        query "\"\\($blamed | length) \\(.executions | length)\""
    done | awk '{ blamed += $1; executions += $2 } END { printf "  %d correct tests blamed in %d seeds, %d executions\n", blamed, NR, executions }'
}

if [[ $parts == *faults* ]]; then
    faults --debug
    query '"  at most \([.tests[].debug.launches] | max) launches for a cause"'
    query '.tests[].debug.replay // empty' | while IFS= read -r replay; do
        for _ in {1..20}; do sh -c "$replay" </dev/null >/dev/null 2>&1 || echo "$?"; done | grep -c '^1$' || true
    done | sort -n | awk 'NR == 1 { print "  the least steady replay fails", $1, "times in 20" }'
fi
if [[ $parts == *twins* ]]; then twins; fi
if [[ $parts == *loaded* ]]; then
    burners=()
    for _ in $(seq "$(nproc)"); do
        timeout 3600 sh -c 'while :; do :; done' &
        burners+=($!)
    done
    echo "with every core loaded"
    faults
    twins
    kill "${burners[@]}"
fi
if [[ $parts == *cost* ]]; then
    enter_project commons-lang 8
    jriffle test --vary collections,timing --mode off --runs 2 >/dev/null 2>&1 || true
    query '.executions[] | "  \(.id): \(.tests_run) tests, \(.seconds | round) s"'
fi
