//! The options of a test JVM that we start: the build's, and those that make it cheaper. See docs/design.md.

use std::path::Path;

use itertools::Itertools;

use super::own_classes::OwnClasses;
use super::work::Work;

/// A later JDK may have dropped the flags below, and would then refuse to start.
const NEWEST_TRIED_JDK: u16 = 25;
const QUICK_COMPILER: &str = "-XX:TieredStopAtLevel=1";
/// The stock run has verified these classes.
const NO_VERIFIER: [&str; 2] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];
/// The VM's own size suits a few thousand classes, and a Spring context spends a tenth of its time in the long chains.
const LARGE_SYMBOL_TABLE: [&str; 2] = [
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:SymbolTableSize=262139",
];

/// Ours come first, so that the build's win.
pub fn of_fork(builds: &[String], jdk: u16, own: &OwnClasses, work: Work) -> Vec<String> {
    let mut ours = Vec::from_iter(work.is_light().then_some(QUICK_COMPILER));
    if jdk <= NEWEST_TRIED_JDK {
        ours.extend(LARGE_SYMBOL_TABLE);
        ours.extend(NO_VERIFIER.iter().filter(|_| !own.needs_verifier));
    }
    let mut flags = Vec::from_iter(ours.into_iter().map(str::to_owned));
    // Old Gradles read the class path from stdin through a security manager of their own.
    let kept = (builds.iter())
        .filter(|flag| !flag.starts_with("-Djava.security.manager=worker.org.gradle."));
    flags.extend(kept.map(|flag| without_coverage(flag, own)));
    flags
}

/// JaCoCo still rewrites the project's classes as in the stock run, but adds nothing to the build's data.
fn without_coverage(flag: &str, own: &OwnClasses) -> String {
    let is_jacoco = |jar: &str| {
        let name = Path::new(jar).file_name();
        name.is_some_and(|name| name.to_string_lossy().contains("jacoco"))
    };
    let agent = flag.strip_prefix("-javaagent:");
    let agent = agent.map(|rest| rest.split_once('=').unwrap_or((rest, "")));
    let Some((jar, options)) = agent.filter(|(jar, _)| is_jacoco(jar)) else {
        return flag.to_owned();
    };
    let mut options = Vec::from_iter(
        options
            .split(',')
            .filter(|it| !it.is_empty())
            .map(str::to_owned),
    );
    // By default it rewrites every library too. No pattern matches just the unnamed package.
    if !options.iter().any(|it| it.starts_with("includes=")) && !own.packages.contains("") {
        let pattern = |package: &str| format!("{}.*", package.replace('/', "."));
        let patterns = own.outermost_packages().map(pattern).join(":");
        options.push(format!("includes={patterns}"));
    }
    options.push("output=none".to_owned());
    format!("-javaagent:{jar}={}", options.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(packages: &[&str], needs_verifier: bool) -> OwnClasses {
        let mut own = OwnClasses::of(&[], Path::new(""));
        own.packages
            .extend(packages.iter().map(|it| it.to_string()));
        own.needs_verifier = needs_verifier;
        own
    }

    #[test]
    fn the_builds_flags_come_last_and_the_verifier_stays_where_it_may_matter() {
        let flags = |jdk, needs_verifier| {
            let builds = ["-XX:TieredStopAtLevel=4".to_owned()];
            of_fork(&builds, jdk, &own(&[], needs_verifier), Work::default()).join(" ")
        };
        assert!(flags(17, false).ends_with("Remote -XX:TieredStopAtLevel=4"));
        assert!(!flags(17, true).contains("Verification"));
        assert_eq!(
            flags(99, false),
            "-XX:TieredStopAtLevel=1 -XX:TieredStopAtLevel=4"
        );
    }

    #[test]
    fn jacoco_keeps_to_the_projects_packages_unless_the_build_has_chosen() {
        let options = |given: &str, packages: &[&str]| {
            let flag = without_coverage(
                &format!("-javaagent:jacoco.jar{given}"),
                &own(packages, false),
            );
            flag.split_once('=').unwrap().1.to_owned()
        };
        assert_eq!(
            options("", &["a/b", "a/b/c", "a/bc"]),
            "includes=a.b.*:a.bc.*,output=none"
        );
        assert_eq!(options("=includes=x.*", &["a"]), "includes=x.*,output=none");
        assert_eq!(options("=destfile=f", &["", "a"]), "destfile=f,output=none");
    }
}
