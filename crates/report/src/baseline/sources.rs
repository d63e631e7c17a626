//! What the sources say of the tests that a run did not have. A command, a profile or a tag may have left them out.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_model::{Results, TestName};
use walkdir::{DirEntry, WalkDir};

const LANGUAGES: [&str; 4] = ["java", "kt", "groovy", "scala"];
const TOP_FILES: [&str; 4] = [".git", "pom.xml", "settings.gradle", "settings.gradle.kts"];

/// The files that may hold tests, each with its text.
pub struct TestSources(Vec<(PathBuf, String)>);

impl TestSources {
    /// Those under the current folder, or of the whole build if that shares `baseline` among its modules.
    pub fn around(baseline: &Path) -> Self {
        let here = fs::canonicalize(".").unwrap_or_default();
        let file = fs::canonicalize(baseline).unwrap_or_default();
        let shared = file.parent().filter(|folder| {
            here.starts_with(folder) && TOP_FILES.iter().any(|it| folder.join(it).exists())
        });
        let is_skipped = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() > 0 && (name.starts_with('.') || name == "node_modules")
        };
        let entries = WalkDir::new(shared.unwrap_or(&here)).into_iter();
        let paths = entries.filter_entry(|it| !is_skipped(it)).flatten();
        let sources = paths.map(DirEntry::into_path).filter(|path| {
            (path.extension()).is_some_and(|end| LANGUAGES.iter().any(|it| end == *it))
        });
        let read = sources.filter_map(|path| {
            let text = String::from_utf8_lossy(&fs::read(&path).ok()?).into_owned();
            let may_test = ["Test", "test", "Spec"].iter().any(|it| text.contains(it));
            may_test.then_some((path, text))
        });
        Self(read.collect())
    }

    /// Whether `test`, which `results` lack, no longer exists.
    pub fn lack(&self, test: &TestName, results: &Results) -> bool {
        let (package, class) = test.class().rsplit_once('.').unwrap_or(("", test.class()));
        let class = jriffle_model::outermost(class);
        let folder = PathBuf::from_iter(package.split('.'));
        let in_package = Vec::from_iter(self.0.iter().filter(|(path, text)| {
            path.parent().is_some_and(|it| it.ends_with(&folder))
                || text.contains(&format!("package {package}"))
        }));
        let declared = format!("class {class}");
        let mut own = in_package
            .iter()
            .filter(|(_, text)| has_word(text, &declared))
            .peekable();
        if own.peek().is_none() {
            // Tests from a jar have no source here, and the user's command may have passed over them.
            return results.command.is_empty() || !in_package.is_empty();
        }
        let Some((_, method)) = test.method().split_once('#') else {
            return false;
        };
        let method = method.split('(').next().unwrap_or(method);
        let inherits = |text: &str| {
            let mut headers = text
                .split("class ")
                .skip(1)
                .filter_map(|it| it.split('{').next());
            headers
                .any(|it| it.contains("extends") || it.contains("implements") || it.contains(':'))
        };
        let is_anywhere = || self.0.iter().any(|(_, text)| has_word(text, method));
        !own.any(|(_, text)| has_word(text, method) || inherits(text) && is_anywhere())
    }

    /// Whether `results` have every test that is declared and not turned off.
    pub fn all_ran_in(&self, results: &Results) -> bool {
        if self.0.is_empty() {
            return results.command.is_empty();
        }
        let names = || results.suite.iter().map(|test| &test.name);
        let methods = HashSet::<_>::from_iter(
            names().filter_map(|name| name.method().split_once('#')?.1.split('(').next()),
        );
        let classes = HashSet::<_>::from_iter(names().flat_map(|it| it.class().split(['.', '$'])));
        self.0.iter().all(|(path, text)| {
            let tests = Vec::from_iter(declared_tests(text));
            let class = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_inherited = || text.contains("abstract ") || text.contains("interface ");
            tests.iter().all(|test| methods.contains(test))
                && (tests.is_empty() || classes.contains(&*class) || is_inherited())
        })
    }
}

/// The names after an annotation such as `@Test` or `@ParameterizedTest`.
fn declared_tests(text: &str) -> impl Iterator<Item = &str> {
    let starts = ["void ", "fun "]
        .into_iter()
        .flat_map(|it| text.match_indices(it));
    starts.filter_map(|(at, keyword)| {
        let before = &text[..at];
        // The member before it ends in a brace or a semicolon at the end of a line.
        let ends = ["}\n", "}\r", ";\n", ";\r"].map(|end| before.rfind(end));
        let header = &before[ends.into_iter().flatten().max().unwrap_or(0)..];
        let mut annotations = header
            .split('@')
            .skip(1)
            .filter_map(|it| it.split(['(', ' ', '\r', '\n']).next());
        let is_off = header.contains("@Disabled") || header.contains("@Ignore");
        let name = text[at + keyword.len()..].split('(').next()?;
        (!is_off && annotations.any(|it| it.ends_with("Test")))
            .then(|| name.trim().trim_matches('`'))
    })
}

fn has_word(text: &str, word: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(goes_on) && !text[at + word.len()..].starts_with(goes_on)
    })
}
