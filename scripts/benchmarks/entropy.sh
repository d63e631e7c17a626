# shellcheck shell=bash
# The cost of recording, and the launches to pin one read among 10,000.

need_tool jq jq
"$(jdk_home 8)/bin/javac" -Xlint:all -Werror -d "$WORK" benchmarks/entropy/Steady.java examples/entropy/ThirdUuid.java
cd "$WORK" || exit
steady_seconds() {
    for _ in 1 2 3; do "$@" 2>&1 | sed -n 's/^seconds //p' || true; done | median
}

for jdk in $BENCH_JDKS; do
    JAVA_HOME=$(jdk_home "$jdk")
    export JAVA_HOME
    # As many steps as make 20,000 reads take two seconds.
    steps=$(awk -v took="$(steady_seconds "$JAVA_HOME/bin/java" Steady 20000)" 'BEGIN { printf "%d", 40000 / took }')
    stock=$(steady_seconds "$JAVA_HOME/bin/java" Steady "$steps")
    # A replay records too, and serves besides. It is the one command that passes the program's stderr on.
    "$BIN/jriffle" entropy check --runs 2 --bundle steady.json --class-path . Steady "$steps" >output 2>&1 || true
    recorded=$(steady_seconds "$BIN/jriffle" entropy replay --bundle steady.json --class-path . Steady "$steps")
    echo "JDK $jdk recording: $(ratio "$recorded" "$stock")x ($recorded s, $stock s)"
    "$BIN/jriffle" entropy check --minimize --format json --class-path . ThirdUuid 10000 2>/dev/null >output || true
    jq -r "\"JDK $jdk one read among \\(.reads): read #\\(.causes | map(.read)), \\(.launches) launches\"" output
done
