//! The order of rows that a query leaves open. See docs/row-order.md.
//!
//! An atom names a query by a hash of its words, as in `query@5f0c12ab#1=reversed`, and stands for each run of it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jriffle_engine::{
    About, Atom, Budget, Entry, Kind, Observation, Part, Probe, Result, Suite, Words,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, Schedule, TestId};
use parking_lot::Mutex;

use crate::forced;

const NAME: KindName = KindName("row-order");
const DEPENDENCE: &str = "depends on the order of rows that a query leaves open";
const ORDERS: [&str; 3] = ["reversed", "rotated", "shuffled"];
const FIX: &str = "If the order matters, give the query an ORDER BY that leaves no ties, or a Sort or an @OrderBy in its mapping. If it does not, compare the rows in any order.";

pub const ABOUT: About = About {
    runs: ORDERS.len(),
    words: Words {
        deed: |cause| format!("relies on the order of the rows of `{}`", cause.what()),
        needless: Some("reads no rows in an open order"),
        ..Words::new(DEPENDENCE)
    },
    admit,
    ..About::new(NAME.0, "row-order-dependent", DEPENDENCE, || {
        Box::new(RowOrder::default())
    })
};

fn admit(atom: Atom) -> std::result::Result<Atom, String> {
    match atom.api == "query" && !atom.site.is_empty() && ORDERS.contains(&&*atom.value) {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not query@HASH#1=ORDER, as `jriffle debug` prints it; the orders are {}",
            ORDERS.join(", ")
        )),
    }
}

/// The site is the project's own call, since a mapper's frames are the same for every query.
fn worded(cause: Cause, entry: &Entry) -> Cause {
    let rows = entry.extra(0);
    let how = match entry.atom.value.as_str() {
        "reversed" => "in reverse",
        "rotated" => "with the first one last, as they may after an update",
        _ => "in another order",
    };
    Cause {
        subject: entry.stock.concat(),
        // One line may run many queries, and each is mended on its own.
        api: format!("query {}", entry.atom.site),
        site: (cause.source.as_ref().map(|it| &it.frame))
            .or(cause.stack.first())
            .cloned()
            .unwrap_or_default(),
        calls: Vec::new(),
        story: format!(
            "The query has no ORDER BY, and the test fails when its {rows} rows come {how}."
        ),
        fix: FIX.to_owned(),
        ..cause
    }
}

#[derive(Default)]
struct RowOrder {
    /// By the reason, the queries or drivers whose rows have kept their order.
    left: Mutex<BTreeMap<String, BTreeSet<String>>>,
}

impl Kind for RowOrder {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        forced::explain(probe, id, worded)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        forced::explain_together(suite, budget, id, findings, worded)
    }

    fn ran(&self, seen: &Observation) {
        let mut left = self.left.lock();
        for entry in seen.log_of(NAME).filter(|it| it.atom.api == "left") {
            (left.entry(entry.atom.value.clone()).or_default()).insert(entry.subject.clone());
        }
    }

    fn as_background(&self, part: Part) -> Option<Part> {
        Some(part)
    }

    fn conclude(&self, _: &Suite, _: Schedule, _: &mut [&mut Finding]) -> Result<Option<String>> {
        let told = |(why, which): (&String, &BTreeSet<String>)| {
            let queries = match which.len() {
                1 => "1 query".to_owned(),
                count => format!("{count} queries"),
            };
            match why.as_str() {
                "driver" => format!(
                    "all queries through {}, which jriffle cannot reorder",
                    which.iter().join(" and ")
                ),
                "streamed" => format!("{queries} whose driver does not hold all rows in memory"),
                limit => format!("{queries} with more than {limit} rows"),
            }
        };
        let left = self.left.lock().iter().map(told).join("; ");
        Ok((!left.is_empty()).then(|| format!("Rows were left in their order for {left}.")))
    }
}
