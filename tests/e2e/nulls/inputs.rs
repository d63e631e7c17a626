//! Inputs that are incomplete, damaged or very large.

use std::fs;

use super::*;

#[test]
fn missing_duplicate_and_damaged_classes_are_named() {
    let scratch = temp_dir();
    let folder = scratch.path().join("a b/é");
    fs::create_dir_all(&folder).unwrap();
    for name in ["One.class", "Two.class"] {
        fs::copy(cases().join("app/Unchecked.class"), folder.join(name)).unwrap();
    }
    fs::write(folder.join("cut.jar"), "PK").unwrap();
    let report = found(&mut nulls(&folder), 1);
    assert!(list(&report["missing"]).contains(&json!("lib.Repo")));
    assert!(text(&report["duplicates"][0]["ignored"]).ends_with("Two.class"));
    assert!(text(&report["problems"][0]["origin"]).ends_with("cut.jar"));
    assert!(
        list(&report["sites"])
            .iter()
            .all(|site| text(&site["callee"]).starts_with("java."))
    );
    let no_site = nulls(&folder).args(["--min-confidence", "1"]).exits(2);
    assert!(no_site.stderr.contains("could not be read"), "{no_site:?}");
    let printed = nulls(&folder).exits(1);
    assert!(
        printed.stdout.ends_with("duplicate: 1, damaged: 1\n"),
        "{printed:?}"
    );
    assert!(
        ["cut.jar", "Two.class", "lib.Repo"]
            .iter()
            .all(|name| printed.stderr.contains(name)),
        "{printed:?}"
    );

    assert!(
        nulls(&folder.join("cut.jar"))
            .exits(2)
            .stderr
            .contains("cut.jar")
    );
    assert!(
        nulls(&folder.join("absent"))
            .exits(2)
            .stderr
            .contains("absent")
    );
    assert!(
        nulls(&folder)
            .args(["--package", "ap"])
            .exits(2)
            .stderr
            .contains("no class in ap")
    );
}

#[test]
fn no_change_of_one_byte_stops_the_analysis() {
    let scratch = temp_dir();
    let class = fs::read(cases().join("app/Unchecked.class")).unwrap();
    let name = class
        .windows(13)
        .position(|bytes| bytes == b"app/Unchecked")
        .unwrap();
    let mut entries = Vec::new();
    for (at, flip) in (0..class.len())
        .flat_map(|at| [(at, 1), (at, 0x90)])
        .filter(|(at, _)| at % 2 == 0 || *at > class.len() / 2)
    {
        let mut changed = class.clone();
        // Or all but the first would be set aside as duplicates.
        changed[name..][..13].copy_from_slice(format!("app/{:09}", entries.len()).as_bytes());
        changed[at] ^= flip;
        entries.push((format!("{}.class", entries.len()), changed));
    }
    for (name, bytes) in &entries {
        fs::write(scratch.path().join(name), bytes).unwrap();
    }
    let report = found(nulls(scratch.path()).arg(cases()).args(["--top", "0"]), 1);
    assert!(report["classes"].as_u64().unwrap() > 1000);
    assert!(
        list(&report["problems"])
            .iter()
            .any(|it| text(&it["problem"]).contains("operand stack"))
    );
}

#[test]
fn a_long_method_and_a_long_chain_are_followed_to_their_ends() {
    let scratch = temp_dir();
    let chain: String = (0..1000)
        .map(|at| format!("static String m{at}() {{ return m{}(); }}\n", at + 1))
        .collect();
    let uses: String = (0..300).map(|at| format!("m{at}().length();\n")).collect();
    let source = format!(
        "class Long {{ {chain} static String m1000() {{ return null; }} void all() {{ {uses} }} }}"
    );
    compile_source(scratch.path(), &source, &[]);
    let report = found(&mut nulls(scratch.path()), 1);
    assert_eq!(
        [
            list(&report["nullable"]).len(),
            list(&report["sites"]).len()
        ],
        [1001, 300]
    );
    assert!(
        list(&report["sites"])
            .iter()
            .all(|site| site["null_from"]["method"] == "m1000")
    );
}
