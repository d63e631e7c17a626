//! From bytes to a parsed file.

use std::collections::HashSet;

use tree_sitter::Parser;

use super::{Import, JavaFile, Node};
use crate::Error;

/// Finding a node's parent takes time in proportion to its depth.
const MAX_DEPTH: usize = 1000;

impl JavaFile {
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        match String::from_utf8(bytes) {
            Ok(text) => Self::parse(name, text, false),
            Err(error) => {
                let text = error.into_bytes().into_iter().map(char::from).collect();
                Self::parse(name, text, true)
            }
        }
    }

    pub fn with_text(&self, text: String) -> Result<Self, Error> {
        Self::parse(&self.name, text, self.is_latin1)
    }

    fn parse(name: &str, text: String, is_latin1: bool) -> Result<Self, Error> {
        let syntax_error = |line| Error::Syntax {
            file: name.to_owned(),
            line,
        };
        let mut parser = Parser::new();
        let ready = parser.set_language(&tree_sitter_java::LANGUAGE.into()).ok();
        let tree = ready.and_then(|()| parser.parse(&text, None));
        let mut file = Self {
            name: name.to_owned(),
            text,
            imports: Vec::new(),
            package: String::new(),
            names: HashSet::new(),
            is_latin1,
            tree: tree.ok_or_else(|| syntax_error(1))?,
        };
        let root = file.root();
        if root.is_deeper_than(MAX_DEPTH) {
            return Err(Error::TooDeep {
                file: file.name,
                limit: MAX_DEPTH,
            });
        }
        if let Some(line) = root.first_error_line() {
            return Err(syntax_error(line));
        }
        let imports = root.children().into_iter().filter_map(Import::declared_by);
        let package = root.child("package_declaration");
        let package = package.and_then(|it| it.children().pop());
        let package = package.map_or("", Node::text).to_owned();
        (file.imports, file.package, file.names) = (imports.collect(), package, used_names(root));
        Ok(file)
    }
}

fn used_names(root: Node) -> HashSet<String> {
    let code = root.children().into_iter();
    code.filter(|node| !node.is("import_declaration"))
        .flat_map(Node::descendants)
        .filter(|node| node.is("identifier") || node.is("type_identifier"))
        .filter(|node| !root.file.text[..node.start()].ends_with('.') || is_varargs_name(*node))
        .map(|node| node.text().to_owned())
        .collect()
}

fn is_varargs_name(node: Node) -> bool {
    node.file.text[..node.start()].ends_with("...")
}
