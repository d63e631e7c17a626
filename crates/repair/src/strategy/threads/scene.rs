//! The assertion that failed, and what its test does before it.

use crate::java::Node;
use crate::lead::Inquiry;

/// A flag by which a program says that it has done its work.
const FLAGS: [&str; 8] = [
    "ready", "done", "finish", "complete", "closed", "started", "running", "initiali",
];

pub(super) struct Scene<'a> {
    pub inquiry: Inquiry<'a>,
    pub assertion: Node<'a>,
    pub method: Node<'a>,
}

pub(super) fn is_sleep(call: Node) -> bool {
    call.name().to_lowercase().starts_with("sleep")
}

pub(super) fn is_assertion(statement: Node) -> bool {
    statement.is("expression_statement") && statement.calls().any(Node::is_assertion)
}

/// `verify(mock)` of a statement such as `verify(mock).send()`.
pub(super) fn verification(statement: Node) -> Option<Node> {
    let call = statement.calls().find(|it| it.name() == "verify")?;
    let is_mockitos = call
        .receiver()
        .is_none_or(|it| it.simple_name() == "Mockito");
    (is_mockitos && call.parent()?.receiver() == Some(call)).then_some(call)
}

/// `future` of `assertTrue(future.isDone())` or `assertThat(future).isDone()`.
pub(super) fn awaited_future(statement: Node) -> Option<Node> {
    let is_negated = ["assertFalse", "isFalse", "!"]
        .iter()
        .any(|it| statement.text().contains(it));
    let asked = statement
        .calls()
        .find(|it| matches!(it.name(), "isDone" | "isCompleted"))?;
    let subject = asked.receiver().filter(|_| !is_negated)?;
    match subject.name() {
        "assertThat" => subject.arguments().pop(),
        _ => Some(subject),
    }
}

impl<'a> Scene<'a> {
    pub fn of(inquiry: Inquiry<'a>) -> Option<Self> {
        // An assertion in a shared helper says nothing of what this test waits for.
        let test = inquiry.test_method(inquiry.lead.test)?;
        let statements = inquiry
            .failing_lines()
            .into_iter()
            .flat_map(|it| it.statements());
        let mut own = statements
            .filter(|it| it.enclosing_method() == Some(test) && it.within("block").is_some());
        let assertion = own.next().filter(|it| is_assertion(*it))?;
        let is_in_lambda = assertion.ancestors().any(|it| it.is("lambda_expression"));
        (!is_in_lambda).then_some(Self {
            inquiry,
            assertion,
            method: test,
        })
    }

    /// Those that the test makes on its own thread before the assertion.
    pub fn earlier_calls(&self) -> impl DoubleEndedIterator<Item = Node<'a>> {
        let is_own = |it: &Node| {
            it.ancestors()
                .take_while(|it| *it != self.method)
                .all(|it| !it.is("lambda_expression") && !it.is("class_body"))
        };
        let calls = self
            .method
            .calls()
            .filter(|it| it.end() <= self.assertion.start());
        Vec::from_iter(calls.filter(is_own)).into_iter()
    }

    /// The statements of its block after it.
    pub fn later(&self) -> Vec<Node<'a>> {
        let all = self.assertion.parent().map_or(Vec::new(), Node::children);
        Vec::from_iter(
            all.into_iter()
                .filter(|it| it.start() >= self.assertion.end()),
        )
    }

    /// The last sleep before the assertion, if only assertions are between the two.
    pub fn sleep(&self) -> Option<Node<'a>> {
        let before = self.assertion.parent()?.children().into_iter().rev();
        let mut before = before.filter(|it| it.end() <= self.assertion.start());
        let last = before.find(|it| !is_assertion(*it))?;
        let call = last
            .children()
            .pop()
            .filter(|_| last.is("expression_statement"))?;
        is_sleep(call).then_some(last)
    }

    /// Whether the test shows that it knows the work to be still going on. If it does not, it relies on a promise
    /// of the program, such as a future or a flag, and a wait would hide that the program breaks it.
    pub fn expects_late_work(&self) -> bool {
        let is_poll = |it: &Node| it.name().starts_with("until");
        let is_promise = |call: Node| {
            let condition = call
                .field("arguments")
                .map_or(String::new(), |it| it.text().to_lowercase());
            let is_future = call
                .receiver()
                .is_some_and(|it| it.type_name().is_none_or(|it| it.contains("Future")));
            match call.name() {
                _ if is_poll(&call) => FLAGS.iter().any(|flag| condition.contains(flag)),
                "await" => call.receiver().is_some_and(|it| it.text() != "Awaitility"),
                "get" => is_future && call.arguments().len() != 1,
                name => name == "join" || name.starts_with("await") || name.starts_with("wait"),
            }
        };
        let has_paused = self
            .earlier_calls()
            .any(|it| is_sleep(it) || (is_poll(&it) && !is_promise(it)));
        // A listener and a second future are told of the work on their own, whatever the test has waited for.
        let is_separate = verification(self.assertion)
            .or(awaited_future(self.assertion))
            .is_some();
        has_paused && (is_separate || !self.earlier_calls().any(is_promise))
    }
}
