//! Finds the unchecked uses, and puts methods and sites in order.

use jriffle_classlib::access;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::callers::{Call, Callers};
use super::findings::{Findings, Nullable, Place, Site};
use super::flow::analyse;
use super::habits::Habits;
use super::program::MethodId;
use super::solution::Solution;
use super::sources::{Role, Source};
use super::summary::Subject;

/// A null from a handler comes only when something else has gone wrong, which tests seldom try.
const HANDLER_WEIGHT: i64 = 10;

pub fn rank(solution: &Solution, packages: &[String], findings: &mut Findings) {
    let program = solution.program;
    let names = Vec::from_iter(
        program
            .classes
            .iter()
            .map(|class| program.dotted(class.name)),
    );
    let is_own = Vec::from_iter(names.iter().map(|name| is_in(name, packages)));
    findings.own_classes = names
        .into_iter()
        .zip(&is_own)
        .filter_map(|(name, is_own)| is_own.then_some(name))
        .collect();
    let is_reported = |id: &MethodId| is_own[program.class_id(*id)] && !solution.is_glue(*id);
    let calls: Vec<_> = program
        .method_ids()
        .into_par_iter()
        .filter(is_reported)
        .map(|id| (id, calls_in(solution, id)))
        .collect();

    let mut callers: FxHashMap<Subject, Callers> = FxHashMap::default();
    for (_, calls) in &calls {
        let mut has_unchecked: FxHashMap<Subject, bool> = FxHashMap::default();
        for call in calls {
            for subject in subjects(solution, call) {
                *has_unchecked.entry(subject).or_default() |= !call.source.unchecked.is_empty();
            }
        }
        for (subject, has_unchecked) in has_unchecked {
            callers.entry(subject).or_default().add(has_unchecked);
        }
    }
    let callers_of = |subject| callers.get(&subject).copied().unwrap_or_default();

    let methods = program.method_ids().filter(is_reported);
    findings.nullable = methods
        .filter_map(|id| nullable(solution, id, callers_of(Subject::Method(id))))
        .collect();
    findings.nullable.sort_by(|a, b| {
        b.score.cmp(&a.score).then_with(|| {
            (&a.class, &a.method, &a.descriptor).cmp(&(&b.class, &b.method, &b.descriptor))
        })
    });

    let habits = Habits::of(solution, calls.iter().flat_map(|(_, calls)| calls));
    let sites = &mut findings.sites;
    for (id, calls) in &calls {
        for call in calls {
            let confidence = confidence(solution, call, callers_of(call.case.returned_by));
            let unlikely = habits.make_unlikely(solution, call, confidence);
            sites.extend(sites_of(solution, *id, call, confidence, unlikely));
        }
    }
    // The compiler copies a `finally` block, and one line may use the value twice.
    sites.sort_by(|a, b| (&a.place, &a.callee).cmp(&(&b.place, &b.callee)));
    sites.dedup_by(|a, b| (&a.place, &a.callee) == (&b.place, &b.callee));
    sites.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
}

fn is_in(class: &str, packages: &[String]) -> bool {
    let has = |package: &String| {
        let package = package.replace('/', ".");
        let rest = class.strip_prefix(package.trim_end_matches(['.', '*']));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']) || rest == class)
    };
    packages.is_empty() || packages.iter().any(has)
}

/// The calls that may give null, and whose result is tested or used.
fn calls_in(solution: &Solution, id: MethodId) -> Vec<Call> {
    let (program, links) = (solution.program, solution.links);
    let method = program.method(id);
    let is_nullable =
        |(_, member)| solution.may_give_null(links.callee_id(program.class_id(id), member));
    if !method
        .body
        .iter()
        .flat_map(|body| body.calls())
        .any(is_nullable)
    {
        return Vec::new();
    }
    // A parameter is in doubt only where no caller shows what is passed.
    let doubts_parameters = links.reached_by[id as usize].is_empty()
        && !method.has(access::PRIVATE | access::SYNTHETIC);
    let sources = analyse(solution, id, true).unwrap_or_default().sources;
    let call = |source: Source| match (source.role, source.case) {
        (Role::Call(callee), Some(case)) if source.is_tested || !source.unchecked.is_empty() => {
            Some(Call {
                source,
                callee,
                case,
            })
        }
        _ => None,
    };
    sources
        .into_iter()
        .filter(|source| doubts_parameters || !source.needs_null_parameter)
        .filter_map(call)
        .collect()
}

/// Each nullable method that the call may run.
fn subjects<'a>(solution: &'a Solution, call: &Call) -> impl Iterator<Item = Subject> + 'a {
    let callee = &solution.links.callees[call.callee as usize];
    let cases = callee
        .targets
        .iter()
        .chain(&callee.lambdas)
        .filter_map(|&target| solution.cases[target as usize].first());
    cases
        .map(|case| case.returned_by)
        .chain([call.case.returned_by])
}

fn nullable(solution: &Solution, id: MethodId, callers: Callers) -> Option<Nullable> {
    let program = solution.program;
    let cases = &solution.cases[id as usize];
    let case = cases
        .iter()
        .min_by_key(|case| (solution.needs_null_argument(id, case), !case.from_handler))?;
    let only_for_null_argument = solution.needs_null_argument(id, case);
    // Otherwise every method that hands its argument back would be listed.
    if only_for_null_argument && cases.iter().all(|case| case.is_argument) && callers.unchecked == 0
    {
        return None;
    }
    let place = place(solution, Subject::Method(id), None);
    Some(Nullable {
        class: place.class,
        method: place.method,
        descriptor: program.text(program.method(id).selector.1).to_owned(),
        score: callers.unchecked as i64 - callers.checked as i64
            + if case.from_handler { HANDLER_WEIGHT } else { 0 },
        checked: callers.checked,
        unchecked: callers.unchecked,
        from_handler: case.from_handler,
        only_for_null_argument,
        null_from: self::place(solution, case.source, case.source_line),
    })
}

fn sites_of<'a>(
    solution: &'a Solution,
    id: MethodId,
    call: &'a Call,
    confidence: f64,
    unlikely: bool,
) -> impl Iterator<Item = Site> + 'a {
    let body = solution.program.method(id).body.as_ref();
    let name = |subject| {
        let place = place(solution, subject, None);
        format!("{}#{}", place.class, place.method)
    };
    call.source.unchecked.iter().map(move |unchecked| Site {
        place: place(
            solution,
            Subject::Method(id),
            body.and_then(|body| body.line(unchecked.op)),
        ),
        callee: name(call.case.returned_by),
        usage: unchecked.usage,
        passed_to: unchecked.passed_to.map(|callee| name(Subject::Api(callee))),
        null_from: place(solution, call.case.source, call.case.source_line),
        when: match call.case.source {
            Subject::Api(api) => solution.links.callees[api as usize]
                .known
                .returns_null
                .and_then(|api| api.returns_null.as_deref()),
            Subject::Method(_) => None,
        },
        confidence,
        unlikely,
        accepted: false,
    })
}

fn confidence(solution: &Solution, call: &Call, callers: Callers) -> f64 {
    // The share of the other callers that check, with one of each kind added so that few callers say little.
    let others = callers.checked + callers.unchecked.saturating_sub(1);
    let mut confidence = (callers.checked + 1) as f64 / (others + 2) as f64;
    if call.source.is_tested {
        confidence = (1.0 + confidence) / 2.0;
    }
    let (nullable, all) = solution.nullable_share(&solution.links.callees[call.callee as usize]);
    confidence *= ((nullable + 1) as f64 / (all + 1) as f64).sqrt();
    if call.source.needs_null_parameter || call.case.is_doubtful {
        confidence /= 2.0;
    }
    (confidence * 100.0).round() / 100.0
}

fn place(solution: &Solution, subject: Subject, line: Option<u16>) -> Place {
    let program = solution.program;
    let (class, selector, file) = match subject {
        Subject::Method(id) => (
            program.class_of(id).name,
            program.method(id).selector,
            program.class_of(id).file,
        ),
        Subject::Api(id) => {
            let member = solution.links.callees[id as usize].member;
            (member.owner, member.selector, None)
        }
    };
    Place {
        class: program.dotted(class),
        method: program.text(selector.0).to_owned(),
        file: file.map(|file| program.text(file).to_owned()),
        line,
    }
}
