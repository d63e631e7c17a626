//! Reads POMs.

use std::path::Path;

use roxmltree::Node;

/// The newest release that every Maven 3 can run.
pub const EFFECTIVE_POM: &str = "org.apache.maven.plugins:maven-help-plugin:3.3.0:effective-pom";

pub fn is_in(folder: &Path) -> bool {
    folder.join("pom.xml").is_file()
}

/// Maven writes the effective POM in the encoding of the project's own.
pub fn pom_text(bytes: &[u8]) -> String {
    let encoding = xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8);
    encoding.decode(bytes).0.into_owned()
}

pub fn child_text<'a>(node: &Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children()
        .find(|child| child.has_tag_name(name))?
        .text()
        .map(str::trim)
}
