//! Which methods a call can reach.

use jriffle_classlib::access;
use rustc_hash::{FxHashMap, FxHashSet};

use super::member::{Member, Selector};
use super::ops::Name;
use super::program::{ClassId, MethodId, Program};

pub struct Hierarchy<'a> {
    program: &'a Program,
    declared: FxHashMap<(Name, Selector), MethodId>,
    subtypes: FxHashMap<Name, Vec<ClassId>>,
    /// By class: itself, its superclasses and then its interfaces, nearest first. Some are not in the input.
    ancestors: Vec<Vec<Name>>,
    lambdas: FxHashMap<(Name, Selector), Vec<Member>>,
}

/// Far above real use. It bounds the work on a damaged input, whose classes may extend each other.
const MAX_ANCESTORS: usize = 512;

impl<'a> Hierarchy<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut hierarchy = Self {
            program,
            declared: FxHashMap::default(),
            subtypes: FxHashMap::default(),
            ancestors: Vec::new(),
            lambdas: FxHashMap::default(),
        };
        for id in program.method_ids() {
            let key = (program.class_of(id).name, program.method(id).selector);
            hierarchy.declared.insert(key, id);
        }
        for (id, class) in program.classes.iter().enumerate() {
            let ancestors = ancestors(program, class.name);
            for ancestor in ancestors
                .iter()
                .filter(|name| program.by_name.contains_key(name))
            {
                hierarchy.subtypes.entry(*ancestor).or_default().push(id);
            }
            hierarchy.ancestors.push(ancestors);
            for lambda in &class.lambdas {
                let key = (lambda.interface, lambda.selector);
                hierarchy.lambdas.entry(key).or_default().push(lambda.body);
            }
        }
        hierarchy
    }

    pub fn ancestors<'b>(&'b self, class: &'b Name) -> &'b [Name] {
        match self.program.by_name.get(class) {
            Some(&id) => &self.ancestors[id],
            None => std::slice::from_ref(class),
        }
    }

    /// The method that runs for a receiver of exactly this class, or else an abstract declaration.
    pub fn resolve(&self, class: Name, selector: Selector) -> Option<MethodId> {
        let ancestors = self.ancestors(&class).iter();
        let mut found =
            ancestors.filter_map(|&ancestor| self.declared.get(&(ancestor, selector)).copied());
        let first = found.next()?;
        let is_concrete = |id: &MethodId| !self.program.method(*id).has(access::ABSTRACT);
        if is_concrete(&first) {
            return Some(first);
        }
        let class = self.program.class_of(first);
        // An interface's default may stand in for what another interface declares.
        let is_of_interface = class.is_abstract
            && class
                .methods
                .iter()
                .all(|it| self.program.text(it.selector.0) != "<init>");
        if !is_of_interface {
            return Some(first);
        }
        found.find(is_concrete).or(Some(first))
    }

    /// The methods of the input that a virtual call may run, and the bodies of the lambdas that it may.
    ///
    /// A call through a type that is not in the input, such as `Iterator`, reaches nothing:
    /// most of its implementations are unknown, and one that returns null would taint every call.
    pub fn dispatch(&self, owner: Name, selector: Selector) -> (Vec<MethodId>, Vec<MethodId>) {
        let program = self.program;
        let own = self.resolve(owner, selector);
        if own.is_some_and(|id| program.method(id).has(access::PRIVATE | access::FINAL)) {
            return (Vec::from_iter(own), Vec::new());
        }
        let subtypes = self.subtypes.get(&owner).map_or(&[][..], Vec::as_slice);
        let subtypes = subtypes.iter().map(|&id| &program.classes[id]);
        let concrete = subtypes.clone().filter(|class| !class.is_abstract);
        let mut methods =
            Vec::from_iter(concrete.filter_map(|class| self.resolve(class.name, selector)));
        let lambdas = subtypes
            .filter_map(|class| self.lambdas.get(&(class.name, selector)))
            .flatten();
        let mut lambdas =
            Vec::from_iter(lambdas.filter_map(|body| self.resolve(body.owner, body.selector)));
        if methods.is_empty() {
            methods.extend(own);
        }
        for list in [&mut methods, &mut lambdas] {
            list.retain(|&id| !program.method(id).has(access::ABSTRACT));
            list.sort_unstable();
            list.dedup();
        }
        (methods, lambdas)
    }
}

fn ancestors(program: &Program, class: Name) -> Vec<Name> {
    let known = |name: &Name| program.by_name.get(name).map(|&id| &program.classes[id]);
    let superclasses = std::iter::successors(Some(class), |name| known(name)?.superclass);
    let mut seen = FxHashSet::default();
    let mut all = Vec::from_iter(
        superclasses
            .take(MAX_ANCESTORS)
            .take_while(|name| seen.insert(*name)),
    );
    let mut next = 0;
    while next < all.len() && all.len() < MAX_ANCESTORS {
        let interfaces = known(&all[next])
            .into_iter()
            .flat_map(|class| &class.interfaces);
        all.extend(interfaces.filter(|name| seen.insert(**name)));
        next += 1;
    }
    all
}
