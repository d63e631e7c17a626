# shellcheck shell=bash
# What the benchmarks share. Sourced from the top of the checkout.

export ROOT=$PWD
export BIN=${CARGO_TARGET_DIR:-$ROOT/target}/release
export NONDEX_VERSION=2.2.1
BENCH_JDKS=${BENCH_JDKS:-8 21}
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
export JRIFFLE_CACHE_DIR=$WORK/cache

jdk_home() {
    local variable=JRIFFLE_JDK_$1
    echo "${!variable:?JDK $1 is not installed}"
}

# jars COORDINATES...: a class path.
jars() {
    local coordinates
    for coordinates; do "$ROOT/scripts/maven-jar" "$coordinates"; done | paste -sd:
}

nondex_class_path() {
    jars "edu.illinois:nondex-"{instrumentation,common}":$NONDEX_VERSION" "org.ow2.asm:asm"{,-util,-tree}":9.7"
}

# nondex_instrument JDK OUT: sets the array `command`.
nondex_instrument() {
    command=("$(jdk_home "$1")/bin/java" -cp "$(nondex_class_path)" edu.illinois.nondex.instr.Main)
    if (($1 == 8)); then command+=("$(jdk_home 8)/jre/lib/rt.jar"); fi
    command+=("$2")
}

# boot_flags JDK TOOL: sets the array `flags`. TOOL is stock, nondex or an execution ID.
boot_flags() {
    local jar=$WORK/jriffle-$1.jar patch=--patch-module=java.base=
    if (($1 == 8)); then patch=-Xbootclasspath/p:; fi
    case $2 in
    stock) flags=(-Dstock) ;;
    nondex)
        jar=$WORK/nondex-$1.jar
        nondex_instrument "$1" "$jar"
        [[ -f $jar ]] || "${command[@]}" >/dev/null
        flags=("$patch$jar:$(jars "edu.illinois:nondex-common:$NONDEX_VERSION")" "-DnondexDir=$WORK/nondex")
        ;;
    *)
        [[ -f $jar ]] || "$BIN/instrument" "$(jdk_home "$1")" "$jar" >/dev/null
        flags=("$patch$jar" "-Djriffle.id=$2")
        ;;
    esac
    export flags
}

# seconds COMMAND...: its wall time. Its output goes to $WORK/output, and its exit code is ignored.
seconds() {
    local start=$EPOCHREALTIME
    "$@" >"$WORK/output" 2>&1 || true
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.4f\n", end - start }'
}

median() {
    sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

# median_seconds RUNS COMMAND...
median_seconds() {
    local run
    for ((run = 0; run < $1; run++)); do seconds "${@:2}"; done | median
}

peak_megabytes() {
    type -P time >/dev/null || conda_install time time
    local PATH=$PATH:$JRIFFLE_DEV_CACHE/time/bin
    env time -f %M -o "$WORK/memory" "$@" >/dev/null 2>&1 || true
    awk 'END { printf "%.0f\n", $1 / 1024 }' "$WORK/memory"
}

ratio() {
    awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f\n", a / b }'
}

# enter_project NAME JDK: goes into a copy of benchmarks/NAME, with Maven and that JDK set up.
enter_project() {
    local folder
    folder=$(mktemp -d "$WORK/${1##*/}.XXXX")
    cp -r "$ROOT/benchmarks/$1/." "$folder"
    cd "$folder" || return
    JAVA_HOME=$(jdk_home "$2")
    PATH=$(dirname "$("$ROOT/scripts/build-tool" maven 3.9.16)"):$BIN:$PATH
    export JAVA_HOME
    if [[ $1 == commons-lang ]]; then
        mkdir -p target/test-classes
        (cd target/test-classes && "$JAVA_HOME/bin/jar" xf "$(jars org.apache.commons:commons-lang3:3.9:tests)")
    fi
}

export NONDEX_PLUGIN=edu.illinois:nondex-maven-plugin:$NONDEX_VERSION

# known_among: how many of the test names on stdin are known to be order-dependent, and how many are not.
known_among() {
    sort -u | awk -F, 'NR == FNR { known[$3]; next } { if ($0 in known) yes++; else no++ } END { printf "%d of the 21 known, %d others\n", yes, no }' \
        "$ROOT/tests/data/known-order-dependent.csv" -
}

# query FILTER: of the last report.
query() {
    need_tool jq jq
    jq -r "$1" .jriffle/report.json
}

# measure_jriffle LABEL COMMAND...
measure_jriffle() {
    rm -rf .jriffle
    echo "  $1: $(seconds "${@:2}") s, $(grep -cE ' \([0-9]+ tests?\)$' "$WORK/output") causes shown, $(query '"\(.tests | length) findings, \(.launches) launches"')"
}

# compare_finding_and_debugging JDK: in the current project. BENCH_BEFORE names an older jriffle binary to measure too.
compare_finding_and_debugging() {
    mvn -B test >"$WORK/output" 2>&1
    echo "JDK $1"
    echo "  NonDex: $(seconds mvn -B "$NONDEX_PLUGIN:nondex") s"
    measure_jriffle "test" jriffle test --vary collections
    measure_jriffle "test --debug" jriffle test --vary collections --debug
    if [[ -n ${BENCH_BEFORE:-} ]]; then
        measure_jriffle "test --debug, before" "$BENCH_BEFORE" test --vary collections --debug
    fi
}
