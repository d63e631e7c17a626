//! Classes that stand in for the project's own in the JVMs that we start, so that a patch is tried without a build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use jriffle_classlib::ClassFile;
use jriffle_engine::ITEM_END;
use jriffle_jvm::scratch::Scratch;
use jriffle_jvm::session::Launch;
use jriffle_layout::name_in;
use walkdir::WalkDir;

use super::Launcher;
use super::fork::Fork;
use crate::Error;

/// A class file's version, less this, is the release of Java that it is for.
const VERSION_OFFSET: u16 = 44;
const LOMBOK: &str = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

pub struct PatchedSource {
    /// Where the unpatched file is.
    pub path: PathBuf,
    /// Its first class, with slashes.
    pub class: String,
    pub text: String,
}

pub struct PatchedClasses {
    /// For the agent's `patched`.
    entries: Vec<String>,
    scratch: Scratch,
}

impl PatchedClasses {
    fn new() -> Result<Self, Error> {
        Ok(Self {
            entries: Vec::new(),
            scratch: Scratch::new()?,
        })
    }

    pub(super) fn entries(&self) -> &[String] {
        &self.entries
    }

    /// `folder` has classes for the JVMs of `launch`.
    fn add(&mut self, folder: &Path, launch: &Launch) {
        for file in WalkDir::new(folder).into_iter().flatten() {
            let name = name_in(folder, file.path());
            if let Some(class) = name.as_ref().and_then(|it| it.strip_suffix(".class")) {
                let origin = origin(launch, class.split('$').next().unwrap_or(class));
                let (file, origin) = (file.path().display(), origin.unwrap_or_default());
                let origin = origin.display();
                (self.entries).push(format!("{class}{ITEM_END}{file}{ITEM_END}{origin}"));
            }
        }
    }
}

/// The class path, and the folders and jars that make up named modules.
fn paths(launch: &Launch) -> Vec<PathBuf> {
    let of_modules = launch.arguments.iter().filter_map(|flag| {
        let patch = flag.strip_prefix("--patch-module=");
        let patch = patch.and_then(|it| Some(it.split_once('=')?.1));
        patch.or(flag.strip_prefix("--module-path="))
    });
    let of_modules = of_modules.flat_map(env::split_paths);
    of_modules.chain(launch.class_path.clone()).collect()
}

/// The folder from which such a JVM loads `class`.
fn origin(launch: &Launch, class: &str) -> Option<PathBuf> {
    let mut paths = paths(launch).into_iter();
    paths.find(|it| it.join(format!("{class}.class")).is_file())
}

/// The sources by the index of the fork that has their classes in a folder. Of several, that is the nearest.
fn by_fork<'s>(
    forks: &[&Fork],
    sources: &'s [PatchedSource],
) -> BTreeMap<usize, Vec<&'s PatchedSource>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for source in sources {
        let nearness = |path: &Path| {
            let pairs = path.iter().zip(&source.path);
            pairs.take_while(|(a, b)| a == b).count()
        };
        let nearest = (0..forks.len()).rev().max_by_key(|&at| {
            let origin = origin(forks[at].launch(), &source.class);
            (origin.map(|it| nearness(&it)), nearness(&forks[at].folder))
        });
        groups.entry(nearest.unwrap_or(0)).or_default().push(source);
    }
    groups
}

impl Launcher<'_> {
    /// From now on, each JVM runs `classes` in place of the project's. Gives those that did so far.
    pub fn patch(&self, classes: Option<PatchedClasses>) -> Option<PatchedClasses> {
        std::mem::replace(&mut self.patched.lock(), classes)
    }

    /// Compiles with javac alone. The inner error is what that said, with the paths of the unpatched files.
    pub fn compile(&self, all: &[PatchedSource]) -> Result<Result<PatchedClasses, String>, Error> {
        let forks = self.stock.lock().forks.clone();
        let forks = Vec::from_iter(
            forks
                .iter()
                .map(|it| &**it)
                .filter(|it| it.launch.is_some()),
        );
        if forks.is_empty() {
            return Ok(Err("the class path of the tests is not known".to_owned()));
        }
        let mut classes = PatchedClasses::new()?;
        for (at, sources) in by_fork(&forks, all) {
            let folder = classes.scratch.path().join(at.to_string());
            if let Err(said) = javac(forks[at], &sources, &folder)? {
                return Ok(Err(said));
            }
            classes.add(&folder.join("classes"), forks[at].launch());
        }
        Ok(Ok(classes))
    }

    /// The classes of `all` as a build has compiled them in a copy. `in_copy` gives the place of a folder there.
    pub fn built_elsewhere(
        &self,
        all: &[PatchedSource],
        in_copy: impl Fn(&Path) -> PathBuf,
    ) -> Result<Option<PatchedClasses>, Error> {
        let forks = self.stock.lock().forks.clone();
        let forks = Vec::from_iter(
            forks
                .iter()
                .map(|it| &**it)
                .filter(|it| it.launch.is_some()),
        );
        let mut classes = PatchedClasses::new()?;
        for (at, sources) in by_fork(&forks, all) {
            let folder = classes.scratch.path().join(at.to_string());
            let Some(launch) = forks.get(at).map(|it| it.launch()) else {
                return Ok(None);
            };
            for PatchedSource { class, .. } in sources {
                let built = origin(launch, class).map(|it| in_copy(&it));
                if built.is_none_or(|built| copy_class(class, &built, &folder).is_err()) {
                    return Ok(None);
                }
            }
            classes.add(&folder, launch);
        }
        Ok(Some(classes))
    }
}

/// With its nested classes.
fn copy_class(class: &str, from: &Path, to: &Path) -> std::io::Result<()> {
    let (package, name) = class.rsplit_once('/').unwrap_or(("", class));
    fs::create_dir_all(to.join(package))?;
    for file in fs::read_dir(from.join(package))? {
        let file = file?;
        let own = file.file_name().to_string_lossy().into_owned();
        if own
            .strip_prefix(name)
            .is_some_and(|it| it.starts_with(['$', '.']))
        {
            fs::copy(file.path(), to.join(package).join(own))?;
        }
    }
    Ok(())
}

fn javac(
    fork: &Fork,
    sources: &[&PatchedSource],
    folder: &Path,
) -> Result<Result<(), String>, Error> {
    // On JDK 8, a JVM's home is the JRE inside the JDK.
    let mut homes = fork.java_home.ancestors().take(2);
    let Some(program) = homes.find_map(|home| which::which(home.join("bin/javac")).ok()) else {
        return Ok(Err(format!("{} has no javac", fork.java_home.display())));
    };
    let mut command = Command::new(&program);
    let class_path = env::join_paths(paths(fork.launch()))
        .map_err(|_| jriffle_jvm::Error::SeparatorInPath(fork.folder.clone()))?;
    command
        .current_dir(folder)
        .env("CLASSPATH", class_path)
        .env_remove("JAVA_TOOL_OPTIONS")
        .args(["-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en"])
        .args(["-d", "classes", "-sourcepath", "none", "-encoding", "UTF-8"])
        .args(["-g", "-nowarn", "-Xmaxerrs", "1000"])
        .args(options(fork.launch(), sources));
    let mut names = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        let name = Path::new("sources").join(at.to_string());
        let name = name.join(source.path.file_name().unwrap_or_default());
        let path = folder.join(&name);
        fs::create_dir_all(folder.join("classes"))
            .and_then(|()| fs::create_dir_all(path.parent().unwrap_or(folder)))
            .and_then(|()| fs::write(&path, source.text.trim_start_matches('\u{feff}')))
            .map_err(jriffle_jvm::Error::TemporaryFolder)?;
        command.arg(&name);
        names.push((
            name.display().to_string(),
            source.path.display().to_string(),
        ));
    }
    let output = command.output();
    let output = output.map_err(jriffle_process::Error::starting(&program))?;
    if jriffle_process::interrupted() {
        return Err(jriffle_process::Error::Interrupted.into());
    }
    if output.status.success() {
        return Ok(Ok(()));
    }
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    let with_path = |said: String, (name, path): &(String, String)| said.replace(name, path);
    Ok(Err(names.iter().fold(said, with_path)))
}

/// Those that the build has used, as far as its class files tell.
fn options(launch: &Launch, sources: &[&PatchedSource]) -> Vec<String> {
    let compiled = |source: &&PatchedSource| {
        let file = origin(launch, &source.class)?.join(format!("{}.class", source.class));
        ClassFile::parse(&fs::read(file).ok()?).ok()
    };
    let classes = Vec::from_iter(sources.iter().filter_map(compiled));
    let mut options = Vec::new();
    if let Some(version) = classes.iter().map(|it| it.major_version).max() {
        let release = version.saturating_sub(VERSION_OFFSET).to_string();
        options.extend(["-source", &release, "-target", &release].map(str::to_owned));
    }
    let mut texts = classes.iter().flat_map(|it| it.pool.texts());
    if texts.any(|it| it == "MethodParameters") {
        options.push("-parameters".to_owned());
    }
    // Other processors write new files, which the build has already compiled.
    match sources.iter().any(|it| it.text.contains("lombok.")) {
        true => options.extend(["-processor", LOMBOK].map(str::to_owned)),
        false => options.push("-proc:none".to_owned()),
    }
    options
}
