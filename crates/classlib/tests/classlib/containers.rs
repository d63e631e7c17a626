//! Each kind of container, against an independent reader or the JDK's own word.

use crate::jdks::{self, Jdk, run};
use jriffle_classlib::{Error, Library, library_files};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

#[test]
fn the_release_is_the_one_that_java_reports() {
    for jdk in jdks::all() {
        let output = jdk
            .tool("java")
            .args(["-XshowSettings:properties", "-version"])
            .output()
            .unwrap();
        let settings = String::from_utf8_lossy(&output.stderr);
        let reported = settings
            .lines()
            .find_map(|line| line.trim().strip_prefix("java.runtime.version = "));
        for file in library_files(&jdk.home) {
            let release = Library::open(&file).unwrap().release().unwrap();
            assert_eq!(Some(&release.runtime_version[..]), reported);
            assert_eq!(release.feature, jdk.feature);
        }
    }
}

#[test]
fn jars_and_jmods_read_as_the_zip_crate_reads_them() {
    let files = jdks::all()
        .into_iter()
        .flat_map(|jdk| library_files(&jdk.home));
    for file in files.filter(|file| file.extension().is_some()) {
        let library = Library::open(&file).unwrap();
        let mut zip = zip::ZipArchive::new(File::open(&file).unwrap()).unwrap();
        let prefix = if file.ends_with("rt.jar") {
            ""
        } else {
            "classes/"
        };
        let names = library.class_names().unwrap();
        assert_eq!(
            names.len(),
            zip.file_names()
                .filter(|name| name.ends_with(".class"))
                .count()
        );
        for name in names.iter().step_by(50) {
            let mut expected = Vec::new();
            zip.by_name(&format!("{prefix}{name}.class"))
                .unwrap()
                .read_to_end(&mut expected)
                .unwrap();
            assert!(
                library.class_bytes(name).unwrap() == Some(expected),
                "{name}"
            );
        }
    }
}

#[test]
fn absent_classes_are_absent() {
    for file in jdks::all()
        .into_iter()
        .flat_map(|jdk| library_files(&jdk.home))
    {
        let library = Library::open(&file).unwrap();
        for number in 0..1000 {
            assert!(
                !library
                    .has_class(&format!("java/util/Absent{number}"))
                    .unwrap()
            );
        }
    }
}

fn jlink(jdk: &Jdk, level: u8, folder: &Path) -> Library {
    let home = folder.join(level.to_string());
    run(jdk
        .tool("jlink")
        .args([
            "--add-modules=java.base",
            &format!("--compress={level}"),
            "--output",
        ])
        .arg(&home));
    Library::open(&home).unwrap()
}

#[test]
fn zipped_images_are_read_and_string_sharing_is_named() {
    let jdk = jdks::all()
        .into_iter()
        .find(|jdk| jdk.feature > 8)
        .expect("this test needs a JDK after 8");
    let folder = tempfile::tempdir().unwrap();
    let (plain, zipped) = (
        Library::open(&jdk.home).unwrap(),
        jlink(&jdk, 2, folder.path()),
    );
    for name in ["java/lang/Object", "java/util/HashMap"] {
        assert!(
            zipped.class_bytes(name).unwrap().unwrap() == plain.class_bytes(name).unwrap().unwrap()
        );
    }
    let error = jlink(&jdk, 1, folder.path()).release().unwrap_err();
    assert!(matches!(error, Error::Unsupported { .. }), "{error}");
    assert!(error.to_string().contains("--compress=1"), "{error}");
}

#[test]
fn a_truncated_library_is_damaged_wherever_it_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut");
    for file in library_files(&jdks::all()[0].home)
        .into_iter()
        .chain(library_files(&jdks::all().pop().unwrap().home))
    {
        let length = fs::copy(&file, &cut).unwrap();
        // The last eight bytes of an image belong to no resource.
        for keep in [length - 9, length / 2, 100, 5] {
            File::options()
                .write(true)
                .open(&cut)
                .unwrap()
                .set_len(keep)
                .unwrap();
            let error = Library::open(&cut)
                .err()
                .unwrap_or_else(|| panic!("{} opens when cut to {keep}", file.display()));
            assert!(
                matches!(error, Error::Damaged { .. }),
                "{} cut to {keep}: {error}",
                file.display()
            );
        }
    }
}
