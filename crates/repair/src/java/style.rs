//! The conventions in which a file is written.

use super::{JavaFile, Node};

impl JavaFile {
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

    /// Its text, with spaces in their place.
    pub fn without_line_comments(&self) -> String {
        let mut text = self.text.clone();
        for comment in self.root().descendants().filter(|it| it.is("line_comment")) {
            text.replace_range(
                comment.start()..comment.end(),
                &" ".repeat(comment.text().len()),
            );
        }
        text
    }

    /// Whether the file shows that it is compiled as Java 8 or later.
    pub fn uses_lambdas(&self) -> bool {
        let mut nodes = self.root().descendants();
        nodes.any(|node| node.is("lambda_expression") || node.is("method_reference"))
    }
}
