# shellcheck shell=bash
# Conductor beside MultithreadedTC: the cost of a beat and of a deadlock, and wrong verdicts with every core loaded.

peers=$(jars com.googlecode.multithreadedtc:multithreadedtc:1.01 junit:junit:4.13.2)
sources=testkit-java/src/main/java
"$(jdk_home 8)/bin/javac" -Xlint:all -Werror -cp "$peers" -sourcepath "$sources" -d "$WORK" benchmarks/conductor/Compare.java

# Each loop ends by itself once the folder is gone.
load_cores() {
    touch "$WORK/loaded"
    for _ in $(seq "$(nproc)"); do
        while [[ -e $WORK/loaded ]]; do :; done &
    done
}

for jdk in $BENCH_JDKS; do
    echo "JDK $jdk"
    compare=("$(jdk_home "$jdk")/bin/java" -cp "$WORK:$peers" Compare)
    "${compare[@]}" speed 2>"$WORK/output" | grep '^  a ' || { tail "$WORK/output" >&2 && exit 2; }
    load_cores
    "${compare[@]}" verdicts "${BENCH_RUNS:-10000}" 500 2>"$WORK/output" | grep 'wrong verdicts'
    rm "$WORK/loaded"
    wait
done
