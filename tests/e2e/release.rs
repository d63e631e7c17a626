//! The bundle for Maven Central, made of what `scripts/package` builds and signed with a throwaway key.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::package::repository;
use crate::support::{Run, newest, temp_dir};

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_central_bundle_is_complete_and_signed() {
    let folder = temp_dir();
    let shell = |script: &str| {
        let mut bash = Command::new("bash");
        bash.args(["-ec", script])
            .current_dir(&folder)
            .env("GNUPGHOME", folder.path());
        bash
    };
    let key = shell(
        "trap 'gpgconf --kill gpg-agent' EXIT
         gpg --batch --passphrase '' --quick-generate-key throwaway ed25519 sign
         gpg --armor --export-secret-keys",
    )
    .succeeds();
    let bundle = |key: &str| {
        let mut script =
            Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/central-bundle"));
        script.arg(repository().parent().unwrap()).envs([
            ("PROJECT_URL", "https://example.invalid/p"),
            ("SCM_URL", "https://example.invalid/p.git"),
            ("DEVELOPER_NAME", "A & B"),
            ("DEVELOPER_EMAIL", "a@example.invalid"),
            ("SIGNING_KEY", key),
        ]);
        script
    };
    assert!(
        bundle("")
            .exits(2)
            .stderr
            .contains("SIGNING_KEY is not set")
    );
    let zip = bundle(&key).succeeds();
    Command::new(newest().tool("jar"))
        .args(["xf", zip.trim_end()])
        .current_dir(&folder)
        .succeeds();

    let checked = shell(
        r#"for file in dev/jriffle/*/*/*.{pom,jar,exe}; do
             gpg --no-autostart --verify "$file.asc" "$file"
             echo "$(<"$file.md5")  $file" | md5sum --check --quiet
             echo "$(<"$file.sha1")  $file" | sha1sum --check
           done"#,
    )
    .succeeds();
    // Five POMs, three jars with their sources and Javadoc, and one binary.
    assert_eq!(checked.lines().count(), 15, "{checked}");
    let files = WalkDir::new(folder.path().join("dev"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), 4 * 15);
    for pom in files
        .iter()
        .filter(|path| path.extension().is_some_and(|e| e == "pom"))
    {
        let text = fs::read_to_string(pom).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        for element in [
            "name",
            "description",
            "url",
            "licenses",
            "developers",
            "scm",
        ] {
            let found = document
                .root_element()
                .children()
                .filter(|child| child.has_tag_name(element));
            assert_eq!(found.count(), 1, "{element} in {pom:?}");
        }
    }
}
