//! A private stand-in for the local repository, so that a build can install without changing the real one.
//!
//! It links to all that the real one holds. Only the folders on the way to the project's own artifacts are copies.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jriffle_jvm::scratch::link;
use sha2::{Digest, Sha256};

use super::arguments::{goals, without_goals};
use crate::build::scripts;
use crate::error::Error;

const SKIP: &str = "-Dmaven.install.skip=true";
/// A phase in which nothing happens. Before it, `-X` prints the repository and the projects.
const QUESTION: [&str; 3] = ["--batch-mode", "-X", "pre-clean"];
/// Where a repository that is split by origin keeps what was installed.
const SPLIT: &str = "installed";

/// What to add to the `arguments` of a Maven in `folder`. The builds that share `private` see each other's artifacts.
/// `ask` runs that Maven with other arguments, and returns what it printed.
pub fn install_options(
    arguments: &[OsString],
    folder: &Path,
    private: &Path,
    ask: impl FnOnce(Vec<OsString>) -> Result<String, Error>,
) -> Result<OsString, Error> {
    let repository = private.join("repository");
    if installs(arguments, folder) {
        let mut question = without_goals(arguments);
        let lock =
            File::create(private.join("lock")).map_err(jriffle_jvm::Error::TemporaryFolder)?;
        lock.lock().map_err(jriffle_jvm::Error::TemporaryFolder)?;
        let key = Sha256::digest(format!("{folder:?} {question:?}"));
        let prepared = private.join(format!("{key:.24x}"));
        if !prepared.exists() {
            question.extend(QUESTION.map(Into::into));
            let Some((real, own)) = read(&ask(question)?) else {
                // The build itself will say what is wrong with the POM.
                return Ok(SKIP.into());
            };
            let detach = |path: &PathBuf| detach(&real, &repository, path);
            own.iter()
                .try_for_each(detach)
                .map_err(jriffle_jvm::Error::TemporaryFolder)?;
            File::create(prepared).map_err(jriffle_jvm::Error::TemporaryFolder)?;
        }
    }
    Ok(match repository.exists() {
        true => OsString::from_iter(["-Dmaven.repo.local=".as_ref(), repository.as_os_str()]),
        false => SKIP.into(),
    })
}

fn installs(arguments: &[OsString], folder: &Path) -> bool {
    goals(arguments).any(|goal| goal.to_string_lossy().contains("install"))
        || scripts::under(folder).contains("<goal>install</goal>")
}

/// The real repository, and the folders in it that the build's projects are installed to.
fn read(output: &str) -> Option<(PathBuf, Vec<PathBuf>)> {
    let after = |start: &'static str| {
        output
            .lines()
            .filter_map(move |line| Some(line.split_once(start)?.1))
    };
    let real = after("Using manager ")
        .find_map(|rest| rest.split_once(" for "))?
        .1;
    let own =
        after("Project: ").filter_map(|name| match Vec::from_iter(name.trim().split(':'))[..] {
            [group, artifact, _packaging, version] => Some(PathBuf::from_iter(
                group.split('.').chain([artifact, version]),
            )),
            _ => None,
        });
    let own = Vec::from_iter(own.flat_map(|path| [Path::new(SPLIT).join(&path), path]));
    (!own.is_empty()).then(|| (real.trim_end().into(), own))
}

/// Makes `path` in `private`, and each folder above it, a folder of its own.
fn detach(real: &Path, private: &Path, path: &Path) -> io::Result<()> {
    for above in Vec::from_iter(path.ancestors()).into_iter().rev() {
        let (from, to) = (real.join(above), private.join(above));
        if to.is_symlink() {
            // Windows removes a link to a folder as a folder.
            fs::remove_file(&to).or_else(|_| fs::remove_dir(&to))?;
        } else if to.exists() {
            continue;
        }
        fs::create_dir(&to)?;
        for entry in fs::read_dir(&from).into_iter().flatten() {
            let entry = entry?;
            match entry.path().is_dir() {
                true => link(&entry.path(), &to.join(entry.file_name()))?,
                false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
            }
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_install_is_seen_by_later_builds_and_never_reaches_the_real_repository() {
        let [real, private] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (real, private) = (real.path(), private.path());
        for file in [
            "a/b/app/1/app.jar",
            "a/b/app/metadata.xml",
            "a/b/lib/2/lib.jar",
        ] {
            fs::create_dir_all(real.join(file).parent().unwrap()).unwrap();
            fs::write(real.join(file), "real").unwrap();
        }
        let said = format!(
            "[DEBUG] Using manager M with priority 10.0 for {}\n[DEBUG] Project: a.b:app:jar:1\n",
            real.display()
        );
        let options = |goal: &str| {
            install_options(&[goal.into()], real, private, |_| Ok(said.clone())).unwrap()
        };
        assert_eq!(options("test"), SKIP);
        let chosen = options("install");
        assert_eq!(options("test"), chosen);

        let stand_in = Path::new(chosen.to_str().unwrap().split_once('=').unwrap().1);
        for file in ["a/b/app/1/app.jar", "a/b/app/metadata.xml"] {
            fs::write(stand_in.join(file), "patched").unwrap();
            assert_eq!(fs::read_to_string(real.join(file)).unwrap(), "real");
        }
        assert_eq!(
            fs::read_to_string(stand_in.join("a/b/lib/2/lib.jar")).unwrap(),
            "real"
        );
    }
}
