//! Reads classes out of a JDK's class library, and edits class files without disturbing the rest.
//!
//! Every parser here checks bounds and allocates no more than its input justifies:
//! see [`MAX_CLASS_SIZE`] and [`MAX_CODE_SIZE`].

mod class;
mod error;
mod inputs;
mod jar;
mod library;
mod reader;

pub use class::calls::Call;
pub use class::code::{Code, Handler, MAX_CODE_SIZE};
pub use class::descriptor::{Kind, Signature, Type};
pub use class::instruction::{Instruction, opcode};
pub use class::pool::{MemberRef, Pool, RefKind};
pub use class::relocate::{EntryFrame, Finally, Patch};
pub use class::uses::Uses;
pub use class::{Attribute, ClassFile, Member, access};
pub use error::{Error, Malformed};
pub use inputs::{Visited, visit_classes};
pub use jar::{jar_packages, package_of, write_jar};
pub use library::release::{Os, Release};
pub use library::{Library, MAX_CLASS_SIZE, library_files};
