//! Inputs and outputs that are refused, with nothing damaged.

use crate::fixture::{Home, LIBRARY, RULES, instrument, jar};
use jriffle_classlib::Library;
use jriffle_instrumenter::Options;
use std::fs;
use std::path::Path;

/// Expects an error with `reason` that names `culprit`, and that `out` is as it was.
fn refused(input: &Path, out: &Path, culprit: &Path, reason: &str) {
    let before = fs::read(out).ok();
    let error = instrument(RULES, input, out, &Options::default()).unwrap_err();
    let message = error.to_string();
    assert!(
        message.contains(reason) && message.contains(culprit.to_str().unwrap()),
        "{message}"
    );
    assert!(error.help().is_some());
    assert!(fs::read(out).ok() == before, "{} changed", out.display());
}

#[test]
fn bad_inputs() {
    let home = Home::new(&LIBRARY);
    home.instrument(RULES).unwrap();
    let stock = jar(&LIBRARY);

    let mut flipped = stock.clone();
    flipped[stock
        .windows(6)
        .position(|window| window == b"secret")
        .unwrap()] ^= 1;
    let mut application = LIBRARY.clone();
    application.retain(|name, _| name.starts_with("app/"));
    let mut merged = LIBRARY.clone();
    merged.insert(
        "app/Hooks".into(),
        Library::open(&home.out)
            .unwrap()
            .class_bytes("app/Hooks")
            .unwrap()
            .unwrap(),
    );

    let input = home.folder.path().join("input.jar");
    refused(&input, &home.out, &input, "cannot read");
    for (bytes, reason) in [
        (Vec::new(), "it is empty"),
        (
            b"plain text".to_vec(),
            "not a jar, a jmod or a modules image",
        ),
        (stock[..stock.len() / 2].to_vec(), "truncated or damaged"),
        (flipped, "app/Subject.class: its checksum is wrong"),
        (jar(&application), "no java.lang.Object"),
        (fs::read(&home.out).unwrap(), "already instrumented"),
        (jar(&merged), "already instrumented"),
    ] {
        fs::write(&input, bytes).unwrap();
        refused(&input, &home.out, &input, reason);
    }
    let empty = tempfile::tempdir().unwrap();
    refused(
        empty.path(),
        &home.out,
        empty.path(),
        "holds no lib/modules",
    );
}

#[test]
fn an_output_that_is_the_input_under_any_name() {
    let home = Home::new(&LIBRARY);
    let folder = home.folder.path();
    let mut names = vec![
        home.rt_jar.clone(),
        folder.join("lib/../lib/rt.jar"),
        folder.join("hard.jar"),
    ];
    fs::hard_link(&home.rt_jar, folder.join("hard.jar")).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&home.rt_jar, folder.join("soft.jar")).unwrap();
        names.push(folder.join("soft.jar"));
    }
    for out in &names {
        refused(&home.rt_jar, out, out, "is the input");
        refused(folder, out, out, "is the input");
    }
}

#[test]
fn an_output_that_is_another_jdks_library() {
    let (home, other) = (Home::new(&LIBRARY), Home::new(&LIBRARY));
    refused(
        &home.rt_jar,
        &other.rt_jar,
        &other.rt_jar,
        "is a JDK's class library",
    );
}

#[test]
fn unwritable_outputs() {
    let home = Home::new(&LIBRARY);
    let folder = home.folder.path();
    fs::write(&home.out, "keep").unwrap();
    let mut permissions = fs::metadata(&home.out).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&home.out, permissions).unwrap();

    for out in [
        folder.join("absent/out.jar"),
        home.rt_jar.join("out.jar"),
        folder.join("lib"),
        home.out.clone(),
    ] {
        refused(&home.rt_jar, &out, &out, "cannot write");
    }
    assert_eq!(
        fs::read_dir(folder).unwrap().count(),
        2,
        "a temporary file was left"
    );
}
