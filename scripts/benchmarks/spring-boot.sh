# shellcheck shell=bash
# A Spring Boot project with 8 findings from two causes, one of them in an order that the context caches.

for jdk in $BENCH_JDKS; do
    enter_project spring-boot "$jdk"
    compare_finding_and_debugging "$jdk"
done
