//! What a shuffled call ordered, in the user's terms.

use itertools::Itertools;
use jriffle_model::{Source, TestId};

use jriffle_engine::{Entry, Host};

const JDK: [&str; 5] = ["java.", "jdk.", "sun.", "com.sun.proxy.", "dev.jriffle."];

#[derive(Default)]
pub struct Subject {
    /// A class, or the frame that created a map. Empty if neither is known.
    pub name: String,
    pub source: Option<Source>,
    /// The first call that ordered it.
    pub call: Option<Entry>,
}

/// Each subject of `calls` once, in the order of their first calls.
pub fn distinct<'c>(
    host: &dyn Host,
    test: &TestId,
    calls: impl IntoIterator<Item = &'c Entry>,
) -> Vec<Subject> {
    let mut subjects = Vec::<Subject>::new();
    for call in calls {
        let (name, source) = match call.subject.as_str() {
            "" => creator(call, |frame| host.source(frame, &test.module)),
            class => (class.to_owned(), host.declaration(&test.sibling(class))),
        };
        if subjects.iter().all(|known| known.name != name) {
            let call = Some(call.clone());
            subjects.push(Subject { name, source, call });
        }
    }
    subjects
}

/// One that stands for all, where it is not known which of them matter.
pub fn joined(mut subjects: Vec<Subject>) -> Subject {
    if subjects.len() < 2 {
        return subjects.pop().unwrap_or_default();
    }
    let names = subjects.iter().map(|it| it.name.as_str());
    Subject {
        name: names.filter(|name| !name.is_empty()).join(", "),
        source: None,
        call: subjects.swap_remove(0).call,
    }
}

/// The project's frame that created the map or had it created, or else the library's that keeps it to itself.
fn creator(call: &Entry, source: impl Fn(&str) -> Option<Source>) -> (String, Option<Source>) {
    // The stack that created the map, if it is known.
    let origin = Entry::items(call.extra(0));
    let (creating, found) = before_project(&origin, &source);
    let (walking, _) = before_project(&call.stack, &source);
    let is_internal = creating.iter().any(|frame| frame.contains(".<clinit>("))
        || creating
            .last()
            .zip(walking.last())
            .is_some_and(|(a, b)| method(a) == method(b));
    match found {
        Some(found) if !is_internal => (found.frame.clone(), Some(found)),
        _ => (
            creating.first().copied().unwrap_or_default().to_owned(),
            None,
        ),
    }
}

/// The frames of libraries above the project's first, and that one's source.
fn before_project(
    stack: &[String],
    source: impl Fn(&str) -> Option<Source>,
) -> (Vec<&str>, Option<Source>) {
    let mut frames = Vec::new();
    for frame in stack {
        if let Some(found) = source(frame) {
            return (frames, Some(found));
        }
        if !JDK.iter().any(|prefix| frame.starts_with(prefix)) {
            frames.push(frame.as_str());
        }
    }
    (frames, None)
}

fn method(frame: &str) -> &str {
    frame.split_once('(').map_or(frame, |(method, _)| method)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN: &str = "own.A.b(A.java:3)";

    fn creator_of(origin: &[&str]) -> (String, bool) {
        let frames = |frames: &[&str]| frames.iter().map(|it| it.to_string()).collect();
        let origin = [&["java.util.HashMap.<init>(HashMap.java:1)"], origin].concat();
        let call = Entry {
            stack: frames(&[
                "lib.Joiner.walk(Joiner.java:9)",
                "lib.Joiner.join(Joiner.java:5)",
                OWN,
            ]),
            extra: vec![origin.join("\u{1f}")],
            ..Entry::parse("collections\t\tHashMap@lib#1").unwrap()
        };
        let (name, source) = creator(&call, |frame| {
            (frame == OWN).then(|| Source {
                frame: frame.into(),
                file: "A.java".into(),
                line: 3,
                text: String::new(),
            })
        });
        (name, source.is_some())
    }

    #[test]
    fn a_map_belongs_to_the_project_unless_a_library_keeps_it_to_itself() {
        assert_eq!(creator_of(&[OWN]), (OWN.into(), true));
        assert_eq!(
            creator_of(&["lib.Maps.newHashMap(Maps.java:2)", OWN]),
            (OWN.into(), true)
        );
        for frame in [
            "lib.Joiner.join(Joiner.java:4)",
            "lib.Table.<clinit>(Table.java:4)",
        ] {
            assert_eq!(creator_of(&[frame, OWN]), (frame.into(), false));
        }
        assert_eq!(creator_of(&[]), (String::new(), false));
    }
}
