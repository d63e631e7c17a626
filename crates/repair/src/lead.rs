//! What is known about one failing test, and where that is in the sources.

use jriffle_model::{Cause, Failure, Source};

use crate::java::{JavaFile, Line, Node};
use crate::project::is_test_source;
use crate::{Memo, Project};

/// Also ends the search in a hierarchy that has a cycle.
const MAX_SUPERCLASSES: usize = 16;

pub struct Lead<'a> {
    /// As `a.BTest#c`. It may end in `[1]` or `(arguments)`.
    pub test: &'a str,
    pub failure: &'a Failure,
    pub failed_at: Option<&'a Source>,
    pub causes: &'a [Cause],
    /// The kind that it is blamed for, or empty.
    pub kind: &'a str,
    /// The names of the tests after which it fails.
    pub polluters: Vec<String>,
}

/// A lead, with the project in which to follow it.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    pub project: &'a Project,
    pub memo: &'a Memo,
    pub lead: &'a Lead<'a>,
}

impl<'a> Inquiry<'a> {
    pub fn line(self, source: &Option<Source>) -> Option<Line<'a>> {
        self.project.line(source.as_ref()?).ok()
    }

    pub fn class(self, binary_name: &str) -> Option<Node<'a>> {
        self.project.class(binary_name, self.nearby_file())
    }

    /// The class and those of its superclasses that are in the project, nearest first.
    pub fn lineage(self, class: Node<'a>) -> Vec<Node<'a>> {
        let lineage = std::iter::successors(Some(class), |class| self.superclass(*class));
        lineage.take(MAX_SUPERCLASSES).collect()
    }

    /// The method of a test's name, which its class may inherit.
    pub fn test_method(self, test: &str) -> Option<Node<'a>> {
        let (class, method) = test.split_once('#')?;
        let method = method.split(['[', '(']).next()?.trim();
        let lineage = self.lineage(self.class(class)?);
        let mut members = lineage.into_iter().flat_map(Node::members);
        members.find(|it| it.is("method_declaration") && it.name() == method)
    }

    /// The lines of test code on the failure's stack, innermost first.
    pub fn failing_lines(self) -> Vec<Line<'a>> {
        let failure = self.lead.failure;
        let frames = failure.trace.lines().chain([failure.place.as_str()]);
        frames
            .filter_map(|frame| self.project.frame(frame, self.nearby_file()))
            .filter(|line| is_test_source(&line.file.name))
            .chain(
                self.lead
                    .failed_at
                    .and_then(|it| self.project.line(it).ok()),
            )
            .collect()
    }

    /// The class of the project that a simple name stands for in `file`.
    pub fn class_in(self, file: &'a JavaFile, name: &str) -> Option<Node<'a>> {
        let imported = file
            .imports
            .iter()
            .filter(|it| !it.is_static)
            .filter_map(|it| match it.simple_name() {
                "*" => Some(format!("{}.{name}", it.owner())),
                own => (own == name).then(|| it.name.clone()),
            });
        let beside = format!("{}.{name}", file.package)
            .trim_start_matches('.')
            .to_owned();
        file.class(name)
            .or_else(|| imported.chain([beside]).find_map(|it| self.class(&it)))
    }

    fn superclass(self, class: Node<'a>) -> Option<Node<'a>> {
        let name = class.field("superclass")?.children().pop()?.simple_name();
        self.class_in(class.file, name).filter(|it| *it != class)
    }

    /// A file of the test's module, to choose among classes of one name.
    fn nearby_file(self) -> &'a str {
        let cause = || self.lead.causes.iter().find_map(|it| it.source.as_ref());
        self.lead.failed_at.or_else(cause).map_or("", |it| &it.file)
    }
}
