# shellcheck shell=bash
# What the default schedules find in commons-lang3 3.9, and what an execution costs.
# BENCH_PACKAGES narrows the suite to the packages that hold the known tests: builder,reflect

enter_project commons-lang 8
maven=(mvn -B test)
if [[ -n ${BENCH_PACKAGES:-} ]]; then
    maven+=("-Dtest=$(sed -E 's|[a-z]+|org/apache/commons/lang3/&/*Test|g' <<<"$BENCH_PACKAGES")")
fi
blamed='.tests[] | select(.verdict == "order-dependent")'

echo "jriffle: $(seconds jriffle test --vary collections -- "${maven[@]}") s, $(query "$blamed | .name" | known_among)"
echo "  fail alone: $(query "[$blamed | select(.needs == [])] | length"); flaky: $(query '[.tests[] | select(.verdict == "flaky") | .name] | join(" ")')"
echo "  seconds of the stock build and of each execution: $(query '[.stock.seconds, .executions[].seconds] | map(. * 10 | round / 10) | join(" ")')"
echo "jriffle --mode full: $(seconds jriffle test --vary collections --mode full -- "${maven[@]}") s, $(query "$blamed | .name" | known_among)"
query "$blamed | select(.only_in_full) | \"  only in full: \" + .name"
echo "NonDex: $(seconds mvn -B "$NONDEX_PLUGIN:nondex" "${maven[@]:3}") s, $(cat .nondex/[!c]*/failures | known_among)"
