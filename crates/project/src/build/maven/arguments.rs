//! Turns the user's Maven arguments into those of a build that runs every test and publishes nothing.

use std::ffi::OsString;

/// The options whose value is the next word.
const WITH_VALUE: &str = "-D --define -P --activate-profiles -f --file -pl --projects -rf --resume-from \
    -s --settings -gs --global-settings -t --toolchains -gt --global-toolchains -T --threads -b --builder \
    -l --log-file --color";
const FAILURE_POLICIES: &str = "-ff -fae -fn --fail-fast --fail-at-end --fail-never";

const ALWAYS: [&str; 11] = [
    "--batch-mode",
    // A failing test must not keep other tests from running.
    "-Dmaven.test.failure.ignore=true",
    "-Dsurefire.skipAfterFailureCount=0",
    "-Dfailsafe.skipAfterFailureCount=0",
    // It runs before the tests, and would take the results folder for unlicensed source.
    "-Drat.skip=true",
    "-Dmaven.deploy.skip=true",
    // A cache would skip the tests, or store a red build as a green one. These are Apache's and Develocity's.
    "-Dmaven.build.cache.enabled=false",
    "-Ddevelocity.cache.local.enabled=false",
    "-Ddevelocity.cache.remote.enabled=false",
    "-Dgradle.cache.local.enabled=false",
    "-Dgradle.cache.remote.enabled=false",
];

/// A goal publishes if its plugin's name or its own holds one of these.
const PUBLISHING_PLUGINS: [&str; 6] = ["deploy", "release", "jib", "staging", "publish", "gitflow"];
const PUBLISHING_GOALS: [&str; 3] = ["push", "publish", "upload"];

/// Only the stock run's exit code is read. Ours come last, so that they win.
pub fn arguments(users: &[OsString], is_stock: bool) -> Vec<OsString> {
    let (mut kept, mut had_goal) = (Vec::new(), false);
    for (word, is_goal) in words(users) {
        had_goal |= is_goal;
        if is_goal {
            kept.extend(without_publishing(word));
        } else if !FAILURE_POLICIES.split(' ').any(|policy| word == policy) {
            kept.push(word.clone());
        }
    }
    if had_goal && goals(&kept).next().is_none() {
        // With no goal, Maven would fail or take the POM's default.
        return vec!["--version".into()];
    }
    kept.extend(ALWAYS.map(Into::into));
    kept.push(if is_stock { "-fae" } else { "-fn" }.into());
    kept
}

fn without_publishing(goal: &OsString) -> Option<OsString> {
    let text = goal.to_string_lossy();
    let holds = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
    let (plugin, name) = match Vec::from_iter(text.split(':'))[..] {
        ["deploy"] => return Some("install".into()),
        ["site-deploy"] => return Some("site".into()),
        ["site", "deploy" | "stage-deploy"] => return None,
        [plugin, name] | [_, plugin, .., name] => (plugin, name),
        _ => return Some(goal.clone()),
    };
    (!holds(plugin, &PUBLISHING_PLUGINS) && !holds(name, &PUBLISHING_GOALS)).then(|| goal.clone())
}

/// Each word, and whether it is a phase or a goal.
fn words(arguments: &[OsString]) -> impl Iterator<Item = (&OsString, bool)> {
    arguments.iter().scan(false, |is_value, word| {
        let is_goal = !*is_value && !word.as_encoded_bytes().starts_with(b"-");
        *is_value = !*is_value && WITH_VALUE.split(' ').any(|option| word == option);
        Some((word, is_goal))
    })
}

pub(super) fn goals(arguments: &[OsString]) -> impl Iterator<Item = &OsString> {
    words(arguments).filter_map(|(word, is_goal)| is_goal.then_some(word))
}

pub fn without_goals(arguments: &[OsString]) -> Vec<OsString> {
    let options = words(arguments).filter(|(_, is_goal)| !is_goal);
    options.map(|(word, _)| word.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn users_part(line: &str) -> String {
        let given = Vec::from_iter(line.split(' ').map(OsString::from));
        let mut all = arguments(&given, true);
        all.retain(|word| !ALWAYS.iter().any(|ours| word == ours));
        all.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn nothing_is_published_and_no_failure_is_ignored() {
        for (given, run) in [
            ("clean deploy -P deploy", "clean install -P deploy -fae"),
            ("-fn verify site-deploy", "verify site -fae"),
            (
                "verify jib:build docker:push docker:stop",
                "verify docker:stop -fae",
            ),
            ("test org.x:maven-release-plugin:3.1:perform", "test -fae"),
            ("-q deploy:deploy-file -Dfile=a", "--version"),
            ("-pl release", "-pl release -fae"),
        ] {
            assert_eq!(users_part(given), run);
        }
    }
}
