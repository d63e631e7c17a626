//! A number for each distinct call, with its targets and its callers.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use super::hierarchy::Hierarchy;
use super::jdk::{JdkMethod, JdkNulls};
use super::member::{Access, CalleeId, Member, Selector, Shape};
use super::ops::Name;
use super::program::{ClassId, MethodId, Program};
use super::spec::{self, Known};
use super::state::{BAD_STACK, Flaw};
use super::summary::Contract;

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

fn is_of_jdk(class: &str) -> bool {
    JDK_PACKAGES
        .iter()
        .any(|package| class.starts_with(package))
}

pub struct Callee {
    pub member: Member,
    pub targets: Vec<MethodId>,
    pub lambdas: Vec<MethodId>,
    /// The method that the call names, if it is annotated as nullable.
    pub annotated: Option<MethodId>,
    pub known: Known,
    pub in_jdk: Option<JdkMethod>,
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
    pub fn new(program: &Program, hierarchy: &Hierarchy, jdk: Option<&JdkNulls>) -> Self {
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
                .map(|&member| {
                    Callee::new(program, hierarchy, member).with_jdk(program, hierarchy, jdk)
                })
                .collect(),
            by_member,
            shapes: descriptors.into_iter().filter_map(shape).collect(),
            callers: vec![Vec::new(); members.len()],
            reached_by: vec![Vec::new(); program.methods.len()],
        };
        for (callee, id) in links.callees.iter().zip(0..) {
            for &target in callee.implementations().chain(&callee.annotated) {
                links.reached_by[target as usize].push(id);
            }
        }
        for caller in program.method_ids() {
            for (_, member) in program.body(caller).iter().flat_map(|body| body.calls()) {
                let callee = links.callee_id(program.class_id(caller), member);
                let callers = &mut links.callers[callee as usize];
                if callers.last() != Some(&caller) {
                    callers.push(caller);
                }
            }
        }
        links
    }

    pub fn shape(&self, (_, descriptor): Selector) -> Result<&Shape, Flaw> {
        self.shapes.get(&descriptor).ok_or(BAD_STACK)
    }

    pub fn callee_id(&self, class: ClassId, member: u16) -> CalleeId {
        self.by_member[class][usize::from(member)]
    }
}

/// The classes that the reported ones need, and that are nowhere.
pub fn missing(program: &Program) -> Vec<String> {
    let own = &program.classes[..program.own_classes];
    let members = own.iter().flat_map(|class| &class.members);
    let called = members
        .filter(|member| member.access != Access::Field)
        .map(|member| member.owner);
    let extended = own
        .iter()
        .flat_map(|class| class.interfaces.iter().chain(&class.superclass).copied());
    let is_absent =
        |name: &Name| !program.by_name.contains_key(name) && !is_of_jdk(program.text(*name));
    let absent = called.chain(extended).unique().filter(is_absent);
    absent
        .map(|name| program.dotted(name))
        .sorted()
        .dedup()
        .collect()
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
        let (name, descriptor) = member.selector;
        let (name, descriptor) = (program.text(name), program.text(descriptor));
        let ancestors = hierarchy.ancestors(&member.owner).iter();
        let bodies = targets.iter().filter_map(|&id| program.body(id));
        let classes = ancestors.map(|&class| program.text(class));
        let mut known = spec::about(classes, name, descriptor);
        // A missing class's `isBlank(text)` may well be the check.
        let is_predicate = member.access == Access::Static
            && descriptor.starts_with("(L")
            && descriptor.ends_with(";)Z");
        if is_predicate
            && targets.is_empty()
            && !is_of_jdk(program.text(member.owner))
            && known.contract == Contract::default()
        {
            (known.contract.if_true, known.contract.if_false) =
                (Facts::is_set(0), Facts::is_set(0));
        }
        Self {
            member,
            known,
            annotated: hierarchy
                .resolve(member.owner, member.selector)
                .filter(|&id| program.method(id).is_annotated),
            in_jdk: None,
            reads: bodies.clone().fold(0, |all, body| all | body.reads),
            writes: bodies.fold(0, |all, body| all | body.writes),
            targets,
            lambdas,
        }
    }

    fn with_jdk(
        mut self,
        program: &Program,
        hierarchy: &Hierarchy,
        jdk: Option<&JdkNulls>,
    ) -> Self {
        let (name, descriptor) = self.member.selector;
        let (name, descriptor) = (program.text(name), program.text(descriptor));
        let gives_object = descriptor.ends_with(';') || descriptor.contains(")[");
        let Some(jdk) = jdk.filter(|_| gives_object && self.known.returns_null.is_none()) else {
            return self;
        };
        let outside = hierarchy
            .ancestors(&self.member.owner)
            .iter()
            .filter(|class| !program.by_name.contains_key(class));
        let classes = jdk.with_supertypes(outside.map(|&class| program.text(class)));
        let described = spec::about(classes.iter().copied(), name, descriptor).returns_null;
        self.known.returns_null = described.filter(|api| api.chance.is_some());
        if self.targets.is_empty() && self.known.returns_null.is_none() {
            self.in_jdk = jdk.method(&classes, name, descriptor).cloned();
        }
        self
    }

    pub fn has_generic_result(&self, program: &Program) -> bool {
        program
            .text(self.member.selector.1)
            .ends_with(")Ljava/lang/Object;")
    }

    pub fn implementations(&self) -> impl Iterator<Item = &MethodId> + Clone {
        self.targets.iter().chain(&self.lambdas)
    }
}
