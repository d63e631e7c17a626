# shellcheck shell=bash
# Ten executions of a small Maven project with no findings, against NonDex's ten.

for jdk in $BENCH_JDKS; do
    enter_project small "$jdk"
    mvn -B -q "$NONDEX_PLUGIN:nondex" -DnondexRuns=1 >"$WORK/output" 2>&1
    nondex=$(median_seconds 3 mvn -B "$NONDEX_PLUGIN:nondex" -DnondexRuns=10)
    for jobs in 1 2; do
        ours=$(median_seconds 3 jriffle test --runs 10 --jobs "$jobs")
        echo "JDK $jdk --jobs $jobs: $(ratio "$ours" "$nondex")x NonDex ($ours s, $nondex s; $(query '.executions | length') executions)"
    done
done
