//! A small class library and runtime, compiled from `fixtures/`.

use crate::jdks::{self, Jdk, run};
use jriffle_classlib::{Library, write_jar};
use jriffle_instrumenter::{Catalogue, Error, Options, Runtime, Summary, instrument_with};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tempfile::TempDir;

pub const RULES: &str = include_str!("fixtures/rules.toml");

/// Class files by internal name.
pub type ClassMap = BTreeMap<String, Vec<u8>>;

/// What the fixtures use of a real JDK, and what identifies it.
const JDK_CLASSES: [&str; 11] = [
    "java/io/Serializable",
    "java/lang/AbstractStringBuilder",
    "java/lang/Boolean",
    "java/lang/Comparable",
    "java/lang/Object",
    "java/lang/String",
    "java/lang/StringBuilder",
    "java/lang/VersionProps",
    "java/util/List",
    "java/util/Collection",
    "sun/misc/Version",
];

pub static LIBRARY: LazyLock<ClassMap> = LazyLock::new(|| {
    let jdk = &jdks::all()[0];
    let real = Library::open(&jdk.home).unwrap();
    let mut classes = compile(jdk, "app");
    let mut pending = JDK_CLASSES.map(str::to_owned).to_vec();
    while let Some(name) = pending.pop() {
        if let Some(class) = real.class(&name).unwrap() {
            pending.extend(
                class
                    .superclass()
                    .into_iter()
                    .chain(class.interfaces())
                    .map(str::to_owned),
            );
            classes.insert(name, class.to_bytes().unwrap());
        }
    }
    classes
});

static HOOKS: LazyLock<ClassMap> = LazyLock::new(|| {
    let mut classes = compile(&jdks::all()[0], "hooks");
    classes.remove("app/Subject");
    classes
});

fn compile(jdk: &Jdk, sources: &str) -> ClassMap {
    let out = tempfile::tempdir().unwrap();
    let sources = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/instrumenter/fixtures")
        .join(sources);
    let files = |folder: &Path| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    run(jdk
        .tool("javac")
        .args(["-g", "-source", "8", "-target", "8", "-d"])
        .arg(out.path())
        .args(files(&sources)));
    let entry = |path: PathBuf| {
        (
            format!("app/{}", path.file_stem().unwrap().display()),
            fs::read(path).unwrap(),
        )
    };
    files(&out.path().join("app")).map(entry).collect()
}

pub fn jar(classes: &ClassMap) -> Vec<u8> {
    let names: Vec<_> = classes.keys().map(|name| format!("{name}.class")).collect();
    write_jar(
        names
            .iter()
            .map(String::as_str)
            .zip(classes.values().map(Vec::as_slice)),
    )
    .unwrap()
}

/// A temporary JRE home with only a `lib/rt.jar`.
pub struct Home {
    pub folder: TempDir,
    pub rt_jar: PathBuf,
    pub out: PathBuf,
}

impl Home {
    pub fn new(classes: &ClassMap) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (rt_jar, out) = (
            folder.path().join("lib/rt.jar"),
            folder.path().join("out.jar"),
        );
        fs::create_dir(folder.path().join("lib")).unwrap();
        fs::write(&rt_jar, jar(classes)).unwrap();
        Self {
            folder,
            rt_jar,
            out,
        }
    }

    pub fn instrument(&self, rules: &str) -> Result<Summary, Error> {
        instrument(rules, self.folder.path(), &self.out, &Options::default())
    }
}

pub fn instrument(
    rules: &str,
    input: &Path,
    out: &Path,
    options: &Options,
) -> Result<Summary, Error> {
    let catalogue = Catalogue::parse(&[("rules.toml", rules)])?;
    let runtime = Runtime::new(HOOKS.iter().map(|(name, bytes)| (&name[..], &bytes[..])));
    instrument_with(&catalogue, &runtime, input, out, options)
}

/// A catalogue whose one rule has these keys, separated by semicolons and spaces.
pub fn one_rule(keys: &str) -> String {
    format!(
        "[[api]]\nname = 'A'\nwhy = ''\nfix = ''\n[[api.rule]]\n{}",
        keys.replace("; ", "\n")
    )
}
