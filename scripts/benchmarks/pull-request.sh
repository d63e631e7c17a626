# shellcheck shell=bash
# A pull request that adds two test classes to a Spring Boot project with six contexts and 200 plain tests.

# write_web_test NAME CONTROLLER
write_web_test() {
    cat >"src/test/java/parts/$1.java" <<JAVA
package parts;
@org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest($2.class)
class $1 {
    @org.springframework.beans.factory.annotation.Autowired org.springframework.test.web.servlet.MockMvc mvc;
    @org.junit.jupiter.api.Test void answers() throws Exception {
        mvc.perform(org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get("/$2"))
            .andExpect(org.springframework.test.web.servlet.result.MockMvcResultMatchers.content().string("$2"));
    }
}
JAVA
}

# write_plain_test NAME CONTROLLER
write_plain_test() {
    local test
    {
        echo "package parts; class $1 {"
        for ((test = 0; test < 40; test++)); do
            echo "    @org.junit.jupiter.api.Test void test$test() { org.junit.jupiter.api.Assertions.assertEquals(\"$2\", new $2().name()); }"
        done
        echo "}"
    } >"src/test/java/parts/$1.java"
}

write_project() {
    local part
    rm -rf src shop
    mkdir -p src/{main,test}/java/parts
    echo "package parts; @org.springframework.boot.autoconfigure.SpringBootApplication public class App {}" >src/main/java/parts/App.java
    for part in Part{0..6}; do
        echo "package parts; import org.springframework.web.bind.annotation.*;
            @RestController public class $part { @GetMapping(\"/$part\") public String name() { return \"$part\"; } }" >"src/main/java/parts/$part.java"
    done
    for part in Part{1..6}; do write_web_test "${part}WebTest" "$part"; done
    for part in Part{1..5}; do write_plain_test "${part}Test" "$part"; done
    echo target/ >.gitignore
    git init -q && git add . && git -c user.name=bench -c user.email=bench@localhost commit -qm start
}

# measure_pull_request LABEL
measure_pull_request() {
    local plain took
    mvn -B test >"$WORK/output" 2>&1
    plain=$(seconds mvn -B test)
    took=$(seconds jriffle test --changed-since HEAD)
    echo "  $1: $(ratio "$took" "$plain") times mvn test, $(query '"\(.suite | length) tests explored, \(.unaffected) left out, \(.launches) launches"')"
}

for jdk in $BENCH_JDKS; do
    enter_project spring-boot "$jdk"
    write_project
    echo "JDK $jdk"
    write_plain_test NewTest Part0
    write_plain_test OtherNewTest Part1
    measure_pull_request "two plain classes"
    rm src/test/java/parts/OtherNewTest.java
    write_web_test NewWebTest Part0
    measure_pull_request "a plain class and a Spring class"
done
