//! Damaged input gives an error: no panic, no hang, no large allocation.

use crate::jdks;
use crate::mutate::fuzz;
use flate2::{Compression, write::ZlibEncoder};
use jriffle_classlib::{ClassFile, Finally, Library, Malformed, Patch, Signature, Type};
use std::fs;
use std::io::{Cursor, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const PAYLOAD: &[u8] = b"stands in for a class, a class, a class";

fn edit_every_method(bytes: &[u8]) -> Result<(), Malformed> {
    let mut class = ClassFile::parse(bytes)?;
    assert!(
        class.to_bytes()? == bytes,
        "an accepted class must round-trip"
    );
    let _ = (class.uses(), class.string_constant("serialVersionUID"));
    for method in 0..class.methods.len() {
        let _ = class.annotations(&class.methods[method]);
        let Some(code) = class.code(method)? else {
            continue;
        };
        let parameters = Signature::parse(class.descriptor_of(&class.methods[method]))?.parameters;
        for index in 0..parameters.len() {
            code.can_load(&class.pool, &parameters, index, code.bytes.len() - 1)?;
        }
        code.constructor_call(&class.pool)?;
        let before = code
            .instructions()?
            .iter()
            .step_by(3)
            .map(|old| (old.offset, vec![0]))
            .collect();
        let patch = Patch {
            entry: vec![0],
            before,
            finally: Some(Finally {
                from: 0,
                code: vec![0],
            }),
            ..Patch::default()
        };
        let moved = code.patched(&mut class.pool, &patch)?;
        class.set_code(method, &moved)?;
    }
    class.to_bytes().map(drop)
}

#[test]
fn classes() {
    let library = Library::open(&jdks::all().pop().unwrap().home).unwrap();
    // Between them: both kinds of switch, handlers and most kinds of frame.
    for name in [
        "java/io/StreamTokenizer",
        "java/util/Properties$LineReader",
        "java/text/PatternEntry$Parser",
        "java/util/TimerThread",
    ] {
        fuzz(
            &library.class_bytes(name).unwrap().unwrap(),
            1500,
            |bytes| edit_every_method(bytes).is_ok(),
        );
    }
}

#[test]
fn descriptors() {
    fuzz("(I[[JLé/b;D)[La;".as_bytes(), 3000, |bytes| {
        let parsed = Signature::parse(&String::from_utf8_lossy(bytes));
        for parameter in parsed.iter().flat_map(|signature| &signature.parameters) {
            assert_eq!(Type::parse(parameter.descriptor()).as_ref(), Ok(parameter));
            assert!(!parameter.to_string().is_empty());
        }
        parsed.is_ok()
    });
}

/// Fuzzes a container that holds `PAYLOAD` as the class `a/B`.
fn fuzz_container(seed: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(seed, 2000, |bytes| {
        fs::write(&file, bytes).unwrap();
        Library::open(file.path()).is_ok_and(|library| {
            let _ = (library.class_names(), library.release());
            library
                .class_bytes("a/B")
                .is_ok_and(|read| read.as_deref() == Some(PAYLOAD))
        })
    });
}

#[test]
fn jars_and_jmods() {
    for (header, entry, method) in [
        (&b""[..], "a/B.class", CompressionMethod::Stored),
        (
            b"JM\x01\x00",
            "classes/a/B.class",
            CompressionMethod::Deflated,
        ),
    ] {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(
            entry,
            SimpleFileOptions::default().compression_method(method),
        )
        .unwrap();
        zip.write_all(PAYLOAD).unwrap();
        fuzz_container(&[header, &zip.finish().unwrap().into_inner()].concat());
    }
}

/// An image with one resource, small enough for damage to land in every field.
fn image(big_endian: bool, zipped: bool) -> Vec<u8> {
    let word = |value: u32| {
        if big_endian {
            value.to_be_bytes()
        } else {
            value.to_le_bytes()
        }
    };
    let long = |value: u64| {
        if big_endian {
            value.to_be_bytes()
        } else {
            value.to_le_bytes()
        }
    };
    let strings = b"\0java.base\0a\0B\0class\0zip\0";
    let mut stored = PAYLOAD.to_vec();
    if zipped {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(PAYLOAD).unwrap();
        let data = encoder.finish().unwrap();
        let sizes = [long(data.len() as u64), long(PAYLOAD.len() as u64)].concat();
        stored = [
            &word(0xCAFE_FAFA)[..],
            &sizes,
            &word(21),
            &word(0),
            &[1],
            &data,
        ]
        .concat();
    }
    let compressed_size = if zipped { stored.len() as u8 } else { 0 };
    let attributes = [
        (1, 1),
        (2, 11),
        (3, 13),
        (4, 15),
        (6, compressed_size),
        (7, PAYLOAD.len() as u8),
        (0, 0),
    ];
    let location = attributes.map(|(kind, value)| [kind << 3, value]).concat();
    let header = [
        0xCAFE_DADA,
        1 << 16,
        0,
        1,
        1,
        location.len() as u32,
        strings.len() as u32,
    ];
    let tables = [word(u32::MAX), word(0)].concat();
    [
        &header.map(word).concat()[..],
        &tables,
        &location,
        strings,
        &stored,
    ]
    .concat()
}

#[test]
fn images() {
    for (big_endian, zipped) in [(false, false), (false, true), (true, true)] {
        fuzz_container(&image(big_endian, zipped));
    }
}
