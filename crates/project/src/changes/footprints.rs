//! What the stock run has recorded of each test class. See docs/agent.md.

use std::collections::{HashMap, HashSet};

use jriffle_engine::{Atom, Entry, Observation};
use jriffle_jvm::plan::entry;
use jriffle_model::{KindName, outermost};

const NAME: KindName = KindName("footprint");

/// The entries of the plan that have footprints recorded.
pub fn plan(packages: &[String]) -> impl Iterator<Item = String> {
    let packages = packages.iter().map(|it| Atom::setting("package", it));
    let fixed = ["track=project", "await-setters"].map(|atom| entry(NAME, atom));
    packages.map(|atom| entry(NAME, atom)).chain(fixed)
}

/// Something that one test class can leave for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum State<'a> {
    /// With the number of its JVM, as are the next two.
    Field(usize, &'a str),
    /// What a plug-in has built for this test class, such as a Spring context.
    Fixture(usize, &'a str),
    /// The settings of the JDK and of libraries. Their reads are not seen, so all tests count as readers.
    Settings(usize),
    File(&'a str),
}

/// The classes and the files that some stretch of a run has come to.
#[derive(Default)]
pub struct Uses<'a> {
    pub ran: HashSet<&'a str>,
    pub loaded: HashSet<&'a str>,
    pub read: HashSet<&'a str>,
    /// The files that a library has read, and may remember.
    pub kept: HashSet<&'a str>,
}

/// One test class in one JVM.
#[derive(Default)]
pub struct Footprint<'a> {
    pub class: &'a str,
    pub jvm: usize,
    /// Without its end, some of what it did is unknown.
    pub has_ended: bool,
    pub uses: Uses<'a>,
    pub reads: HashSet<State<'a>>,
    pub writes: HashSet<State<'a>>,
    /// The plug-ins that have built something for it.
    builders: Vec<&'a str>,
    /// Whether it is known whose fixture it has: its own, or that of the class whose objects it has used.
    is_fixture_known: bool,
}

#[derive(Default)]
pub struct Footprints<'a> {
    /// In the order of the stock run.
    pub classes: Vec<Footprint<'a>>,
    /// For each JVM, what happened outside all test classes.
    pub outside: Vec<Uses<'a>>,
    /// What the static initializer of each class came to.
    pub initializers: HashMap<&'a str, Uses<'a>>,
    /// Classes that may have run with no note.
    pub unhooked: HashSet<&'a str>,
}

impl<'a> Uses<'a> {
    fn add(&mut self, entry: &'a Entry) {
        let list = match entry.atom.api.as_str() {
            "ran" => &mut self.ran,
            "loaded" => &mut self.loaded,
            "read" => &mut self.read,
            "kept" => &mut self.kept,
            _ => return,
        };
        list.extend(entry.stack.iter().map(String::as_str));
    }

    pub fn files(&self) -> impl Iterator<Item = &'a str> {
        self.read.iter().chain(&self.kept).copied()
    }
}

impl<'a> Footprint<'a> {
    fn add(&mut self, entry: &'a Entry) {
        let (jvm, items) = (self.jvm, entry.stack.iter().map(String::as_str));
        match (entry.atom.api.as_str(), entry.atom.value.as_str()) {
            ("ended", _) => self.has_ended |= entry.atom.during == self.class,
            ("wrote", _) => self.writes.extend(items.map(State::File)),
            ("borrowed", _) => {
                let lenders = Vec::from_iter(items.map(outermost).filter(|it| *it != self.class));
                self.is_fixture_known |= !lenders.is_empty();
                lenders.into_iter().for_each(|it| self.share_fixture(it));
            }
            ("built", what) => {
                self.builders.push(&entry.subject);
                self.is_fixture_known |= what == "main";
                self.share_fixture(self.class);
            }
            (first @ ("reads" | "overwrites"), owner) => {
                let (field, has_changed) =
                    (State::Field(jvm, &entry.subject), !entry.extra.is_empty());
                // What lies inside a standard stream is the build tool's, and changes all the time.
                let is_setting = owner == "jdk" && entry.extra(1).is_empty()
                    || (first, owner) == ("overwrites", "library");
                self.reads.extend((first == "reads").then_some(field));
                self.writes
                    .extend((has_changed && owner != "jdk").then_some(field));
                self.writes
                    .extend((has_changed && is_setting).then_some(State::Settings(jvm)));
            }
            _ => self.uses.add(entry),
        }
    }

    /// Nobody sees what happens inside a fixture, so each of its users may read and change it.
    fn share_fixture(&mut self, of: &'a str) {
        self.reads.insert(State::Fixture(self.jvm, of));
        self.writes.insert(State::Fixture(self.jvm, of));
    }
}

impl<'a> Footprints<'a> {
    pub fn of(stock: &'a Observation) -> Self {
        let (mut all, mut places) = (Self::default(), HashMap::new());
        for entry in stock.log_of(NAME) {
            let class = outermost(entry.atom.during.split('#').next().unwrap_or_default());
            match entry.atom.api.as_str() {
                "jvm" => all.outside.push(Uses::default()),
                "unhooked" => all.unhooked.extend(entry.stack.iter().map(String::as_str)),
                _ if class.is_empty() && !entry.subject.is_empty() => {
                    all.initializers
                        .entry(&entry.subject)
                        .or_default()
                        .add(entry);
                }
                _ if class.is_empty() => all
                    .outside
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.add(entry)),
                _ => {
                    let jvm = all.outside.len().saturating_sub(1);
                    let at = *places.entry((jvm, class)).or_insert_with(|| {
                        all.classes.push(Footprint {
                            class,
                            jvm,
                            reads: [State::Settings(jvm)].into(),
                            ..Footprint::default()
                        });
                        all.classes.len() - 1
                    });
                    all.classes[at].add(entry);
                }
            }
        }
        let suites = HashSet::<_>::from_iter(stock.steps().filter_map(|step| step.root.as_deref()));
        let with_tests = HashSet::<_>::from_iter(stock.tests().map(|it| it.name.outermost_class()));
        // The tracker counts for a suite all that its members do.
        (all.classes).retain(|it| with_tests.contains(it.class) || !suites.contains(it.class));
        all.link_fixtures();
        for footprint in &mut all.classes {
            footprint
                .reads
                .extend(footprint.uses.files().map(State::File));
        }
        all
    }

    /// A class that uses a plug-in, and shows no sign of whose fixture it has got, may have got any earlier one.
    fn link_fixtures(&mut self) {
        let mut built = HashMap::<(usize, &str), Vec<&str>>::new();
        for footprint in &mut self.classes {
            for (&(jvm, plug_in), owners) in &built {
                let uses_it =
                    footprint.uses.ran.contains(plug_in) || self.unhooked.contains(plug_in);
                if jvm == footprint.jvm && uses_it && !footprint.is_fixture_known {
                    owners.iter().for_each(|it| footprint.share_fixture(it));
                }
            }
            for plug_in in &footprint.builders {
                let owners = built.entry((footprint.jvm, plug_in)).or_default();
                owners.push(footprint.class);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_with_no_sign_of_its_fixture_may_have_any_earlier_one() {
        let mut stock = Observation::default();
        let lines = [
            "\tjvm",
            "A\tbuilt=main\t\tPlugIn",
            "B\tran\tPlugIn",
            "B\tbuilt=main\t\tPlugIn",
            "Unknown\tran\tPlugIn",
            "Known\tran\tPlugIn",
            "Known\tborrowed\tA",
            "Plain\tran\tPlain",
            "\tjvm",
            "Forked\tran\tPlugIn",
        ];
        stock
            .log
            .extend(lines.map(|line| Entry::parse(&format!("{NAME}\t{line}")).unwrap()));
        let shared = |footprint: &Footprint| {
            let has = |owner: &&str| footprint.writes.contains(&State::Fixture(0, owner));
            format!(
                "{}:{}",
                footprint.class,
                String::from_iter(["A", "B"].into_iter().filter(has))
            )
        };
        assert_eq!(
            Vec::from_iter(Footprints::of(&stock).classes.iter().map(shared)),
            ["A:A", "B:B", "Unknown:AB", "Known:A", "Plain:", "Forked:"]
        );
    }
}
