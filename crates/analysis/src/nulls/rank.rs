//! Finds the unchecked uses, and puts methods and sites in order.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::belief::{Belief, Beliefs, in_hundredths};
use super::callers::{Call, Callers, calls_by_method};
use super::findings::{Findings, Nullable, Place, Site};
use super::program::MethodId;
use super::sign::EVEN;
use super::solution::Solution;
use super::summary::Subject;
use super::why::why;

/// Each further site of one callee tells the reader less, and keeps this share of its confidence, down to the floor.
const REPEAT_SHARE: f64 = 0.9;
const REPEAT_FLOOR: f64 = 0.7;
/// A null from a handler comes only when something else has gone wrong, which tests seldom try.
const HANDLER_WEIGHT: i64 = 10;

pub fn rank(solution: &Solution, packages: &[String], findings: &mut Findings) {
    let program = solution.program;
    let own = &program.classes[..program.own_classes];
    let names = Vec::from_iter(own.iter().map(|class| program.dotted(class.name)));
    let is_own = Vec::from_iter(names.iter().map(|name| is_in(name, packages)));
    findings.own_classes = names
        .into_iter()
        .zip(&is_own)
        .filter_map(|(name, is_own)| is_own.then_some(name))
        .collect();
    let is_reported = |id| is_own.get(program.class_id(id)) == Some(&true);
    let calls = calls_by_method(solution, &is_reported);
    let beliefs = Beliefs::of(solution, &calls);

    let methods = program
        .method_ids()
        .into_par_iter()
        .filter(|&id| is_reported(id) && !solution.is_glue(id));
    findings.nullable = methods
        .filter_map(|id| nullable(solution, id, beliefs.callers_of(Subject::Method(id))))
        .collect();
    findings.nullable.par_sort_by(|a, b| {
        b.score.cmp(&a.score).then_with(|| {
            (&a.class, &a.method, &a.descriptor).cmp(&(&b.class, &b.method, &b.descriptor))
        })
    });

    let sites_in = |(id, calls): (MethodId, Vec<Call>)| {
        let unchecked = calls.iter().filter(|call| call.is_unchecked());
        Vec::from_iter(
            unchecked.flat_map(|call| sites_of(solution, id, call, beliefs.in_site(id, call))),
        )
    };
    findings.sites = calls.into_par_iter().flat_map_iter(sites_in).collect();
    put_in_order(&mut findings.sites);
}

fn put_in_order(sites: &mut Vec<Site>) {
    // The compiler copies a `finally` block, and one line may use the value twice.
    sites.par_sort_by(|a, b| {
        (&a.place, &a.callee, a.unlikely).cmp(&(&b.place, &b.callee, b.unlikely))
    });
    sites.dedup_by(|a, b| (&a.place, &a.callee) == (&b.place, &b.callee));
    let by_confidence = |a: &Site, b: &Site| b.confidence.total_cmp(&a.confidence);
    sites.par_sort_by(by_confidence);
    let mut shares = FxHashMap::default();
    for site in sites.iter_mut().filter(|site| !site.unlikely) {
        let share = shares.entry(&site.callee).or_insert(1.0);
        site.confidence = in_hundredths(site.confidence * *share);
        *share = REPEAT_FLOOR.max(*share * REPEAT_SHARE);
    }
    sites.par_sort_by(by_confidence);
}

fn is_in(class: &str, packages: &[String]) -> bool {
    let has = |package: &String| {
        let package = package.replace('/', ".");
        let rest = class.strip_prefix(package.trim_end_matches(['.', '*']));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']) || rest == class)
    };
    packages.is_empty() || packages.iter().any(has)
}

fn nullable(solution: &Solution, id: MethodId, callers: Callers) -> Option<Nullable> {
    let program = solution.program;
    let cases = &solution.cases[id as usize];
    let case = cases.iter().min_by_key(|case| {
        (
            solution.needs_null_argument(id, case),
            case.sign.is_weak(),
            !case.from_handler,
        )
    })?;
    let only_for_null_argument = solution.needs_null_argument(id, case);
    // Otherwise every method that hands its argument back would be listed.
    if only_for_null_argument && cases.iter().all(|case| case.is_argument) && callers.unchecked == 0
    {
        return None;
    }
    // Otherwise nearly every getter would be.
    if case.sign.is_weak()
        && case.sign.chance() < EVEN
        && callers.checked == 0
        && cases.iter().all(|case| case.sign.is_weak())
    {
        return None;
    }
    let place = place(solution, Subject::Method(id), None);
    Some(Nullable {
        class: place.class,
        method: place.method,
        descriptor: program.descriptor_of(id).to_owned(),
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
    belief: Belief,
) -> impl Iterator<Item = Site> + 'a {
    let line = move |op| solution.program.body(id)?.line(op);
    let name = |subject| {
        let place = place(solution, subject, None);
        format!("{}#{}", place.class, place.method)
    };
    call.source.unchecked.iter().map(move |unchecked| Site {
        place: place(solution, Subject::Method(id), line(unchecked.op)),
        callee: name(call.case.returned_by),
        usage: unchecked.usage,
        passed_to: unchecked.passed_to.map(|callee| name(Subject::Api(callee))),
        null_from: place(solution, call.case.source, call.case.source_line),
        when: match call.case.source {
            Subject::Api(api) => solution
                .callee(api)
                .known
                .returns_null
                .and_then(|api| api.returns_null.as_deref()),
            Subject::Method(_) => None,
        },
        why: why(solution.program, call, &belief),
        confidence: belief.confidence,
        unlikely: belief.is_unlikely,
        accepted: false,
    })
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
            let member = solution.callee(id).member;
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
