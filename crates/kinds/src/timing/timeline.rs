//! The few moments of a traced run that tell why it failed.

use itertools::Itertools;
use jriffle_engine::{Entry, Observation};
use jriffle_model::{Moment, TestId};

use super::hold::{self, NAME};
use super::trace::{Access, Act, Actor, Traces};

/// Of the threads that are held, and of the accesses that overtake one.
const MOST_HELD: usize = 2;
const MOST_OVERTAKING: usize = 4;
/// Where no thread is held at a site, the last accesses tell the order.
const LAST_ACCESSES: usize = 6;
pub const DEADLOCK: &str = "deadlock";

pub struct Timeline {
    pub moments: Vec<Moment>,
    /// What the threads have raced for. Empty if the trace does not tell.
    pub subject: String,
    /// The test has read something while the thread that was to write it was still held.
    pub has_looked_early: bool,
}

/// Of the thread that runs `test`, which is empty unless others run beside it.
fn name_of_runner(test: &str) -> String {
    let name = test.rsplit('.').next().filter(|it| !it.is_empty());
    name.unwrap_or("the test's thread").to_owned()
}

pub fn name_of_test(test: &TestId, runs_beside: bool) -> String {
    name_of_runner(if runs_beside { &test.name.0 } else { "" })
}

/// Gives each thread a name that is the same in every run.
#[derive(Default)]
struct Cast<'o>(Vec<Actor<'o>>);

impl<'o> Cast<'o> {
    fn name(&mut self, actor: Actor<'o>) -> String {
        if actor.runs_test() {
            return name_of_runner(actor.test);
        }
        let place = self
            .0
            .iter()
            .position(|it| *it == actor)
            .unwrap_or_else(|| {
                self.0.push(actor);
                self.0.len() - 1
            });
        format!("thread {}", place + 1)
    }

    fn moment(&mut self, actor: Actor<'o>, text: String, frame: &str) -> Moment {
        Moment {
            thread: self.name(actor),
            text,
            frame: frame.to_owned(),
        }
    }
}

/// `tests` have run in `seen`. `place` gives the frame of a stack that the user should look at.
pub fn of(seen: &Observation, tests: &[TestId], place: impl Fn(&Entry) -> String) -> Timeline {
    let mut accesses = Traces::of(seen).of_tests(tests);
    accesses.retain(|it| it.is_at_site() && it.atom.api != hold::TEST);
    let ends = seen
        .log_of(NAME)
        .filter(|it| tests.iter().any(|test| it.is_around(test)));
    let ends =
        Vec::from_iter(ends.filter(|it| [DEADLOCK, "stuck", "died"].contains(&&*it.atom.api)));
    let has_cycle = ends.iter().any(|it| it.atom.api == DEADLOCK);
    let (told, subject) = match has_cycle {
        true => (locks_of_cycle(&accesses, &ends, tests), DEADLOCK),
        false => telling(&accesses),
    };

    let mut cast = Cast::default();
    let mut moments = Vec::from_iter(told.iter().map(|&at| {
        let access = &accesses[at];
        let is_next = |it: &Access| it.actor == access.actor && it.atom == access.atom;
        let is_made = told
            .iter()
            .any(|&next| next > at && is_next(&accesses[next]));
        let text = match (access.is_held, access.act) {
            (false, _) => deed(access),
            (true, Act::Change | Act::Hashing) if hold::was_inside(seen, access.atom) => {
                "is held in the middle of that".to_owned()
            }
            (true, _) if is_made => "is held".to_owned(),
            (true, _) => format!("is held before it {}", deed(access)),
        };
        cast.moment(access.actor, text, access.frame)
    }));
    for end in &ends {
        let actor = Actor::of(end, tests);
        cast.name(actor);
        let text = match end.atom.api.as_str() {
            DEADLOCK => {
                let owner = cast.name(Actor {
                    thread: end.extra(3),
                    ..actor
                });
                format!("waits for the {} that {owner} holds", simple(&end.subject))
            }
            "stuck" => "waits for ever".to_owned(),
            _ => format!("ends with {}", hold::exception(end)),
        };
        moments.push(cast.moment(actor, text, &place(end)));
    }
    let is_stuck = ends.iter().any(|it| it.atom.api != "died");
    let last_held = told.iter().rposition(|&at| accesses[at].is_held);
    let has_looked_early = last_held.is_some_and(|held| {
        let actor = accesses[told[held]].actor;
        let meanwhile = told[held + 1..].iter().map(|&at| &accesses[at]);
        (meanwhile.take_while(|it| it.actor != actor))
            .any(|it| it.actor.runs_test() && it.act == Act::Read)
    });
    Timeline {
        has_looked_early,
        moments,
        subject: if is_stuck && subject.is_empty() {
            DEADLOCK
        } else {
            subject
        }
        .to_owned(),
    }
}

/// The indices of the holds, and of the lock that each thread of the cycle took last before the one that it waits for.
fn locks_of_cycle(accesses: &[Access], ends: &[&Entry], tests: &[TestId]) -> Vec<usize> {
    let all = || accesses.iter().enumerate();
    let waits = ends.iter().filter(|it| it.atom.api == DEADLOCK);
    let taken = waits.filter_map(|wait| {
        let is_own =
            |it: &Access| it.actor == Actor::of(wait, tests) && it.act == Act::Lock && !it.is_held;
        let mut own = all().rev().filter(|(_, it)| is_own(it)).peekable();
        own.next_if(|(_, it)| it.frame == hold::frame(wait));
        own.next()
    });
    let holds = all().filter(|(_, it)| it.is_held).take(MOST_HELD);
    taken.chain(holds).map(|(at, _)| at).sorted().collect()
}

/// The indices of the holds, of what overtook them, and of the held threads' own accesses to the same things. Also their subject.
fn telling<'o>(accesses: &[Access<'o>]) -> (Vec<usize>, &'o str) {
    let all = || accesses.iter().enumerate();
    let made = || all().filter(|(_, it)| !it.is_held && it.is_of_data());
    let (mut told, mut subject) = (Vec::new(), None);
    // Of a crowd at one site, the first stands for all.
    let holds = all()
        .filter(|(_, it)| it.is_held)
        .unique_by(|(_, it)| &it.atom.site);
    for (at, held) in holds.take(MOST_HELD) {
        let goes_on = all().find(|(next, it)| *next > at && it.actor == held.actor);
        let end = goes_on.map_or(accesses.len(), |(next, _)| next);
        let meanwhile = Vec::from_iter(made().filter(|(other, _)| (at..end).contains(other)));
        let is_touched = |(_, own): &(usize, &Access)| {
            own.actor == held.actor && meanwhile.iter().any(|(_, it)| own.touches(it))
        };
        let before = made().filter(|(own, _)| *own < at).rfind(is_touched);
        let later = || made().filter(|(own, _)| *own >= end).filter(is_touched);
        // A second step on the same thing is what the first was a check for.
        let second = before.and_then(|(_, first)| later().find(|(_, it)| it.place == first.place));
        let next = match held.is_of_data() {
            true => later().next().filter(|(_, it)| it.atom == held.atom),
            false => later().next(),
        };
        // A lock stands for what it guards only if that is not known.
        let (data, lock) = if held.is_of_data() {
            (Some((at, held)), None)
        } else {
            (None, Some((at, held)))
        };
        let own = Vec::from_iter([second, data, next, before, lock].into_iter().flatten());
        let overtaking = meanwhile
            .iter()
            .rev()
            .filter(|(_, it)| own.iter().any(|(_, own)| own.place == it.place));
        let overtaking = overtaking.unique_by(|(_, it)| (it.frame, it.act, it.place));
        told.extend(
            overtaking
                .take(MOST_OVERTAKING)
                .chain(&own)
                .map(|(at, _)| *at)
                .chain([at]),
        );
        let subjects = own
            .iter()
            .map(|(_, it)| it.subject)
            .filter(|it| !it.is_empty());
        subject = subject.or(subjects.min_by_key(|it| *it == "java.lang.Object"));
    }
    if told.is_empty() {
        let last = made()
            .rev()
            .unique_by(|(_, it)| (it.actor, it.frame, it.act));
        let last = Vec::from_iter(last.take(LAST_ACCESSES));
        subject = last.first().map(|(_, it)| it.subject);
        told.extend(last.iter().map(|(at, _)| at));
    }
    (
        told.into_iter().sorted().dedup().collect(),
        subject.unwrap_or_default(),
    )
}

fn deed(access: &Access) -> String {
    let (name, callee) = (simple(access.subject), callee(access));
    let (owner, method) = callee.split_once('.').unwrap_or_default();
    // Only a field has a name. Anything else is known by its class.
    let subject = if name.contains('.') {
        name.to_owned()
    } else {
        format!("the {name}")
    };
    match access.act {
        Act::Lock => format!("locks {subject}"),
        _ if name.is_empty() || owner == name => format!("calls {callee}"),
        _ if !method.is_empty() => format!("calls {method} on {subject}"),
        Act::Read if callee == "element" => format!("reads an element of {subject}"),
        _ if callee == "element" => format!("writes an element of {subject}"),
        Act::Read => format!("reads {subject}"),
        _ => format!("writes {subject}"),
    }
}

/// What its site is named after: `List.add`, or a field.
fn callee<'o>(access: &Access<'o>) -> &'o str {
    access.atom.site.split('/').nth(1).unwrap_or_default()
}

/// Without the package.
fn simple(name: &str) -> &str {
    let class = name
        .match_indices('.')
        .find(|(at, _)| name[at + 1..].starts_with(char::is_uppercase));
    class
        .filter(|_| !name.starts_with(char::is_uppercase))
        .map_or(name, |(at, _)| &name[at + 1..])
}
