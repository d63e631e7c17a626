//! Gathers the candidates of all strategies, and ranks them.

use jriffle_model::Cause;

use crate::lead::Inquiry;
use crate::strategy::{FOR_CAUSE, FOR_TEST};
use crate::{Error, Lead, Patch, Project};

/// What reviewing any patch costs, in bytes, so that a few bytes more or less decide nothing.
const BASE_COST: usize = 40;
const MAIN_CODE_FACTOR: usize = 3;
/// A rewritten assertion mends one test, and leaves the cause to the next.
const ASSERTION_FACTOR: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// In kebab case. A merged candidate has the strategy of its parts, or `combined` if they differ.
    pub strategy: &'static str,
    /// One sentence.
    pub summary: String,
    pub patch: Patch,
    /// For each rewritten assertion, `patch` with that assertion's expected value made wrong.
    /// The test must fail with each of them, or the assertion no longer checks anything.
    pub sabotage: Vec<Patch>,
}

impl Candidate {
    pub(crate) fn new(strategy: &'static str, summary: String, patch: Patch) -> Self {
        Self {
            strategy,
            summary,
            patch,
            sabotage: Vec::new(),
        }
    }

    fn cost(&self) -> usize {
        let main = if self.patch.changes_main() {
            MAIN_CODE_FACTOR
        } else {
            1
        };
        let assertion = if self.sabotage.is_empty() {
            1
        } else {
            ASSERTION_FACTOR
        };
        (BASE_COST + self.patch.size()) * main * assertion
    }
}

/// The patches that may mend the lead's test, best first. If there is none, a sentence that says why.
pub fn propose(project: &Project, lead: &Lead<'_>) -> Result<Vec<Candidate>, String> {
    let inquiry = Inquiry { project, lead };
    let for_causes =
        Vec::from_iter(lead.causes.iter().map(|cause| {
            Vec::from_iter(FOR_CAUSE.iter().map(|strategy| strategy(inquiry, cause)))
        }));
    let best_of_each = for_causes
        .iter()
        .map(|lists| ranked(lists.clone()).into_iter().next());
    let best_of_each = best_of_each.collect::<Option<Vec<_>>>();
    let combined = best_of_each.and_then(|parts| combine(&parts));
    let for_test = FOR_TEST.iter().map(|strategy| strategy(inquiry));
    let lists = for_causes.into_iter().flatten().chain(for_test).collect();

    let mut candidates: Vec<Candidate> = Vec::new();
    let mut rejection = None;
    for candidate in combined.into_iter().chain(ranked(lists)) {
        if candidate.patch.is_empty() || candidates.iter().any(|it| it.patch == candidate.patch) {
            continue;
        }
        match candidate.patch.render(project) {
            Ok(_) => candidates.push(candidate),
            Err(error) => rejection = Some(error),
        }
    }
    if candidates.is_empty() {
        return Err(why_not(inquiry, rejection));
    }
    Ok(candidates)
}

/// Every strategy's first choice comes before any second choice, because each try costs a build.
fn ranked(lists: Vec<Vec<Candidate>>) -> Vec<Candidate> {
    let mut all = Vec::from_iter(lists.into_iter().flat_map(|it| it.into_iter().enumerate()));
    all.sort_by_key(|(choice, candidate)| (*choice, candidate.cost()));
    all.into_iter().map(|(_, candidate)| candidate).collect()
}

fn combine(parts: &[Candidate]) -> Option<Candidate> {
    let (first, rest) = parts.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let mut combined = first.clone();
    for part in rest {
        let patch = combined.patch.merge(&part.patch)?;
        if patch == combined.patch {
            continue;
        }
        combined.patch = patch;
        if part.strategy != combined.strategy {
            combined.strategy = "combined";
        }
        let (initial, remainder) = part.summary.split_at_checked(1)?;
        let so_far = combined.summary.trim_end_matches('.');
        combined.summary = format!("{so_far}; {}{remainder}", initial.to_lowercase());
    }
    Some(combined)
}

fn why_not(Inquiry { project, lead }: Inquiry, rejection: Option<Error>) -> String {
    let of_causes = lead
        .causes
        .iter()
        .flat_map(|it| [&it.subject_source, &it.source]);
    let sources = Vec::from_iter(of_causes.flatten().chain(lead.failed_at));
    let unreadable = sources.iter().find_map(|source| project.line(source).err());
    if let Some(error) = unreadable.or(rejection) {
        return format!("No patch can be made, because {error}.");
    }
    let place = match (sources.first(), lead.failure.place.as_str()) {
        (Some(source), _) => format!("{}:{}", source.file, source.line),
        (None, "") => lead.test.to_owned(),
        (None, frame) => frame.to_owned(),
    };
    let reason = lead
        .causes
        .first()
        .map_or("No cause is known".to_owned(), obstacle);
    format!("{reason}; look at {place}.")
}

fn obstacle(cause: &Cause) -> String {
    let api = &cause.api;
    match cause.kind.as_str() {
        "read" => format!(
            "The test needs a clock or a seed of its own in place of {api}, which is a matter of design"
        ),
        "environment" if api == "date" => {
            "The test needs a clock of its own, which is a matter of design".to_owned()
        }
        "environment" => format!("No call there is known to take an explicit {api}"),
        "test-order" | "rerun" => format!("No test was found that can save and restore {api}"),
        _ => format!(
            "Neither the use of {api} nor the failed assertion has a form that can be rewritten"
        ),
    }
}
