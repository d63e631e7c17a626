//! Finds a stack frame's source line in the project.

mod compiled;
mod mention;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jriffle_layout::{is_build_output, is_under_src, name_in, repository_of};
use jriffle_model::{Source, TestId};
use jriffle_secrets::Secrets;
use walkdir::WalkDir;

use compiled::Evidence;
pub(crate) use compiled::package_of_file;

const LANGUAGES: [&str; 4] = ["java", "kt", "groovy", "scala"];

pub(crate) fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    LANGUAGES.iter().any(|language| extension == *language)
}

pub struct Sources {
    project: PathBuf,
    repository: PathBuf,
    by_name: HashMap<String, Vec<PathBuf>>,
    /// The configuration files among the sources.
    resources: Vec<PathBuf>,
    secrets: OnceLock<Secrets>,
}

impl Sources {
    pub fn under(project: &Path) -> Self {
        let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
        let (mut outputs, mut resources) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(project).follow_links(true).sort_by_file_name();
        let entries = walk.into_iter().filter_entry(|entry| {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            if entry.depth() == 0 {
                return true;
            }
            if is_build_output(path) || name.ends_with(".class") {
                outputs.push(path.to_owned());
                return false;
            }
            // Elsewhere, a link to a folder may lead to any amount of data.
            let is_stray_link = entry.path_is_symlink()
                && entry.file_type().is_dir()
                && !is_under_src(path.strip_prefix(project).unwrap_or(path));
            !(is_stray_link || name.starts_with('.') || name == "node_modules")
        });
        for file in entries.flatten().filter(|it| it.file_type().is_file()) {
            if is_source(file.path()) {
                let name = file.file_name().to_string_lossy().into_owned();
                by_name.entry(name).or_default().push(file.into_path());
            } else if mention::holds_settings(
                file.path().strip_prefix(project).unwrap_or(file.path()),
            ) {
                resources.push(file.into_path());
            }
        }
        let mut evidence = None;
        for files in by_name.values_mut().filter(|files| files.len() > 1) {
            let evidence = evidence.get_or_insert_with(|| Evidence::of(&outputs));
            evidence.drop_strays(files);
        }
        Self {
            project: project.into(),
            repository: repository_of(project).into(),
            by_name,
            resources,
            secrets: OnceLock::new(),
        }
    }

    /// A line as a report may show it.
    fn shown(&self, line: &str) -> String {
        let mut text = line.trim().to_owned();
        let secrets = self.secrets.get_or_init(|| Secrets::of(&[], &self.project));
        secrets.mask_source(&mut text);
        text
    }

    /// `frame` is `a.B.c(B.java:12)`. Where two modules have the class, `module`'s wins.
    pub fn of(&self, frame: &str, module: &str) -> Option<Source> {
        let (method, place) = frame.strip_suffix(')')?.rsplit_once('(')?;
        let (name, line) = place.rsplit_once(':')?;
        let line: usize = line.parse().ok()?;
        self.line(method, name, module, |_| line.checked_sub(1))
    }

    /// The first line that gives `number` in the `likeliest` files, or else in the configuration of `module`, or else in its code.
    pub fn mention(&self, number: &str, likeliest: &[String], module: &str) -> Option<Source> {
        let folder = self.project.join(module);
        let mut files = (likeliest.iter().map(|it| self.repository.join(it)))
            .chain(mention::tests_first(&folder, self.resources.iter()))
            .chain(mention::tests_first(
                &folder,
                self.by_name.values().flatten(),
            ));
        files.find_map(|path| {
            let bytes = fs::read(&path).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
            let (found, line) = lines.find(|(line, _)| mention::gives(line, number))?;
            Some(Source {
                frame: format!("({}:{line})", path.file_name()?.display()),
                file: name_in(&self.repository, &path)?,
                line,
                text: self.shown(found),
            })
        })
    }

    /// As a [`Source`] names them.
    pub fn java_files(&self) -> Vec<String> {
        let java = self.by_name.iter().filter(|it| it.0.ends_with(".java"));
        let paths = java.flat_map(|(_, paths)| paths);
        paths
            .filter_map(|it| name_in(&self.repository, it))
            .collect()
    }

    /// Whether that line of that file still has that text.
    pub fn still_has(&self, source: &Source) -> bool {
        let bytes = fs::read(self.repository.join(&source.file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        lines.any(|(line, number)| number == source.line && self.shown(line) == source.text)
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
            file: name_in(&self.repository, path)?,
            line,
            text: self.shown(text.trim_start_matches('\u{feff}').lines().nth(index)?),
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

#[cfg(test)]
mod tests;
