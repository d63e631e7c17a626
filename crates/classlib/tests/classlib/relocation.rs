//! Moved code, with a real JVM as the judge.

use crate::jdks::{self, run};
use jriffle_classlib::opcode::{ATHROW, IFEQ, NOP, POP, RETURN};
use jriffle_classlib::{ClassFile, Code, Finally, Library, Patch, Pool, Type, write_jar};
use std::fs;

/// Pads every instruction, by amounts that vary switch alignment and widen compact frames.
fn pad(class: &mut ClassFile, method: usize) {
    let Some(code) = class
        .code(method)
        .unwrap()
        .filter(|code| code.bytes.len() < 4000)
    else {
        return;
    };
    let mut patch = Patch {
        entry: vec![NOP; method % 4],
        extra_stack: 1,
        ..Patch::default()
    };
    for instruction in code.instructions().unwrap() {
        let count = if instruction.is_return() {
            65
        } else {
            instruction.offset % 3
        };
        if count > 0 {
            patch.before.insert(instruction.offset, vec![NOP; count]);
        }
    }
    if class.name_of(&class.methods[method]) != "<init>" {
        patch.finally = Some(Finally {
            from: 0,
            code: vec![ATHROW],
        });
    }
    let moved = code.patched(&mut class.pool, &patch).unwrap();
    class.set_code(method, &moved).unwrap();
}

#[test]
fn the_jvm_verifies_and_runs_a_padded_java_util() {
    let folder = tempfile::tempdir().unwrap();
    let all = jdks::all();
    let source = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/classlib/fixtures/LinkAll.java"
    );
    run(all[0]
        .tool("javac")
        .arg("-d")
        .arg(folder.path())
        .arg(source));

    for jdk in all {
        let library = Library::open(&jdk.home).unwrap();
        let mut names = library.class_names().unwrap();
        names.retain(|name| name.starts_with("java/util/"));
        let padded = |name: &String| {
            let mut class = library.class(name).unwrap().unwrap();
            (0..class.methods.len()).for_each(|method| pad(&mut class, method));
            (format!("{name}.class"), class.to_bytes().unwrap())
        };
        let entries: Vec<_> = names.iter().map(padded).collect();
        let (jar, list) = (
            folder.path().join("padded.jar"),
            folder.path().join("names"),
        );
        fs::write(
            &jar,
            write_jar(entries.iter().map(|(name, bytes)| (&name[..], &bytes[..]))).unwrap(),
        )
        .unwrap();
        fs::write(&list, names.join("\n")).unwrap();

        let linked = run(jdk
            .java_booting(&jar)
            .arg("-cp")
            .arg(folder.path())
            .arg("LinkAll")
            .arg(&list));
        assert_eq!(
            linked.trim(),
            names.len().to_string(),
            "JDK {}",
            jdk.feature
        );
    }
}

fn any_pool() -> Pool {
    let library = Library::open(&jdks::all()[0].home).unwrap();
    library.class("java/lang/Object").unwrap().unwrap().pool
}

fn body(bytes: &[u8]) -> Code {
    Code {
        max_stack: 1,
        max_locals: 2,
        bytes: bytes.to_vec(),
        handlers: Vec::new(),
        attributes: Vec::new(),
    }
}

#[test]
fn branches_skip_entry_code_and_reach_code_before_their_target() {
    let code = body(&[IFEQ, 0, 6, IFEQ, 0xFF, 0xFD, RETURN]);
    let patch = Patch {
        entry: vec![NOP],
        before: [(6, vec![POP])].into(),
        ..Patch::default()
    };
    let moved = code.patched(&mut any_pool(), &patch).unwrap();
    assert_eq!(
        moved.bytes,
        [NOP, IFEQ, 0, 6, IFEQ, 0xFF, 0xFD, POP, RETURN]
    );
}

#[test]
fn code_that_outgrows_the_format_is_refused() {
    let code = body(&[IFEQ, 0, 4, NOP, RETURN]);
    for (offset, count, reason) in [(3, 40_000, "32767"), (4, 70_000, "65535")] {
        let patch = Patch {
            before: [(offset, vec![NOP; count])].into(),
            ..Patch::default()
        };
        let error = code
            .patched(&mut any_pool(), &patch)
            .unwrap_err()
            .to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_parameter_cannot_be_loaded_once_its_slot_is_reused_or_dropped() {
    const ISTORE_1: u8 = 60;
    let mut pool = any_pool();
    let parameters = [Type::parse("I").unwrap(), Type::parse("[I").unwrap()];
    let reused = body(&[ISTORE_1, RETURN]);
    assert!(reused.can_load(&pool, &parameters, 1, 0).unwrap());
    assert!(!reused.can_load(&pool, &parameters, 1, 1).unwrap());
    assert!(reused.can_load(&pool, &parameters, 0, 1).unwrap());

    let mut dropped = body(&[NOP, RETURN]);
    let chop_one_at_offset_1 = vec![0, 1, 250, 0, 1];
    dropped.attributes.push(jriffle_classlib::Attribute {
        name: pool.add_utf8("StackMapTable").unwrap(),
        bytes: chop_one_at_offset_1,
    });
    assert!(!dropped.can_load(&pool, &parameters, 1, 1).unwrap());
    assert!(dropped.can_load(&pool, &parameters, 0, 1).unwrap());
}
