# shellcheck shell=bash disable=SC2154
# Instrumenting a JDK, against a Java hello-world.

for jdk in $BENCH_JDKS; do
    home=$(jdk_home "$jdk")
    "$home/bin/javac" -d "$WORK" benchmarks/hello/Hello.java
    hello=$(median_seconds 21 "$home/bin/java" -cp "$WORK" Hello)
    echo "JDK $jdk hello-world: $hello s"
    for tool in jriffle nondex; do
        nondex_instrument "$jdk" "$WORK/out.jar"
        if [[ $tool == jriffle ]]; then command=("$BIN/instrument" "$home" "$WORK/out.jar"); fi
        "${command[@]}" >/dev/null
        wall=$(median_seconds 21 "${command[@]}")
        echo "JDK $jdk $tool: $(ratio "$wall" "$hello")x, $(peak_megabytes "${command[@]}") MB"
    done
    boot_flags "$jdk" stable-1
    shuffled=$(median_seconds 21 "$home/bin/java" "${flags[@]}" -cp "$WORK" Hello)
    echo "JDK $jdk hello-world on the boot jar: $(ratio "$shuffled" "$hello")x"
done
