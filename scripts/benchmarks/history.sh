# shellcheck shell=bash
# `jriffle history` on up to 1,000 runs of 5,000 tests, beside `cat` of the same files.

python3 "$ROOT/benchmarks/history/runs.py" 1000 "$WORK/runs"
cd "$WORK/runs" || exit
runs=(*)
read_all() { find "$@" -type f -exec cat {} + >/dev/null; }
for count in 250 1000; do
    some=("${runs[@]:0:count}")
    history=("$BIN/jriffle" history --out "$WORK/out" "${some[@]}")
    plain=$(median_seconds 3 read_all "${some[@]}")
    took=$(median_seconds 3 "${history[@]}")
    echo "$count runs: $took s, $(ratio "$took" "$plain")x cat, $(peak_megabytes "${history[@]}") MB"
done
store=("$BIN/jriffle" history --out "$WORK/out" --store "$WORK/history.db")
echo "into a store: $(ratio "$(seconds "${store[@]}" "${runs[@]}")" "$plain")x cat, $(du -m "$WORK/history.db" | cut -f1) MB on disk"
echo "from it: $(seconds "${store[@]}") s, $(peak_megabytes "${store[@]}") MB"
