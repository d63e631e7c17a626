//! Finds a stack frame's source line in the project.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_model::{Source, TestId};
use walkdir::{DirEntry, WalkDir};

const LANGUAGES: [&str; 4] = ["java", "kt", "groovy", "scala"];

pub struct Sources {
    project: PathBuf,
    repository: PathBuf,
    by_name: HashMap<String, Vec<PathBuf>>,
}

impl Sources {
    pub fn under(project: &Path) -> Self {
        let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
        let files = WalkDir::new(project)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_not_source(entry));
        for file in files.flatten() {
            if file
                .path()
                .extension()
                .is_some_and(|extension| LANGUAGES.iter().any(|language| extension == *language))
            {
                by_name
                    .entry(file.file_name().to_string_lossy().into_owned())
                    .or_default()
                    .push(file.into_path());
            }
        }
        Self {
            project: project.into(),
            repository: repository_of(project).into(),
            by_name,
        }
    }

    /// `frame` is `a.B.c(B.java:12)`. Where two modules have the class, `module`'s wins.
    pub fn of(&self, frame: &str, module: &str) -> Option<Source> {
        let (method, place) = frame.strip_suffix(')')?.rsplit_once('(')?;
        let (name, line) = place.rsplit_once(':')?;
        let line: usize = line.parse().ok()?;
        self.line(method, name, module, |_| line.checked_sub(1))
    }

    /// Whether that line of that file still has that text.
    pub(crate) fn still_has(&self, source: &Source) -> bool {
        let bytes = fs::read(self.repository.join(&source.file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        lines.any(|(line, number)| number == source.line && line.trim() == source.text)
    }

    /// The line that declares the test's method, or else its class, or else the file's first.
    pub fn declaration(&self, test: &TestId) -> Option<Source> {
        let (class, method) = test
            .name
            .method()
            .split_once('#')
            .unwrap_or((&test.name.0, "<clinit>"));
        let simple = class.rsplit('.').next()?.split('$').next()?;
        let declares = |text: &str| {
            let signs = [format!("void {method}("), format!("fun {method}(")];
            let of_method = signs
                .iter()
                .find_map(|sign| text.lines().position(|line| line.contains(sign)));
            let of_class = || {
                let mut names = class.rsplit('.').next()?.rsplit('$');
                names.find_map(|name| text.lines().position(|line| declares_type(line, name)))
            };
            Some(of_method.or_else(of_class).unwrap_or(0))
        };
        let mut files = LANGUAGES
            .iter()
            .map(|language| format!("{simple}.{language}"));
        files
            .find_map(|name| self.line(&format!("{class}.{method}"), &name, &test.module, declares))
    }

    /// `choose` gets the text of the file `name`, and counts its lines from 0.
    fn line(
        &self,
        method: &str,
        name: &str,
        module: &str,
        choose: impl Fn(&str) -> Option<usize>,
    ) -> Option<Source> {
        let package: PathBuf = method
            .rsplitn(3, '.')
            .nth(2)
            .unwrap_or_default()
            .split('.')
            .collect();
        let fitting = self
            .by_name
            .get(name)?
            .iter()
            .filter(|path| path.ends_with(package.join(name)));
        let path = fitting.min_by_key(|path| !path.starts_with(self.project.join(module)))?;
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let index = choose(&text)?;
        let line = u32::try_from(index + 1).ok()?;
        Some(Source {
            frame: format!("{method}({name}:{line})"),
            file: path
                .strip_prefix(&self.repository)
                .ok()?
                .to_string_lossy()
                .replace('\\', "/"),
            line,
            text: text
                .trim_start_matches('\u{feff}')
                .lines()
                .nth(index)?
                .trim()
                .to_owned(),
        })
    }
}

fn declares_type(line: &str, name: &str) -> bool {
    let is_comment = line.trim_start().starts_with(['*', '/']);
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let keywords = ["class", "interface", "enum", "record", "object", "trait"];
    !is_comment
        && words
            .windows(2)
            .any(|pair| keywords.contains(&pair[0]) && pair[1] == name)
}

/// The folder to which the files of a [`Source`] are relative.
pub(crate) fn repository_of(project: &Path) -> &Path {
    let mut above = project.ancestors();
    above
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(project)
}

fn is_not_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    is_build_output(entry) || name.starts_with('.') || name == "node_modules"
}

/// A package may be called `build` too.
pub(crate) fn is_build_output(entry: &DirEntry) -> bool {
    let beside = |file: &str| entry.path().with_file_name(file).exists();
    match entry.file_name().to_str() {
        Some("target") => beside("pom.xml"),
        Some("build") => beside("build.gradle") || beside("build.gradle.kts"),
        _ => false,
    }
}
