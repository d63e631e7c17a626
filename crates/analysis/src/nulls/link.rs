//! A number for each distinct call, with its targets and its callers.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hierarchy::Hierarchy;
use super::member::{Access, CalleeId, Member, Shape};
use super::ops::Name;
use super::program::{ClassId, MethodId, Program};
use super::spec::{self, Known};

const JDK_PACKAGES: [&str; 9] = [
    "[",
    "java/",
    "javax/",
    "jdk/",
    "sun/",
    "com/sun/",
    "org/w3c/",
    "org/xml/",
    "org/ietf/",
];

pub struct Callee {
    pub member: Member,
    pub targets: Vec<MethodId>,
    pub lambdas: Vec<MethodId>,
    pub known: Known,
    /// The fields that its targets read and write, as in a `Body`.
    pub reads: u128,
    pub writes: u128,
}

pub struct Links {
    pub callees: Vec<Callee>,
    /// By class and member. A field's entry is unused.
    by_member: Vec<Vec<CalleeId>>,
    /// By descriptor. A damaged one has none.
    pub shapes: FxHashMap<Name, Shape>,
    /// By callee.
    pub callers: Vec<Vec<MethodId>>,
    /// By method.
    pub reached_by: Vec<Vec<CalleeId>>,
}

impl Links {
    pub fn new(program: &Program, hierarchy: &Hierarchy) -> Self {
        let mut ids = FxHashMap::default();
        let mut members = Vec::new();
        let mut number = |member: &Member| match member.access {
            Access::Field => 0,
            _ => *ids.entry(*member).or_insert_with(|| {
                members.push(*member);
                members.len() as CalleeId - 1
            }),
        };
        let by_member = program
            .classes
            .iter()
            .map(|class| class.members.iter().map(&mut number).collect())
            .collect();

        let declared = program.method_ids().map(|id| program.method(id).selector.1);
        let descriptors: FxHashSet<_> = declared
            .chain(members.iter().map(|member| member.selector.1))
            .collect();
        let shape = |descriptor| Some((descriptor, Shape::parse(program.text(descriptor)).ok()?));
        let mut links = Self {
            callees: members
                .par_iter()
                .map(|&member| Callee::new(program, hierarchy, member))
                .collect(),
            by_member,
            shapes: descriptors.into_iter().filter_map(shape).collect(),
            callers: vec![Vec::new(); members.len()],
            reached_by: vec![Vec::new(); program.methods.len()],
        };
        for (callee, id) in links.callees.iter().zip(0..) {
            for &target in callee.targets.iter().chain(&callee.lambdas) {
                links.reached_by[target as usize].push(id);
            }
        }
        for caller in program.method_ids() {
            for (_, member) in program
                .method(caller)
                .body
                .iter()
                .flat_map(|body| body.calls())
            {
                let callee = links.callee_id(program.class_id(caller), member);
                let callers = &mut links.callers[callee as usize];
                if callers.last() != Some(&caller) {
                    callers.push(caller);
                }
            }
        }
        links
    }

    pub fn callee_id(&self, class: ClassId, member: u16) -> CalleeId {
        self.by_member[class][usize::from(member)]
    }

    pub fn missing(&self, program: &Program) -> Vec<String> {
        let called = self.callees.iter().map(|callee| callee.member.owner);
        let extended = program
            .classes
            .iter()
            .flat_map(|class| class.interfaces.iter().chain(&class.superclass).copied());
        let absent: FxHashSet<_> = called
            .chain(extended)
            .filter(|name| !program.by_name.contains_key(name))
            .collect();
        let is_jdk = |name: &Name| {
            JDK_PACKAGES
                .iter()
                .any(|package| program.text(*name).starts_with(package))
        };
        let sorted: BTreeSet<_> = absent
            .into_iter()
            .filter(|name| !is_jdk(name))
            .map(|name| program.dotted(name))
            .collect();
        sorted.into_iter().collect()
    }
}

impl Callee {
    pub fn new(program: &Program, hierarchy: &Hierarchy, member: Member) -> Self {
        let (targets, lambdas) = match member.access {
            Access::Virtual => hierarchy.dispatch(member.owner, member.selector),
            _ => (
                Vec::from_iter(hierarchy.resolve(member.owner, member.selector)),
                Vec::new(),
            ),
        };
        let (name, descriptor) = (
            program.text(member.selector.0),
            program.text(member.selector.1),
        );
        let ancestors = hierarchy.ancestors(&member.owner).iter();
        let bodies = targets
            .iter()
            .filter_map(|&id| program.method(id).body.as_ref());
        Self {
            member,
            known: spec::about(
                ancestors.map(|&class| program.text(class)),
                name,
                descriptor,
            ),
            reads: bodies.clone().fold(0, |all, body| all | body.reads),
            writes: bodies.fold(0, |all, body| all | body.writes),
            targets,
            lambdas,
        }
    }
}
