//! Saves and restores a static field of the project, or the contents of the collection in it.

use jriffle_model::Cause;

use super::guard::Guard;
use crate::Patch;
use crate::java::{JavaFile, Node};
use crate::lead::Inquiry;

pub(super) fn guard(
    patch: &mut Patch,
    inquiry: Inquiry,
    body: Node,
    cause: &Cause,
    variable: &str,
) -> Option<Guard> {
    let (class, name) = cause.api.rsplit_once('.')?;
    let class = inquiry.class(class)?;
    let declarator = class
        .field("body")?
        .variables()
        .into_iter()
        .find(|it| it.name() == name)?;
    let (declaration, file) = (declarator.parent()?, body.file);
    let is_accessible = declaration.has_modifier("public")
        || class.file.name == file.name
        || (class.file.package == file.package && !declaration.has_modifier("private"));
    if !is_accessible {
        return None;
    }
    let field = match body.ancestors().any(|it| it == class) {
        true => name.to_owned(),
        false => format!("{}.{name}", class_path(patch, file, class)?),
    };
    let declared = declarator.declared_type()?;
    // A path after the field's name leads to a change inside the object that it holds.
    if cause.subject == cause.api && !declaration.has_modifier("final") {
        return Some(Guard {
            save: format!(
                "{} {variable} = {field};",
                type_in(patch, inquiry, file, declared)
            ),
            restore: format!("{field} = {variable};"),
        });
    }
    let arguments = declared.child("type_arguments");
    let arguments = arguments.map_or(String::new(), |it| type_in(patch, inquiry, file, it));
    let (interface, copy, refill) = match declared.simple_name() {
        name if name.ends_with("Map") => ("Map", "LinkedHashMap", "putAll"),
        name if ["List", "Set", "Queue", "Deque", "Collection"]
            .iter()
            .any(|it| name.ends_with(it)) =>
        {
            ("List", "ArrayList", "addAll")
        }
        name => {
            let value = match name.strip_prefix("Atomic")? {
                "Integer" => "int",
                "Long" => "long",
                "Boolean" => "boolean",
                "Reference" => arguments.strip_prefix('<')?.strip_suffix('>')?,
                _ => return None,
            };
            return Some(Guard {
                save: format!("{value} {variable} = {field}.get();"),
                restore: format!("{field}.set({variable});"),
            });
        }
    };
    let interface = patch.class_name(file, &format!("java.util.{interface}"));
    let copy = patch.class_name(file, &format!("java.util.{copy}"));
    Some(Guard {
        save: format!("{interface}{arguments} {variable} = new {copy}{arguments}({field});"),
        restore: format!("{field}.clear();\n{field}.{refill}({variable});"),
    })
}

/// How `file` can name a class of the project, such as `Outer.Inner`.
fn class_path(patch: &mut Patch, file: &JavaFile, class: Node) -> Option<String> {
    let outer = class.ancestors().filter(|it| it.is_class());
    let lineage = [class].into_iter().chain(outer);
    let mut names = Vec::from_iter(lineage.map(|it| it.name().to_owned()));
    names.reverse();
    // Inside the top-level class, its nested classes are in scope.
    if class.file.name == file.name && names.len() > 1 {
        names.remove(0);
    }
    if class.file.package != file.package {
        let top_level = names.first_mut()?;
        *top_level = patch.class_name(file, &format!("{}.{top_level}", class.file.package));
    }
    Some(names.join("."))
}

/// A type from another file, as `file` must write it.
fn type_in(patch: &mut Patch, inquiry: Inquiry, file: &JavaFile, written: Node) -> String {
    let home = written.file;
    let (mut text, mut copied) = (String::new(), written.start());
    for name in written.descendants().filter(|it| it.is("type_identifier")) {
        if home.name == file.name || home.text[..name.start()].ends_with('.') {
            continue;
        }
        let import = home
            .imports
            .iter()
            .find(|it| it.simple_name() == name.text());
        let declared = || {
            let nested = home.class(name.text());
            nested.or_else(|| inquiry.class(&format!("{}.{}", home.package, name.text())))
        };
        let local = match import {
            Some(import) => Some(patch.class_name(file, &import.name)),
            None => declared().and_then(|class| class_path(patch, file, class)),
        };
        text += &home.text[copied..name.start()];
        text += local.as_deref().unwrap_or(name.text());
        copied = name.end();
    }
    text + &home.text[copied..written.end()]
}
