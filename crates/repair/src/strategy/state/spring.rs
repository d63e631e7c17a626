//! Has Spring's test support undo what a test has changed.

use super::polluter::Polluter;
use crate::java::Node;
use crate::strategy::lifecycle::When;
use crate::{Candidate, Patch};

pub(super) fn roll_back(polluter: Polluter) -> Option<Candidate> {
    let has_transactions = polluter.inquiry.project.may_have("spring-tx");
    let annotation = "org.springframework.transaction.annotation.Transactional";
    let (patch, place) = annotate(polluter, annotation).filter(|_| has_transactions)?;
    let summary = format!("Roll back what {place} writes, with @Transactional.");
    Some(Candidate::new("roll-back", summary, patch))
}

/// The next test then has to start a new context, which is slow.
pub(super) fn dirty_context(polluter: Polluter) -> Option<Candidate> {
    let (patch, place) = annotate(
        polluter,
        "org.springframework.test.annotation.DirtiesContext",
    )?;
    let summary = format!("Discard the Spring context after {place}, with @DirtiesContext.");
    Some(Candidate::new("dirty-context", summary, patch))
}

/// On the test, or on its class if a set-up changes the state. Also gives the name of what it has annotated.
fn annotate(polluter: Polluter, annotation: &str) -> Option<(Patch, String)> {
    let lineage = polluter.inquiry.lineage(polluter.class);
    let is_spring = |it: &Node| {
        it.file.imports_from("org.springframework.test.")
            || it.file.imports_from("org.springframework.boot.test.")
    };
    let method = polluter.method.filter(|_| polluter.when != When::AfterAll);
    let target = method.unwrap_or(polluter.class);
    let simple = annotation.rsplit('.').next()?;
    if !lineage.iter().any(is_spring)
        || lineage
            .iter()
            .chain([&target])
            .any(|it| it.annotation(simple).is_some())
    {
        return None;
    }
    let mut patch = Patch::default();
    let name = patch.class_name(target.file, annotation);
    patch.annotate(target, &format!("@{name}"));
    Some((patch, target.name().to_owned()))
}
