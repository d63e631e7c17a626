# shellcheck shell=bash
# Scanning 100 MB of real jars, against javap -c -p. Both count the direct calls of each source.

need_tool jq jq
home=$(jdk_home 21)
IFS=: read -ra subjects <<<"$(jars org.apache.hadoop:hadoop-client-{api,runtime,minicluster}:3.3.6 org.apache.groovy:groovy:4.0.21 \
    org.bouncycastle:bcprov-jdk18on:1.78.1 com.hazelcast:hazelcast:5.3.7)"
echo "$(du -cm "${subjects[@]}" | tail -n 1 | cut -f1) MB of jars"

disassemble() {
    local jar
    for jar in "${subjects[@]}"; do
        "$home/bin/jar" tf "$jar" | sed -n "s|.*\.class\$|jar:file:$jar!/&|p" | xargs -d '\n' -s 1000000 "$home/bin/javap" -c -p
    done
}

ours=$(median_seconds 3 "$BIN/jriffle" entropy scan --format json "${subjects[@]}")
"$BIN/jriffle" entropy scan --format json "${subjects[@]}" 2>/dev/null >"$WORK/scan.json"
theirs=$(seconds disassemble)
echo "javap takes $(ratio "$theirs" "$ours")x as long ($theirs s, $ours s)"

# javap's own listing, judged by the catalogue's patterns.
awk -F'"' '/^classes/ { classes = "" } /^classes|^    "/ { for (i = 2; i < NF; i += 2) classes = classes " " $i }
    /^methods/ { n = split(classes, names, " "); for (c = 1; c <= n; c++) for (i = 2; i < NF; i += 2) {
        class = names[c]; gsub(/\./, "/", class); method = $i; sub(/<init>/, "\"<init>\"", method)
        if (!sub(/\*$/, "", method) && !sub(/\(/, ":(", method)) method = method ":"
        print "Method " class "." method } }' "$ROOT/specs/reads/sources.toml" >"$WORK/patterns"
grep -Ff "$WORK/patterns" "$WORK/output" | sed -E 's|.*Method [a-z/]*/([A-Za-z]+)\.([^:]+):.*|\1.\2|; s|(.*)\."<init>"|new \1|' | sort | uniq -c >"$WORK/theirs"
# javap was not given the jars within these jars.
jq -r '.sites[] | select((.reference | not) and (.origin | split("!/") | length) == 2) | .source' "$WORK/scan.json" | sort | uniq -c >"$WORK/ours"
diff "$WORK/ours" "$WORK/theirs" && echo "both count the same for each source, $(awk '{ sum += $1 } END { print sum }' "$WORK/ours") direct calls in all"
