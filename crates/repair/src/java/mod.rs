//! Java syntax. Only this module knows of tree-sitter's API.

mod file;
pub(crate) mod imports;
mod line;
mod node;
mod scope;

pub(crate) use file::JavaFile;
pub(crate) use line::Line;
pub(crate) use node::Node;
