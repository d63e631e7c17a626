//! One accepted thing, and how it is spelled.

use itertools::Itertools;
use jriffle_kinds::KINDS;
use jriffle_model::{Cause, Finding, KindName, TestId, TestName};
use unicode_normalization::UnicodeNormalization;

use crate::{causes, harmless, identity};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    /// `API at METHOD`, or `API at METHOD for SUBJECT`.
    Cause(String),
    /// A test that fails by chance, spelled as in the summary.
    Flaky(String),
    /// `CALLEE in CALLER`.
    Null(String),
    /// A test, spelled as in the summary, and the kind that it may depend on.
    Test(KindName, String),
}

impl Entry {
    /// The word that starts a test's line.
    pub fn keyword(kind: KindName) -> &'static str {
        KINDS.get(kind).words.keyword.unwrap_or(kind.0)
    }

    /// Whether entries for causes can accept it.
    pub fn takes_causes(finding: &Finding) -> bool {
        (finding.kind()).is_some_and(|kind| KINDS.get(kind).words.subject_stands_apart)
    }

    pub fn test(kind: KindName, module: &str, name: &str) -> Self {
        Self::Test(kind, spelled(&TestId::new(module, name).to_string()))
    }

    /// Without a kind, it is the entry for a flaky test.
    pub fn finding(kind: Option<KindName>, finding: &Finding) -> Self {
        Self::named(kind, spelled(&identity::of(finding).to_string()))
    }

    pub fn named(kind: Option<KindName>, subject: String) -> Self {
        match kind {
            Some(kind) => Self::Test(kind, subject),
            None => Self::Flaky(subject),
        }
    }

    /// Those that accept a cause: the one for its whole site, and the one for its subject there.
    pub fn accepting_cause(cause: &Cause) -> impl Iterator<Item = Self> {
        [Self::of_site(cause)]
            .into_iter()
            .chain(Self::of_subject(cause))
    }

    /// The one to write. There is none where it would accept all that goes through a library.
    pub fn cause(cause: &Cause) -> Option<Self> {
        Self::of_subject(cause).or_else(|| cause.is_in_project().then(|| Self::of_site(cause)))
    }

    fn of_site(cause: &Cause) -> Self {
        Self::cause_at(&spelled(&cause.api), &spelled(&cause.site))
    }

    fn of_subject(cause: &Cause) -> Option<Self> {
        cause.subject_source.as_ref()?;
        let place = format!("{} for {}", spelled(&cause.site), spelled(&cause.subject));
        Some(Self::cause_at(&spelled(&cause.api), &place))
    }

    /// `place` is a site, which ` for SUBJECT` may follow. Lines are dropped from both.
    pub fn cause_at(api: &str, place: &str) -> Self {
        // The name of a Kotlin method may hold " for " itself, so each part is treated alike.
        let mut parts = place
            .split(" for ")
            .map(|part| causes::without_line(part.trim()).trim());
        Self::Cause(format!("{} at {}", api.trim(), parts.join(" for ")))
    }

    /// An entry for a method accepts each of its invocations.
    pub fn accepting(kind: KindName, test: &TestId) -> [Self; 2] {
        [&test.name.0, test.name.method()].map(|name| Self::test(kind, &test.module, name))
    }

    /// Those that name a finding by its number, its method, its row, or the place that it was shuffled to.
    pub fn accepting_finding(
        kind: Option<KindName>,
        finding: &Finding,
    ) -> impl Iterator<Item = Self> {
        let test = &finding.test;
        let moved = finding.moved_to.as_ref().map(|name| test.sibling(&name.0));
        let names = [test.clone(), test.method()].into_iter().chain(moved);
        let entries = names.map(move |it| Self::named(kind, spelled(&it.to_string())));
        entries.chain([Self::finding(kind, finding)])
    }

    /// The entries for the method and for the class of a test's entry.
    pub fn enclosing(&self) -> Option<[Self; 2]> {
        let (name, module) = self.name_and_module()?;
        let &Self::Test(kind, _) = self else {
            return None;
        };
        let entry = |name: &str| Self::Test(kind, format!("{name}{module}"));
        Some([name.method(), name.class()].map(entry))
    }

    /// The test of an entry that names one, with its module.
    pub fn subject_of_test(&self) -> Option<&str> {
        match self {
            Self::Flaky(subject) | Self::Test(_, subject) => Some(subject),
            Self::Cause(_) | Self::Null(_) => None,
        }
    }

    pub fn name(&self) -> Option<TestName> {
        Some(self.name_and_module()?.0)
    }

    fn name_and_module(&self) -> Option<(TestName, &str)> {
        let Self::Test(_, subject) = self else {
            return None;
        };
        // An invocation may hold anything, so the module is looked for after it.
        let invocation_end = subject.rfind(']').unwrap_or(0);
        let module = subject[invocation_end..].find(" (in ");
        let (name, module) =
            subject.split_at(module.map_or(subject.len(), |at| invocation_end + at));
        Some((TestName(name.to_owned()), module))
    }

    /// Whether a run of `kind` can show that it is stale.
    pub fn is_of(&self, kind: KindName) -> bool {
        match self {
            Self::Test(own, _) => *own == kind,
            Self::Cause(_) => KINDS.get(kind).words.subject_stands_apart,
            Self::Flaky(_) | Self::Null(_) => false,
        }
    }

    pub fn has_row(&self) -> bool {
        matches!(self, Self::Test(_, subject) if subject.contains("[\""))
    }

    pub fn line(&self) -> String {
        match self {
            Self::Cause(subject) => format!("cause {subject}"),
            Self::Flaky(subject) => format!("flaky {subject}"),
            Self::Null(subject) => format!("null {subject}"),
            Self::Test(kind, subject) => format!("{} {subject}", Self::keyword(*kind)),
        }
    }
}

pub fn spelled(text: &str) -> String {
    // A space before `#` would start a comment.
    plain(&harmless(text))
        .replace(" #", " \\#")
        .trim()
        .to_owned()
}

/// One spelling for texts that look alike: accents are composed, every kind of space is a space, and invisible ones go.
pub fn plain(text: &str) -> String {
    let visible = text
        .nfc()
        .filter(|c| !matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}'));
    visible
        .map(|c| if c.is_whitespace() { ' ' } else { c })
        .collect()
}
