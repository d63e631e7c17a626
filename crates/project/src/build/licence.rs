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
    } else if runs_rat_blindly(log) && !is_known(&[".gitignore"]) {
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

/// From 0.16 on, RAT's Maven plugin also reads the .gitignore in the results folder.
fn runs_rat_blindly(log: &Path) -> bool {
    let bytes = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let minor = |line: &str| -> Option<u32> {
        let version = line.split_once("--- apache-rat")?.1.split_once(":0.")?.1;
        version.split(['.', ':']).next()?.parse().ok()
    };
    text.contains("Task :rat") || text.lines().filter_map(minor).any(|minor| minor < 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_rat_that_would_reject_the_results_gets_a_note() {
        let project = tempfile::tempdir().unwrap();
        let (logs, log) = (
            project.path().join(".jriffle/logs"),
            project.path().join("stock.log"),
        );
        for (plugin, has_note) in [
            ("apache-rat-plugin:0.13", true),
            ("apache-rat:0.16.1", false),
        ] {
            fs::write(
                &log,
                format!("[INFO] --- {plugin}:check (default) @ app ---"),
            )
            .unwrap();
            assert_eq!(
                licence_note(project.path(), &logs, &log).is_some(),
                has_note
            );
        }
    }
}
