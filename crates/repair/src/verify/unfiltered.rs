//! The user's command without the options that choose some of the tests.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use jriffle_project::build::Tool;
use regex_lite::Regex;

/// Those of Surefire and Failsafe, and of Gradle before `--tests`.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        r"test|it\.test|test\.single|groups|excludedGroups|(surefire|failsafe)\.(in|ex)clude\w+";
    Regex::new(&format!("^({names})=")).expect("it is valid")
});
/// Inside a word that a shell will split, as after `sh -c`.
static IN_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\s(-D(it\.)?test=|--tests[= ])('[^']*'|"[^"]*"|[^\s;&|)]+)"#)
        .expect("it is valid")
});
static TEST_TASK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\w:][\w.:-]*?\b(\w*[tT]est|check|build)$").expect("it is valid")
});

pub fn unfiltered(command: &[OsString]) -> Vec<OsString> {
    let Some((program, mut rest)) = command.split_first() else {
        return Vec::new();
    };
    let tool = Tool::of(Path::new(program));
    let mut kept = vec![program.clone()];
    while let Some((word, later)) = rest.split_first() {
        rest = later;
        let Some(text) = word.to_str() else {
            kept.push(word.clone());
            continue;
        };
        let next = later.first().and_then(|it| it.to_str()).unwrap_or_default();
        match filter_words(tool, text, next) {
            0 => kept.push(widened(tool, text).into()),
            count => rest = later.get(count - 1..).unwrap_or_default(),
        }
    }
    kept
}

/// How many words, from `word` on, make up an option that chooses tests.
fn filter_words(tool: Tool, word: &str, next: &str) -> usize {
    let with_value = |names: &[&str], is_filter: &dyn Fn(&str) -> bool| {
        let words_of = |name: &&str| match word.strip_prefix(name)? {
            "" => is_filter(next).then_some(2),
            value if name.starts_with("--") => is_filter(value.strip_prefix('=')?).then_some(1),
            value => is_filter(value.trim_start_matches('=')).then_some(1),
        };
        names.iter().find_map(words_of)
    };
    let of_tool = || match tool {
        Tool::Maven if ["-am", "--also-make", "-amd", "--also-make-dependents"].contains(&word) => {
            Some(1)
        }
        Tool::Maven => with_value(&["-pl", "--projects", "-rf", "--resume-from"], &|_| true),
        Tool::Gradle => with_value(&["-x", "--exclude-task"], &|task| {
            task.ends_with("test") || task.ends_with("Test")
        }),
        Tool::Other => None,
    };
    with_value(&["-D", "--define"], &|property| PROPERTY.is_match(property))
        .or_else(|| with_value(&["--tests"], &|_| true))
        .or_else(of_tool)
        .unwrap_or(0)
}

fn widened(tool: Tool, word: &str) -> String {
    match (tool, word.rsplit_once(':')) {
        // A task without its project runs in every project.
        (Tool::Gradle, Some((_, task))) if TEST_TASK.is_match(word) => task.to_owned(),
        (Tool::Other, _) => IN_SCRIPT.replace_all(word, "").into_owned(),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_chooses_tests_is_taken_out() {
        for (typed, whole) in [
            (
                "mvn -Dtest=A#b test -Dtestx=1 -Pci",
                "mvn test -Dtestx=1 -Pci",
            ),
            (
                "./mvnw -D it.test=A verify -D a=b --define=groups=x",
                "./mvnw verify -D a=b",
            ),
            ("mvn -pl core -am test --projects=a -rf :b", "mvn test"),
            ("mvn test -Dsurefire.includesFile=f -pl", "mvn test"),
            (
                "gradle :a:b:test --tests A --tests=B -Dx=a:test",
                "gradle test -Dx=a:test",
            ),
            (
                "gradlew core:integrationTest :app:run -x :a:test -x lint",
                "gradlew integrationTest :app:run -x lint",
            ),
            (
                "sh -c 'mvn test -Dtest=\"A, B\" && true' -x test",
                "sh -c 'mvn test && true' -x test",
            ),
            ("./ci.sh -Dtest=A", "./ci.sh"),
            ("", ""),
        ] {
            let words =
                |line| Vec::from_iter(shlex::split(line).unwrap().into_iter().map(OsString::from));
            assert_eq!(unfiltered(&words(typed)), words(whole), "{typed}");
        }
    }
}
