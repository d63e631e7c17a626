//! Applies the catalogue's rules to one JDK.

mod assemble;
mod glue;
mod hook;
mod site;

use crate::catalogue::rule::{Action, Glue, Hooking, Rule, Selector};
use crate::classes::{Classes, dotted};
use crate::error::{Problem, mismatch};
use crate::{Catalogue, Error};
use jriffle_classlib::{ClassFile, Member, Release, access};
use site::{Constants, Site};
use std::collections::BTreeSet;

/// Edits `classes`, and returns the runtime classes that the edits call.
pub fn apply(
    catalogue: &Catalogue,
    release: &Release,
    classes: &mut Classes,
) -> Result<BTreeSet<String>, Error> {
    let mut rules: Vec<(&str, &Rule)> = catalogue
        .entries(release.feature)
        .flat_map(|entry| entry.rules.iter().map(|rule| (entry.name.as_str(), rule)))
        .filter(|(_, rule)| rule.applies_to(release))
        .collect();
    // Fields go first, so that any rule can pass one.
    rules.sort_by_key(|(_, rule)| !matches!(rule.action, Action::Field { .. }));
    classes.preload(
        rules
            .iter()
            .flat_map(|(_, rule)| &rule.classes)
            .map(String::as_str)
            .collect(),
    )?;

    let apis = catalogue.selectors(release.feature);
    let mut hooks = BTreeSet::new();
    for (api, rule) in rules {
        let constants = Constants {
            api,
            apis: &apis,
            jdk: &release.runtime_version,
        };
        apply_rule(rule, constants, classes, &mut hooks).map_err(|problem| {
            problem.into_error(|reason| Error::Rule {
                rule: rule.label.clone(),
                library: classes.source().to_owned(),
                reason,
            })
        })?;
    }
    Ok(hooks)
}

/// Applies those of `rules` that name `class`, a class from outside the JDK.
pub fn apply_to_class<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    class: &str,
    classes: &mut Classes,
) -> Result<(), Error> {
    let constants = Constants {
        api: "",
        apis: "",
        jdk: "",
    };
    for rule in rules.filter(|rule| rule.classes.iter().any(|named| named == class)) {
        match &rule.action {
            Action::Field { name, of } => classes.add_field(class, name, of),
            Action::Hook(hooking) => {
                hook_class(class, hooking, rule.optional, constants, classes).map(drop)
            }
        }
        .map_err(|problem| {
            problem.into_error(|reason| Error::Framework {
                class: dotted(class),
                reason: format!("{}: {reason}", rule.label),
            })
        })?;
    }
    Ok(())
}

fn apply_rule(
    rule: &Rule,
    constants: Constants,
    classes: &mut Classes,
    hooks: &mut BTreeSet<String>,
) -> Result<(), Problem> {
    for class in &rule.classes {
        if rule.optional && !classes.exists(class)? {
            continue;
        }
        if let Some(module) = &rule.module
            && !classes.has_module(module, class)?
        {
            continue;
        }
        match &rule.action {
            Action::Field { name, of } => classes.add_field(class, name, of)?,
            Action::Hook(hooking) => {
                if hook_class(class, hooking, rule.optional, constants, classes)? {
                    hooks.insert(hooking.hook.class.clone());
                    if let Glue::Around { exit } = &hooking.glue {
                        hooks.insert(exit.class.clone());
                    }
                }
            }
        }
    }
    Ok(())
}

/// Hooks the selected methods of one class, each once, and says whether there were any.
fn hook_class(
    name: &str,
    hooking: &Hooking,
    optional: bool,
    constants: Constants,
    classes: &mut Classes,
) -> Result<bool, Problem> {
    let class = classes.get(name)?;
    let mut hooked = BTreeSet::new();
    for selector in &hooking.methods {
        let selected: Vec<_> = (0..class.methods.len())
            .filter(|&index| selects(selector, &class, &class.methods[index]))
            .collect();
        for &index in &selected {
            if hooked.contains(&index) || !has_target(&class, index, &hooking.glue)? {
                continue;
            }
            let method = &class.methods[index];
            Site::new(classes, name, index, constants)
                .and_then(|site| glue::insert(site, hooking))
                .map_err(|problem| {
                    problem.within(&format!(
                        "{}#{}{}",
                        dotted(name),
                        class.name_of(method),
                        class.descriptor_of(method)
                    ))
                })?;
            hooked.insert(index);
        }
        if !optional && !selected.iter().any(|index| hooked.contains(index)) {
            return Err(match &hooking.glue {
                Glue::Redirect { call } if !selected.is_empty() => {
                    mismatch!("{}#{selector} does not call {call}", dotted(name))
                }
                Glue::Write { field } if !selected.is_empty() => {
                    mismatch!("{}#{selector} does not write {field}", dotted(name))
                }
                _ => mismatch!("{} has no method {selector} with a body", dotted(name)),
            });
        }
    }
    Ok(!hooked.is_empty())
}

pub fn selects(selector: &Selector, class: &ClassFile, method: &Member) -> bool {
    !method.has(access::ABSTRACT | access::NATIVE)
        && match selector {
            Selector::All => true,
            // A bridge calls the real method, so hooking both would shuffle twice.
            Selector::Named(name) => class.is_named(method, name) && !method.has(access::BRIDGE),
            Selector::Exact { name, descriptor } => {
                class.is_named(method, name) && class.descriptor_of(method) == descriptor
            }
        }
}

/// Whether the stock method has the call that a `redirect` is after, or the write that a `write` is. Other kinds need none.
fn has_target(class: &ClassFile, method: usize, glue: &Glue) -> Result<bool, Problem> {
    match glue {
        Glue::Redirect { call } => match class.code(method)? {
            Some(code) => Ok(!glue::calls(&code, &class.pool, call)?.is_empty()),
            None => Ok(true),
        },
        Glue::Write { field } => match class.code(method)? {
            // No other thread has the object yet.
            Some(_) if class.is_named(&class.methods[method], "<init>") => Ok(false),
            Some(code) => Ok(!glue::writes(&code, &class.pool, field)?.is_empty()),
            None => Ok(true),
        },
        _ => Ok(true),
    }
}
