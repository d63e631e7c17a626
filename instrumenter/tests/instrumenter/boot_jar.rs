//! The embedded catalogue and runtime on real JDKs.

use crate::jdks::{self, run};
use jriffle_classlib::library_files;
use jriffle_instrumenter::{Options, catalogue, identify, instrument};
use std::fs;

#[test]
fn every_form_of_a_jdk_gives_the_same_jar_and_it_boots() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.jar");
    for jdk in jdks::all() {
        let summary = instrument(&jdk.home, &out, &Options::default()).unwrap();
        assert_eq!(summary.jdk, identify(&jdk.home).unwrap());
        assert_eq!(summary.jdk.feature, jdk.feature);
        assert_eq!(summary.apis, catalogue().apis(Some(jdk.feature)).len());
        let expected = fs::read(&out).unwrap();

        let mut inputs = library_files(&jdk.home);
        let jmod = inputs.iter().find(|file| file.ends_with("java.base.jmod"));
        inputs.extend(jmod.map(|jmod| jmod.parent().unwrap().to_owned()));
        for input in inputs {
            instrument(&input, &out, &Options::default()).unwrap();
            assert!(fs::read(&out).unwrap() == expected, "{}", input.display());
        }
        run(jdk.java_booting(&out).arg("-version"));
    }
}
