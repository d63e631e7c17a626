//! A kind is one module, so no other source may name one.

use std::fs;
use std::path::Path;

use jriffle_kinds::KINDS;

/// The kinds themselves, the stored formats, the patches for particular causes, and what NonDex's names mean.
const MAY_NAME: [&str; 4] = [
    "crates/kinds",
    "crates/model",
    "crates/repair/src/strategy",
    "plugins/common/src/dev/jriffle/plugin/NonDex.java",
];
/// Here the word means something else.
const OTHER_MEANINGS: [(&str, &str); 2] = [
    ("crates/secrets/src/lib.rs", "environment"),
    ("crates/cli/src/values.rs", "random"),
];

#[test]
fn no_other_source_names_a_kind() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let walk = |folder| walkdir::WalkDir::new(root.join(folder));
    let (mut read, mut named) = (0, Vec::new());
    for file in ["crates", "plugins"].into_iter().flat_map(walk) {
        let file = file.unwrap().into_path();
        let path = file.strip_prefix(root).unwrap();
        let is_source = (path.extension()).is_some_and(|it| {
            ["rs", "java", "js", "css", "html"]
                .iter()
                .any(|known| it == *known)
        });
        let is_test = path
            .iter()
            .any(|it| it == "tests" || it == "tests.rs" || it == "target");
        if !is_source || is_test || MAY_NAME.iter().any(|it| path.starts_with(it)) {
            continue;
        }
        read += 1;
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for word in KINDS.iter().flat_map(|kind| [kind.name.0, kind.verdict]) {
            let is_other =
                (OTHER_MEANINGS.iter()).any(|it| path == Path::new(it.0) && word == it.1);
            if code.contains(&format!("\"{word}\"")) && !is_other {
                named.push(format!("{} names {word}", path.display()));
            }
        }
    }
    assert!(read > 100, "only {read} sources were found");
    assert_eq!(named, [""; 0]);
}
