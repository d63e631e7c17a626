//! What one JVM is asked to do, as the entries of its plan.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use jriffle_engine::{Atom, ITEM_END, OFF, Observation, Properties, Read, Scenario};
use jriffle_instrumenter::entropy_sources;
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, KindName, Options};
use serde::{Deserialize, Serialize};

/// In place of a kind, for the entries of the harness and for recorded reads.
pub const HARNESS: &str = "all";
pub const READ: &str = "read";

/// `KIND:ATOM`, with a space for whatever would end the atom early.
pub fn entry(kind: impl Display, atom: impl Display) -> String {
    format!("{kind}:{atom}").replace(['\t', '\n', '\r'], " ")
}

/// What the user has chosen for every run.
#[derive(Default)]
pub struct Chosen {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub options: Options,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    /// What each test JVM must give as its receipt. None for the stock run.
    pub id: Option<ExecutionId>,
    pub needs_boot_jar: bool,
    /// Those that take effect through system properties, which depend on the JDK.
    settings: Vec<(KindName, Vec<Atom>)>,
    /// A JVM that a build starts finds them in the plan's file.
    #[serde(skip)]
    pub entries: Vec<String>,
}

impl Plan {
    pub fn of(scenario: &Scenario, chosen: &Chosen) -> Self {
        let variation = &scenario.variation;
        let mut plan = Self {
            id: variation.id(),
            ..Self::default()
        };
        for part in &variation.parts {
            let (about, kind) = (KINDS.of(part.id), part.id.kind());
            let today = chrono::Utc::now().date_naive();
            let usual = || (about.make)().settings(part.id, today, &Observation::default());
            let settings = part.settings.clone().or_else(usual).unwrap_or_default();
            plan.needs_boot_jar |= !about.arranges_tests();
            plan.entries.push(entry(kind, Atom::setting("id", part.id)));
            plan.entries
                .extend(part.only.as_ref().map(|_| entry(kind, "only")));
            let options = about
                .chosen(&chosen.options)
                .map(|(name, value)| Atom::setting(name, value));
            for atom in options.chain(settings.iter().chain(part.only.iter().flatten()).cloned()) {
                plan.entries.push(match atom.during.as_str() {
                    "" => entry(kind, atom),
                    during => format!("{}\t{during}", entry(kind, &atom)),
                });
            }
            if !variation.traced && part.only.is_none() {
                plan.settings.push((kind, settings));
            }
        }
        for (name, is_set) in [
            ("control", variation.control),
            ("hollow", scenario.hollow),
            ("traced", variation.traced),
        ] {
            plan.entries.extend(is_set.then(|| entry(HARNESS, name)));
        }
        for (name, list) in [("include", &chosen.include), ("exclude", &chosen.exclude)] {
            let setting = Atom::setting(name, list.join(","));
            plan.entries
                .extend((!list.is_empty()).then(|| entry(KindName::WITH_MODES, setting)));
        }
        if let Some(reads) = &scenario.reads {
            let atoms = ["record".to_owned()]
                .into_iter()
                .chain(sources())
                .chain(served(reads));
            plan.entries.extend(atoms.map(|it| entry(READ, it)));
        }
        plan
    }

    /// The plan with which a warm JVM starts if it is to run this one.
    pub fn for_warm_jvm(&self) -> Self {
        Self {
            id: Some(OFF),
            needs_boot_jar: self.needs_boot_jar,
            settings: Vec::new(),
            entries: vec![entry(OFF.kind(), Atom::setting("id", OFF))],
        }
    }

    /// The settings by which the agent edits classes as they load.
    pub fn edits(&self) -> impl Iterator<Item = &str> {
        let atoms = self.entries.iter().filter_map(|it| it.split_once(':'));
        atoms
            .map(|(_, atom)| atom)
            .filter(|atom| atom.starts_with("track="))
    }

    pub fn properties(&self, jdk: u16) -> Properties {
        let settings = self.settings.iter();
        Vec::from_iter(settings.flat_map(|(kind, atoms)| (KINDS.get(*kind).properties)(atoms, jdk)))
    }
}

/// As the runtime's `Served` takes them: each place once, with the values of its reads in their order.
fn served(reads: &[Read]) -> impl Iterator<Item = String> {
    let mut places = BTreeMap::<_, BTreeMap<_, _>>::new();
    for read in reads.iter().filter(|read| !read.is_masked()) {
        let values = places.entry(&read.place).or_default();
        values.insert(read.number, &read.value);
    }
    places.into_iter().map(|(place, values)| {
        let place = place.place_text().replace('\t', &ITEM_END.to_string());
        let mut atom = format!("serve={place}{ITEM_END}");
        for (number, value) in values {
            let _ = write!(atom, "{number}{ITEM_END}{value}{ITEM_END}");
        }
        atom
    })
}

fn sources() -> impl Iterator<Item = String> {
    let mut atoms = Vec::new();
    for source in entropy_sources().iter().filter(|source| !source.implicit) {
        for class in &source.classes {
            // A stack frame has no descriptor.
            for name in source.methods.iter().filter_map(|it| it.split('(').next()) {
                let kind = source.kind.name();
                atoms.push(format!("source={kind}{ITEM_END}{class}{ITEM_END}{name}"));
            }
        }
    }
    atoms.into_iter()
}

#[cfg(test)]
mod tests {
    use jriffle_engine::{Part, Variation};

    use super::*;

    #[test]
    fn several_kinds_are_on_at_once() {
        let part = |id: &str, only: &[&str]| -> Part {
            let only = Vec::from_iter(only.iter().map(ToString::to_string));
            KINDS
                .narrowed(&[id.parse().unwrap()], &only)
                .unwrap()
                .remove(0)
        };
        let parts = vec![
            part("test-order-2", &[]),
            part("environment-1", &["zone=Asia/Tokyo"]),
            part("timing-3", &["task@a.B.c#1=9"]),
        ];
        let variation = Variation {
            parts,
            ..Variation::default()
        };
        let options = Options([("max-delay".to_owned(), "5".to_owned())].into());
        let plan = Plan::of(
            &Scenario {
                variation,
                ..Scenario::default()
            },
            &Chosen {
                options,
                ..Chosen::default()
            },
        );
        assert_eq!(
            plan.entries.join(" "),
            "test-order:id=test-order-2 environment:id=environment-1 environment:zone=Asia/Tokyo \
             timing:id=timing-3 timing:only timing:max-delay=5 timing:task@a.B.c#1=9"
        );
        assert!(plan.needs_boot_jar);
        assert_eq!(
            plan.properties(17),
            [("user.timezone", "Asia/Tokyo".to_owned())]
        );
    }
}
