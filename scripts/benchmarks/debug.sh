# shellcheck shell=bash
# Debugging the findings in commons-lang3 3.9, against nondex:debug. NonDex gets the same classes.

enter_project commons-lang 8
classes=$(tail -n +2 "$ROOT/tests/data/known-order-dependent.csv" | sed -E 's/.*\.([A-Za-z]+)#.*/\1/' | sort -u | paste -sd,)
classes=${BENCH_CLASSES:-$classes}

jriffle test --vary collections -- mvn -B test "-Dtest=$classes" >"$WORK/output" 2>&1 || true
ours=$(seconds jriffle debug)
debugged='[.tests[] | select(.debug)]'
echo "jriffle: $ours s for $(query "$debugged | length") tests; without a cause: $(query "$debugged | map(select(.debug.causes == [])) | length")"
query "$debugged | group_by(.debug.causes | map(.site))[] | \"  \(.[0].debug.causes | map(.site) | join(\" and \")): launches \(map(.debug.launches))\""

mvn -B "$NONDEX_PLUGIN:nondex" "-Dtest=$classes" >"$WORK/output" 2>&1 || true
# It may take hours. Once it has had ten times as long, the ratio is a lower bound.
theirs=$(seconds timeout "$(awk -v ours="$ours" 'BEGIN { print 10 * ours }')" mvn -B "$NONDEX_PLUGIN:debug")
grep -q 'BUILD' "$WORK/output" || echo "NonDex was stopped before it had finished"
echo "NonDex: $theirs s for $(cat .nondex/[!c]*/failures | sort -u | wc -l) tests, in $(grep -c 'T E S T S' "$WORK/output") launches"
echo "NonDex takes $(ratio "$theirs" "$ours")x as long"
