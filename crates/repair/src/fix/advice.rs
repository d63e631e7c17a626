//! What a cause tells the user to do, before and after its patches are tried.

use itertools::Itertools;
use jriffle_model::{Finding, Results};
use jriffle_project::{Project, known_libraries};

use super::choice::next_batch;
use super::proposals::{self, USUAL, usual};

/// Gives each cause the summary of the patch that `jriffle fix` has proved, or would try first.
pub fn advise(project: &Project, results: &mut Results) {
    let is_open = |it: &&Finding| {
        let mut mended = results.fixes.iter().flat_map(|fix| &fix.tests);
        !it.causes().is_empty()
            && results.unfixed.iter().all(|other| other.test != it.test)
            && !mended.any(|name| *name == it.test.name)
    };
    let mut findings = results.tests.iter().filter(is_open).peekable();
    let mut open = Vec::new();
    if findings.peek().is_some() {
        let sources = crate::Project::under(&project.folder, known_libraries(project));
        let proposed = proposals::first(&sources, findings).into_iter();
        open.extend(proposed.filter_map(|(it, own)| Some((it, own.ok()?))));
    }
    let mut plans = Vec::new();
    while !open.is_empty() {
        let batch = next_batch(&Vec::from_iter(
            open.iter().map(|(it, own)| (*it, &own[..])),
        ));
        for attempt in batch {
            let plan = format!("{} `jriffle fix` tries that.", attempt.proposal.summary);
            plans.extend(
                attempt
                    .findings
                    .iter()
                    .map(|it| (it.test.clone(), plan.clone())),
            );
            open.retain(|(it, _)| !attempt.findings.contains(it));
        }
    }
    for finding in &mut results.tests {
        let proved = results
            .fixes
            .iter()
            .find(|it| it.tests.contains(&finding.test.name));
        let proved = proved.map(|it| format!("{} That is proved, in {}.", it.summary, it.patch));
        let planned = plans.iter().find(|it| it.0 == finding.test);
        let plan = proved.or(planned.map(|it| it.1.clone()));
        for cause in finding.debug.iter_mut().flat_map(|it| &mut it.causes) {
            let usual = usual(cause);
            if plan.is_some() {
                cause.details.set(USUAL, &usual);
            }
            cause.fix = plan.clone().unwrap_or(usual);
        }
    }
}

/// Why `finding` has no patch after all that was `tried`: for each strategy, what became of its last patch.
pub fn after(tried: &[(String, String)], finding: &Finding) -> String {
    let last = tried.iter().rev().unique_by(|(strategy, _)| strategy);
    let mut lines = Vec::from_iter(last.map(|(strategy, why)| {
        let end = if why.contains('\n') { "" } else { "." };
        format!("{strategy} {}{end}", why.trim_end_matches('.'))
    }));
    lines.push("No patch was proved.".to_owned());
    lines.reverse();
    let mut causes = finding.causes().iter();
    let line = causes.find_map(|it| it.subject_source.as_ref().or(it.source.as_ref()));
    let place =
        (line.or(finding.source.as_ref())).map(|at| format!("Look at {}:{}.", at.file, at.line));
    let advice = place.into_iter().chain(finding.causes().first().map(usual));
    lines.push(advice.collect_vec().join(" "));
    lines.join("\n").trim_end().to_owned()
}
