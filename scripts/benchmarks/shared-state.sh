# shellcheck shell=bash
# The launches for 1,000 quick tests with six polluters, 54 victims and three tests that fail when they run twice.

# body CLASS TEST
body() {
    if (($1 < 3 && $2 < 17)); then
        echo "assertEquals(0, State.far$1);"
    elif (($1 >= 7 && $2 == 50)); then
        echo "State.far$(($1 - 7)) = 1;"
    elif (($1 >= 3 && $1 < 6 && $2 == 0)); then
        echo "assertEquals(0, State.near$1);"
    elif (($1 >= 3 && $1 < 6 && $2 == 1)); then
        echo "State.near$1 = 1;"
    elif (($1 == 6 && $2 < 3)); then
        echo "assertEquals(0, State.once$2++);"
    fi
}

write_tests() {
    local class test
    rm -rf src
    mkdir -p src/test/java/state
    echo "package state; class State { static int far0, far1, far2, near3, near4, near5, once0, once1, once2; }" >src/test/java/state/State.java
    for ((class = 0; class < 10; class++)); do
        {
            echo "package state; import static org.junit.jupiter.api.Assertions.assertEquals; class Part${class}Test {"
            for ((test = 0; test < 100; test++)); do
                echo "    @org.junit.jupiter.api.Test void test$((100 + test))() { $(body "$class" "$test") }"
            done
            echo "}"
        } >"src/test/java/state/Part${class}Test.java"
    done
}

for jdk in $BENCH_JDKS; do
    enter_project small "$jdk"
    write_tests
    echo "JDK $jdk"
    arguments=(test --vary "test-order,rerun" --debug -- mvn test -Dsurefire.runOrder=alphabetical)
    measure_jriffle "test --debug" jriffle "${arguments[@]}"
    if [[ -n ${BENCH_BEFORE:-} ]]; then
        measure_jriffle "test --debug, before" "$BENCH_BEFORE" "${arguments[@]}"
    fi
done
