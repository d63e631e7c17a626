//! The Maven plugin, resolved from the packaged repository alone.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::nulls_project::CARELESS;
use crate::support::Run;
use crate::support::package::repository;
use crate::support::project::{Project, finding, jdk, verdicts};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The fixture with a settings file that names the packaged repository and a local repository of its own.
fn project(fixture: &str, maven: &str) -> Project {
    let url = format!("file://{}", repository().display()).replace(' ', "%20");
    let project = Project::new(&format!("maven-plugin/{fixture}")).with("maven", maven, 8);
    // Links share the downloads, but nothing of jriffle's that was installed earlier.
    let local = project.folder.with_file_name("local");
    fs::create_dir(&local).unwrap();
    for top in ["com", "commons-io", "javax", "junit", "org"] {
        let shared = std::env::home_dir()
            .unwrap()
            .join(".m2/repository")
            .join(top);
        fs::create_dir_all(&shared).unwrap();
        symlink(shared, local.join(top)).unwrap();
    }
    let settings = format!(
        "<settings>
          <localRepository>{}</localRepository>
          <pluginGroups><pluginGroup>dev.jriffle</pluginGroup></pluginGroups>
          <profiles><profile>
            <id>packaged</id>
            <pluginRepositories><pluginRepository>
              <id>packaged</id><url>{url}</url><releases><checksumPolicy>fail</checksumPolicy></releases>
            </pluginRepository></pluginRepositories>
          </profile></profiles>
          <activeProfiles><activeProfile>packaged</activeProfile></activeProfiles>
        </settings>",
        local.display()
    );
    project.write("settings.xml", &settings);
    project
}

/// Maven as a user has it: with no `jriffle` on the path.
fn mvn(project: &Project, arguments: &str) -> Command {
    let mut mvn = project.command("mvn");
    let path = mvn.get_envs().find(|(name, _)| *name == "PATH").unwrap().1;
    let folders =
        std::env::split_paths(path.unwrap()).filter(|folder| !folder.join("jriffle").is_file());
    let path = std::env::join_paths(folders).unwrap();
    mvn.env("PATH", path)
        .args(["-B", "-s", "settings.xml"])
        .args(arguments.split_whitespace());
    mvn
}

fn goal(name: &str) -> String {
    format!("dev.jriffle:jriffle-maven-plugin:{VERSION}:{name}")
}

/// A script in place of the binary, and the property that names it.
fn stand_in(project: &Project, script: &str) -> &'static str {
    project.write("stand-in", &format!("#!/bin/sh\n{script}\n"));
    let executable = fs::Permissions::from_mode(0o755);
    fs::set_permissions(project.folder.join("stand-in"), executable).unwrap();
    "-Djriffle.binary=stand-in"
}

#[track_caller]
fn assert_says(output: &str, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "no `{part}` in:\n{output}");
    }
}

/// Runs the single module by full coordinates, up to its one finding.
fn find_in_single(maven: &str, name: &str, options: &str) -> (Project, String) {
    let project = project("single", maven);
    let arguments = format!("{} {options} -Pflavoured -Dtest=OrderTest", goal(name));
    let output = mvn(&project, &arguments)
        .arg("-Dgreeting=a b=c")
        .exits(1)
        .stdout;
    assert_says(&output, &["p.OrderTest#ordered", "has new findings"]);
    (project, output)
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_6_fails_on_a_finding_and_names_the_binary_that_replays_it() {
    let (project, output) = find_in_single("3.6.3", "test", "-Djriffle.runs=1");
    let report = project.report();
    assert_eq!(verdicts(&report), ["p.OrderTest#ordered order-dependent"]);
    assert_eq!(report["stock"]["tests_run"], 1);

    let named = output.split_once("where `jriffle` is ").unwrap().1;
    let binary = format!("'{}'", named.lines().next().unwrap());
    let replay = finding(&report, "p.OrderTest#ordered")["replay"]
        .as_str()
        .unwrap();
    let replayed = project
        .paste(&replay.replacen("jriffle", &binary, 1))
        .exits(1);
    assert_says(&replayed.stdout, &["p.OrderTest#ordered"]);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_8_takes_a_nondex_command_line() {
    let options =
        "-DnondexRuns=1 -DnondexSeed=7 -DnondexMode=ONE -DnondexDir=.nondex -DnondexStart=3";
    let (project, output) = find_in_single("3.8.7", "nondex", options);
    assert_says(&output, &["nondexStart is ignored"]);
    let results = project.folder.join(".nondex");
    let report = fs::read(results.join("report.json")).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    assert_eq!(report["schedule"]["seed"], "7");
    let [execution] = &report["executions"].as_array().unwrap()[..] else {
        panic!("{report:#}");
    };
    let id = execution["id"].as_str().unwrap();
    assert!(id.starts_with("stable-"), "{id}");
    let failures = fs::read_to_string(results.join(id).join("failures")).unwrap();
    assert_eq!(failures, "p.OrderTest#ordered\n");
}

#[test]
fn maven_3_9_debugs_a_finding_to_its_line() {
    let (project, output) = find_in_single("3.9.16", "debug", "-Djriffle.test=OrderTest");
    let source = fs::read_to_string(project.folder.join("src/test/java/p/OrderTest.java")).unwrap();
    let line = source.lines().position(|line| line.ends_with("// guilty"));
    assert_says(&output, &[&format!("OrderTest.java:{}", line.unwrap() + 1)]);
}

/// The POM's block sets one run, lets findings pass and binds the goal to `validate`.
fn find_in_reactor(maven: &str, arguments: &str) {
    let project = project("reactor", maven);
    let output = mvn(&project, arguments).succeeds();
    let warnings = output.matches("[WARNING] jriffle has new findings");
    assert_eq!(warnings.count(), 1, "{output}");
    let report = project.report();
    assert_eq!(verdicts(&report), ["app p.AppTest#ordered order-dependent"]);
    assert_eq!(report["stock"]["tests_run"], 2);
    // One run of the kinds that share a JVM, and the rerun.
    assert_eq!(report["executions"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_6_runs_a_bound_goal_once_in_a_reactor() {
    find_in_reactor("3.6.3", "validate -pl !broken");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_8_runs_the_selected_modules_of_a_reactor() {
    find_in_reactor("3.8.7", "jriffle:test -pl app -am");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_9_runs_a_bound_goal_once_in_a_parallel_reactor() {
    find_in_reactor("3.9.16", "validate -T2 -pl lib -amd");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn nulls_fails_the_build_on_a_new_site() {
    let project = project("reactor", "3.9.16");
    project.write("lib/src/main/java/p/Careless.java", CARELESS);
    let pom = fs::read_to_string(project.folder.join("pom.xml")).unwrap();
    // Bound to a phase that the nested build reaches too.
    let pom = pom.replace("<goal>test<", "<goal>nulls<");
    let pom = pom.replace("<failOnFindings>false</failOnFindings>", "<top>9</top>");
    project.write("pom.xml", &pom);
    let failed = mvn(
        &project,
        "validate -DskipTests -pl lib -Djriffle.packages=p",
    )
    .exits(1);
    assert_says(&failed.stdout, &["Careless.java:1", "new unchecked uses"]);
}

#[test]
fn the_session_reaches_the_nested_build() {
    let project = project("reactor", "3.9.16");
    let binary = stand_in(&project, r#"echo "arguments: $* in $PWD on $JAVA_HOME.""#);
    let skipped = mvn(&project, &format!("validate -DskipTests {binary}")).succeeds();
    assert!(!skipped.contains("arguments:"), "{skipped}");

    let pom = fs::read_to_string(project.folder.join("pom.xml")).unwrap();
    let nondex = "<mode>FULL</mode><filter>.*Map.*</filter><rerun>true</rerun><runs>";
    project.write("other.xml", &pom.replace("<runs>", nondex));
    project.write("tools.xml", "<toolchains/>");
    let arguments = format!(
        "jriffle:test {binary} -f other.xml -N -o -t tools.xml -P!slow -Dx=1 \
         -Djriffle.runs=5 -Djriffle.seed=-3 -DnondexSeed=4 -Djriffle.debug -Djriffle.rnus=2"
    );
    let output = mvn(&project, &arguments).succeeds();
    let (folder, java) = (project.folder.display(), jdk(8).home.display());
    assert_says(
        &output,
        &[
            "arguments: test --runs=5 --seed=-3 --mode=full --debug --api-pattern=.*Map.* -- /",
            &format!(
                "/bin/mvn -f other.xml -N -P !slow,packaged -s {folder}/settings.xml -t {folder}/tools.xml \
                 -o -Dx=1 test in {folder} on {java}."
            ),
            "nondexRerun is ignored",
            "nondexSeed is ignored: jriffle.seed is set too",
            "jriffle.rnus is ignored",
        ],
    );

    let goals = format!("jriffle:fix jriffle:verify {binary} -Djriffle.apply -Djriffle.test=A#b");
    let output = mvn(&project, &goals).succeeds();
    assert_says(
        &output,
        &[
            "arguments: fix --apply A#b -- /",
            "arguments: verify A#b -- /",
        ],
    );

    let replay = format!("jriffle:replay {binary} -Djriffle.id=stable-4 -Djriffle.test=A#b");
    let output = mvn(&project, &replay).succeeds();
    assert_says(
        &output,
        &[
            "arguments: replay stable-4 A#b -- /",
            " post-integration-test in ",
        ],
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_job_that_cannot_be_done_fails_the_build_even_if_findings_do_not() {
    let project = project("reactor", "3.9.16");
    for (option, message) in [
        ("-Djriffle.runs=many", "invalid value 'many'"),
        ("-DnondexMode=TWO", "use ONE or FULL"),
        ("-Djriffle.failOnFindings=yes", "use true or false"),
        ("-Djriffle.binary=pom.xml", "not an executable file"),
        ("-o -Dos.arch=sparc", "-sparc (dev.jriffle:jriffle:"),
    ] {
        let failed = mvn(&project, &format!("jriffle:test {option}")).exits(1);
        assert_says(&(failed.stdout + &failed.stderr), &[message]);
    }
}

#[test]
fn ending_maven_ends_the_binary() {
    let project = project("single", "3.9.16");
    let script =
        "trap 'touch ended; exit 130' TERM\necho started\nfor _ in $(seq 600); do sleep 0.1; done";
    let arguments = format!("{} {}", goal("test"), stand_in(&project, script));
    let mut maven = mvn(&project, &arguments)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(maven.stdout.take().unwrap()).lines();
    let started = lines.any(|line| line.unwrap() == "started");
    Command::new("sh")
        .args(["-c", &format!("kill {}", maven.id())])
        .run();
    maven.wait().unwrap();
    assert!(started && project.folder.join("ended").exists());
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_gate_clears_a_listed_failure_and_history_reads_its_report() {
    let project = project("../gate", "3.9.16");
    project.write("fails", "late\nplain\n");
    let gate = "jriffle:gate -Djriffle.baseline=jriffle-baseline.txt";
    assert_says(
        &mvn(&project, gate).exits(1).stdout,
        &["failed: g.ATest#plain", "a test has failed"],
    );
    assert_says(
        &mvn(&project, gate).succeeds(),
        &["passed on retry: g.BTest#late"],
    );
    let history = "jriffle:history -Djriffle.reports=.jriffle/*.xml -Djriffle.store=h.db";
    assert_says(&mvn(&project, history).succeeds(), &["1 flaky in 1 run"]);
    assert!(project.folder.join("h.db").is_file());
}

#[test]
fn help_is_found_by_its_prefix_and_needs_no_project() {
    let project = project("single", "3.9.16");
    fs::remove_file(project.folder.join("pom.xml")).unwrap();
    let help = mvn(&project, "--quiet jriffle:help").succeeds();
    assert_says(
        &help,
        &[
            "jriffle:debug",
            "jriffle:nulls",
            "-Djriffle.runs=N",
            "nondexSeed",
        ],
    );
}

#[test]
fn the_package_holds_the_testkit_and_an_archive_of_the_binaries() {
    let testkit = format!("dev/jriffle/jriffle-testkit/{VERSION}/jriffle-testkit-{VERSION}.jar");
    let mut jar = Command::new(jdk(8).tool("jar"));
    let classes = jar.arg("tf").arg(repository().join(testkit)).succeeds();
    assert_says(&classes, &["dev/jriffle/NoShuffle.class"]);

    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let archive =
        repository().with_file_name(format!("jriffle-{VERSION}-{system}-{processor}.tar.gz"));
    let files = Command::new("tar").arg("-tf").arg(archive).succeeds();
    assert_says(&files, &["/jriffle\n", "/instrument\n", "/LICENSE\n"]);
}
