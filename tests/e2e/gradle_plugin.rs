//! The Gradle plugin in real builds, which see only the packaged repository.

use std::process::Command;

use tempfile::TempDir;

use crate::nulls_project::CARELESS;
use crate::support::Run;
use crate::support::package::repository;
use crate::support::project::{Project, finding, gradle_turn, jdk, verdicts};

/// A project with daemons of its own, which end with it.
struct Build {
    project: Project,
    registry: TempDir,
}

impl Build {
    fn new(fixture: &str, version: &str, feature: u32) -> Self {
        let project = Project::new(fixture).with("gradle", version, feature);
        let properties = [
            "org.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8",
            // Gradle 5 knows neither name.
            "org.gradle.configuration-cache=true",
            "org.gradle.unsafe.configuration-cache=true",
            "org.gradle.java.installations.auto-detect=false",
            &format!(
                "org.gradle.java.installations.paths={}",
                jdk(8).home.display()
            ),
        ];
        project.write("gradle.properties", &properties.join("\n"));
        let registry = TempDir::new().unwrap();
        Self { project, registry }
    }

    fn client(&self) -> Command {
        let mut gradle = self.project.command("gradle");
        let registry = self.registry.path().display();
        gradle.env(
            "GRADLE_OPTS",
            format!("-XX:TieredStopAtLevel=1 -Dorg.gradle.daemon.registry.base={registry}"),
        );
        gradle
    }

    fn gradle(&self, arguments: &str) -> Command {
        let mut gradle = self.client();
        gradle.arg(format!("-Prepository={}", repository().display()));
        gradle.args(arguments.split(' '));
        gradle
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, message: &str) {
        let refused = self.gradle(arguments).exits(1);
        assert!(refused.stderr.contains(message), "{refused:?}");
    }

    fn add_careless_class(&self, project: &str) {
        let sources = format!("{project}/src/main/java/p");
        std::fs::create_dir_all(self.project.folder.join(&sources)).unwrap();
        self.project
            .write(&format!("{sources}/Careless.java"), CARELESS);
    }

    fn executions(&self) -> Vec<String> {
        let report = self.project.report();
        let executions = report["executions"].as_array().unwrap().iter();
        executions
            .map(|execution| execution["id"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        self.client().arg("--stop").run();
    }
}

/// The Kotlin DSL, a plugins block, a JVM argument, a toolchain and the configuration cache.
fn single_module(version: &str, feature: u32) {
    let _turn = gradle_turn();
    let build = Build::new("gradle-single", version, feature);
    let cached = !version.starts_with("5.");

    let found = build.gradle("jriffleTest").exits(1);
    assert!(
        found.stderr.contains("jriffle has new findings"),
        "{found:?}"
    );
    assert_eq!(
        found.stdout.contains("Configuration cache entry stored"),
        cached,
        "{found:?}"
    );
    // Without the argument or the toolchain, `configured` would be listed too.
    assert_eq!(
        verdicts(&build.project.report()),
        ["g.SingleTest#ordered order-dependent"]
    );
    assert_eq!(build.executions(), ["reverse-7"]);

    // The stored task runs again, and sees properties that it was not stored with.
    let again = build
        .gradle("jriffleTest -Djriffle.tests=*#configured -DnondexMode=ONE -DnondexStart=1")
        .exits(0);
    assert_eq!(
        again.stdout.contains("Reusing configuration cache"),
        cached,
        "{again:?}"
    );
    assert!(again.stdout.contains("nondexStart is ignored"), "{again:?}");
    assert!(build.executions()[0].starts_with("stable-"));
    assert_eq!(build.project.report()["executions"][0]["tests_run"], 1);

    build.refuses("jriffleTest -Djriffle.runs=many", "--runs");
    build.refuses(
        "jriffleTest --vary=timing --max-delay=0 --nondexSeed=3",
        "--max-delay",
    );
    build.refuses(
        "jriffleTest -Djriffle.binary=absent",
        "not an executable file",
    );

    // `ordered` passes, and jriffle's run does not count as the task's.
    let plain = build.gradle("test --console=plain").succeeds();
    assert!(plain.contains("> Task :test\n"), "{plain}");

    build.add_careless_class(".");
    let nulls = build.gradle("jriffleNulls --packages p --top 9").exits(1);
    assert!(nulls.stdout.contains("Careless.java:1"), "{nulls:?}");
    assert!(nulls.stderr.contains("new unchecked uses"), "{nulls:?}");
}

/// The Groovy DSL, `subprojects`, a buildscript block, and what reaches the nested build.
fn multi_module(version: &str, feature: u32) {
    let _turn = gradle_turn();
    let build = Build::new("gradle-multi", version, feature);
    let given = "-Dfrom.command=yes --init-script extra.init.gradle";

    let all = build
        .gradle(&format!(
            "{given} -q jriffleTest --format json -Pjriffle.failOnFindings=false"
        ))
        .succeeds();
    // Two summaries would not parse.
    let summary = serde_json::from_str(&all).unwrap_or_else(|error| panic!("{error}: {all}"));
    assert_eq!(
        verdicts(&summary),
        [
            "a g.ATest#ordered order-dependent",
            "b g.BTest#ordered order-dependent"
        ]
    );

    build
        .gradle(&format!("{given} :a:jriffleDebug --tests g.ATest.ordered"))
        .exits(1);
    let report = build.project.report();
    let site = &finding(&report, "g.ATest#ordered")["debug"]["causes"][0]["site"];
    assert_eq!(site, "g.ATest.ordered(ATest.java:18)");

    // BTest matches, but is in another project.
    build
        .gradle(&format!(
            "{given} :a:jriffleTest --tests g.ATest.configured --tests BTest"
        ))
        .succeeds();
    assert_eq!(build.project.report()["executions"][0]["tests_run"], 1);

    build.add_careless_class("b");
    let nulls = "-q jriffleNulls --format json -Pjriffle.failOnFindings=false";
    let nulls: serde_json::Value = serde_json::from_str(&build.gradle(nulls).succeeds()).unwrap();
    assert_eq!(nulls["new_sites"], 1, "{nulls:#}");

    let help = build.gradle("-q jriffleHelp").succeeds();
    assert_eq!(help.matches("failOnFindings").count(), 1, "{help}");
    assert!(help.contains("jriffleNulls"), "{help}");
    build.refuses(":docs:jriffleTest", "no task named test");
    build.refuses(":a:jriffleTest --runs 2 :b:jriffleTest", "settings differ");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn subprojects_on_the_oldest_gradle() {
    multi_module("5.3.1", 8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn one_project_on_the_newest_gradle() {
    single_module("9.3.1", 21);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn one_project_on_the_oldest_gradle() {
    single_module("5.3.1", 8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn one_project_on_gradle_7() {
    single_module("7.4.2", 11);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn subprojects_on_gradle_7() {
    multi_module("7.4.2", 8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn subprojects_on_the_newest_gradle() {
    multi_module("9.3.1", 17);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_finding_is_patched_and_verified_on_the_newest_gradle() {
    let _turn = gradle_turn();
    let build = Build::new("gradle-multi", "9.3.1", 17);
    let gradle = |task: &str| {
        build.gradle(&format!(
            "-Dfrom.command=yes --init-script extra.init.gradle {task}"
        ))
    };
    gradle(":a:jriffleTest --runs 1").exits(1);
    gradle(":a:jriffleFix --apply").succeeds();
    let source = build.project.folder.join("a/src/test/java/g/ATest.java");
    assert!(
        std::fs::read_to_string(source)
            .unwrap()
            .contains("new LinkedHashSet<>")
    );
    let verified = gradle(":a:jriffleVerify").succeeds();
    assert!(verified.contains("1 fixed."), "{verified}");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_gate_clears_a_listed_failure_and_history_reads_its_report() {
    let _turn = gradle_turn();
    let build = Build::new("gate", "8.11.1", 17);
    let (project, version) = (&build.project, env!("CARGO_PKG_VERSION"));
    let repositories =
        "pluginManagement { repositories { maven { url = new File(repository).toURI() } } }";
    project.write(
        "settings.gradle",
        &format!("{repositories}\ninclude 'a', 'b'\n"),
    );
    let script = std::fs::read_to_string(project.folder.join("build.gradle")).unwrap();
    project.write(
        "build.gradle",
        &format!("plugins {{ id 'dev.jriffle' version '{version}' }}\n{script}"),
    );
    project.write("fails", "late\nplain\n");
    let gate = "jriffleGate --baseline jriffle-baseline.txt";
    build.refuses(gate, "a test has failed");
    let both = build
        .gradle(&format!(
            "{gate} jriffleHistory --reports .jriffle/gate.xml --store h.db"
        ))
        .succeeds();
    assert!(
        both.contains("passed on retry: g.BTest#late") && both.contains("1 flaky in 1 run"),
        "{both}"
    );
    assert!(project.folder.join("h.db").is_file());
}
