//! Derives the JDK's nullable methods from its code, by the same analysis.

use std::path::Path;

use jriffle_classlib::{Error, Library, Visited, access};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::belief::Beliefs;
use super::callers::{Callers, calls_by_method};
use super::class::Class;
use super::hierarchy::Hierarchy;
use super::jdk::{JdkCase, JdkClass, JdkMethod, JdkNulls};
use super::link::{Callee, Links};
use super::member::{Access, Member};
use super::ops::{Names, spell};
use super::program::{MethodId, Program};
use super::sign::{Chance, EVEN, Sign};
use super::solution::Solution;
use super::spec;
use super::summary::{NullCase, Subject, add_case};

/// Raise it when the analysis would derive something else.
const REVISION: u32 = 2;
/// Beside `java.base`.
const MODULES: [&str; 10] = [
    "java.compiler",
    "java.desktop",
    "java.logging",
    "java.management",
    "java.naming",
    "java.net.http",
    "java.prefs",
    "java.scripting",
    "java.sql",
    "java.xml",
];
const API_PACKAGES: [&str; 2] = ["java/", "javax/"];
/// It holds the only implementation of `Path`.
const HELPING_PACKAGES: [&str; 1] = ["sun/nio/fs/"];
/// A null that comes from a field, a handler or another class is a weak sign. The JDK's own callers can lift it so far.
const DISTANT_NULL: f64 = 0.15;
const MAX_DISTANT_NULL: f64 = 0.35;

impl JdkNulls {
    /// Differs between two builds that may derive different tables from one JDK.
    pub fn version() -> String {
        let specs = spell(spec::FILES);
        format!("{} {REVISION} {specs:x}", env!("CARGO_PKG_VERSION"))
    }

    /// `library` is anything that [`Library::open`] takes.
    pub fn derive(library: &Path) -> Result<Self, Error> {
        let program = load(library)?;
        let hierarchy = Hierarchy::of(&program);
        let links = Links::new(&program, &hierarchy, None);
        let (solution, _) = Solution::solve(&program, &hierarchy, &links);
        let beliefs = Beliefs::of(&solution, &calls_by_method(&solution, &|_| true));
        let is_api = |class: &Class| is_in(&API_PACKAGES, program.text(class.name));
        let derived: FxHashMap<_, _> = program
            .method_ids()
            .into_par_iter()
            .filter(|&id| is_api(program.class_of(id)))
            .filter(|&id| program.method(id).has(access::PUBLIC | access::PROTECTED))
            .filter_map(|id| Some((id, derive_method(&solution, &beliefs, id)?)))
            .collect();
        let text = |name| program.text(name).to_owned();
        let describe = |class: &Class| {
            let ancestors = hierarchy.ancestors(&class.name);
            let methods = class.methods.iter().filter_map(|method| {
                let in_class = |&class| derived.get(&hierarchy.resolve(class, method.selector)?);
                ancestors.iter().find_map(in_class)?;
                let key = text(method.selector.0) + program.text(method.selector.1);
                Some((key, in_class(&class.name).cloned()))
            });
            let described = JdkClass {
                supertypes: ancestors[1..].iter().copied().map(text).collect(),
                methods: methods.collect(),
            };
            (text(class.name), described)
        };
        let public = program
            .classes
            .par_iter()
            .filter(|it| it.is_public && is_api(it));
        Ok(Self {
            classes: public.map(describe).collect(),
        })
    }
}

fn is_in(packages: &[&str], class: &str) -> bool {
    packages.iter().any(|package| class.starts_with(package))
}

fn load(library: &Path) -> Result<Program, Error> {
    let base = Library::open(library)?;
    let mut modules = Vec::new();
    for name in MODULES {
        modules.extend(base.module(name)?);
    }
    let names = Names::with_hasher(FxBuildHasher);
    let mut classes = Vec::new();
    for module in [&base].into_iter().chain(&modules) {
        let read = |name: String| {
            let file = module.class(&name)?;
            let class = file.map(|file| Class::read(&file, &names)).transpose();
            let class = class.map_err(|cause| module.damaged(&name, cause))?;
            Ok(class.map(|class| Visited {
                origin: name,
                result: Ok(class),
            }))
        };
        let read: Result<Vec<_>, Error> = module
            .class_names()?
            .into_par_iter()
            .filter(|name| is_in(&API_PACKAGES, name) || is_in(&HELPING_PACKAGES, name))
            .map(read)
            .collect();
        classes.extend(read?.into_iter().flatten());
    }
    Ok(Program::of(names, classes, Vec::new()).0)
}

fn derive_method(solution: &Solution, beliefs: &Beliefs, id: MethodId) -> Option<JdkMethod> {
    let (program, method) = (solution.program, solution.program.method(id));
    let mut targets = vec![id];
    if method.has(access::ABSTRACT) {
        let member = Member {
            access: Access::Virtual,
            owner: program.class_of(id).name,
            selector: method.selector,
        };
        targets = Callee::new(program, solution.hierarchy, member).targets;
        // Others implement it too, so it takes all of the JDK's to show what the interface allows.
        let is_written = |case: &NullCase| case.sign == Sign::Written && !case.is_argument;
        if !targets
            .iter()
            .all(|&id| solution.cases[id as usize].iter().any(is_written))
        {
            return None;
        }
    }
    let mut cases = Vec::new();
    for &target in &targets {
        let callers = beliefs.callers_of(Subject::Method(target));
        for case in &solution.cases[target as usize] {
            if let Some(sign) = sign_outside(solution, target, case, callers) {
                let case = NullCase {
                    sign,
                    is_doubtful: false,
                    from_handler: false,
                    ..*case
                };
                add_case(&mut cases, case);
            }
        }
    }
    let stored = |case: &NullCase| JdkCase {
        needs: case.needs,
        needs_one_of: case.needs_one_of,
        chance: (case.sign != Sign::Written).then(|| case.sign.chance()),
    };
    (!cases.is_empty()).then(|| JdkMethod {
        cases: cases.iter().map(stored).collect(),
    })
}

/// What a case inside the JDK means to a caller outside it, given how the JDK's own callers take it.
fn sign_outside(
    solution: &Solution,
    id: MethodId,
    case: &NullCase,
    callers: Callers,
) -> Option<Sign> {
    let program = solution.program;
    if case.is_argument {
        return solution
            .needs_null_argument(id, case)
            .then_some(Sign::Written);
    }
    let body = program.body(id)?;
    // Callers get an object of a subclass, which has the real code.
    if body.only_returns_null() {
        return None;
    }
    let is_near = matches!(case.source, Subject::Method(source) if program.class_id(source) == program.class_id(id));
    if case.sign == Sign::Written && is_near && !case.is_doubtful && !case.from_handler {
        return Some(Sign::Jdk(EVEN));
    }
    let share = callers
        .share_that_checks(DISTANT_NULL)
        .min(MAX_DISTANT_NULL);
    Some(Sign::Jdk((100.0 * share).round() as Chance))
}
