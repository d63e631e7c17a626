# shellcheck shell=bash
# `jriffle nulls`: reported faults and labelled sites. On Hadoop: time and memory, growth with the input, and SpotBugs.
# BENCH_SPOTBUGS_JARS picks the jars for SpotBugs, as a pattern; the default is a part, since all take very long.

need_tool jq jq
JAVA_HOME=$(jdk_home 17)
export JAVA_HOME
mkdir "$WORK/hadoop"
IFS=: read -ra subjects <<<"$(jars org.apache.hadoop:hadoop-{common,hdfs,hdfs-client}:3.3.6 \
    org.apache.hadoop:hadoop-yarn-{api,common,client,server-common,server-resourcemanager,server-nodemanager}:3.3.6 \
    org.apache.hadoop:hadoop-mapreduce-client-{core,common,app,hs,jobclient}:3.3.6)"
cp "${subjects[@]}" "$WORK/hadoop"
nulls=("$BIN/jriffle" nulls --format json)

measure() {
    local counts
    counts=$({ "${nulls[@]}" "$1" 2>/dev/null || true; } | jq -r '"\(.classes) classes, \(.new_sites) sites"')
    took=$(median_seconds 3 "${nulls[@]}" "$1")
    echo "$counts: $took s, $(peak_megabytes "${nulls[@]}" "$1") MB"
}
rm -rf "$JRIFFLE_CACHE_DIR"
first=$(seconds "${nulls[@]}" "$WORK/hadoop")
rm -rf "$JRIFFLE_CACHE_DIR"
echo "with the JDK still to read: $first s, $(peak_megabytes "${nulls[@]}" "$WORK/hadoop") MB"
measure "$WORK/hadoop"
once=$took
for threads in 1 2 7; do
    { RAYON_NUM_THREADS=$threads "${nulls[@]}" "$WORK/hadoop" 2>/dev/null || true; } | cksum
done | sort -u | awk 'END { print NR, "distinct output for 1, 2 and 7 threads" }'

# The rules are tuned on known.csv. fresh.csv is blind only while no rule is written with it in view.
for faults in fresh.csv known.csv; do
    echo "$faults:"
    python3 "$ROOT/benchmarks/nulls/reported.py" "$BIN/jriffle" "$ROOT/scripts/maven-jar" "$ROOT/benchmarks/nulls/$faults"
done

# precision SUBJECT PATH BAND:SIZE...
precision() {
    { "${nulls[@]}" --all "$2" 2>/dev/null || true; } | python3 "$ROOT/benchmarks/nulls/precision.py" "$1" "${@:3}"
}
precision hadoop-3.3.6 "$WORK/hadoop" listed:40
for version in 3.4.11 3.5.3-beta; do
    precision "zookeeper-$version" "$(jars "org.apache.zookeeper:zookeeper:$version")" listed:40
done
for library in org.apache.pdfbox:pdfbox:2.0.24 org.apache.tomcat.embed:tomcat-embed-core:9.0.56 \
    org.mybatis:mybatis:3.5.9 org.apache.activemq:activemq-broker:5.16.3; do
    name=${library#*:}
    precision "${name/:/-}" "$(jars "$library")" first:10 later:10 held-back:10
done

python3 "$ROOT/benchmarks/nulls/multiply.py" 10 "$WORK/hadoop" "$WORK/tenfold"
measure "$WORK/tenfold"
echo "ten times the input takes $(ratio "$took" "$once")x as long"

"$("$ROOT/scripts/build-tool" maven 3.9.16)" -B -q -f "$ROOT/benchmarks/nulls/pom.xml" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath "-Dmdep.outputFile=$WORK/spotbugs.txt"
mapfile -t part < <(find "$WORK/hadoop" -name "${BENCH_SPOTBUGS_JARS:-hadoop-common-*}")
ours=$(median_seconds 3 "${nulls[@]}" "${part[@]}")
theirs=$(seconds "$(jdk_home 17)/bin/java" -cp "$(cat "$WORK/spotbugs.txt")" edu.umd.cs.findbugs.FindBugs2 "${part[@]}")
echo "SpotBugs takes $(ratio "$theirs" "$ours")x as long on ${#part[@]} of the jars ($theirs s, $ours s), and gives $(grep -c '^[HM] [A-Z] NP' "$WORK/output") NP warnings"
