//! Finds a stack frame's source line in the project.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_model::Source;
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
        let repository = project
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(project);
        Self {
            project: project.into(),
            repository: repository.into(),
            by_name,
        }
    }

    /// `frame` is `a.B.c(B.java:12)`. Where two modules have the class, `module`'s wins.
    pub fn of(&self, frame: &str, module: &str) -> Option<Source> {
        let (method, place) = frame.strip_suffix(')')?.rsplit_once('(')?;
        let (name, line) = place.rsplit_once(':')?;
        let line: u32 = line.parse().ok()?;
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
        Some(Source {
            frame: frame.to_owned(),
            file: path
                .strip_prefix(&self.repository)
                .ok()?
                .to_string_lossy()
                .replace('\\', "/"),
            line,
            text: text
                .trim_start_matches('\u{feff}')
                .lines()
                .nth((line as usize).checked_sub(1)?)?
                .trim()
                .to_owned(),
        })
    }
}

/// Hidden folders and a build's output. A package may be called `build` too.
fn is_not_source(entry: &DirEntry) -> bool {
    let beside = |files: &[&str]| {
        files
            .iter()
            .any(|file| entry.path().with_file_name(file).exists())
    };
    match entry.file_name().to_str() {
        Some("target" | "build") => beside(&["pom.xml", "build.gradle", "build.gradle.kts"]),
        Some(name) => name.starts_with('.') || name == "node_modules",
        None => false,
    }
}
