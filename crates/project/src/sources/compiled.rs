//! Of several source files that declare one class, those that the build compiled.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_classlib::ClassFile;
use walkdir::WalkDir;

/// What the build's output says of its sources.
pub struct Evidence {
    /// Maven's compiler plugin lists its input.
    listed: HashSet<PathBuf>,
    /// The class files, by their names without the extension.
    classes: HashMap<String, Vec<PathBuf>>,
}

impl Evidence {
    /// `outputs` are class files, and folders of build output.
    pub fn of(outputs: &[PathBuf]) -> Self {
        let (mut listed, mut classes) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for entry in outputs.iter().flat_map(WalkDir::new).flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name == "inputFiles.lst" {
                let lines = text_of(entry.path());
                listed.extend(lines.lines().flat_map(dunce::canonicalize));
            } else if let Some(stem) = name.strip_suffix(".class") {
                let same = classes.entry(stem.to_owned()).or_default();
                same.push(entry.into_path());
            }
        }
        Self { listed, classes }
    }

    /// `files` share their name. Keeps all that may have been compiled, in their order.
    pub fn drop_strays(&self, files: &mut Vec<PathBuf>) {
        let mut by_package = BTreeMap::<_, Vec<_>>::new();
        for file in files.iter() {
            let text = text_of(file);
            let rivals = by_package.entry(package_of(&text)).or_default();
            rivals.push((file.clone(), text));
        }
        let groups = by_package.iter();
        let compiled = groups.flat_map(|(package, rivals)| self.compiled(package, rivals));
        let compiled = HashSet::<_>::from_iter(compiled);
        files.retain(|file| compiled.contains(file));
    }

    fn compiled<'r>(&self, package: &Path, rivals: &'r [(PathBuf, String)]) -> Vec<&'r PathBuf> {
        let all = || rivals.iter().map(|(file, _)| file);
        let is_listed =
            |file: &&PathBuf| dunce::canonicalize(file).is_ok_and(|it| self.listed.contains(&it));
        let listed = Vec::from_iter(all().filter(is_listed));
        if !listed.is_empty() {
            return listed;
        }
        let stem = rivals[0]
            .0
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let name = package.join(format!("{stem}.class"));
        let classes = self.classes.get(&*stem).into_iter().flatten();
        let source_of = |path: &PathBuf| {
            let class = ClassFile::parse(&fs::read(path).ok()?).ok()?;
            let best = rivals.iter().max_by_key(|(file, text)| {
                let shared = file.iter().zip(path).take_while(|(a, b)| a == b).count();
                (
                    agreement(&class, text),
                    shared,
                    is_in_usual_place(file, package),
                )
            });
            best.map(|(file, _)| file)
        };
        let sources = classes
            .filter(|it| it.ends_with(&name))
            .filter_map(source_of);
        let usual = all().filter(|file| is_in_usual_place(file, package));
        [sources.collect(), usual.collect()]
            .into_iter()
            .find(|files: &Vec<_>| !files.is_empty())
            .unwrap_or_else(|| all().collect())
    }
}

/// How many of the class's calls stand on the line that it records, and how many of its names and texts are in `source`.
fn agreement(class: &ClassFile, source: &str) -> usize {
    let lines = Vec::from_iter(source.lines());
    let calls = class.calls(|_| true).unwrap_or_default();
    let in_place = calls.iter().filter(|call| {
        let line = call
            .line
            .and_then(|line| lines.get(usize::from(line).checked_sub(1)?));
        let name = match call.callee.name {
            "<init>" => call
                .callee
                .owner
                .rsplit(['/', '$'])
                .next()
                .unwrap_or_default(),
            name => name,
        };
        line.is_some_and(|line| line.contains(name))
    });
    in_place.count()
        + class
            .pool
            .texts()
            .filter(|text| source.contains(text))
            .count()
}

/// As `src/main/java/a/B.java`, where Maven and Gradle look unless they are told otherwise.
fn is_in_usual_place(file: &Path, package: &Path) -> bool {
    let above = file.iter().rev().skip(package.iter().count() + 1);
    let above = Vec::from_iter(above.take(3).filter_map(|it| it.to_str()));
    matches!(
        above[..],
        [
            "java" | "kotlin" | "groovy" | "scala",
            "main" | "test",
            "src"
        ]
    )
}

fn package_of(source: &str) -> PathBuf {
    let mut lines = source.trim_start_matches('\u{feff}').lines();
    let declared = lines.find_map(|line| line.trim_start().strip_prefix("package "));
    let name = declared
        .and_then(|it| it.split(';').next())
        .unwrap_or_default();
    name.trim().split('.').collect()
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// As a path.
pub fn package_of_file(source: &Path) -> PathBuf {
    package_of(&text_of(source))
}
