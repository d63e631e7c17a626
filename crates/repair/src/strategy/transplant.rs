//! Writes code of one file in another, with the imports that it needs there.

use crate::Patch;
use crate::java::{JavaFile, Node};
use crate::lead::Inquiry;

/// How `file` can name a class of the project, such as `Outer.Inner`.
pub(super) fn class_path(patch: &mut Patch, file: &JavaFile, class: Node) -> Option<String> {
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

/// A type or an expression from another file, as `file` must write it.
pub(super) fn code_in(
    patch: &mut Patch,
    inquiry: Inquiry,
    file: &JavaFile,
    written: Node,
) -> String {
    let home = written.file;
    let (mut text, mut copied) = (String::new(), written.start());
    for name in written
        .descendants()
        .filter(|it| it.is("type_identifier") || it.is("identifier"))
    {
        if home.name == file.name || home.text[..name.start()].ends_with('.') {
            continue;
        }
        let import = home
            .imports
            .iter()
            .find(|it| it.simple_name() == name.text());
        let local = match (import, inquiry.class_in(home, name.text())) {
            (Some(import), _) if import.is_static => Some(patch.static_name(file, &import.name)),
            (Some(import), _) => Some(patch.class_name(file, &import.name)),
            (None, Some(class)) => class_path(patch, file, class),
            (None, None) if home.imports_from("java.util.*") && is_of_java_util(name.text()) => {
                Some(patch.class_name(file, &format!("java.util.{}", name.text())))
            }
            (None, None) => None,
        };
        text += &home.text[copied..name.start()];
        text += local.as_deref().unwrap_or(name.text());
        copied = name.end();
    }
    text + &home.text[copied..written.end()]
}

fn is_of_java_util(name: &str) -> bool {
    [
        "List",
        "Set",
        "Map",
        "Collection",
        "Locale",
        "TimeZone",
        "Properties",
        "Date",
    ]
    .contains(&name)
}

/// Whether `member` of a class can be named in `file`.
pub(super) fn is_accessible(member: Node, file: &JavaFile) -> bool {
    let is_in_interface = member.parent().is_some_and(|it| it.is("interface_body"));
    member.has_modifier("public")
        || is_in_interface
        || member.file.name == file.name
        || (member.file.package == file.package && !member.has_modifier("private"))
}

/// Whether an expression means the same in another method of its class: it names no local variable, and creates nothing.
pub(super) fn is_free_of_locals(expression: Node) -> bool {
    expression.descendants().all(|it| {
        let is_name = it.is("identifier") && !it.file.text[..it.start()].ends_with('.');
        let declared = it.declaration().filter(|_| is_name);
        !it.is_new() && declared.is_none_or(|it| it.within("field_declaration").is_some())
    })
}

/// Whether it also names no field, and so means the same in another class.
pub(super) fn is_free_of_variables(expression: Node) -> bool {
    let mut names = expression
        .descendants()
        .filter(|it| it.is("identifier") || it.is("this"));
    names.all(|it| {
        !it.is("this") && (it.file.text[..it.start()].ends_with('.') || it.declaration().is_none())
    })
}
