//! What a build reads, and what its test JVMs load.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use jriffle_jvm::session::Launch;
use jriffle_secrets::environment;
use roxmltree::{Document, Node};

use super::stamp::Stamp;
use crate::build::{Build, Tool, child_text, has_build};
use crate::project::Project;

/// Shells change these for each command.
const OF_SHELLS: [&str; 4] = ["_", "SHLVL", "PWD", "OLDPWD"];
const OF_TOOLS: [&str; 4] = [".git", ".idea", ".gradle", ".kotlin"];
const IN_HOME: [&str; 5] = [
    ".mavenrc",
    ".m2/settings.xml",
    ".m2/settings-security.xml",
    ".m2/toolchains.xml",
    ".m2/extensions.xml",
];
const IN_GRADLE_HOME: [&str; 4] = [
    "gradle.properties",
    "init.gradle",
    "init.gradle.kts",
    "init.d",
];
const IN_JDK: [&str; 5] = [
    "release",
    "bin/java",
    "lib/modules",
    "lib/rt.jar",
    "jre/lib/rt.jar",
];
const PATH_OPTIONS: [&str; 5] = [
    "--module-path",
    "--upgrade-module-path",
    "--patch-module",
    "-Xbootclasspath",
    "-Djava.library.path",
];

pub struct Inputs {
    pub digest: String,
    /// The parents and imports of the POMs, each as its folder in a repository.
    poms: BTreeSet<PathBuf>,
}

impl Inputs {
    /// `results` is a folder that holds nothing but jriffle's own files.
    pub fn of(project: &Project, build: &Build, results: Option<&Path>) -> Option<Self> {
        let mut stamp = Stamp::default();
        let options = (&project.folder, &project.include, &project.exclude);
        stamp.word(format!("{} {options:?}", jriffle_instrumenter::BUILD_ID));
        build.typed().for_each(|word| stamp.word(word));
        let mut environment = environment();
        environment.retain(|name, _| !OF_SHELLS.contains(&name.as_str()));
        stamp.word(format!("{environment:?}"));

        let root = build.root();
        let mut pending = outside_the_project(build)?;
        let options = ["MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS"].map(env::var_os);
        for word in build
            .typed()
            .chain(options.iter().flatten().map(AsRef::as_ref))
        {
            let word = word.to_string_lossy();
            let named = words(&word).map(|word| project.folder.join(word));
            pending.extend(named.filter(|path| path.is_file()));
        }
        pending.push(root.clone());

        let (mut poms, mut done) = (BTreeSet::new(), Vec::new());
        while let Some(top) = pending.pop() {
            let top = dunce::canonicalize(&top).unwrap_or(top);
            if done.iter().any(|known| top.starts_with(known)) {
                continue;
            }
            let skips = |folder: &Path| {
                folder != top && (Some(folder) == results || is_output(folder, &top, build.tool))
            };
            for file in stamp.tree(&top, skips)? {
                let name = file.file_name()?.to_string_lossy();
                let is_pom = name.contains("pom") && name.ends_with(".xml");
                let is_script = name.ends_with(".gradle") || name.ends_with(".gradle.kts");
                if is_pom || is_script || name == "maven.config" {
                    let text = String::from_utf8_lossy(&fs::read(&file).ok()?).into_owned();
                    let named = paths_in(&text, file.parent()?, &root);
                    pending.extend(named.filter(|path| is_pom || is_script || path.is_file()));
                    poms.extend(inherited(&text));
                }
            }
            done.push(top);
        }
        let digest = stamp.finish();
        Some(Self { digest, poms })
    }

    /// The files behind a test JVM. None if some were built outside `root`, from sources that we do not know.
    pub fn loaded(&self, launch: &Launch, jdk: &Path, root: &Path) -> Option<BTreeSet<PathBuf>> {
        let mut loaded = BTreeSet::from_iter(launch.class_path.iter().cloned());
        for argument in &launch.arguments {
            let is_path = PATH_OPTIONS.iter().any(|name| argument.starts_with(name));
            let parts = argument.split(['=', ',']).flat_map(|part| {
                let after_option = part.split_once(':').filter(|_| part.starts_with('-'));
                env::split_paths(after_option.map_or(part, |(_, rest)| rest))
            });
            loaded.extend(parts.filter(|path| {
                path.is_absolute() && (is_path || path.extension().is_some_and(|e| e == "jar"))
            }));
        }
        let is_foreign = |entry: &PathBuf| {
            let entry = dunce::canonicalize(entry).unwrap_or_else(|_| entry.clone());
            !entry.starts_with(root) && (entry.is_dir() || entry.ancestors().any(has_build))
        };
        if loaded.iter().any(is_foreign) {
            return None;
        }
        // The local repository, wherever it is, lies above the jars that came from it.
        let above = BTreeSet::from_iter(loaded.iter().flat_map(|entry| entry.ancestors().skip(1)));
        let mut pending = Vec::from_iter(self.poms.iter().cloned());
        let mut poms = BTreeSet::new();
        while let Some(place) = pending.pop() {
            for folder in above.iter().map(|repository| repository.join(&place)) {
                if !folder.is_dir() || folder.starts_with(root) {
                    continue;
                }
                for file in Stamp::default().tree(&folder, |_| false)? {
                    if file.extension().is_some_and(|e| e == "pom") && poms.insert(file.clone()) {
                        pending.extend(inherited(&String::from_utf8_lossy(&fs::read(file).ok()?)));
                    }
                }
            }
        }
        loaded.extend(poms);
        loaded.extend(IN_JDK.map(|file| jdk.join(file)));
        Some(loaded)
    }
}

pub fn digest_of(paths: &BTreeSet<PathBuf>) -> Option<String> {
    let mut stamp = Stamp::default();
    for path in paths {
        stamp.tree(path, |_| false)?;
    }
    Some(stamp.finish())
}

/// jriffle, the build tool, its JDK and its settings.
fn outside_the_project(build: &Build) -> Option<Vec<PathBuf>> {
    let home = env::home_dir()?;
    let gradle = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
    let program = dunce::canonicalize(build.typed().next()?).ok()?;
    let mut paths = vec![jriffle_process::own_path().ok()?.to_owned()];
    paths.extend(IN_HOME.map(|file| home.join(file)));
    paths.extend(IN_GRADLE_HOME.map(|file| gradle.join(file)));
    if let Some(installed) = program.ancestors().nth(2) {
        let settings = ["conf/settings.xml", "conf/toolchains.xml", "init.d"];
        paths.extend(settings.map(|file| installed.join(file)));
    }
    paths.push(program);
    paths.extend(env::var_os("JAVA_HOME").map(|jdk| Path::new(&jdk).join("bin/java")));
    paths.extend(which::which("java"));
    paths.extend(build.root().ancestors().map(|above| above.join(".mvn")));
    Some(paths)
}

/// A package or a module may be called `build` or `target` too.
pub fn is_output(folder: &Path, top: &Path, tool: Tool) -> bool {
    let is_module = |folder: &Path| has_build(folder) || folder.join("src").is_dir();
    let name = folder.file_name().unwrap_or_default();
    let output = if tool == Tool::Maven {
        "target"
    } else {
        "build"
    };
    let mut way = folder.strip_prefix(top).unwrap_or(folder).iter();
    (OF_TOOLS.iter().any(|known| name == *known)
        || name == output && folder.parent().is_some_and(is_module) && !is_module(folder))
        && !way.any(|name| name == "src")
}

/// Each stretch between delimiters, both whole and cut at its spaces.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let stretches = text.split(['<', '>', '"', '\'', '=', ',', '\n']);
    stretches.flat_map(|stretch| stretch.split_whitespace().chain([stretch.trim()]))
}

/// What a build file names by an absolute path, from the home folder, or by going up from `folder` or `root`.
fn paths_in(text: &str, folder: &Path, root: &Path) -> impl Iterator<Item = PathBuf> {
    /// Fewer make a folder that everyone uses, such as /tmp.
    const FEWEST_PARTS: usize = 3;
    let named = words(text).filter_map(move |word| {
        if let Some(rest) = word.strip_prefix("${user.home}/") {
            return Some(env::home_dir()?.join(rest));
        }
        let path = Path::new(word);
        if path.is_absolute() {
            let is_device = path.starts_with("/dev") || path.starts_with("/proc");
            return (path.iter().count() >= FEWEST_PARTS && !is_device).then(|| path.into());
        }
        let is_from_root = word.contains("root") || word.contains("multiModule");
        let up = (path.components()).skip_while(|part| *part != Component::ParentDir);
        let up = Some(PathBuf::from_iter(up)).filter(|up| up.iter().count() > 0)?;
        Some(if is_from_root { root } else { folder }.join(up))
    });
    named.filter(|path| path.exists())
}

/// The folders, within a repository, of a POM's parent and of the POMs that it imports.
fn inherited(pom: &str) -> Vec<PathBuf> {
    let Ok(document) = Document::parse(pom) else {
        return Vec::new();
    };
    let is_inherited =
        |node: &Node| node.has_tag_name("parent") || child_text(node, "scope") == Some("import");
    let place = |node: Node| {
        let group = child_text(&node, "groupId")?.replace('.', "/");
        let mut place = Path::new(&group).join(child_text(&node, "artifactId")?);
        place.extend(child_text(&node, "version").filter(|version| !version.contains(['$', ','])));
        Some(place)
    };
    let nodes = document.descendants().filter(is_inherited);
    nodes.filter_map(place).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn write(top: &Path, file: &str) {
        let path = top.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let old = fs::read_to_string(&path).unwrap_or_default();
        fs::write(path, old + " ").unwrap();
    }

    #[test]
    fn every_input_counts_and_no_output() {
        let scratch = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(scratch.path()).unwrap();
        let parent =
            "<parent><groupId>a.b</groupId><artifactId>c</artifactId><version>1</version></parent>";
        let pom = format!("<project>{parent}<d>${{basedir}}/../../my shared</d></project>");
        let inputs = [
            "all/pom.xml",
            "all/one/pom.xml",
            "all/one/src/main/java/target/A.java",
            "all/target/src/B.java",
            "my shared/C.java",
        ];
        inputs.iter().for_each(|file| write(&top, file));
        fs::write(top.join(inputs[1]), pom).unwrap();
        write(&top, "mvn");
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(top.join("mvn"), executable).unwrap();
        let project = Project {
            folder: top.join("all/one"),
            command: vec![top.join("mvn").into()],
            filter: Vec::new(),
            include: Vec::new(),
            options: Default::default(),
            exclude: Vec::new(),
            timeout: None,
            deadline: None,
            jobs: 1,
            inputs: Vec::new(),
            logs: PathBuf::new(),
            footprints_of: None,
        };
        let build = Build::of(&project, &project.command).unwrap();
        let now = || Inputs::of(&project, &build, Some(&top.join("all/out"))).unwrap();

        let before = now().digest;
        for file in ["all/one/target/A.class", "all/out/log", "all/.git/index"] {
            write(&top, file);
            assert_eq!(now().digest, before, "{file}");
        }
        for file in inputs.into_iter().chain(["mvn", "all/one/new"]) {
            let before = now().digest;
            write(&top, file);
            assert_ne!(now().digest, before, "{file}");
        }

        let loaded = |entry: &str| {
            let launch = Launch {
                arguments: vec!["-javaagent:/x/agent.jar=destfile=/x/out.exec".into()],
                class_path: vec![top.join(entry)],
                ..Launch::default()
            };
            now().loaded(&launch, Path::new("/jdk"), &build.root())
        };
        write(&top, "repository/a/b/c/1/c-1.pom");
        let files = loaded("repository/x/x.jar").unwrap();
        assert!(files.contains(&top.join("repository/a/b/c/1/c-1.pom")));
        assert!(files.contains(Path::new("/x/agent.jar")));
        assert!(!files.contains(Path::new("/x/out.exec")));
        assert_eq!(loaded("my shared"), None);
    }
}
