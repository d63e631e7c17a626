//! Finds a clean-up method that the project or its tests already have.

use itertools::Itertools;

use super::holders::{Holders, assigns};
use super::polluter::{Polluter, Undoing, word_for};
use crate::Patch;
use crate::java::Node;
use crate::strategy::lifecycle::{Step, is_around_tests};
use crate::strategy::transplant::is_accessible;

/// The best first. A method that only stops something may leave it unusable.
const VERBS: [&str; 18] = [
    "reset",
    "clear",
    "clean",
    "restore",
    "invalidate",
    "evict",
    "purge",
    "flush",
    "forget",
    "remove",
    "delete",
    "truncate",
    "unset",
    "unregister",
    "destroy",
    "dispose",
    "teardown",
    "shutdown",
];
const EMPTYING: [&str; 6] = [
    "clear",
    "remove",
    "reset",
    "invalidateAll",
    "setLength",
    "removeAll",
];

/// None for a name that does not speak of cleaning up.
fn rank(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    VERBS.iter().position(|verb| name.contains(verb))
}

pub(super) fn calling(
    polluter: Polluter,
    imports: Patch,
    (method, state): (&str, &str),
    code: String,
    throws: bool,
) -> Undoing {
    // A bare verb would not say what the new method is for.
    let name = match method.contains(char::is_uppercase) && !method.ends_with("All") {
        true => method.to_owned(),
        false => format!("{}{}", method.trim_end_matches("All"), word_for(state)),
    };
    Undoing {
        strategy: "clean-up",
        action: format!("Call {}", code.trim_end_matches(';')),
        step: Step {
            throws,
            ..Step::new(polluter.when, &name, code)
        },
        imports,
    }
}

fn call_of(holders: &Holders, method: Node, state: &str) -> Option<Undoing> {
    let mut imports = Patch::default();
    let code = format!(
        "{}{}();",
        holders.receiver(&mut imports, method)?,
        method.name()
    );
    Some(calling(
        holders.polluter,
        imports,
        (method.name(), state),
        code,
        method.child("throws").is_some(),
    ))
}

fn empties(method: Node, field: &str) -> bool {
    let mut receivers = method
        .calls()
        .filter(|it| EMPTYING.contains(&it.name()))
        .filter_map(Node::receiver);
    receivers.any(|it| it.simple_name() == field) || assigns(method, field)
}

/// Whether `method` removes its parameter from a collection into which `adding` puts its first one.
pub(super) fn takes_out(method: Node, adding: Node) -> bool {
    fn keyed<'a>(method: Node<'a>, verbs: &[&str]) -> Vec<&'a str> {
        let key = method.parameters().first().map(|it| it.name());
        let is_keyed = |it: &Node| {
            verbs.contains(&it.name()) && it.arguments().first().map(|it| it.text()) == key
        };
        let receivers = method.calls().filter(is_keyed).filter_map(Node::receiver);
        receivers.map(Node::simple_name).collect()
    }
    let filled = keyed(adding, &["put", "putIfAbsent", "computeIfAbsent", "add"]);
    let mut emptied = keyed(method, &["remove", "invalidate"]).into_iter();
    rank(method.name()).is_some() && emptied.any(|it| filled.contains(&it))
}

/// Those of the classes that hold the field, and then those of the tests. `owner` is the class that declares it.
pub(super) fn of_field(holders: &Holders, owner: &str) -> Vec<Undoing> {
    let polluter = holders.polluter;
    let members = Vec::from_iter(holders.classes.iter().flat_map(|it| it.members()));
    let writes = |method: Node| holders.fields.iter().any(|field| empties(method, field));
    let cleans = |method: Node| {
        let mut called = members
            .iter()
            .filter(|it| method.calls().any(|call| call.name() == it.name()));
        writes(method) || called.any(|it| rank(it.name()).is_some() && writes(*it))
    };
    let is_polluting = |method: &Node| polluter.calls().iter().any(|it| it.name() == method.name());
    let own = holders
        .methods()
        .filter(|it| cleans(*it) && !is_polluting(it) && it.annotation("Test").is_none());
    let simple = owner.rsplit(['.', '$']).next().unwrap_or(owner);
    let names_field = |it: &Node| {
        it.text().contains(simple) && holders.fields.iter().any(|field| it.text().contains(field))
    };
    let helpers = helpers(polluter, simple)
        .into_iter()
        .filter(|it| names_field(it) || cleans(*it));
    let all = own.chain(helpers).filter(|it| it.parameters().is_empty());
    let ranked = all
        .filter_map(|it| Some((rank(it.name())?, it)))
        .sorted_by_key(|(rank, it)| (*rank, it.text().len()));
    ranked
        .filter_map(|(_, it)| call_of(holders, it, simple))
        .collect()
}

/// The methods that the polluter could call, of the test sources that hold `text`.
fn helpers<'a>(polluter: Polluter<'a>, text: &str) -> Vec<Node<'a>> {
    let inherited = Vec::from_iter(
        polluter
            .inquiry
            .lineage(polluter.class)
            .into_iter()
            .flat_map(Node::members),
    );
    let nodes = polluter
        .inquiry
        .project
        .tests_with(text)
        .into_iter()
        .flat_map(|it| it.root().descendants());
    let methods = nodes.filter(|it| {
        it.is("method_declaration") && !is_around_tests(*it) && it.annotation("Test").is_none()
    });
    let can_call = |it: &Node| match inherited.contains(it) {
        true => it.file.name == polluter.class.file.name || !it.has_modifier("private"),
        false => it.has_modifier("static") && is_accessible(*it, polluter.class.file),
    };
    methods.filter(can_call).collect()
}

/// Only what tests already do to the database: a patch that is being tried must not delete anything else.
pub(super) fn of_table(polluter: Polluter, table: &str) -> Vec<Undoing> {
    let holders = Holders {
        polluter,
        classes: Vec::new(),
        fields: Vec::new(),
    };
    let empties_table = |it: &Node| {
        let text = it.text().to_lowercase();
        it.parameters().is_empty()
            && text.contains(table)
            && (text.contains("delete from") || text.contains("truncate"))
    };
    let helpers = helpers(polluter, "").into_iter().filter(empties_table);
    let mut all = Vec::from_iter(helpers.filter_map(|it| call_of(&holders, it, table)));
    for object in polluter.calls().into_iter().filter_map(Node::receiver) {
        let Some(class) = object.type_name() else {
            continue;
        };
        let calls = polluter
            .inquiry
            .project
            .tests_with(&class)
            .into_iter()
            .flat_map(|it| it.root().calls());
        let is_on_such = |it: &Node| it.receiver().is_some_and(|it| it.has_type(&class));
        let mut cleaning = calls
            .filter(|it| rank(it.name()).is_some() && it.arguments().is_empty() && is_on_such(it));
        let mut imports = Patch::default();
        if let Some((call, object)) = cleaning.next().zip(polluter.portable(&mut imports, object)) {
            let throws = call
                .enclosing_method()
                .is_some_and(|it| it.child("throws").is_some());
            all.push(calling(
                polluter,
                imports,
                (call.name(), table),
                format!("{object}.{}();", call.name()),
                throws,
            ));
        }
    }
    all
}

/// The static clean-up calls in other tests' set-ups and tear-downs, on classes that the polluter uses too.
pub(super) fn of_other_tests(polluter: Polluter) -> Vec<Undoing> {
    let Some(method) = polluter.method else {
        return Vec::new();
    };
    let classes = method
        .calls()
        .filter_map(|it| Some(it.callee().split_once('.')?.0.to_owned()));
    let mut all = Vec::new();
    for class in classes.filter(|it| !it.is_empty()).unique() {
        let files = polluter.inquiry.project.tests_with(&format!("{class}."));
        let calls = files.into_iter().flat_map(|it| it.root().calls());
        let is_clean_up = |it: &Node| {
            rank(it.name()).is_some()
                && it.arguments().is_empty()
                && it.callee().starts_with(&format!("{class}."))
        };
        for call in calls.filter(is_clean_up) {
            let mut imports = Patch::default();
            if let Some(around) = call.enclosing_method().filter(|it| is_around_tests(*it))
                && let Some(code) = polluter.portable(&mut imports, call)
            {
                all.push(calling(
                    polluter,
                    imports,
                    (call.name(), &class),
                    code + ";",
                    around.child("throws").is_some(),
                ));
            }
        }
    }
    all.into_iter()
        .unique_by(|it| it.step.statements.clone())
        .collect()
}
