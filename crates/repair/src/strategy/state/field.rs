//! The ways to put back a field: a clean-up method, its getter and setter, the opposite call, or the field itself.

use itertools::Itertools;
use jriffle_model::Cause;

use super::clean_up;
use super::holders::{Holders, assigns};
use super::polluter::{Polluter, Undoing};
use crate::Patch;
use crate::java::Node;
use crate::strategy::transplant::{code_in, is_accessible};

/// The starts of the names of a method and of those that may undo it, given its first argument.
const OPPOSITES: [(&str, &[&str]); 7] = [
    ("add", &["remove"]),
    ("put", &["remove"]),
    ("enable", &["disable"]),
    ("disable", &["enable"]),
    ("register", &["unregister", "deregister", "remove"]),
    ("install", &["uninstall"]),
    ("set", &["unset", "remove", "clear"]),
];

pub(super) fn undoings<'a>(polluter: Polluter<'a>, cause: &'a Cause) -> Vec<Undoing> {
    let inquiry = polluter.inquiry;
    let Some((owner, name)) = cause
        .api
        .rsplit_once('.')
        .filter(|_| !cause.api.contains(' '))
    else {
        return Vec::new();
    };
    let path = cause.subject.strip_prefix(&cause.api).unwrap_or("");
    let path = path.split('[').next().unwrap_or("").split('.');
    let fields = Vec::from_iter(
        [name]
            .into_iter()
            .chain(path)
            .filter(|it| !it.is_empty() && !it.contains('(')),
    );
    let class = inquiry.class(owner);
    let declarator = class.and_then(|it| {
        it.field("body")?
            .variables()
            .into_iter()
            .find(|it| it.name() == name)
    });
    let held =
        declarator.and_then(|it| inquiry.class_in(it.file, it.declared_type()?.simple_name()));
    let callers = cause.stack.iter().take_while(|it| **it != cause.site);
    let callers = callers.filter_map(|it| inquiry.class(it.split('(').next()?.rsplit_once('.')?.0));
    let mut classes = Vec::new();
    for class in class
        .into_iter()
        .chain(held)
        .chain(callers)
        .flat_map(|it| inquiry.lineage(it))
    {
        if !classes.contains(&class) {
            classes.push(class);
        }
    }
    let holders = Holders {
        polluter,
        classes,
        fields,
    };
    let mut all = clean_up::of_field(&holders, owner);
    all.extend(through_accessors(&holders, cause));
    all.extend(opposite_call(&holders));
    all.extend(declarator.and_then(|it| directly(&holders, cause, it)));
    all.extend(to_first_value(&holders, cause, declarator));
    all.into_iter()
        .unique_by(|it| it.step.statements.clone())
        .collect()
}

/// The method with one parameter that assigns the field, that of the polluter's call first.
fn setter<'a>(holders: &Holders<'a>, getter: Option<Node>) -> Option<Node<'a>> {
    let (field, calls) = (holders.fields.last()?, holders.polluter.calls());
    let fits = |it: &Node| match (&it.parameters()[..], getter.and_then(|it| it.field("type"))) {
        ([only], Some(wanted)) => only
            .declared_type()
            .is_some_and(|it| it.text() == wanted.text()),
        ([_], None) => true,
        _ => false,
    };
    let setters = holders
        .methods()
        .filter(|it| fits(it) && assigns(*it, field));
    setters.min_by_key(|it| !calls.iter().any(|call| call.name() == it.name()))
}

fn getter<'a>(holders: &Holders<'a>) -> Option<Node<'a>> {
    let field = *holders.fields.last()?;
    let gives_field = |it: Node| {
        let value = if it.name() == "get" {
            it.receiver()
        } else {
            Some(it)
        };
        value.is_some_and(|it| it.simple_name() == field)
    };
    holders.methods().find(|it| {
        let mut returned = it.descendants().filter(|it| it.is("return_statement"));
        it.parameters().is_empty()
            && returned.any(|it| it.children().pop().is_some_and(gives_field))
    })
}

fn through_accessors(holders: &Holders, cause: &Cause) -> Option<Undoing> {
    let (polluter, getter) = (holders.polluter, getter(holders)?);
    let (state, mut imports) = (state_of(holders, cause), Patch::default());
    let value = format!(
        "{}{}()",
        holders.receiver(&mut imports, getter)?,
        getter.name()
    );
    let is_inside = cause.subject.contains('[')
        || cause
            .passing_value
            .as_ref()
            .is_some_and(|it| it.starts_with("size "));
    if is_inside {
        return contents(polluter, &state, imports, &value, getter.field("type")?);
    }
    let (setter, variable) = (setter(holders, Some(getter))?, polluter.variable(&state));
    let receiver = holders.receiver(&mut imports, setter)?;
    let declared = code_in(
        &mut imports,
        polluter.inquiry,
        polluter.class.file,
        getter.field("type")?,
    );
    let (save, restore) = (
        format!("{declared} {variable} = {value};"),
        format!("{receiver}{}({variable});", setter.name()),
    );
    let mut undoing = polluter.restoring(&state, imports, Some(save), restore);
    undoing.step.throws = setter.child("throws").is_some();
    Some(undoing)
}

/// The field whose value changed, with the path to it.
fn state_of(holders: &Holders, cause: &Cause) -> String {
    [cause.api.as_str()]
        .into_iter()
        .chain(holders.fields.iter().skip(1).copied())
        .join(".")
}

/// With no getter, the setter can still give the field the value that it had.
fn to_first_value(holders: &Holders, cause: &Cause, declarator: Option<Node>) -> Option<Undoing> {
    let (polluter, mut imports) = (holders.polluter, Patch::default());
    let passing = cause.passing_value.as_deref()?;
    let is_plain = |text: &str| {
        text.chars()
            .all(|it| it.is_ascii_graphic() && !"\"\\*".contains(it) || it == ' ')
    };
    let is_text = passing
        .strip_prefix('"')
        .and_then(|it| it.strip_suffix('"'))
        .is_some_and(|it| is_plain(it) && !it.contains("... "));
    let is_literal =
        is_text || matches!(passing, "null" | "true" | "false") || passing.parse::<i32>().is_ok();
    let first = declarator
        .and_then(|it| it.field("value"))
        .filter(|_| holders.fields.len() == 1);
    let value = match first.filter(|it| it.is("field_access")) {
        Some(constant) => code_in(
            &mut imports,
            polluter.inquiry,
            polluter.class.file,
            constant,
        ),
        None => is_literal.then(|| passing.to_owned())?,
    };
    let call = match setter(holders, None) {
        Some(setter) => holders.receiver(&mut imports, setter)? + setter.name(),
        None => {
            let mut calls = polluter.calls().into_iter();
            let call =
                calls.find(|it| it.name().starts_with("set") && it.arguments().len() == 1)?;
            format!(
                "{}.{}",
                polluter.portable(&mut imports, call.receiver()?)?,
                call.name()
            )
        }
    };
    Some(polluter.restoring(
        &state_of(holders, cause),
        imports,
        None,
        format!("{call}({value});"),
    ))
}

/// The method that undoes the polluter's call for its first argument, by its name or by what it does.
fn opposite_call(holders: &Holders) -> Option<Undoing> {
    let polluter = holders.polluter;
    polluter.calls().into_iter().find_map(|call| {
        let verbs = OPPOSITES.iter();
        let names =
            verbs.filter_map(|(verb, others)| Some((call.name().strip_prefix(verb)?, others)));
        let mut names =
            names.flat_map(|(rest, verbs)| verbs.iter().map(move |verb| format!("{verb}{rest}")));
        let unary = || holders.methods().filter(|it| it.parameters().len() == 1);
        let named = names.find_map(|name| unary().find(|it| it.name() == name));
        let opposite = named.or_else(|| {
            let called = holders.methods().find(|it| it.name() == call.name())?;
            unary().find(|it| clean_up::takes_out(*it, called))
        })?;
        let mut imports = Patch::default();
        let argument = polluter.portable(&mut imports, *call.arguments().first()?)?;
        let code = format!(
            "{}{}({argument});",
            holders.receiver(&mut imports, opposite)?,
            opposite.name()
        );
        Some(clean_up::calling(
            polluter,
            imports,
            (opposite.name(), &argument),
            code,
            opposite.child("throws").is_some(),
        ))
    })
}

fn directly(holders: &Holders, cause: &Cause, declarator: Node) -> Option<Undoing> {
    let (polluter, mut imports) = (holders.polluter, Patch::default());
    let declaration = declarator
        .parent()
        .filter(|it| is_accessible(*it, polluter.class.file))?;
    let field = holders.receiver(&mut imports, declaration)? + declarator.name();
    let declared = declarator.declared_type()?;
    let is_inside = cause.subject != cause.api
        || cause
            .passing_value
            .as_ref()
            .is_some_and(|it| it.starts_with("size "));
    if is_inside || declaration.has_modifier("final") {
        return contents(polluter, &cause.api, imports, &field, declared);
    }
    let variable = polluter.variable(&cause.api);
    let declared = code_in(
        &mut imports,
        polluter.inquiry,
        polluter.class.file,
        declared,
    );
    let save = format!("{declared} {variable} = {field};");
    Some(polluter.restoring(
        &cause.api,
        imports,
        Some(save),
        format!("{field} = {variable};"),
    ))
}

/// Of the collection, atomic or thread local that `holder` gives.
fn contents(
    polluter: Polluter,
    state: &str,
    mut imports: Patch,
    holder: &str,
    declared: Node,
) -> Option<Undoing> {
    let (file, variable) = (polluter.class.file, polluter.variable(state));
    let name = declared.simple_name();
    let is_collection = ["List", "Set", "Queue", "Deque", "Collection", "Map"]
        .iter()
        .any(|it| name.ends_with(it));
    let mut causes = polluter.inquiry.lead.causes.iter();
    let was_empty = causes
        .any(|it| state.starts_with(&it.api) && it.passing_value.as_deref() == Some("size 0"));
    let first_value = declared
        .parent()
        .and_then(|it| it.child("variable_declarator")?.field("value"));
    let starts_empty = first_value.is_some_and(|it| {
        it.is_new() && it.arguments().is_empty() && it.child("class_body").is_none()
    }) && !declared.file.text.contains("static {");
    if name.ends_with("ThreadLocal") {
        return Some(polluter.restoring(state, imports, None, format!("{holder}.remove();")));
    }
    if is_collection && (was_empty || starts_empty) {
        return Some(polluter.restoring(state, imports, None, format!("{holder}.clear();")));
    }
    let arguments = declared.child("type_arguments");
    let arguments = arguments.map_or(String::new(), |it| {
        code_in(&mut imports, polluter.inquiry, file, it)
    });
    if !is_collection {
        let value = match name.strip_prefix("Atomic")? {
            "Integer" => "int",
            "Long" => "long",
            "Boolean" => "boolean",
            "Reference" => arguments.strip_prefix('<')?.strip_suffix('>')?,
            _ => return None,
        };
        let save = format!("{value} {variable} = {holder}.get();");
        return Some(polluter.restoring(
            state,
            imports,
            Some(save),
            format!("{holder}.set({variable});"),
        ));
    }
    let (interface, copy, refill) = match name.ends_with("Map") {
        true => ("Map", "LinkedHashMap", "putAll"),
        false => ("List", "ArrayList", "addAll"),
    };
    let interface = imports.class_name(file, &format!("java.util.{interface}"));
    let copy = imports.class_name(file, &format!("java.util.{copy}"));
    let diamond = if arguments.is_empty() { "" } else { "<>" };
    let save = format!("{interface}{arguments} {variable} = new {copy}{diamond}({holder});");
    let restore = format!("{holder}.clear();\n{holder}.{refill}({variable});");
    Some(polluter.restoring(state, imports, Some(save), restore))
}
