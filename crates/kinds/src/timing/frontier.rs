//! The holds that are still to be tried for one test. Each run's trace suggests more: a hold before an access lets a later one overtake it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use jriffle_engine::Atom;
use jriffle_model::TestId;

use super::hold::{self, Manner};
use super::trace::{Access, Act};

/// Beside the one that orders the starts.
const MOST_HOLDS: usize = 3;
/// From one trace, at one site.
const MOST_CALLS: usize = 3;
/// The later accesses to one place that are told apart.
const MOST_RIVALS: usize = 8;

// What makes a candidate less likely. The cheapest is tried first.
const FOR_EACH_TRY_OF_ITS_SITE: usize = 4;
const FOR_EACH_TRY_OF_ITS_CALL: usize = 4;
const WITH_NO_STEP_BEFORE: usize = 3;
const UNSEEN_BY_TEST: usize = 4;
const FOR_EACH_FURTHER_HOLD: usize = 3;
const WITH_NO_ORDER_OF_STARTS: usize = 3;
const FOR_A_SITE: usize = 1;
const FOR_A_SIGNAL: usize = 3;
const FOR_A_START: usize = 7;

struct Candidate {
    holds: Vec<Atom>,
    cost: usize,
}

pub struct Frontier {
    millis: u32,
    waiting: Vec<Candidate>,
    offered: HashSet<Vec<Atom>>,
    /// A hash of each order of accesses that has been seen.
    orders: HashSet<u64>,
    /// How often each site, and each call at it, has been a candidate's newest hold.
    tries: HashMap<(String, Vec<u32>), usize>,
}

impl Frontier {
    /// It begins with no hold, and then each of the `orders` alone.
    pub fn new(millis: u32, orders: &[Atom]) -> Self {
        let mut frontier = Self {
            millis,
            waiting: Vec::new(),
            offered: HashSet::new(),
            orders: HashSet::new(),
            tries: HashMap::new(),
        };
        frontier.offer(Vec::new(), 0);
        for (place, order) in orders.iter().enumerate() {
            frontier.offer(vec![order.clone()], 1 + place / 2);
        }
        frontier
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn offer(&mut self, holds: Vec<Atom>, cost: usize) {
        if self.offered.insert(holds.clone()) {
            self.waiting.push(Candidate { holds, cost });
        }
    }

    /// The likeliest. A site that has not been held yet goes before a further hold at one that has.
    pub fn take(&mut self) -> Option<Vec<Atom>> {
        let keys = |holds: &[Atom]| {
            let newest = holds.last().filter(|it| !hold::is_order(it));
            newest.map(|it| [Vec::new(), it.calls.clone()].map(|calls| (hold::key(it), calls)))
        };
        let cost = |candidate: &Candidate| {
            let tries = |key| self.tries.get(&key).copied().unwrap_or(0);
            let [site, call] = keys(&candidate.holds).map_or([0; 2], |keys| keys.map(tries));
            candidate.cost + site * FOR_EACH_TRY_OF_ITS_SITE + call * FOR_EACH_TRY_OF_ITS_CALL
        };
        let at = self.waiting.iter().map(cost).position_min()?;
        let holds = self.waiting.remove(at).holds;
        for key in keys(&holds).into_iter().flatten() {
            *self.tries.entry(key).or_default() += 1;
        }
        Some(holds)
    }

    /// Learns from the `trace` of a run with `holds`. Threads that a class has started are tried only if `with_set_up`.
    pub fn grow(&mut self, holds: &[Atom], trace: &[Access], tests: &[TestId], with_set_up: bool) {
        let is_in_test = |atom: &Atom| tests.iter().any(|test| test.name.0 == atom.during);
        let (accesses, points): (Vec<_>, Vec<_>) = trace.iter().partition(|it| it.is_at_site());
        if holds.iter().all(hold::is_order) {
            // The test's own signals are seldom too early, since it has nothing more to do for the others.
            let points = points
                .iter()
                .filter(|it| it.act == Act::Start || !it.actor.runs_test());
            for point in hold::first_and_last(points.map(|it| it.atom), MOST_CALLS) {
                let late = vec![Manner::turn(hold::FIRST_TURN).hold(point, self.millis)];
                match is_in_test(point) {
                    true if hold::is_start(point) => self.offer(late, FOR_A_START),
                    true => self.offer(late, FOR_A_SIGNAL),
                    false if with_set_up => self.offer(late, 0),
                    false => {}
                }
            }
        }
        let depth = holds.iter().filter(|it| !hold::is_order(it)).count();
        let is_new = self.orders.insert(order_of(holds, &accesses));
        if is_new && depth < MOST_HOLDS && holds.iter().all(is_in_test) {
            let has_order = holds.iter().any(hold::is_order);
            let cost = FOR_A_SITE
                + depth * depth * FOR_EACH_FURTHER_HOLD
                + usize::from(!has_order) * WITH_NO_ORDER_OF_STARTS;
            self.offer_holds_in(&accesses, holds, cost);
        }
    }

    fn offer_holds_in(&mut self, accesses: &[&Access], holds: &[Atom], cost: usize) {
        // An earlier hold would change the calls that the present ones name.
        let first = accesses.iter().rposition(|it| it.is_held);
        let turn = holds.iter().map(|it| Manner::of(it).turn + 1).max();
        let manner = Manner::turn(turn.unwrap_or(0).max(hold::FIRST_TURN));
        let visitors = accesses.iter().filter(|it| !it.is_held);
        let visitors = visitors.counts_by(|it| (&it.atom.api, &it.atom.site, it.visit));
        let mut offers = HashMap::<_, usize>::new();
        for (at, doubt) in overtakable(accesses) {
            let access = accesses[at];
            let offered = offers.entry(hold::key(access.atom)).or_default();
            if Some(at) < first || *offered == MOST_CALLS {
                continue;
            }
            let cost = cost + *offered + doubt;
            *offered += 1;
            let inside = match access.act {
                Act::Change => &hold::INSIDE[..1],
                Act::Hashing => &hold::INSIDE[..],
                _ => &[],
            };
            let inside = inside.iter().map(|api| Atom {
                api: api.to_string(),
                ..access.atom.clone()
            });
            let inside = inside.map(|site| (site, cost.saturating_sub(WITH_NO_STEP_BEFORE)));
            let sites = inside.chain([(access.atom.clone(), cost)]);
            let is_crowded = visitors[&(&access.atom.api, &access.atom.site, access.visit)] > 1;
            for (mut site, cost) in sites {
                let with = |hold: Atom| [holds, &[hold]].concat();
                self.offer(with(manner.hold(&site, self.millis)), cost + 1);
                if is_crowded {
                    site.calls = vec![access.visit];
                    self.offer(with(manner.for_each().hold(&site, self.millis)), cost);
                }
            }
        }
    }
}

/// The index of each access that a later one could overtake, and what that adds to its cost. Likelier are those where the test looks at
/// the outcome, and those where the other thread also touches the access before, and so would come between two steps that were meant as one.
fn overtakable(accesses: &[&Access]) -> Vec<(usize, usize)> {
    let made = || accesses.iter().enumerate().filter(|(_, it)| !it.is_held);
    let mut latest = HashMap::new();
    let before = made().filter_map(|(at, it)| Some((at, latest.insert(it.actor, *it)?)));
    let before = HashMap::<_, _>::from_iter(before);
    let mut later = HashMap::<&str, Vec<&Access>>::new();
    let mut found = Vec::new();
    for (at, access) in made().rev() {
        let at_place = |it: &Access| later.get(it.place).into_iter().flatten();
        let mut rivals = at_place(access).filter(|it| access.can_be_overtaken_by(it));
        let comes_between = |rival: &&Access| {
            before.get(&at).is_some_and(|step| {
                at_place(step).any(|it| it.actor == rival.actor && step.touches(it))
            })
        };
        // A test's start stands for the JDK's own reads, and is held only to order the tests.
        if rivals.clone().next().is_some() && access.atom.api != hold::TEST {
            let is_seen = access.is_check || rivals.clone().any(|it| it.is_check);
            let doubt = usize::from(!is_seen) * UNSEEN_BY_TEST
                + usize::from(!access.is_check && !rivals.any(comes_between)) * WITH_NO_STEP_BEFORE;
            found.push((at, doubt));
        }
        let known = later.entry(access.place).or_default();
        if known.len() < MOST_RIVALS && !known.iter().any(|it| it.is_like(access)) {
            known.push(access);
        }
    }
    found.reverse();
    found
}

/// The same for runs that do the same in one order. One whose starts are in no order may not do so again, so it is kept apart.
fn order_of(holds: &[Atom], accesses: &[&Access]) -> u64 {
    let mut hasher = DefaultHasher::new();
    holds.iter().any(hold::is_order).hash(&mut hasher);
    for access in accesses.iter().filter(|it| !it.is_held) {
        (&access.atom.site, access.visit).hash(&mut hasher);
    }
    hasher.finish()
}
