//! Licence checks, which take our results for source files that lack a header.

use std::fs;
use std::path::Path;

/// What to tell a user whose build, by its `log`, has such a check. `logs` lies in the results folder.
pub fn licence_note(project: &Path, logs: &Path, log: &Path) -> Option<String> {
    let results = logs.strip_prefix(project).ok()?.iter().next()?.to_str()?;
    let mentions = |file: &Path, words: &[&str]| {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        words.iter().any(|word| text.contains(word))
    };
    let is_known = |files: &[&str]| {
        files
            .iter()
            .any(|file| mentions(&project.join(file), &[results]))
    };
    if ["target", "build"].contains(&results)
        || is_known(&["pom.xml", "build.gradle", "build.gradle.kts"])
    {
        None
    } else if mentions(log, &["--- apache-rat", "Task :rat"]) && !is_known(&[".gitignore"]) {
        Some(format!(
            "Apache RAT will reject jriffle's results in your next build. Add the line `{results}/` to the project's .gitignore, which RAT reads."
        ))
    } else if mentions(log, &["--- license-maven-plugin:", "--- license:"]) {
        Some(format!(
            "The build's licence check may reject jriffle's results. Add `<exclude>{results}/**</exclude>` to its excludes, or pass `--out target/jriffle`."
        ))
    } else {
        None
    }
}
