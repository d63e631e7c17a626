# shellcheck shell=bash
# `--vary timing` beside Fray and Lincheck on JDK 25, on the programs of benchmarks/races.
# Each peer gets one JVM for each program, 1,000 runs, and BENCH_LIMIT seconds. Maven's own time is left out for the peers alone.

enter_project races 25
mapfile -t programs < <(sed -n 's/^ *public void \([[:alnum:]]*\)().*/\1/p' src/main/java/races/Programs.java)

# write_tests CLASS_ANNOTATION METHOD_ANNOTATION BODY: PROGRAM in the body stands for the program's call.
write_tests() {
    local name
    {
        echo "package races; $1 class RacesTest {"
        for name in "${programs[@]}"; do
            echo "$2 void $name() throws Exception { ${3//PROGRAM/() -> new Programs().$name()} }"
        done
        echo "}"
    } >src/test/java/races/RacesTest.java
}

# tell TOOL SECONDS: the names of the programs that it has failed are on stdin.
tell() {
    awk -v tool="$1" -v seconds="$2" '/^correct/ { alarms++; next } NF { found++; names = names " " $0 }
        END { printf "%s: %d faults, %d false alarms, %.0f s;%s\n", tool, found, alarms, seconds, names }'
}

# peer NAME JAVA...: the log tells of a failure, since the exit code of Fray's JVM does not.
peer() {
    local name start=$EPOCHREALTIME
    for name in "${programs[@]}"; do
        timeout -k 1 "${BENCH_LIMIT:-15}" "${@:2}" -ea -cp "target/classes:target/test-classes:$console:$(<class-path)" \
            org.junit.platform.console.ConsoleLauncher execute -m "races.RacesTest#$name" >"$WORK/$1-$name.log" 2>&1 || true
        if grep -q '^ *=> ' "$WORK/$1-$name.log"; then echo "$name"; fi
    done >failed
    tell "$1" "$(awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }')" <failed
}

build() {
    mvn -B -q "-P$1" test-compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath -Dmdep.outputFile=class-path
}

write_tests "" @org.junit.jupiter.api.Test "Harness.runAndJoin(PROGRAM);"
mvn -B -q test-compile
took=$(seconds "$BIN/jriffle" test --vary timing --timeout 10)
query '.tests[].name | sub(".*#"; "")' | tell jriffle "$took"
query '"  at most \([.tests[].late.trial] | max) trials for a fault"'

console=$(jars org.junit.platform:junit-platform-console-standalone:1.13.4)
write_tests "" @org.junit.jupiter.api.Test \
    "Harness.haltOnUncaughtException(); org.jetbrains.lincheck.Lincheck.runConcurrentTest(1000, () -> Harness.run(PROGRAM));"
build lincheck
peer Lincheck "$JAVA_HOME/bin/java"

# Fray links a JDK of its own from jmods, which this one lacks. Its jlink can link from its own image if the modules are named.
mkdir -p "$WORK/fray-jdk/bin"
ln -s "$JAVA_HOME/bin/java" "$WORK/fray-jdk/bin/java"
modules=$("$JAVA_HOME/bin/java" --list-modules | sed 's/@.*//' | grep -v 'jdk.jlink\|jdk.jpackage\|incubator' | paste -sd,)
cat >"$WORK/fray-jdk/bin/jlink" <<EOF
#!/usr/bin/env bash
for word; do [[ \$word == --module-path=* ]] || words+=("\${word/ALL-MODULE-PATH/$modules}"); done
exec "$JAVA_HOME/bin/jlink" "\${words[@]}"
EOF
chmod +x "$WORK/fray-jdk/bin/jlink"
junit5=org.pastalab.fray.junit.junit5
write_tests "@org.junit.jupiter.api.extension.ExtendWith($junit5.FrayTestExtension.class)" "@$junit5.annotations.FrayTest" "Harness.run(PROGRAM);"
JDK25_HOME=$WORK/fray-jdk build fray
peer Fray "$(find target/fray -path '*/bin/java')" "-agentpath:$(find "$PWD/target/fray" -name 'libjvmti.*')" "-Dfray.workDir=$WORK/fray-report" \
    "-javaagent:$(jars org.pastalab.fray.instrumentation:fray-instrumentation-agent:0.9.2)"
