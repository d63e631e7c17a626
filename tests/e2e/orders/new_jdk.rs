//! A JDK that has gained methods which walk a HashMap's table themselves.

use std::fs;
use std::process::Command;

use jriffle_classlib::{Library, write_jar};

use super::pair;
use crate::support::{Run, instrument, jdks, temp_dir};

const NEW_METHODS: &str = "
    private void putHashMapEntries(HashMap<? extends K, ? extends V> source, boolean evict) {
        for (Node<? extends K, ? extends V> head : source.table)
            for (Node<? extends K, ? extends V> node = head; node != null; node = node.next)
                putVal(node.hash, node.key, node.value, false, evict);
    }
    K firstKey() {
        for (Node<K, V> head : table) if (head != null) return head.key;
        return null;
    }";
const SHORT_CUT: &str = "
    if (m.getClass() == HashMap.class && !m.isEmpty()) {
        putHashMapEntries((HashMap<? extends K, ? extends V>) m, evict);
        return;
    }";

#[test]
fn a_known_walk_is_shuffled_and_an_unknown_one_is_named() {
    let jdk = jdks()
        .iter()
        .rfind(|jdk| jdk.feature > 8 && jdk.home.join("lib/src.zip").is_file());
    let jdk = jdk.expect("this test needs a JDK after 8 that has lib/src.zip");
    let folder = temp_dir();
    let path = |name: &str| folder.path().join(name);
    let source = "java.base/java/util/HashMap.java";
    let tool = |name| {
        let mut tool = Command::new(jdk.tool(name));
        tool.current_dir(&folder).arg("-J-XX:TieredStopAtLevel=1");
        tool
    };
    tool("jar")
        .arg("xf")
        .arg(jdk.home.join("lib/src.zip"))
        .arg(source)
        .succeeds();
    let mut text = fs::read_to_string(path(source)).unwrap();
    let method = text.find("final void putMapEntries(").unwrap();
    text.insert_str(method + text[method..].find('{').unwrap() + 1, SHORT_CUT);
    text.insert_str(method, NEW_METHODS);
    fs::write(path(source), text).unwrap();
    tool("javac")
        .args(["--patch-module=java.base=java.base", "-d", "out", source])
        .succeeds();

    let stock = Library::open(&jdk.home).unwrap();
    let entry = |name: String| {
        let changed = fs::read(path(&format!("out/{name}.class")));
        let bytes = changed.unwrap_or_else(|_| stock.class_bytes(&name).unwrap().unwrap());
        (format!("{name}.class"), bytes)
    };
    let entries: Vec<_> = stock
        .class_names()
        .unwrap()
        .into_iter()
        .map(entry)
        .collect();
    let jar = write_jar(
        entries
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice())),
    );
    fs::write(path("library.jar"), jar.unwrap()).unwrap();

    let said = instrument()
        .args([path("library.jar"), path("boot.jar")])
        .exits(0)
        .stderr;
    assert!(
        said.contains("does not know: java.util.HashMap#firstKey\n"),
        "{said}"
    );
    let mut java = jdk.java();
    java.current_dir(&folder).args([
        "--patch-module=java.base=boot.jar",
        "-Djriffle.id=reverse-1",
    ]);
    assert_eq!(pair(java, "copy"), "[3, 2, 1] [3, 2, 1]");
}

#[test]
fn every_walk_of_a_supported_jdk_is_known() {
    let folder = temp_dir();
    for jdk in jdks() {
        let finished = instrument()
            .arg(&jdk.home)
            .arg(folder.path().join("boot.jar"))
            .exits(0);
        assert_eq!(finished.stderr, "");
    }
}
