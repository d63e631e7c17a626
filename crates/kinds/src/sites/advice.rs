//! The repair for an order that a library asks for, as `specs/advice` lists them.

use std::collections::HashMap;
use std::sync::LazyLock;

use jriffle_model::Cause;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spec {
    groups: HashMap<String, Vec<String>>,
    advice: Vec<Advice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Advice {
    #[serde(default)]
    packages: Vec<String>,
    group: String,
    fix: String,
}

static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../specs/advice/libraries.toml"))
        .unwrap_or_else(|error| panic!("this build embeds a bad specs/advice: {error}"))
});

/// None if nothing is known of the site's library, or if the site is the project's own line to edit.
/// A known library's own tests get its advice for their classes, since they expect the order of the declarations.
pub fn for_library(cause: &Cause) -> Option<String> {
    let lists_class = cause.subject_source.is_some() && !cause.subject.ends_with(')');
    if cause.is_in_project() && !lists_class {
        return None;
    }
    let fits = |advice: &&Advice| {
        let is_its_site = match &advice.packages[..] {
            [] => cause.subject_source.is_some() && !cause.is_in_project(),
            packages => packages.iter().any(|it| cause.site.starts_with(it)),
        };
        is_its_site && SPEC.groups[&advice.group].contains(&cause.api)
    };
    let subject = match cause.subject.as_str() {
        "" => "the class",
        subject => subject,
    };
    Some(
        SPEC.advice
            .iter()
            .find(fits)?
            .fix
            .replace("{subject}", subject),
    )
}

#[cfg(test)]
mod tests {
    use jriffle_model::Source;

    use super::*;

    #[test]
    fn every_entry_names_a_group() {
        for advice in &SPEC.advice {
            assert!(SPEC.groups.contains_key(&advice.group), "{}", advice.group);
        }
    }

    #[test]
    fn a_library_gets_its_own_advice_unless_it_is_the_project() {
        let mut cause = Cause {
            api: "Class.getDeclaredFields".into(),
            site: "com.google.gson.A.b(A.java:1)".into(),
            subject: "a.Bean".into(),
            ..Cause::default()
        };
        assert!(
            for_library(&cause)
                .unwrap()
                .ends_with("TypeAdapter for a.Bean.")
        );
        cause.source = Some(Source {
            frame: cause.site.clone(),
            file: "A.java".into(),
            line: 1,
            text: String::new(),
        });
        assert_eq!(for_library(&cause), None);
    }
}
