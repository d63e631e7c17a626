//! The Java sources of a repository, each parsed when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jriffle_layout::repository_of;
use jriffle_model::Source;
use jriffle_project::sources::Sources;

use crate::Error;
use crate::java::{JavaFile, Line, Node};

/// Larger files are generated, and a patch to them would be lost.
const MAX_FILE_BYTES: u64 = 4 << 20;

pub struct Project {
    root: PathBuf,
    /// None while they are not known. Any library may be there then.
    libraries: Option<Vec<String>>,
    files: BTreeMap<String, OnceLock<JavaFile>>,
    test_texts: OnceLock<Vec<(String, Vec<u8>)>>,
}

impl Project {
    /// The sources that the build in `folder` compiles.
    pub fn under(folder: &Path, libraries: Option<Vec<String>>) -> Self {
        Self::new(
            repository_of(folder),
            Sources::under(folder).java_files(),
            libraries,
        )
    }

    /// `files` are the Java sources that the build compiles, relative to `root` and with `/`.
    /// `libraries` are the file names of the jars on the test class path.
    pub fn new(root: &Path, files: Vec<String>, libraries: Option<Vec<String>>) -> Self {
        let files = files.into_iter().map(|name| (name, OnceLock::new()));
        Self {
            root: root.to_owned(),
            libraries,
            files: files.collect(),
            test_texts: OnceLock::new(),
        }
    }

    pub(crate) fn file(&self, name: &str) -> Result<&JavaFile, Error> {
        let file = name.to_owned();
        let Some(slot) = self.files.get(name) else {
            return Err(Error::NotASource { file });
        };
        if let Some(parsed) = slot.get() {
            return Ok(parsed);
        }
        let unreadable = |source| Error::Read {
            file: name.to_owned(),
            source,
        };
        let path = self.root.join(name);
        if fs::metadata(&path).map_err(unreadable)?.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES;
            return Err(Error::TooLarge { file, limit });
        }
        let parsed = JavaFile::decode(name, fs::read(&path).map_err(unreadable)?)?;
        Ok(slot.get_or_init(|| parsed))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    pub(crate) fn line(&self, source: &Source) -> Result<Line<'_>, Error> {
        self.file(&source.file)?.line(source.line)
    }

    /// The class of a binary name such as `a.B$C`. Of several modules that have one, the closest to the file `near` wins.
    pub(crate) fn class(&self, binary_name: &str, near: &str) -> Option<Node<'_>> {
        let mut names = binary_name.split('$');
        let top_level = names.next()?;
        let simple_name = names.next_back().or(top_level.rsplit('.').next())?;
        // javac numbers local classes, as in `B$1Local`.
        let simple_name = simple_name.trim_start_matches(|it: char| it.is_ascii_digit());
        self.file_at(&format!("{}.java", top_level.replace('.', "/")), near)?
            .class(simple_name)
    }

    /// The line of a stack frame such as `a.B.c(B.java:12)`.
    pub(crate) fn frame(&self, frame: &str, near: &str) -> Option<Line<'_>> {
        let (method, place) = frame.trim().trim_start_matches("at ").split_once('(')?;
        let (file, number) = place.split_once(')')?.0.split_once(':')?;
        // A class loader or module may come first, as in `app//a.B.c`.
        let package = method.rsplit('/').next()?.rsplitn(3, '.').nth(2);
        let path = match package {
            Some(package) => format!("{}/{file}", package.replace('.', "/")),
            None => file.to_owned(),
        };
        self.file_at(&path, near)?.line(number.parse().ok()?).ok()
    }

    /// The version of the jar `artifact-1.2.3.jar` as (1, 2), if it is on the test class path.
    pub(crate) fn library(&self, artifact: &str) -> Option<(u32, u32)> {
        self.libraries.iter().flatten().find_map(|jar| {
            let version = jar.strip_prefix(artifact)?.strip_prefix('-')?;
            let mut numbers = version.split(['.', '-']).map(|it| it.parse().ok());
            Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
        })
    }

    pub(crate) fn may_have(&self, artifact: &str) -> bool {
        self.libraries.is_none() || self.library(artifact).is_some()
    }

    /// The test sources that hold `text`. Only those are parsed.
    pub(crate) fn tests_with(&self, text: &str) -> Vec<&JavaFile> {
        let texts = self.test_texts.get_or_init(|| {
            let names = self.files.keys().filter(|it| is_test_source(it));
            Vec::from_iter(
                names.filter_map(|it| Some((it.clone(), fs::read(self.root.join(it)).ok()?))),
            )
        });
        let finder = memchr::memmem::Finder::new(text);
        let holding = texts
            .iter()
            .filter(|(_, bytes)| finder.find(bytes).is_some());
        holding
            .filter_map(|(name, _)| self.file(name).ok())
            .collect()
    }

    /// The classes of `files`, and the test classes that name one of them, or one that does.
    pub(crate) fn users_of(&self, files: &[String]) -> BTreeSet<String> {
        let mut open = Vec::from_iter(files.iter().filter_map(|it| self.file(it).ok()));
        let mut users = BTreeSet::new();
        while let Some(file) = open.pop() {
            let name = file.class_name();
            if users.insert(name.clone()) {
                open.extend(self.tests_with(name.rsplit('.').next().unwrap_or("")));
            }
        }
        users
    }

    fn file_at(&self, package_path: &str, near: &str) -> Option<&JavaFile> {
        let suffix = format!("/{package_path}");
        let shared_prefix = |name: &&String| {
            let pairs = name.bytes().zip(near.bytes());
            pairs.take_while(|(left, right)| left == right).count()
        };
        let names = self.files.keys();
        let name = names
            .filter(|name| *name == package_path || name.ends_with(&suffix))
            .max_by_key(shared_prefix)?;
        self.file(name).ok()
    }
}

/// Whether a file is test code, by the layouts of Maven, Gradle and Ant.
pub(crate) fn is_test_source(file: &str) -> bool {
    let is_test_folder = |name: &str| {
        ["test", "tests", "it", "testFixtures"].contains(&name)
            || name.ends_with("Test")
            || name.ends_with("-test")
    };
    let folders = Vec::from_iter(file.split('/'));
    match folders.iter().rposition(|name| *name == "src") {
        Some(src) if folders.get(src + 1) == Some(&"main") => false,
        Some(src) => {
            let mut beside_src = folders.iter().take(src + 2).skip(src.saturating_sub(1));
            beside_src.any(|name| is_test_folder(name))
        }
        None => folders.into_iter().any(is_test_folder),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_test_code_by_its_folder() {
        for file in [
            "src/test/java/A.java",
            "m/src/integrationTest/java/A.java",
            "test/a/A.java",
            "test/src/a/A.java",
        ] {
            assert!(is_test_source(file), "{file}");
        }
        for file in [
            "src/main/java/test/A.java",
            "test/src/main/java/A.java",
            "src/a/test/A.java",
            "A.java",
        ] {
            assert!(!is_test_source(file), "{file}");
        }
    }
}
