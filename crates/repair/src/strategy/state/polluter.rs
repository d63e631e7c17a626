//! The test class that changes shared state, and the line at which it does.

use jriffle_model::Cause;

use crate::java::{Line, Node};
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::strategy::lifecycle::{self, Step, When};
use crate::strategy::transplant::{code_in, is_free_of_locals, is_free_of_variables};
use crate::{Candidate, Patch};

#[derive(Clone, Copy)]
pub struct Polluter<'a> {
    pub inquiry: Inquiry<'a>,
    /// It gets the new method.
    pub class: Node<'a>,
    pub method: Option<Node<'a>>,
    pub line: Option<Line<'a>>,
    pub when: When,
}

/// One way to put the state back.
pub struct Undoing {
    pub strategy: &'static str,
    /// The start of a summary, such as `Restore a.B.c`.
    pub action: String,
    pub step: Step,
    pub imports: Patch,
}

impl<'a> Polluter<'a> {
    /// The tests that have changed the state.
    pub fn names(inquiry: Inquiry<'a>) -> Vec<&'a str> {
        match inquiry.lead.kind {
            "rerun" => vec![inquiry.lead.test],
            _ => inquiry.lead.polluters.iter().map(String::as_str).collect(),
        }
    }

    pub fn of(inquiry: Inquiry<'a>, cause: Option<&Cause>) -> Option<Self> {
        let names = Self::names(inquiry);
        let line = cause
            .and_then(|it| inquiry.line(&it.source))
            .filter(|it| is_test_source(&it.file.name));
        let class_of = |name: &str| inquiry.class(name.split('#').next()?);
        let has_line = |name: &&&str| {
            let lineage = class_of(name).map_or(Vec::new(), |it| inquiry.lineage(it));
            line.is_some_and(|line| lineage.iter().any(|it| it.file.name == line.file.name))
        };
        let name = names.iter().find(has_line).or(names.first())?;
        let own = line
            .filter(|_| has_line(&name))
            .and_then(|it| it.statements().first()?.outermost_class());
        Some(Self {
            method: inquiry.test_method(name),
            ..Self::at(inquiry, own.or_else(|| class_of(name))?, line)
        })
    }

    pub fn at(inquiry: Inquiry<'a>, class: Node<'a>, line: Option<Line<'a>>) -> Self {
        let statement = line.and_then(|it| it.statements().pop());
        Self {
            inquiry,
            class,
            method: None,
            line,
            when: statement.map_or(When::AfterEach, lifecycle::undoing),
        }
    }

    /// The failing test's class, which can undo the state before each of its tests.
    pub fn victim(inquiry: Inquiry<'a>) -> Option<Self> {
        let class = inquiry.class(inquiry.lead.test.split('#').next()?)?;
        Some(Self {
            when: When::BeforeEach,
            ..Self::at(inquiry, class, None)
        })
    }

    /// Those of its line that are no assertions.
    pub fn calls(self) -> Vec<Node<'a>> {
        let calls = self
            .line
            .map_or(Vec::new(), Line::statement_calls)
            .into_iter();
        calls
            .filter(|it| it.is("method_invocation") && !it.is_assertion())
            .collect()
    }

    /// `expression` as the new method can write it. A local variable gives way to its value.
    pub fn portable(self, imports: &mut Patch, expression: Node) -> Option<String> {
        let is_local = expression
            .declaration()
            .is_some_and(|it| it.within("field_declaration").is_none());
        let value = if is_local {
            expression.initial_value()
        } else {
            expression
        };
        let is_at_home = value.file.name == self.class.file.name;
        let can_move = is_free_of_locals(value) && (is_at_home || is_free_of_variables(value));
        can_move.then(|| code_in(imports, self.inquiry, self.class.file, value))
    }

    pub fn undo(self, undoing: &Undoing) -> Option<Candidate> {
        let patch = lifecycle::add(
            undoing.imports.clone(),
            self.inquiry,
            self.class,
            &undoing.step,
        )?;
        let when = match undoing.step.when {
            When::BeforeEach => "before each test",
            When::AfterEach => "after each test",
            When::AfterAll => "after the tests",
        };
        let summary = format!("{} {when} of {}.", undoing.action, self.class.name());
        Some(Candidate::new(undoing.strategy, summary, patch))
    }

    /// `save` declares the variable that `restore` reads.
    pub fn restoring(
        self,
        state: &str,
        imports: Patch,
        save: Option<String>,
        restore: String,
    ) -> Undoing {
        let verb = if save.is_some() { "restore" } else { "reset" };
        Undoing {
            strategy: "restore-state",
            action: format!("Re{} {state}", &verb[2..]),
            step: Step {
                field: save,
                ..Step::new(self.when, &format!("{verb}{}", word_for(state)), restore)
            },
            imports,
        }
    }

    /// For the old value of `state`.
    pub fn variable(self, state: &str) -> String {
        let name = format!("original{}", word_for(state));
        match self.when {
            When::AfterAll => String::from_iter(name.chars().flat_map(|it| {
                it.is_uppercase()
                    .then_some('_')
                    .into_iter()
                    .chain(it.to_uppercase())
            })),
            _ if self.class.file.mentions(&name) => name.replace("original", "initial"),
            _ => name,
        }
    }
}

/// `BatchSize` for `system property demo.batch-size` or `a.B.BATCH_SIZE`.
pub fn word_for(state: &str) -> String {
    let last = state
        .trim_start_matches("default ")
        .trim_start_matches("system property ");
    // Properties often end alike, as `font.bold.url` and `font.plain.url` do.
    let is_long_key = state.starts_with("system property ") && last.matches('.').count() > 1;
    let dot = last.rmatch_indices('.').nth(usize::from(is_long_key));
    let last = &last[dot.map_or(0, |it| it.0)..];
    let words = last.split(|it: char| !it.is_ascii_alphanumeric());
    let capitalized = words.filter_map(|word| {
        let (initial, rest) = word.split_at_checked(1)?;
        Some(match word.contains(char::is_lowercase) {
            true => initial.to_uppercase() + rest,
            false => initial.to_uppercase() + &rest.to_lowercase(),
        })
    });
    capitalized.collect()
}
