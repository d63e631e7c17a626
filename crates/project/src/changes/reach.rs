//! The test classes that a change reaches, and those that share state with them.

use std::collections::{HashMap, HashSet};

use jriffle_analysis::{Compiled, closure};

use jriffle_model::outermost;

use super::footprints::{Footprint, Footprints, State, Uses};
use super::mapping::Changed;

pub struct Reach<'a> {
    footprints: &'a Footprints<'a>,
    changed: &'a Changed<'a>,
    /// The classes whose use counts as a use of the change.
    carriers: HashSet<&'a str>,
}

impl<'a> Reach<'a> {
    /// `tests` are the outermost test classes.
    pub fn new(
        footprints: &'a Footprints<'a>,
        changed: &'a Changed<'a>,
        compiled: &'a [Compiled],
        tests: &HashSet<&str>,
    ) -> Self {
        let edges = |ends: fn(&'a Compiled) -> Vec<&'a String>| {
            let of =
                move |class: &'a Compiled| ends(class).into_iter().map(|it| (&**it, &*class.name));
            compiled.iter().flat_map(of)
        };
        let own = changed.classes.iter().copied();
        let reflected = closure(own.clone(), edges(|class| class.declared.iter().collect()));
        let has_code = own.clone().any(|it| !tests.contains(outermost(it)));
        let uses_unseen = |class: &&Compiled| {
            // Most classes offer themselves, to a logger.
            let is_other = |it: &&String| outermost(it) != outermost(&class.name);
            let is_injected = tests.contains(outermost(&class.name))
                && class
                    .field_types
                    .iter()
                    .any(|it| changed.classes.contains(&**it));
            (class.offered.iter().filter(is_other)).any(|it| reflected.contains(&**it))
                || is_injected
                || has_code && class.starts_process
        };
        let initializers = footprints.initializers.iter();
        let readers = initializers.clone();
        let readers = readers.filter(|(_, uses)| uses.files().any(|it| changed.holds_file(it)));
        let seeds = (own.chain(readers.map(|(class, _)| *class)))
            .chain(compiled.iter().filter(uses_unseen).map(|it| &*it.name));
        let initialized = initializers.flat_map(|(class, uses)| {
            let loaded = uses
                .loaded
                .iter()
                .filter(|it| changed.classes.contains(*it));
            uses.ran.iter().chain(loaded).map(|used| (*used, *class))
        });
        let inherited = edges(|class| class.supertypes.iter().collect());
        Self {
            footprints,
            changed,
            carriers: closure(seeds, inherited.chain(initialized)),
        }
    }

    fn is_carrier(&self, class: &str) -> bool {
        self.carriers.contains(class)
    }

    /// Whether `uses` has come to the change, other than in the classes that are `exempt`.
    fn meets(&self, uses: &Uses, exempt: impl Fn(&str) -> bool) -> bool {
        let loaded = uses
            .loaded
            .iter()
            .filter(|it| self.changed.classes.contains(*it));
        let ran = uses.ran.iter().filter(|it| self.is_carrier(it));
        ran.chain(loaded).any(|it| !exempt(outermost(it)))
            || uses.files().any(|it| self.changed.holds_file(it))
    }

    /// For each JVM, whether any of its tests may depend on the change with no sign of that.
    fn whole_jvms(&self, tests: &HashSet<&str>) -> Vec<bool> {
        let is_unseen = self
            .footprints
            .unhooked
            .iter()
            .any(|it| self.is_carrier(it));
        let outside = self.footprints.outside.iter().map(|uses| {
            // Frameworks load and initialize test classes while they look for tests.
            let mut ran = uses.ran.iter().filter(|it| !tests.contains(outermost(it)));
            let mut files = uses.files().filter(|it| !it.ends_with(".class"));
            is_unseen
                || ran.any(|it| self.is_carrier(it))
                || files.any(|it| self.changed.holds_file(it))
        });
        outside.collect()
    }

    /// The test classes that need not be explored.
    pub fn spared(&self, tests: &HashSet<&str>) -> HashSet<&'a str> {
        let mut whole_jvms = self.whole_jvms(tests);
        let (mut affected, mut derived) = (Vec::new(), HashSet::<&State>::new());
        for footprint in &self.footprints.classes {
            let Footprint {
                class, jvm, uses, ..
            } = footprint;
            // It may leave a result of the changed code in a cache, or find one there.
            let passes_on = self
                .meets(uses, |it| it == *class && self.changed.classes.contains(it))
                || footprint.reads.iter().any(|it| derived.contains(it));
            if passes_on {
                let caches = footprint.writes.iter();
                derived.extend(caches.filter(|it| !matches!(it, State::Settings(_))));
            }
            let Some(is_whole) = whole_jvms.get_mut(*jvm) else {
                return HashSet::new();
            };
            *is_whole |= uses.kept.iter().any(|it| self.changed.holds_file(it));
            affected.push(passes_on || *is_whole || self.is_carrier(class));
        }
        let all = || self.footprints.classes.iter().zip(&affected);
        let (mut read, mut written) = (HashSet::<&State>::new(), HashSet::<&State>::new());
        for (footprint, _) in all().filter(|(_, is_affected)| **is_affected) {
            read.extend(&footprint.reads);
            written.extend(&footprint.writes);
        }
        let mut spared = HashMap::new();
        for (footprint, is_affected) in all() {
            let shares = footprint.writes.iter().any(|it| read.contains(it))
                || footprint.reads.iter().any(|it| written.contains(it));
            *spared.entry(footprint.class).or_insert(true) &=
                footprint.has_ended && !is_affected && !shares;
        }
        let spared = spared.into_iter().filter(|(_, is_spared)| *is_spared);
        spared.map(|(class, _)| class).collect()
    }
}
