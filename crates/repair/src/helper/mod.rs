//! The methods that loosened assertions call. One test class gets its own copy, and several share a new class.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::java::JavaFile;

const SHARED_CLASS: &str = "AnyOrder";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Helper {
    CountEach,
    SortKeys,
    SortParts,
}

impl Helper {
    pub fn name(self) -> &'static str {
        match self {
            Self::CountEach => "countEach",
            Self::SortKeys => "sortKeys",
            Self::SortParts => "sortParts",
        }
    }

    /// Indented by tabs, and the classes that it names as `$SimpleName`.
    fn template(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::CountEach => (
                include_str!("count_each.java.in"),
                &["java.util.Map", "java.util.HashMap"],
            ),
            Self::SortKeys => (
                include_str!("sort_keys.java.in"),
                &[
                    "java.util.ArrayList",
                    "java.util.Collections",
                    "java.util.List",
                    "java.util.regex.Matcher",
                    "java.util.regex.Pattern",
                ],
            ),
            Self::SortParts => (
                include_str!("sort_parts.java.in"),
                &["java.util.Arrays", "java.util.regex.Pattern"],
            ),
        }
    }

    /// Its methods in the style of `file`. `name_of` says how the code can name a class.
    pub fn methods(
        self,
        file: &JavaFile,
        mut name_of: impl FnMut(&'static str) -> String,
    ) -> String {
        let (source, classes) = self.template();
        let named = |source: String, class: &&'static str| {
            source.replace(&format!("${}", simple(class)), &name_of(class))
        };
        classes
            .iter()
            .fold(source.replace('\t', file.indent_unit()), named)
    }
}

fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The folder in which the packages of `file` begin.
pub(crate) fn source_root(file: &JavaFile) -> Option<&str> {
    (file.name).strip_suffix(&format!("{}.java", file.class_name().replace('.', "/")))
}

/// A new class for the helpers of several test classes.
pub(crate) struct SharedClass {
    pub file: String,
    /// With its package.
    pub name: String,
    pub text: String,
}

impl SharedClass {
    /// It goes into the package that `users` have in common, and takes its licence header and its style from the first.
    pub fn of(helpers: &[Helper], users: &[&JavaFile]) -> Option<Self> {
        let first = *users.first()?;
        let words = Vec::from_iter(first.package.split('.'));
        let shared = |it: &&JavaFile| {
            it.package
                .split('.')
                .zip(&words)
                .take_while(|(a, b)| a == *b)
                .count()
        };
        let package = match users.iter().map(shared).min()? {
            0 => first.package.clone(),
            count => words[..count].join("."),
        };
        let header = &first.text[..first.root().child("package_declaration")?.start()];
        let mut imports = Vec::new();
        let methods = String::from_iter(helpers.iter().map(|helper| {
            let methods = helper.methods(first, |class| {
                imports.push(format!("import {class};\n"));
                simple(class).to_owned()
            });
            methods.replacen("private static", "public static", 1)
        }));
        let (imports, unit) = (
            imports.iter().sorted().dedup().join(""),
            first.indent_unit(),
        );
        let text = format!(
            "package {package};\n\n{imports}\n/** For assertions on values whose order is not specified. */\n\
             public final class {SHARED_CLASS} {{\n\n{unit}private {SHARED_CLASS}() {{\n{unit}}}\n{methods}}}\n"
        );
        let name = format!("{package}.{SHARED_CLASS}");
        Some(Self {
            file: format!("{}{}.java", source_root(first)?, name.replace('.', "/")),
            text: header.to_owned() + &text.replace("\r\n", "\n").replace('\n', first.line_end()),
            name,
        })
    }
}
