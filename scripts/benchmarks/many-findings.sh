# shellcheck shell=bash
# A suite of 1,300 quick tests with 60 findings from three causes: one inside Jackson, and one a map that each test prints itself.
# BENCH_FINDINGS sets their number.

# write_tests FINDINGS: thirteen classes of a hundred tests, with the findings spread over them.
write_tests() {
    local class test number body
    local guilty=(prints fields json)
    mkdir -p src/test/java/many
    for ((class = 0; class < 13; class++)); do
        {
            echo "package many; class Part${class}Test {"
            for ((test = 0; test < 100; test++)); do
                number=$((test * 13 + class))
                body=correct
                if ((number < $1)); then body=${guilty[number % 3]}; fi
                body="Checks.$body($number)"
                if [[ $body == Checks.prints* ]]; then
                    body="org.junit.jupiter.api.Assertions.assertEquals(\"{a=$number, b=0}\", Stock.amounts($number).toString())"
                fi
                echo "    @org.junit.jupiter.api.Test void test$test() throws Exception { $body; }"
            done
            echo "}"
        } >"src/test/java/many/Part${class}Test.java"
    done
}

for jdk in $BENCH_JDKS; do
    enter_project many-findings "$jdk"
    write_tests "${BENCH_FINDINGS:-60}"
    compare_finding_and_debugging "$jdk"
done
