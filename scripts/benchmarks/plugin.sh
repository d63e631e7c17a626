# shellcheck shell=bash
# What the Maven plugin adds to `jriffle test` on a small project, Maven's own start-up aside.

runs=${BENCH_RUNS:-5}
"$ROOT/scripts/package" --out "$WORK/package" --binaries "$BIN" >/dev/null
plugin=dev.jriffle:jriffle-maven-plugin:$("$BIN/jriffle" --version | cut -d' ' -f2)
# A local repository of its own, so that an installed plugin is not measured in place of this one.
cat >"$WORK/settings.xml" <<XML
<settings>
  <localRepository>$WORK/local</localRepository>
  <profiles><profile>
    <id>packaged</id>
    <pluginRepositories><pluginRepository><id>packaged</id><url>file://$WORK/package/repository</url></pluginRepository></pluginRepositories>
  </profile></profiles>
  <activeProfiles><activeProfile>packaged</activeProfile></activeProfiles>
</settings>
XML
mkdir "$WORK/local"
find "$HOME/.m2/repository" -mindepth 1 -maxdepth 1 ! -name dev -exec ln -s {} "$WORK/local" \;
maven=(mvn -B -s "$WORK/settings.xml")

for jdk in $BENCH_JDKS; do
    enter_project small "$jdk"
    # Fills the caches, and stops the benchmark if the plugin fails.
    "${maven[@]}" "$plugin:test" >"$WORK/output" 2>&1 || { cat "$WORK/output" >&2 && exit 2; }
    # In turns, so that a slow minute of the machine hits all three.
    for ((run = 0; run < runs; run++)); do
        seconds "${maven[@]}" validate >>start-up.times
        seconds jriffle test -- "${maven[@]}" test >>direct.times
        seconds "${maven[@]}" "$plugin:test" >>through.times
    done
    start_up=$(median <start-up.times)
    direct=$(median <direct.times)
    through=$(median <through.times)
    net=$(awk -v all="$through" -v start_up="$start_up" 'BEGIN { print all - start_up }')
    echo "JDK $jdk: $(ratio "$net" "$direct")x jriffle test ($through s less $start_up s for mvn validate, $direct s)"
done
