//! Finds the runtime classes that the hooks reach, and checks what they use against the JDK.
//!
//! The runtime is compiled against stubs, so javac's word that a member exists counts for nothing.

use crate::classes::{Classes, OBJECT, Source, dotted};
use crate::error::{Problem, mismatch};
use crate::{Error, Runtime};
use jriffle_classlib::{ClassFile, MemberRef, RefKind, access};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The classes whose native methods accept any descriptor.
const POLYMORPHIC: [&str; 2] = [
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/VarHandle",
];

/// Most of the classes that [`reach`] will read, except those in `known`. It reports the ones that cannot be read.
pub fn read_ahead(library: Source, runtime: &Runtime, known: &BTreeSet<&str>) -> Vec<ClassFile> {
    let parsed = runtime.classes().map(|(_, bytes)| ClassFile::parse(bytes));
    let mut classes = Vec::from_iter(parsed.flatten());
    let members = classes.iter().flat_map(|class| class.pool.members());
    let owners = BTreeSet::from_iter(members.map(|member| member.owner));
    let of_jdk: Vec<_> = owners
        .into_par_iter()
        .filter(|name| runtime.get(name).is_none() && !known.contains(name))
        .filter_map(|name| library.class(name).ok()?)
        .collect();
    classes.extend(of_jdk);
    classes
}

/// The runtime classes reachable from `hooks`. Private JDK members that they use are opened.
pub fn reach(hooks: BTreeSet<String>, classes: &mut Classes) -> Result<BTreeSet<String>, Error> {
    let mut reached = BTreeSet::new();
    let mut pending = hooks;
    while let Some(name) = pending.pop_first() {
        if !reached.insert(name.clone()) {
            continue;
        }
        let used = link(&name, classes).map_err(|problem| {
            problem.into_error(|reason| Error::Runtime {
                class: dotted(&name),
                library: classes.source().to_owned(),
                reason,
            })
        })?;
        pending.extend(used.into_iter().filter(|class| classes.is_runtime(class)));
    }
    Ok(reached)
}

/// Checks one runtime class, and returns the classes that it uses.
fn link(name: &str, classes: &mut Classes) -> Result<BTreeSet<String>, Problem> {
    let class = classes.get(name)?;
    let uses = class.uses()?;
    if uses.dynamic_calls {
        return Err(mismatch!(
            "it has a lambda or a method reference, which cannot run while the JVM boots"
        ));
    }
    for used in &uses.resolved {
        classes.check_class_access(name, used)?;
    }
    for used in &uses.mentioned {
        if !classes.exists(used)? {
            return Err(mismatch!("there is no class {}", dotted(used)));
        }
    }
    if let Some(parent) = class.superclass() {
        classes.grant_extension(name, parent)?;
    }
    for &(member, as_static) in &uses.members {
        link_member(name, member, as_static, classes)?;
    }
    Ok(uses.resolved.into_iter().chain(uses.mentioned).collect())
}

fn link_member(
    user: &str,
    member: MemberRef,
    as_static: bool,
    classes: &mut Classes,
) -> Result<(), Problem> {
    let MemberRef {
        kind,
        owner,
        name,
        descriptor,
    } = member;
    let is_array = owner.starts_with('[');
    if is_array && name == "clone" {
        return Ok(());
    }
    let owner = if is_array { OBJECT } else { owner };
    let class = classes.get(owner)?;
    if POLYMORPHIC.contains(&owner)
        && class
            .methods
            .iter()
            .any(|method| class.name_of(method) == name && method.has(access::NATIVE))
    {
        return Ok(());
    }

    let (declared, separator) = if kind == RefKind::Field {
        (classes.field(owner, name, Some(descriptor))?, ":")
    } else if class.is_interface() == (kind == RefKind::InterfaceMethod) {
        (classes.method(owner, name, descriptor)?, "")
    } else {
        let is = if class.is_interface() {
            "an interface"
        } else {
            "a class"
        };
        return Err(mismatch!("{} is {is} in this JDK", dotted(owner)));
    };
    let label = || format!("{}#{name}{separator}{descriptor}", dotted(owner));
    let declared = declared.ok_or_else(|| mismatch!("there is no {}", label()))?;
    if declared.member().has(access::STATIC) != as_static {
        return Err(mismatch!(
            "{} is {}static in this JDK",
            label(),
            if as_static { "not " } else { "" }
        ));
    }
    classes.grant_access(user, &declared)
}
