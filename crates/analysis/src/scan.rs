//! `jriffle entropy scan`: every call of a clock, random or environment source.

use std::collections::HashMap;
use std::path::PathBuf;

use itertools::Itertools;
use jriffle_classlib::{ClassFile, Error, Malformed, MemberRef, RefKind, visit_classes};
use jriffle_instrumenter::{EntropySource, entropy_sources};
use jriffle_model::EntropyKind;
use serde::Serialize;

use crate::pattern::selects;
use crate::problem::{Problem, no_classes};

#[derive(Debug, Default, Serialize)]
pub struct Scan {
    /// By kind, then class, then place in the code.
    pub sites: Vec<Site>,
    pub classes: usize,
    /// Damaged entries, and classes whose sites have no lines.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct Site {
    pub kind: EntropyKind,
    pub source: String,
    pub class: String,
    pub method: String,
    /// Null without a line table.
    pub line: Option<u16>,
    /// A method reference, not a call.
    pub reference: bool,
    /// The source file's name, as the class has it.
    pub file: Option<String>,
    /// The class file.
    pub origin: String,
}

/// By internal class name.
struct Catalogue(HashMap<String, Vec<&'static EntropySource>>);

pub fn scan(paths: &[PathBuf]) -> Result<Scan, Error> {
    let catalogue = Catalogue::new();
    let mut scan = Scan::default();
    for visited in visit_classes(paths, &|class| catalogue.sites_in(class))? {
        let origin = visited.origin;
        match visited.result {
            Err(problem) => scan.problems.push(Problem { origin, problem }),
            Ok(sites) => {
                scan.classes += 1;
                if sites.iter().any(|site| site.line.is_none()) {
                    scan.problems.push(Problem {
                        origin: origin.clone(),
                        problem: "it has no line table".to_owned(),
                    });
                }
                scan.sites.extend(sites.into_iter().map(|site| Site {
                    origin: origin.clone(),
                    ..site
                }));
            }
        }
    }
    if scan.classes == 0 {
        return Err(no_classes(paths, &scan.problems));
    }
    scan.sites
        .sort_by(|a, b| (a.kind, &a.class).cmp(&(b.kind, &b.class)));
    Ok(scan)
}

impl Catalogue {
    fn new() -> Self {
        let named = entropy_sources().iter().flat_map(|source| {
            let classes = source.classes.iter();
            classes.map(move |class| (class.replace('.', "/"), source))
        });
        Self(named.into_group_map())
    }

    fn kind_of(&self, callee: MemberRef) -> Option<EntropyKind> {
        let selects = |method: &String| selects(method, callee.name, callee.descriptor);
        let sources = self.0.get(callee.owner)?;
        let mut sources = sources.iter().filter(|_| callee.kind != RefKind::Field);
        Some(sources.find(|it| it.methods.iter().any(selects))?.kind)
    }

    fn sites_in(&self, class: &ClassFile) -> Result<Vec<Site>, Malformed> {
        let calls = class.calls(|callee| self.kind_of(callee).is_some())?;
        let sites = calls.into_iter().filter_map(|call| {
            let owner = call.callee.owner.rsplit('/').next()?;
            Some(Site {
                kind: self.kind_of(call.callee)?,
                source: match call.callee.name {
                    "<init>" => format!("new {owner}"),
                    name => format!("{owner}.{name}"),
                },
                class: class.name().replace('/', "."),
                method: class.name_of(&class.methods[call.caller]).to_owned(),
                line: call.line,
                reference: call.is_reference,
                file: class.source_file().map(str::to_owned),
                origin: String::new(),
            })
        });
        Ok(sites.collect())
    }
}
