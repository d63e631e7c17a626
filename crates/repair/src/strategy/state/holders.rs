//! The classes and objects through which a test can reach a field.

use super::polluter::Polluter;
use crate::Patch;
use crate::java::Node;
use crate::strategy::transplant::{class_path, is_accessible};

/// The classes between the polluter's call and the field, and the objects that the call is made on.
#[derive(Clone)]
pub(super) struct Holders<'a> {
    pub polluter: Polluter<'a>,
    pub classes: Vec<Node<'a>>,
    /// The field, and those on the path from it to the value.
    pub fields: Vec<&'a str>,
}

impl<'a> Holders<'a> {
    pub fn methods(&self) -> impl Iterator<Item = Node<'a>> {
        let members = self.classes.iter().flat_map(|it| it.members());
        members.filter(|it| {
            it.is("method_declaration") && is_accessible(*it, self.polluter.class.file)
        })
    }

    /// What `member` can be reached through, with its dot. That is empty inside its own class.
    pub fn receiver(&self, imports: &mut Patch, member: Node) -> Option<String> {
        let (polluter, owner) = (self.polluter, member.ancestors().find(|it| it.is_class())?);
        if polluter.inquiry.lineage(polluter.class).contains(&owner) {
            return Some(String::new());
        }
        if member.has_modifier("static") {
            return Some(class_path(imports, polluter.class.file, owner)? + ".");
        }
        let is_owners = |call: &Node| owner.members().iter().any(|it| it.name() == call.name());
        let used = polluter
            .calls()
            .into_iter()
            .filter(is_owners)
            .filter_map(Node::receiver);
        let held = polluter.class.field("body")?.variables().into_iter();
        let mut held = held.filter(|it| {
            it.declared_type()
                .is_some_and(|it| it.simple_name() == owner.name())
        });
        let object = used
            .into_iter()
            .find_map(|it| polluter.portable(imports, it));
        let object = object.or_else(|| held.next().map(|it| it.name().to_owned()));
        Some(object.or_else(|| self.singleton(imports, owner))? + ".")
    }

    fn singleton(&self, imports: &mut Patch, class: Node) -> Option<String> {
        let gives_one = |it: &Node| {
            let is_own_type = it
                .field("type")
                .is_some_and(|it| it.simple_name() == class.name());
            is_own_type && it.has_modifier("static") && is_accessible(*it, self.polluter.class.file)
        };
        let member = class
            .members()
            .into_iter()
            .filter(gives_one)
            .find_map(|it| match it.child("variable_declarator") {
                Some(field) => Some(field.name().to_owned()),
                None => (it.parameters().is_empty() && !it.text().contains("return new "))
                    .then(|| format!("{}()", it.name())),
            })?;
        Some(format!(
            "{}.{member}",
            class_path(imports, self.polluter.class.file, class)?
        ))
    }
}

pub(super) fn assigns(method: Node, field: &str) -> bool {
    let mut left = method
        .descendants()
        .filter(|it| it.is("assignment_expression"))
        .filter_map(|it| it.field("left"));
    let mut setting = method
        .calls()
        .filter(|it| it.name() == "set")
        .filter_map(Node::receiver);
    left.any(|it| it.simple_name() == field) || setting.any(|it| it.simple_name() == field)
}
