//! What a name or an expression stands for, as far as one file tells.

use super::Node;

impl<'a> Node<'a> {
    /// For a variable's name: the declarator or parameter that introduces it.
    pub fn declaration(self) -> Option<Self> {
        let access = match self.parent() {
            Some(parent) if parent.field("field") == Some(self) => parent,
            _ => self,
        };
        let (name, fields_only) = match access.kind() {
            "identifier" => (access.text(), false),
            "field_access" if access.receiver()?.is("this") => {
                (access.field("field")?.text(), true)
            }
            _ => return None,
        };
        self.ancestors()
            .filter(|scope| !fields_only || scope.is("class_body"))
            .flat_map(Self::variables)
            .find(|variable| {
                let is_field = || variable.within("field_declaration").is_some();
                variable.name() == name && (variable.start() <= self.start() || is_field())
            })
    }

    /// The variables that a block, class body, method, loop or `try` declares.
    pub fn variables(self) -> Vec<Self> {
        let mut variables = Vec::new();
        if self.is("enhanced_for_statement") {
            variables.push(self);
        }
        for child in self.children() {
            if matches!(
                child.kind(),
                "local_variable_declaration"
                    | "field_declaration"
                    | "constant_declaration"
                    | "formal_parameters"
                    | "resource_specification"
            ) {
                variables.extend(child.children().into_iter().filter(|it| {
                    matches!(
                        it.kind(),
                        "variable_declarator" | "formal_parameter" | "resource"
                    )
                }));
            }
        }
        variables
    }

    /// For a variable's name: its initializer, and whatever the file assigns to it.
    pub fn assigned_values(self) -> Vec<Self> {
        let Some(declaration) = self.declaration() else {
            return Vec::new();
        };
        let assigned = self
            .file
            .root()
            .descendants()
            .filter(|node| node.is("assignment_expression"))
            .filter(|node| {
                node.field("left").is_some_and(|left| {
                    left.simple_name() == declaration.name()
                        && left.declaration() == Some(declaration)
                })
            })
            .filter_map(|node| node.field("right"));
        declaration
            .field("value")
            .into_iter()
            .chain(assigned)
            .collect()
    }

    /// `wanted`, with a number if the method around this node already uses that name.
    pub fn unused_name(self, wanted: &str) -> String {
        let scope = self.enclosing_method().unwrap_or(self.file.root());
        let is_used = |name: &str| {
            scope
                .descendants()
                .any(|it| it.is("identifier") && it.text() == name)
        };
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while is_used(&name) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }

    /// A variable's initializer, or else the expression itself.
    pub fn initial_value(self) -> Self {
        let declarator = self.declaration().filter(|it| it.is("variable_declarator"));
        declarator.and_then(|it| it.field("value")).unwrap_or(self)
    }

    /// For a declarator or parameter: its type.
    pub fn declared_type(self) -> Option<Self> {
        self.field("type").or_else(|| self.parent()?.field("type"))
    }

    /// For an expression: the local declaration whose only variable it initializes.
    pub fn initialized_local(self) -> Option<(Self, &'a str)> {
        let declarator = self.within("variable_declarator")?;
        let statement = declarator.within("local_variable_declaration")?;
        let is_last = statement.children().pop() == Some(declarator);
        (is_last && statement.parent()?.is("block")).then(|| (statement, declarator.name()))
    }

    /// The simple name of an expression's type, such as `String` or `byte[]`, where the file shows it.
    pub fn type_name(self) -> Option<String> {
        let Some(declaration) = self.declaration() else {
            return self.evident_type_name();
        };
        match declaration.declared_type()?.simple_name() {
            "var" => declaration.field("value")?.evident_type_name(),
            name if declaration.field("dimensions").is_some() => Some(format!("{name}[]")),
            name => Some(name.to_owned()),
        }
    }

    pub fn has_type(self, simple_name: &str) -> bool {
        self.type_name().is_some_and(|name| name == simple_name)
    }

    fn evident_type_name(self) -> Option<String> {
        let name = match self.kind() {
            "string_literal" => "String",
            "decimal_integer_literal" => "int",
            "binary_expression" if self.descendants().any(|it| it.is("string_literal")) => "String",
            "object_creation_expression" | "cast_expression" => self.field("type")?.simple_name(),
            "array_creation_expression" => {
                return Some(format!("{}[]", self.field("type")?.simple_name()));
            }
            "field_access" if self.receiver()?.simple_name() == "Locale" => "Locale",
            "method_invocation" => self.return_type_name()?,
            _ => return None,
        };
        Some(name.to_owned())
    }

    fn return_type_name(self) -> Option<&'a str> {
        match self.callee().as_str() {
            "Arrays.asList" | "List.of" | "ImmutableList.of" | "Lists.newArrayList" | ".asList"
            | ".toList" => Some("List"),
            ".toString" | "String.format" => Some("String"),
            ".getBytes" | ".toByteArray" | ".readAllBytes" | "Files.readAllBytes" => Some("byte[]"),
            ".toCharArray" => Some("char[]"),
            ".toArray" => Some("Object[]"),
            ".getLocale" | "Locale.getDefault" | "Locale.forLanguageTag" | "Locale.of" => {
                Some("Locale")
            }
            _ if self.receiver().is_some() => None,
            _ => {
                let mut members = self.ancestors().flat_map(Self::members);
                let method =
                    members.find(|it| it.is("method_declaration") && it.name() == self.name())?;
                Some(method.field("type")?.simple_name())
            }
        }
    }
}
