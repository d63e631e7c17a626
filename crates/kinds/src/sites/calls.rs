//! The calls that a traced run made, by site.

use std::collections::{BTreeMap, HashMap};

use jriffle_engine::{Atom, Entry, Observation};
use jriffle_model::KindName;

#[derive(Debug, Clone, Default)]
pub struct Visits {
    /// No call has a higher number.
    pub most_calls: u32,
    /// For each test method, the line of the log at which it last came here.
    pub last_in: HashMap<String, usize>,
    pub last: usize,
    /// The first call that was varied, and where few sites were chosen, the first for each test and subject.
    pub varied: Vec<Entry>,
}

/// Each key stands for every call at its site.
pub type Calls = BTreeMap<Atom, Visits>;

pub fn site(api: &str, frame: &str) -> Atom {
    Atom {
        site: frame.to_owned(),
        ..Atom::setting(api, "")
    }
}

pub fn of(seen: &Observation, kind: KindName) -> Calls {
    let mut calls = Calls::new();
    for (position, entry) in seen
        .log_of(kind)
        .filter(|it| !it.atom.site.is_empty())
        .enumerate()
    {
        let Atom {
            api,
            site: frame,
            during,
            ..
        } = &entry.atom;
        let visits = calls.entry(site(api, frame)).or_default();
        visits.most_calls = visits.most_calls.max(entry.last_call());
        visits.last = position;
        let method = during.split('[').next().unwrap_or(during);
        visits.last_in.insert(method.to_owned(), position);
        visits
            .varied
            .extend((!entry.stack.is_empty()).then(|| entry.clone()));
    }
    calls
}

pub fn at<'c>(calls: &'c Calls, atom: &Atom) -> Option<&'c Visits> {
    calls.get(&site(&atom.api, &atom.site))
}
