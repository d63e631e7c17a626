//! How far a site is believed, from what the rest of the code expects of the same null.

use rustc_hash::{FxHashMap, FxHashSet};

use super::callers::{Call, Callers};
use super::habits::Habits;
use super::member::Member;
use super::program::MethodId;
use super::sign::Sign;
use super::solution::Solution;
use super::summary::Subject;

/// A site with a weak sign is unlikely below this.
const LIKELY: f64 = 0.45;
/// With the same checks around it, a weak sign was real less often than a written null.
const WEAK_SHARE: f64 = 0.9;
/// A test of the same value in the site's own method counts as so many callers that check.
const OWN_TEST: usize = 2;

/// What a number of callers can agree on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Result(Subject),
    /// What one field's map or queue holds, since all maps have nothing in common.
    Content(Member),
}

pub struct Beliefs<'a> {
    solution: &'a Solution<'a>,
    callers: FxHashMap<Topic, Callers>,
    tests: FxHashSet<(MethodId, Topic)>,
    habits: Habits,
}

pub struct Belief {
    pub confidence: f64,
    pub is_unlikely: bool,
    pub others: Callers,
    /// Every caller of the site's method tests the same result.
    pub is_tested_above: bool,
}

impl<'a> Beliefs<'a> {
    pub fn of(solution: &'a Solution, calls: &[(MethodId, Vec<Call>)]) -> Self {
        let all = calls.iter().flat_map(|(_, calls)| calls);
        let mut beliefs = Self {
            solution,
            callers: FxHashMap::default(),
            tests: FxHashSet::default(),
            habits: Habits::of(solution, all.filter(|call| call.case.sign == Sign::Written)),
        };
        for (id, calls) in calls {
            let mut has_unchecked = FxHashMap::<Topic, bool>::default();
            let counts = |call: &&Call| {
                let is_rote = call.case.sign.is_weak() && solution.checks_by_rote(*id);
                call.is_unchecked() || call.is_tested() && !is_rote
            };
            for call in calls.iter().filter(counts) {
                let topic = beliefs.topic(*id, call);
                for topic in implementations(solution, call).chain(topic) {
                    *has_unchecked.entry(topic).or_default() |= call.is_unchecked();
                }
                let tested = topic.filter(|_| call.source.is_tested);
                beliefs.tests.extend(tested.map(|topic| (*id, topic)));
            }
            for (topic, has_unchecked) in has_unchecked {
                beliefs.callers.entry(topic).or_default().add(has_unchecked);
            }
        }
        beliefs
    }

    pub fn callers_of(&self, subject: Subject) -> Callers {
        let callers = self.callers.get(&Topic::Result(subject));
        callers.copied().unwrap_or_default()
    }

    /// Of an unchecked call in the method `id`.
    pub fn in_site(&self, id: MethodId, call: &Call) -> Belief {
        let topic = self.topic(id, call);
        let callers = topic.and_then(|topic| self.callers.get(&topic));
        let mut others = callers.copied().unwrap_or_default();
        others.unchecked = others.unchecked.saturating_sub(1);
        let is_tested_above = topic.is_some_and(|topic| self.is_tested_above(id, topic));
        let weigh = |unchecked| {
            let checked = others.checked + OWN_TEST * usize::from(call.source.is_expected);
            self.weigh(call, Callers { checked, unchecked })
        };
        let discount = if is_tested_above { 0.5 } else { 1.0 };
        let (confidence, is_unlikely) = if call.case.sign.is_weak() {
            // Each further caller that trusts the value makes an invariant more likely.
            let confidence = discount * weigh(others.unchecked + others.unchecked.pow(2) / 2);
            (WEAK_SHARE * confidence, confidence < LIKELY)
        } else {
            // Those who miss a sure null may all have copied one mistake, and cannot sink it.
            let floor = weigh((others.unchecked + 1).ilog2() as usize).min(LIKELY);
            let share = weigh(others.unchecked);
            let is_habit = self.habits.make_unlikely(self.solution, call, share);
            (discount * share.max(floor), is_habit)
        };
        Belief {
            confidence: in_hundredths(confidence),
            is_unlikely,
            others,
            is_tested_above,
        }
    }

    fn weigh(&self, call: &Call, others: Callers) -> f64 {
        let sign = call.case.sign;
        let mut confidence = others.share_that_checks(f64::from(sign.chance()) / 100.0);
        let callee = self.solution.callee(call.callee);
        if callee.annotated.is_none() && !matches!(call.case.returned_by, Subject::Api(_)) {
            let (nullable, all) = self.solution.nullable_share(callee, sign.is_weak());
            confidence *= ((nullable + 1) as f64 / (all + 1) as f64).sqrt();
        }
        if call.source.needs_null_parameter || call.case.is_doubtful {
            confidence /= 2.0;
        }
        in_hundredths(confidence)
    }

    /// None for a container that no other method can name.
    fn topic(&self, id: MethodId, call: &Call) -> Option<Topic> {
        let program = self.solution.program;
        let is_container = match (call.case.returned_by, call.case.sign) {
            (Subject::Api(_), Sign::Lookup(_) | Sign::Tested) => true,
            (Subject::Api(api), Sign::Jdk(_)) => {
                self.solution.callee(api).has_generic_result(program)
            }
            _ => false,
        };
        if !is_container {
            return Some(Topic::Result(call.case.returned_by));
        }
        let field = call.source.receiver_field?;
        Some(Topic::Content(*program.member(id, field)))
    }

    fn is_tested_above(&self, id: MethodId, topic: Topic) -> bool {
        let links = self.solution.links;
        let calls = links.reached_by[id as usize].iter();
        let callers = calls.flat_map(|&callee| &links.callers[callee as usize]);
        let mut callers = callers.filter(|&&caller| caller != id).peekable();
        callers.peek().is_some() && callers.all(|&caller| self.tests.contains(&(caller, topic)))
    }
}

pub fn in_hundredths(confidence: f64) -> f64 {
    (confidence * 100.0).round() / 100.0
}

/// Each nullable method that the call may run.
fn implementations<'a>(solution: &'a Solution, call: &Call) -> impl Iterator<Item = Topic> + 'a {
    let callee = solution.callee(call.callee);
    let cases = callee
        .implementations()
        .filter_map(|&target| solution.cases[target as usize].first());
    cases.map(|case| Topic::Result(case.returned_by))
}
