//! A parsed Java file, and the conventions in which it is written.

use std::collections::HashSet;

use tree_sitter::{Parser, Tree};

use super::imports::Import;
use super::{Line, Node};
use crate::Error;

/// Finding a node's parent takes time in proportion to its depth.
const MAX_DEPTH: usize = 1000;

pub(crate) struct JavaFile {
    pub name: String,
    pub text: String,
    pub imports: Vec<Import>,
    pub package: String,
    /// The simple names that the code uses, apart from its imports.
    names: HashSet<String>,
    /// A file that is not UTF-8 is read as ISO-8859-1, which gives back any bytes unchanged.
    is_latin1: bool,
    tree: Tree,
}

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

    pub fn encode(&self) -> Vec<u8> {
        if self.is_latin1 {
            let byte = |it| u8::try_from(it).unwrap_or(b'?');
            self.text.chars().map(byte).collect()
        } else {
            self.text.clone().into_bytes()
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

    pub fn root(&self) -> Node<'_> {
        Node::new(self, self.tree.root_node())
    }

    pub fn line(&self, number: u32) -> Result<Line<'_>, Error> {
        if number == 0 || number as usize > self.text.lines().count() {
            return Err(Error::NoSuchLine {
                file: self.name.clone(),
                line: number,
            });
        }
        Ok(Line { file: self, number })
    }

    pub fn mentions(&self, simple_name: &str) -> bool {
        self.names.contains(simple_name)
    }

    pub fn line_end(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    /// One level of indentation: that of the first member of a class.
    pub fn indent_unit(&self) -> &str {
        let bodies = self.root().children().into_iter();
        let members = bodies.filter_map(|class| class.field("body"));
        members
            .flat_map(Node::children)
            .map(Node::indentation)
            .find(|indentation| !indentation.is_empty())
            .unwrap_or("    ")
    }

    /// Whether the file shows that it is compiled as Java 8 or later.
    pub fn uses_lambdas(&self) -> bool {
        let mut nodes = self.root().descendants();
        nodes.any(|node| node.is("lambda_expression") || node.is("method_reference"))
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
