# shellcheck shell=bash
# Ten executions of a small Maven project with no findings, against NonDex's ten.

for jdk in $BENCH_JDKS; do
    enter_project small "$jdk"
    mvn -B -q "$NONDEX_PLUGIN:nondex" -DnondexRuns=1 >"$WORK/output" 2>&1
    # In turns, so that a slow minute of the machine hits all three.
    for _ in 1 2 3; do
        seconds mvn -B "$NONDEX_PLUGIN:nondex" -DnondexRuns=10 >>nondex.times
        for jobs in 1 2; do seconds jriffle test --vary collections --runs 10 --jobs "$jobs" >>"$jobs.times"; done
    done
    nondex=$(median <nondex.times)
    for jobs in 1 2; do
        ours=$(median <"$jobs.times")
        echo "JDK $jdk --jobs $jobs: $(ratio "$ours" "$nondex")x NonDex ($ours s, $nondex s; $(query '.executions | length') executions)"
    done
done
