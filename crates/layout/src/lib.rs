//! Where a project keeps its sources, and where its build writes.

use std::path::Path;

/// The folder to which the source files in results are relative.
pub fn repository_of(project: &Path) -> &Path {
    let mut above = project.ancestors();
    above
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(project)
}

/// `path` from `repository`, with `/`.
pub fn name_in(repository: &Path, path: &Path) -> Option<String> {
    let inside = path.strip_prefix(repository).ok()?;
    Some(inside.to_string_lossy().replace('\\', "/"))
}

pub fn is_under_src(relative: &Path) -> bool {
    relative.iter().any(|name| name == "src")
}

/// A package or a module may be called `build` or `target` too.
pub fn is_build_output(path: &Path) -> bool {
    let beside = |file: &str| path.with_file_name(file).exists();
    let holds = |folder: &str| path.join(folder).exists();
    // A subproject of Gradle needs no script of its own, and other tools have scripts of other names.
    let has_results = || {
        beside("src")
            && ["classes", "test-classes", "test-results"]
                .into_iter()
                .any(holds)
    };
    match path.file_name().and_then(|name| name.to_str()) {
        Some("target" | "build") if path.is_file() => false,
        Some("target") => beside("pom.xml") || has_results(),
        Some("build") => {
            beside("build.gradle")
                || beside("build.gradle.kts")
                || holds("tmp/compileJava")
                || has_results()
        }
        _ => false,
    }
}

/// How many output folders lie between `top` and `file`. With two, it belongs to a build that a test has run.
pub fn output_folders(file: &Path, top: &Path) -> usize {
    let inside = file.ancestors().take_while(|above| *above != top);
    inside.filter(|above| is_build_output(above)).count()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_is_output_by_what_is_around_it_and_in_it() {
        for (script, file, expected) in [
            ("pom.xml", "target/a", 1),
            ("pom.xml", "build/checkstyle.xml", 0),
            ("pom.xml", "src/main/java/build/classes/A.java", 0),
            ("build.gradle.kts", "build/a", 1),
            ("build.gradle", "target/a", 0),
            ("build.xml", "build/classes/A.class", 1),
            ("README", "build/test-results/TEST-a.xml", 1),
            ("pom.xml", "target/it/build/tmp/compileJava/a", 2),
        ] {
            let top = tempfile::tempdir().unwrap();
            for path in [script, "src/a", file].map(|it| top.path().join(it)) {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, "").unwrap();
            }
            let found = output_folders(&top.path().join(file), top.path());
            assert_eq!(found, expected, "{file} beside {script}");
        }
    }
}
