//! Puts the hooks of the agent's footprints into a program's classes, and into the JDK's that open files.

use std::collections::HashMap;

use jriffle_classlib::opcode::{ASTORE, ATHROW, GETSTATIC, LDC_W, PUTSTATIC};
use jriffle_classlib::{ClassFile, Finally, Instruction, Malformed, Patch, access};

use crate::classes::dotted;
use crate::hook_call::{call, with_index};

const CODE_HOOKS: &str = "dev/jriffle/agent/footprint/CodeHooks";
const FILE_HOOKS: &str = "dev/jriffle/agent/footprint/FileHooks";
const ALOAD_0: u8 = 42;
const ASTORE_0: u8 = 75;

/// A method, the start of its descriptor, its hook, and the parameters that this takes.
const OPENERS: [(&str, &str, &str, &[u8]); 8] = [
    ("<init>", "(Ljava/io/File;)", "reading", &[1]),
    ("<init>", "(Ljava/io/File;Z)", "writing", &[1]),
    (
        "<init>",
        "(Ljava/io/File;Ljava/lang/String;)",
        "opening",
        &[1, 2],
    ),
    (
        "getInputStream",
        "(Ljava/util/zip/ZipEntry;)",
        "reading",
        &[1],
    ),
    (
        "newByteChannel",
        "(Ljava/nio/file/Path;Ljava/util/Set;",
        "opening",
        &[1, 2],
    ),
    (
        "newFileChannel",
        "(Ljava/nio/file/Path;Ljava/util/Set;",
        "opening",
        &[1, 2],
    ),
    (
        "copy",
        "(Ljava/nio/file/Path;Ljava/nio/file/Path;",
        "reading",
        &[1],
    ),
    (
        "copy",
        "(Ljava/nio/file/Path;Ljava/nio/file/Path;",
        "writing",
        &[2],
    ),
];

/// Numbers the classes of one JVM.
#[derive(Default)]
pub struct FootprintHooks {
    numbers: HashMap<String, i32>,
    /// Since this was last emptied: each class that has got a number, and `?` with each that lacks some hook.
    pub notes: Vec<String>,
}

impl FootprintHooks {
    /// A class that is not the project's `own` only tells that it runs.
    pub fn insert(&mut self, name: &str, bytes: &[u8], own: bool) -> Option<Vec<u8>> {
        let mut is_whole = true;
        let hooked = ClassFile::parse(bytes).and_then(|mut class| {
            for method in 0..class.methods.len() {
                is_whole &= self.hook_method(&mut class, method, own).is_ok();
            }
            class.to_bytes()
        });
        if !is_whole || hooked.is_err() {
            self.notes.push(format!("?{}", dotted(name)));
        }
        hooked.ok()
    }

    fn hook_method(
        &mut self,
        class: &mut ClassFile,
        method: usize,
        own: bool,
    ) -> Result<(), Malformed> {
        let Some(code) = class.code(method)? else {
            return Ok(());
        };
        let member = &class.methods[method];
        let (name, is_static) = (class.name_of(member).to_owned(), member.has(access::STATIC));
        let (this, instructions) = (class.name().to_owned(), code.instructions()?);
        let mut patch = Patch {
            extra_stack: 2,
            ..Patch::default()
        };
        let mut at_end = Vec::new();
        patch.entry = match &name[..] {
            "<clinit>" if own => {
                at_end = self.hook(class, "initialized", &this)?;
                let code = [&at_end[..], &[ATHROW]].concat();
                patch.finally = Some(Finally { from: 0, code });
                self.hook(class, "initializing", &this)?
            }
            "<init>" if own && !instructions.iter().any(replaces_this) => {
                at_end = self.hook_on_this(class, "made")?;
                self.hook(class, "running", &this)?
            }
            _ if own && !is_static && name != "<init>" => self.hook_on_this(class, "runningOn")?,
            _ => self.hook(class, "running", &this)?,
        };
        for instruction in instructions.iter().filter(|_| own) {
            if let (GETSTATIC | PUTSTATIC, Some(index)) =
                (instruction.opcode(), instruction.constant())
            {
                let owner = class.pool.member(index)?.owner.to_owned();
                if owner != this && !owner.starts_with("java/") {
                    let hook = self.hook(class, "running", &owner)?;
                    patch.before.insert(instruction.offset, hook);
                }
            } else if instruction.is_return() && !at_end.is_empty() {
                patch.before.insert(instruction.offset, at_end.clone());
            }
        }
        let code = code.patched(&mut class.pool, &patch)?;
        class.set_code(method, &code)
    }

    fn hook(
        &mut self,
        class: &mut ClassFile,
        hook: &str,
        about: &str,
    ) -> Result<Vec<u8>, Malformed> {
        Ok([
            self.number(class, about)?,
            call(class, CODE_HOOKS, hook, "(I)V")?,
        ]
        .concat())
    }

    fn hook_on_this(&mut self, class: &mut ClassFile, hook: &str) -> Result<Vec<u8>, Malformed> {
        let this = class.name().to_owned();
        let number = self.number(class, &this)?;
        let call = call(class, CODE_HOOKS, hook, "(Ljava/lang/Object;I)V")?;
        Ok([&[ALOAD_0][..], &number, &call].concat())
    }

    /// The instruction that loads the number of the class `about`.
    fn number(&mut self, class: &mut ClassFile, about: &str) -> Result<[u8; 3], Malformed> {
        let next = self.numbers.len() as i32;
        let number = *self.numbers.entry(about.to_owned()).or_insert_with(|| {
            self.notes.push(dotted(about));
            next
        });
        Ok(with_index(LDC_W, class.pool.add_integer(number)?))
    }
}

/// No compiler of Java does that, but an optimizer may store anything in the first local variable.
fn replaces_this(instruction: &Instruction) -> bool {
    const STORES_IN_FIRST: [u8; 5] = [59, 63, 67, 71, ASTORE_0];
    STORES_IN_FIRST.contains(&instruction.opcode()) || instruction.bytes() == [ASTORE, 0]
}

pub fn with_file_hooks(bytes: &[u8]) -> Result<Vec<u8>, Malformed> {
    let mut class = ClassFile::parse(bytes)?;
    // The other constructors that take only a file pass it on.
    let reads_whole_file = class.name() == "java/io/FileInputStream";
    for method in 0..class.methods.len() {
        let mut patch = Patch {
            extra_stack: 2,
            ..Patch::default()
        };
        for (name, start, hook, parameters) in OPENERS {
            let member = &class.methods[method];
            if class.name_of(member) == name
                && class.descriptor_of(member).starts_with(start)
                && (reads_whole_file || (name, hook) != ("<init>", "reading"))
                && !member.has(access::STATIC)
            {
                let descriptor = format!("({})V", "Ljava/lang/Object;".repeat(parameters.len()));
                patch
                    .entry
                    .extend(parameters.iter().map(|slot| ALOAD_0 + slot));
                patch
                    .entry
                    .extend(call(&mut class, FILE_HOOKS, hook, &descriptor)?);
            }
        }
        if let Some(code) = class.code(method)?.filter(|_| !patch.entry.is_empty()) {
            let code = code.patched(&mut class.pool, &patch)?;
            class.set_code(method, &code)?;
        }
    }
    class.to_bytes()
}
