//! Java syntax. Only this module knows of tree-sitter's API.

mod file;
mod import;
pub(crate) mod imports;
mod line;
pub(crate) mod members;
mod node;
mod parse;
mod scope;
mod style;

pub(crate) use file::JavaFile;
pub(crate) use import::Import;
pub(crate) use line::Line;
pub(crate) use node::Node;
