# shellcheck shell=bash
# jriffle's own processor time and memory as the suite grows. The JVMs are left out.

enter_project small 17
for cases in 10000 100000; do
    jriffle test -- mvn test -q "-Dcases=$cases" >/dev/null 2>&1 &
    pid=$!
    while sample=$(cat "/proc/$pid/stat" "/proc/$pid/status" 2>/dev/null) && [[ $sample == *VmHWM* ]]; do
        last=$sample
        sleep 0.02
    done
    wait "$pid"
    awk -v label="$(query '.stock.tests_run') tests" -v ticks="$(getconf CLK_TCK)" '
        NR == 1 { time = ($14 + $15) / ticks }
        /^VmHWM/ { printf "%s: %.2f s, %.0f MB\n", label, time, $2 / 1024 }' <<<"$last"
done
