//! What is not edited is written back byte for byte.

use crate::jdks;
use jriffle_classlib::{ClassFile, Library, Patch};

#[test]
fn every_class_of_every_jdk() {
    for jdk in jdks::all() {
        let library = Library::open(&jdk.home).unwrap();
        let names = library.class_names().unwrap();
        assert!(
            names.len() > 5000,
            "JDK {} has only {} classes",
            jdk.feature,
            names.len()
        );
        for name in names {
            let bytes = library.class_bytes(&name).unwrap().unwrap();
            let mut class = ClassFile::parse(&bytes).unwrap();
            assert!(
                class.to_bytes().unwrap() == bytes,
                "JDK {}: {name}",
                jdk.feature
            );

            // An empty patch decodes and encodes every instruction, frame and table.
            if name.starts_with("java/") {
                for method in 0..class.methods.len() {
                    if let Some(code) = class.code(method).unwrap() {
                        let moved = code.patched(&mut class.pool, &Patch::default()).unwrap();
                        class.set_code(method, &moved).unwrap();
                    }
                }
                assert!(
                    class.to_bytes().unwrap() == bytes,
                    "JDK {}: {name}, patched",
                    jdk.feature
                );
            }
        }
    }
}

#[test]
fn a_class_version_from_the_future() {
    let library = Library::open(&jdks::all()[0].home).unwrap();
    let mut bytes = library.class_bytes("java/util/HashMap").unwrap().unwrap();
    bytes[7] = 99;
    let class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(class.major_version, 99);
    assert!(class.to_bytes().unwrap() == bytes);
}
