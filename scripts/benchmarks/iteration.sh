# shellcheck shell=bash disable=SC2154
# Walking a HashMap, against the stock JDK: by JMH, and in turns, which a busy machine disturbs less.

jmh=$(jars org.openjdk.jmh:jmh-{core,generator-annprocess}:1.37 net.sf.jopt-simple:jopt-simple:5.0.4 \
    org.apache.commons:commons-math3:3.6.1)
mkdir -p "$WORK/jmh"
"$(jdk_home 8)/bin/javac" -Xlint:all,-processing -Werror -cp "$jmh" -d "$WORK/jmh" benchmarks/iteration/bench/*.java

for jdk in $BENCH_JDKS; do
    for tool in ${BENCH_TOOLS:-stock reverse-1 stable-1 full-1 nondex}; do
        boot_flags "$jdk" "$tool"
        (cd "$WORK" && "$(jdk_home "$jdk")/bin/java" -cp "$jmh:jmh" org.openjdk.jmh.Main -foe true -f 3 \
            -wi 3 -w 300ms -i 3 -r 200ms -jvmArgs "${flags[*]}" -rf csv -rff "$tool.csv" >output)
        awk -F, -v label="JDK $jdk $tool:" '
            FNR == 1 { next }
            { gsub(/"|bench.Iteration./, "", $1) }
            NR == FNR { stock[$1] = $5; next }
            { label = label sprintf("  %s %.2fx (%.0f ns)", $1, $5 / stock[$1], $5) }
            END { print label }' "$WORK/stock.csv" "$WORK/$tool.csv"
        if [[ $tool != stock && $tool != nondex ]]; then
            printf 'JDK %s %s, in turns:' "$jdk" "$tool"
            "$(jdk_home "$jdk")/bin/java" -cp "$WORK/jmh" bench.Turns "${flags[@]}"
        fi
    done
done
