# shellcheck shell=bash
# `jriffle gate` beside the plain build, where no test fails. The two take turns.

enter_project small 17
mvn -B test >"$WORK/output" 2>&1
jriffle gate -- mvn -B test >"$WORK/output" 2>&1
for _ in {1..7}; do
    plain=$(seconds mvn -B test)
    echo "$(ratio "$(seconds jriffle gate -- mvn -B test)" "$plain")x the plain build of $plain s"
done | sort -g | sed -n 4p
