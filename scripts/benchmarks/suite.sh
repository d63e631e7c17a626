# shellcheck shell=bash disable=SC2154
# The published tests of commons-lang3 3.9. The console launcher's own figure leaves start-up out.

class_path=$(jars org.junit.platform:junit-platform-console-standalone:1.9.3 org.apache.commons:commons-lang3:3.9{,:tests} \
    org.easymock:easymock:4.0.2 org.objenesis:objenesis:3.0.1 org.junit-pioneer:junit-pioneer:0.3.0 org.hamcrest:hamcrest-all:1.3)

# With the locale data of CLDR, the tests of time zone names take minutes.
for jdk in $BENCH_JDKS; do
    opens=(-Xmx512m)
    if ((jdk > 8)); then opens+=(-Djava.locale.providers=COMPAT "--add-opens=java.base/java."{lang,lang.reflect,util}"=ALL-UNNAMED"); fi
    tools=${BENCH_TOOLS:-stock reverse-1 stable-1 full-1 nondex}
    # In turns, so that a slow minute of the machine hits all of them. NonDex is slow enough to run once.
    for round in 1 2 3; do
        for tool in $tools; do
            if [[ $tool == nondex ]] && ((round > 1)); then continue; fi
            boot_flags "$jdk" "$tool"
            (cd "$WORK" && "$(jdk_home "$jdk")/bin/java" "${flags[@]}" "${opens[@]}" -cp "$class_path" \
                org.junit.platform.console.ConsoleLauncher --details=summary --select-package=org.apache.commons.lang3 \
                '--include-classname=.*Test' '--exclude-classname=.*_jmhTest' >output 2>&1) || true
            millis=$(sed -n 's/^Test run finished after \([0-9]*\) ms$/\1/p' "$WORK/output")
            echo "${millis:?the suite did not finish}" >>"$WORK/$jdk-$tool.times"
        done
    done
    for tool in $tools; do
        millis=$(median <"$WORK/$jdk-$tool.times")
        echo "JDK $jdk $tool: $(ratio "$millis" "$(median <"$WORK/$jdk-stock.times")")x ($millis ms)"
    done
done
