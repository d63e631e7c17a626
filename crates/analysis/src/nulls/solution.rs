//! What is known of each method, and of each call from its targets.

use jriffle_classlib::access;

use super::facts::Facts;
use super::hierarchy::Hierarchy;
use super::link::{Callee, Links};
use super::member::{Access, CalleeId, Member};
use super::ops::Name;
use super::program::{MethodId, Program};
use super::sign::Sign;
use super::state::Flaw;
use super::summary::{Contract, NullCase, Subject};

/// Among more, an implementation that returns null is an odd one out, which most callers never meet.
const MAX_IMPLEMENTATIONS_PER_NULL: usize = 5;

/// What is being worked out. Each phase only adds to those before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Contracts,
    Written,
    /// Which fields those nulls get into.
    Stores,
    /// The nulls of every other sign.
    Signs,
}

pub struct Solution<'a> {
    pub phase: Phase,
    pub program: &'a Program,
    pub links: &'a Links,
    pub hierarchy: &'a Hierarchy<'a>,
    /// By method.
    pub contracts: Vec<Contract>,
    pub cases: Vec<Vec<NullCase>>,
    pub flaws: Vec<Option<Flaw>>,
    /// By callee.
    pub callee_contracts: Vec<Contract>,
    pub callee_cases: Vec<Vec<NullCase>>,
}

impl Solution<'_> {
    pub fn callee(&self, id: CalleeId) -> &Callee {
        &self.links.callees[id as usize]
    }

    pub fn text(&self, name: Name) -> &str {
        self.program.text(name)
    }

    /// The call that an op of `method` names by `member`.
    pub fn callee_id(&self, method: MethodId, member: u16) -> CalleeId {
        self.links.callee_id(self.program.class_id(method), member)
    }

    /// The call `id`, for a receiver whose class is known.
    pub fn exactly(&self, id: CalleeId, owner: Name) -> (Contract, Vec<NullCase>) {
        let general = self.callee(id);
        let member = Member {
            owner,
            access: Access::Special,
            ..general.member
        };
        let (contract, cases) =
            self.summarise(id, &Callee::new(self.program, self.hierarchy, member));
        let is_described = match general.known.returns_null {
            Some(api) if api.chance.is_some() => true,
            described => {
                (described.is_some() || general.in_jdk.is_some())
                    && !self.program.by_name.contains_key(&member.owner)
            }
        };
        let cases = match is_described {
            true => self.callee_cases[id as usize].clone(),
            false => cases,
        };
        (contract | general.known.contract, cases)
    }

    pub fn summarise(&self, id: CalleeId, callee: &Callee) -> (Contract, Vec<NullCase>) {
        let contracts = callee
            .targets
            .iter()
            .map(|&target| self.contracts[target as usize]);
        let mut contract = contracts
            .reduce(|a, b| a & b)
            .filter(|_| callee.lambdas.is_empty())
            .unwrap_or_default();
        // A method that only throws, or only gives one answer, is there to be overridden, perhaps outside the input.
        let is_final =
            |&id: &MethodId| self.program.method(id).has(access::PRIVATE | access::FINAL);
        if callee.member.access == Access::Virtual && !callee.targets.iter().all(is_final) {
            let or_less =
                |facts: Facts, less: Facts| if facts.is_impossible() { less } else { facts };
            if callee.targets.len() > 1
                || !self.program.text(callee.member.selector.1).ends_with('V')
            {
                contract.on_return = or_less(contract.on_return, Facts::NONE);
            }
            contract.if_true = or_less(contract.if_true, contract.on_return);
            contract.if_false = or_less(contract.if_false, contract.on_return);
        }
        (contract | callee.known.contract, self.cases_of(id, callee))
    }

    fn cases_of(&self, id: CalleeId, callee: &Callee) -> Vec<NullCase> {
        let of_api = |sign| NullCase::always(Subject::Api(id), None, sign);
        let is_due = |case: &NullCase| case.sign == Sign::Written || self.phase == Phase::Signs;
        // A map's `get` is a lookup, whichever class implements it.
        if let Some(api) = callee.known.returns_null.filter(|api| api.chance.is_some()) {
            return Vec::from_iter(api.weak_sign().map(of_api).filter(is_due));
        }
        let targets = callee.targets.iter();
        let cases = targets.flat_map(|&target| &self.cases[target as usize]);
        let mut cases = Vec::from_iter(cases.copied());
        // A lambda's parameters are not the interface's.
        let lambdas = callee.lambdas.iter().flat_map(|&body| {
            self.cases[body as usize]
                .iter()
                .filter(move |case| !self.needs_null_argument(body, case))
        });
        cases.extend(lambdas.map(|case| NullCase {
            needs: Facts::NONE,
            ..*case
        }));
        // Each user of a generic helper hands it a lambda of its own, and meets no other's getter.
        if callee.lambdas.len() > 1 && callee.has_generic_result(self.program) {
            cases.retain(|case| case.sign == Sign::Written);
        }
        if !cases.is_empty() {
            let is_common = [false, true].map(|weak_too| {
                let (nullable, all) = self.nullable_share(callee, weak_too);
                all <= nullable * MAX_IMPLEMENTATIONS_PER_NULL
            });
            cases.retain(|case| is_common[usize::from(case.sign.is_weak())]);
        }
        if let Some(declared) = callee.annotated.filter(|_| self.phase == Phase::Signs) {
            cases.extend(&self.cases[declared as usize]);
        }
        if callee.targets.is_empty() && callee.known.returns_null.is_some() {
            cases.push(of_api(Sign::Written));
        }
        let derived = callee.in_jdk.iter().flat_map(|method| method.cases(id));
        cases.extend(derived.filter(is_due));
        cases
    }

    /// How many of the implementations may return null, and of how many.
    pub fn nullable_share(&self, callee: &Callee, weak_too: bool) -> (usize, usize) {
        let all = callee.implementations();
        // `Void` has no other value, and nobody uses it.
        let is_void = |id| {
            self.program
                .descriptor_of(id)
                .ends_with(")Ljava/lang/Void;")
        };
        let counts = |case: &NullCase| {
            (weak_too || !case.sign.is_weak())
                && !matches!(case.source, Subject::Method(source) if is_void(source))
        };
        let nullable = all
            .clone()
            .filter(|&&target| self.cases[target as usize].iter().any(counts));
        (nullable.count(), all.count())
    }

    pub fn may_give_null(&self, callee: CalleeId) -> bool {
        !self.callee_cases[callee as usize].is_empty()
    }

    pub fn needs_null_argument(&self, id: MethodId, case: &NullCase) -> bool {
        let shape = &self.links.shapes[&self.program.method(id).selector.1];
        let is_reference = |index| shape.takes_reference(index);
        !case.needs_one_of.is_empty() || case.needs.unset_parameters().any(is_reference)
    }

    /// Tools write these, with a check for every field.
    pub fn checks_by_rote(&self, id: MethodId) -> bool {
        ["equals", "hashCode"].contains(&self.program.name_of(id))
    }

    /// A bridge or an accessor, which the compiler wrote and no user knows of.
    pub fn is_glue(&self, id: MethodId) -> bool {
        let method = self.program.method(id);
        method.has(access::BRIDGE)
            || method.has(access::SYNTHETIC) && self.program.name_of(id).starts_with("access$")
    }
}
