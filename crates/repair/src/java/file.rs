//! A parsed Java file.

use std::collections::HashSet;

use tree_sitter::Tree;

use super::Import;

pub(crate) struct JavaFile {
    pub name: String,
    pub text: String,
    pub imports: Vec<Import>,
    pub package: String,
    /// The simple names that the code uses, apart from its imports.
    pub(super) names: HashSet<String>,
    /// A file that is not UTF-8 is read as ISO-8859-1, which gives back any bytes unchanged.
    pub(super) is_latin1: bool,
    pub(super) tree: Tree,
}

impl JavaFile {
    pub fn encode(&self) -> Vec<u8> {
        if self.is_latin1 {
            let byte = |it| u8::try_from(it).unwrap_or(b'?');
            self.text.chars().map(byte).collect()
        } else {
            self.text.clone().into_bytes()
        }
    }

    /// Of the class that it is named after, with its package.
    pub fn class_name(&self) -> String {
        let simple = self
            .name
            .rsplit('/')
            .next()
            .unwrap_or("")
            .trim_end_matches(".java");
        format!("{}.{simple}", self.package)
            .trim_start_matches('.')
            .to_owned()
    }

    pub fn mentions(&self, simple_name: &str) -> bool {
        self.names.contains(simple_name)
    }
}
