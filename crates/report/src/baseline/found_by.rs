//! What it took to find an entry, where a run with the default settings may not do.

use std::fmt;

use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, Finding, KindName, Results, Schedule};

use crate::harmless;

const START: &str = "# found by ";
const AFTER_OTHERS: &str = " after other tests";
const WITH: &str = " with ";

/// It is written as a comment above the entry, which any release can read past.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundBy {
    id: ExecutionId,
    pub needs_others: bool,
    flags: String,
}

impl FoundBy {
    /// None if any whole run with the default settings would find it again.
    pub fn of(finding: &Finding, results: &Results) -> Option<Self> {
        // No run can show that a flaky test will not fail again.
        let id = finding.id.filter(|_| finding.verdict.blames())?;
        let kind = id.kind();
        let found = Self {
            id,
            needs_others: !finding.needs.is_empty() && !KINDS.get(kind).nature.needs_others,
            flags: match finding.with {
                // No run has these flags, so none is taken to show that the entry is stale.
                Some(with) => format!("--with {with}"),
                None => flags(kind, results),
            },
        };
        let is_usual = found.flags.is_empty() && usual(kind, results).contains(&id);
        (!is_usual || found.needs_others).then_some(found)
    }

    pub fn parse(line: &str) -> Option<Self> {
        let rest = line.trim().strip_prefix(START)?;
        let (rest, flags) = rest.split_once(WITH).unwrap_or((rest, ""));
        let id = rest.strip_suffix(AFTER_OTHERS);
        Some(Self {
            id: KINDS
                .id(id.unwrap_or(rest))
                .ok()
                .filter(|id| !id.is_combined())?,
            needs_others: id.is_some(),
            flags: flags.to_owned(),
        })
    }

    pub fn is_repeated_in(&self, results: &Results) -> bool {
        has_run(self.id, results) && self.flags == flags(self.id.kind(), results)
    }
}

impl fmt::Display for FoundBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after = if self.needs_others { AFTER_OTHERS } else { "" };
        let with = if self.flags.is_empty() { "" } else { WITH };
        write!(f, "{START}{}{after}{with}{}", self.id, self.flags)
    }
}

/// Whether `results` hold all that a run with the default settings tries for `kind`.
pub fn has_defaults(kind: KindName, results: &Results) -> bool {
    let mut usual = usual(kind, results).into_iter();
    flags(kind, results).is_empty() && usual.all(|id| has_run(id, results))
}

fn usual(kind: KindName, results: &Results) -> Vec<ExecutionId> {
    let schedule = Schedule {
        seeded: results.schedule.seeded,
        ..Schedule::default()
    };
    KINDS.executions(schedule, kind)
}

fn has_run(id: ExecutionId, results: &Results) -> bool {
    results.executions.iter().any(|it| it.ids().contains(&id)) && !results.unexplored.contains(&id)
}

/// The settings that change what an execution of `kind` does.
fn flags(kind: KindName, results: &Results) -> String {
    let lists = [
        ("--include", &results.include),
        ("--exclude", &results.exclude),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let mut flags = Vec::from_iter(lists.map(|(flag, list)| format!("{flag} {}", list.join(","))));
    let options = KINDS.get(kind).chosen(&results.options);
    flags.extend(options.map(|(name, value)| format!("--{name} {value}")));
    harmless(flags.join(" ").trim())
}
