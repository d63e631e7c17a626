//! A node of the syntax tree, together with its file.

use std::iter;

use super::JavaFile;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a JavaFile,
    raw: tree_sitter::Node<'a>,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw.id() == other.raw.id()
    }
}

impl JavaFile {
    pub fn root(&self) -> Node<'_> {
        Node::new(self, self.tree.root_node())
    }

    /// The first class of that simple name, at any depth.
    pub fn class(&self, name: &str) -> Option<Node<'_>> {
        let mut nodes = self.root().descendants();
        nodes.find(|it| it.is_class() && it.name() == name)
    }
}

impl<'a> Node<'a> {
    fn new(file: &'a JavaFile, raw: tree_sitter::Node<'a>) -> Self {
        Self { file, raw }
    }

    pub fn kind(self) -> &'a str {
        self.raw.kind()
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn start(self) -> usize {
        self.raw.start_byte()
    }

    pub fn end(self) -> usize {
        self.raw.end_byte()
    }

    pub fn text(self) -> &'a str {
        self.file.text.get(self.start()..self.end()).unwrap_or("")
    }

    pub fn first_line(self) -> u32 {
        self.raw.start_position().row as u32 + 1
    }

    pub fn last_line(self) -> u32 {
        self.raw.end_position().row as u32 + 1
    }

    /// The white space at the start of its first line.
    pub fn indentation(self) -> &'a str {
        let before = &self.file.text[..self.start()];
        let line = before.rsplit('\n').next().unwrap_or("");
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn field(self, name: &str) -> Option<Self> {
        let raw = self.raw.child_by_field_name(name)?;
        Some(Self::new(self.file, raw))
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self::new(self.file, self.raw.parent()?))
    }

    /// Its parent, if that is of this `kind`.
    pub fn within(self, kind: &str) -> Option<Self> {
        self.parent().filter(|parent| parent.is(kind))
    }

    /// Innermost first, without the node itself.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// Without punctuation and comments.
    pub fn children(self) -> Vec<Self> {
        self.raw
            .named_children(&mut self.raw.walk())
            .filter(|raw| !raw.is_extra())
            .map(|raw| Self::new(self.file, raw))
            .collect()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.is(kind))
    }

    /// The node and all below it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk().map(|(node, _)| node)
    }

    pub(super) fn is_deeper_than(self, limit: usize) -> bool {
        self.walk().any(|(_, depth)| depth > limit)
    }

    pub(super) fn first_error_line(self) -> Option<u32> {
        self.raw.has_error().then(|| {
            let mut nodes = self.descendants();
            let error = nodes.find(|node| node.raw.is_error() || node.raw.is_missing());
            error.unwrap_or(self).first_line()
        })
    }

    /// Does not recurse, so that deep nesting cannot overflow the stack.
    fn walk(self) -> impl Iterator<Item = (Self, usize)> {
        let (mut cursor, mut depth, mut is_done) = (self.raw.walk(), 0, false);
        iter::from_fn(move || {
            if is_done {
                return None;
            }
            let current = (Self::new(self.file, cursor.node()), depth);
            if cursor.goto_first_child() {
                depth += 1;
                return Some(current);
            }
            while depth > 0 && !cursor.goto_next_sibling() {
                cursor.goto_parent();
                depth -= 1;
            }
            is_done = depth == 0;
            Some(current)
        })
    }

    /// The method calls, constructor calls and method references in it.
    pub fn calls(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| {
            node.is("method_invocation") || node.is_new() || node.is("method_reference")
        })
    }

    pub fn is_new(self) -> bool {
        self.is("object_creation_expression")
    }

    pub fn is_class(self) -> bool {
        matches!(
            self.kind(),
            "class_declaration"
                | "enum_declaration"
                | "interface_declaration"
                | "record_declaration"
        )
    }

    pub fn is_assertion(self) -> bool {
        let name = self.name();
        self.is("method_invocation")
            && (name.starts_with("assert") || name.starts_with("verify") || name == "fail")
    }

    /// The name that it declares, or the method that it calls. Empty if there is none.
    pub fn name(self) -> &'a str {
        self.field("name").map_or("", Self::text)
    }

    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments").map_or(Vec::new(), Self::children)
    }

    pub fn parameters(self) -> Vec<Self> {
        self.field("parameters").map_or(Vec::new(), Self::children)
    }

    pub fn receiver(self) -> Option<Self> {
        self.field("object")
    }

    /// For a type: itself without its type arguments.
    pub fn raw_type(self) -> Self {
        match self.kind() {
            "generic_type" => self.children().first().copied().unwrap_or(self),
            _ => self,
        }
    }

    /// For a type or a qualified name: `Map` of `java.util.Map<K, V>`.
    pub fn simple_name(self) -> &'a str {
        self.raw_type().text().rsplit('.').next().unwrap_or("")
    }

    /// For a call: `new Date`, `String.format`, or `.trim` if it is made on an object.
    pub fn callee(self) -> String {
        if self.is_new() {
            return format!("new {}", self.field("type").map_or("", Self::simple_name));
        }
        let is_class_name = |name: &&str| {
            name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
                && name.chars().all(char::is_alphanumeric)
        };
        let owner = match self.receiver() {
            Some(receiver) => Some(receiver.simple_name()).filter(is_class_name),
            None => self
                .file
                .static_owner(self.name())
                .and_then(|it| it.rsplit('.').next()),
        };
        format!("{}.{}", owner.unwrap_or(""), self.name())
    }

    pub fn enclosing_method(self) -> Option<Self> {
        let mut ancestors = self.ancestors();
        ancestors.find(|node| node.is("method_declaration") || node.is("constructor_declaration"))
    }

    pub fn outermost_class(self) -> Option<Self> {
        let classes = self.ancestors().filter(|it| it.is("class_declaration"));
        classes.last()
    }

    /// For a class: its fields, methods and nested classes.
    pub fn members(self) -> Vec<Self> {
        let body = self.field("body");
        let body = body.map(|body| body.child("enum_body_declarations").unwrap_or(body));
        body.map_or(Vec::new(), Self::children)
    }

    pub fn has_modifier(self, keyword: &str) -> bool {
        let modifiers = self.child("modifiers");
        modifiers.is_some_and(|it| it.descendants().any(|node| node.is(keyword)))
    }

    pub fn annotation(self, simple_name: &str) -> Option<Self> {
        let mut annotations = self.child("modifiers")?.children().into_iter();
        annotations.find(|it| it.name().rsplit('.').next() == Some(simple_name))
    }
}
