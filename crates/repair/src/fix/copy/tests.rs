use std::path::Path;
use std::process::Command;

use super::*;

/// Runs `script` in `folder`, and gives what it prints.
fn sh(folder: &Path, script: &str) -> String {
    let script =
        format!("git() {{ command git -c user.name=a -c user.email=a@b.c \"$@\"; }}\n{script}");
    let output = Command::new("sh")
        .args(["-ec", &script])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn project(folder: &Path) -> Project {
    Project {
        folder: folder.into(),
        command: vec!["sh".into()],
        filter: Vec::new(),
        include: Vec::new(),
        exclude: Vec::new(),
        timeout: None,
        deadline: None,
        options: Default::default(),
        jobs: 1,
        inputs: Vec::new(),
        logs: folder.join(".jriffle/logs"),
        footprints_of: None,
    }
}

fn copy_of(folder: &Path) -> (Copy, Files) {
    let project = project(folder);
    let files = Files::of(&project).unwrap();
    (Copy::of(&project, &files).unwrap(), files)
}

#[test]
fn ignored_folders_are_copied_only_if_they_are_named_or_asked_for() {
    let top = tempfile::tempdir().unwrap();
    sh(
        top.path(),
        "git init -q; mkdir -p golden app/target app/dumps app/fixtures app/src/dumps
         printf 'dumps/\\nfixtures\\n*.local\\n' > .gitignore
         cd app; echo '<dir>${basedir}/fixtures</dir>' > pom.xml
         touch ../golden/a target/b dumps/c fixtures/d src/dumps/e f.local",
    );
    let (mut copy, files) = copy_of(&top.path().join("app"));
    let listing = |copy: &Copy| {
        sh(
            &copy.project.folder,
            "find . ../golden -type f | LC_ALL=C sort | xargs",
        )
    };
    let lean = "../golden/a ./f.local ./fixtures/d ./pom.xml ./src/dumps/e\n";
    assert_eq!(listing(&copy), lean);
    assert!(copy.complete(&files).unwrap());
    assert_eq!(
        listing(&copy),
        lean.replace("./f.local", "./dumps/c ./f.local")
    );
    assert!(!copy.complete(&files).unwrap());
}

#[test]
fn nothing_that_is_written_in_the_copy_reaches_the_users_files() {
    let top = tempfile::tempdir().unwrap();
    sh(
        top.path(),
        r#"mkdir outside main; echo old > outside/a; ln -s ../outside outside/loop
           cd main; git init -q; git commit -q --allow-empty -m first; git worktree add -q ../app; cd ../app
           mkdir data; echo old > data/a; ln data/a twin; echo "$(pwd -P)/data/a" > path.txt
           ln -s "$PWD/data" absolute; ln -s ../outside beside; ln -s "$PWD/data/new" dangling; ln -s .. up"#,
    );
    let state = || sh(top.path(), "find . -type f -exec cksum {} + | sort");
    let before = state();
    let (copy, _) = copy_of(&top.path().join("app"));
    let printed = sh(
        &copy.project.folder,
        r#"cat beside/a; for file in absolute/a beside/a dangling up/b "$(cat path.txt)"; do echo new >> "$file"; done
           cat twin; git add -A; git commit -qm second; git log --format=%s"#,
    );
    assert_eq!(printed, "old\nold\nnew\nnew\nsecond\nfirst\n");
    assert_eq!(state(), before);
}

/// A folder that has gone stands in for one without permission, which root could read.
#[test]
fn an_unreadable_folder_is_named_with_the_cause() {
    let top = tempfile::tempdir().unwrap();
    let project = project(&top.path().join("app"));
    sh(top.path(), "mkdir app");
    let files = Files::of(&project).unwrap();
    sh(top.path(), "rmdir app");
    let error = Copy::of(&project, &files).err().unwrap().to_string();
    let expected = format!("cannot read {}: No such file", files.top.display());
    assert!(error.starts_with(&expected), "{error}");
}

#[test]
fn a_snapshot_changes_with_any_input_but_the_patched_files() {
    let top = tempfile::tempdir().unwrap();
    sh(
        top.path(),
        "mkdir src target; touch pom.xml src/A.java src/b.txt",
    );
    let digest_after = |script| {
        sh(top.path(), script);
        let snapshot = Files::of(&project(top.path())).unwrap().snapshot();
        snapshot.digest_without([&"src/A.java".to_owned()])
    };
    let first = digest_after("");
    assert_eq!(
        digest_after("echo x | tee src/A.java target/c fix.log"),
        first
    );
    assert_ne!(digest_after("echo x > src/b.txt"), first);
}
