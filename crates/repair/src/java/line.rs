//! From the line of a stack frame to the code that runs there.

use super::{JavaFile, Node};
use crate::Error;

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub file: &'a JavaFile,
    pub number: u32,
}

impl JavaFile {
    pub fn line(&self, number: u32) -> Result<Line<'_>, Error> {
        if number == 0 || number as usize > self.text.lines().count() {
            return Err(Error::NoSuchLine {
                file: self.name.clone(),
                line: number,
            });
        }
        Ok(Line { file: self, number })
    }
}

impl<'a> Line<'a> {
    /// The calls whose name is on this line.
    pub fn calls(self) -> Vec<Node<'a>> {
        let is_here = |call: &Node| call.field("name").unwrap_or(*call).first_line() == self.number;
        self.file.root().calls().filter(is_here).collect()
    }

    /// The innermost simple statements and fields that reach over this line.
    /// Compilers differ in which line of a long statement they record.
    pub fn statements(self) -> Vec<Node<'a>> {
        let mut found: Vec<Node> = Vec::new();
        for node in self.file.root().descendants() {
            let is_statement = matches!(
                node.kind(),
                "expression_statement"
                    | "local_variable_declaration"
                    | "field_declaration"
                    | "constant_declaration"
                    | "return_statement"
                    | "throw_statement"
                    | "assert_statement"
                    | "resource"
            );
            if is_statement && (node.first_line()..=node.last_line()).contains(&self.number) {
                found.retain(|outer| outer.end() <= node.start());
                found.push(node);
            }
        }
        found
    }

    pub fn statement_calls(self) -> Vec<Node<'a>> {
        self.statements()
            .into_iter()
            .flat_map(Node::calls)
            .collect()
    }

    /// The calls that give their values to the variables which this line reads.
    pub fn origin_calls(self) -> Vec<Node<'a>> {
        let nodes = self.file.root().descendants();
        nodes
            .filter(|node| node.is("identifier") && node.first_line() == self.number)
            .filter(|node| node.parent().and_then(|it| it.field("name")) != Some(*node))
            .flat_map(Node::assigned_values)
            .flat_map(Node::calls)
            .collect()
    }

    pub fn method(self) -> Option<Node<'a>> {
        let nodes = self.file.root().descendants();
        nodes
            .filter(|node| node.is("method_declaration") || node.is("constructor_declaration"))
            .filter(|node| (node.first_line()..=node.last_line()).contains(&self.number))
            .last()
    }
}
