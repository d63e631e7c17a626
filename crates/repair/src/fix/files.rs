//! The files that a proof stands on: those of the whole repository, since a test may read any of them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use jriffle_layout::{is_build_output, repository_of};
use jriffle_project::Project;
use jriffle_project::build::Build;
use jriffle_project::command::resolved;
use sha2::{Digest, Sha256};

use crate::Error;

/// Of files that tell a build or a test what to do.
const SCRIPTS: [&str; 14] = [
    "java",
    "kt",
    "kts",
    "groovy",
    "scala",
    "gradle",
    "xml",
    "properties",
    "yml",
    "yaml",
    "toml",
    "conf",
    "config",
    "sh",
];

pub struct Files {
    /// The repository, or the build if the repository does not hold it.
    pub top: PathBuf,
    /// The files and folders that Git does not ignore.
    pub unignored: HashSet<PathBuf>,
    folder: PathBuf,
    command: String,
}

pub fn digest(contents: &[u8]) -> String {
    format!("{:x}", Sha256::digest(contents))
}

pub fn canonical(path: &Path) -> Result<PathBuf, Error> {
    Ok(dunce::canonicalize(path).map_err(jriffle_jvm::Error::reading(path))?)
}

/// As `canonical`, for a file that a patch may be about to create.
pub fn canonical_or_new(path: &Path) -> Result<PathBuf, Error> {
    match path
        .parent()
        .zip(path.file_name())
        .filter(|_| !path.exists())
    {
        Some((folder, name)) => Ok(canonical(folder)?.join(name)),
        None => canonical(path),
    }
}

pub fn is_script(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SCRIPTS.iter().any(|known| extension == *known)
}

/// A build makes these anew, and stale ones could stand in for patched code.
pub fn is_made_by_tools(path: &Path) -> bool {
    is_build_output(path) || path.ends_with(".gradle") || path.ends_with(".jriffle")
}

impl Files {
    pub fn of(project: &Project) -> Result<Self, Error> {
        let command = resolved(&project.command, &project.folder)?;
        let root = Build::of(project, &command)?.root();
        // A home folder may be a repository too, for the sake of its settings.
        let is_home = |folder: &Path| std::env::home_dir().is_some_and(|home| home == folder);
        let repository = Some(repository_of(&root)).filter(|it| !is_home(it));
        let whole = repository.map(|top| (top.to_owned(), unignored(top, project)));
        let (top, unignored) = whole
            .filter(|(_, entries)| entries.contains(&root))
            .unwrap_or_else(|| (root.clone(), unignored(&root, project)));
        Ok(Self {
            top,
            unignored,
            folder: canonical(&project.folder)?,
            command: format!("{:?}", project.command),
        })
    }

    pub fn snapshot(&self) -> Snapshot {
        // Where the user types commands, other files are mostly their output.
        let counts = |path: &&PathBuf| {
            path.is_file() && (is_script(path) || path.parent() != Some(&self.folder))
        };
        let repository = repository_of(&self.folder);
        let entry = |path: &PathBuf| {
            let name = pathdiff::diff_paths(canonical(path).ok()?, repository)?;
            let mut contents = Sha256::new();
            std::io::copy(&mut fs::File::open(path).ok()?, &mut contents).ok()?;
            Some((name, format!("{:x}", contents.finalize())))
        };
        Snapshot {
            digests: self
                .unignored
                .iter()
                .filter(counts)
                .filter_map(entry)
                .collect(),
            repository: repository.into(),
            command: self.command.clone(),
        }
    }
}

fn unignored(top: &Path, project: &Project) -> HashSet<PathBuf> {
    let logs = project.logs.clone();
    let mut walk = WalkBuilder::new(top);
    walk.hidden(false)
        .ignore(false)
        .parents(false)
        .require_git(false);
    walk.filter_entry(move |entry| {
        !(is_made_by_tools(entry.path()) || entry.file_name() == ".git" || entry.path() == logs)
    });
    walk.build().flatten().map(|it| it.into_path()).collect()
}

/// The contents of the files at one time.
pub struct Snapshot {
    digests: BTreeMap<PathBuf, String>,
    repository: PathBuf,
    command: String,
}

impl Snapshot {
    /// `patched` are relative to the repository. They have digests of their own.
    pub fn digest_without<'a>(&self, patched: impl IntoIterator<Item = &'a String>) -> String {
        let real = |file| {
            pathdiff::diff_paths(
                canonical(&self.repository.join(file)).ok()?,
                &self.repository,
            )
        };
        let patched = HashSet::<_>::from_iter(patched.into_iter().filter_map(real));
        let others = Vec::from_iter(self.digests.iter().filter(|it| !patched.contains(it.0)));
        digest(format!("{} {others:?}", self.command).as_bytes())
    }
}
