//! Makes a test put back the shared state that it changes.

mod global;
mod guard;
mod static_field;

use itertools::Itertools;
use jriffle_model::Cause;

use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

pub(super) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let lead = inquiry.lead;
    let causes = lead.causes.iter();
    let mut causes =
        Vec::from_iter(causes.filter(|it| matches!(it.kind.as_str(), "test-order" | "rerun")));
    causes.sort_by_key(|it| &it.api);
    causes.dedup_by_key(|it| &it.api);
    let mut polluters = Vec::from_iter(lead.polluters.iter().map(String::as_str));
    if causes.iter().any(|it| it.kind == "rerun") {
        polluters.push(lead.test);
    }
    let (mut patch, mut names) = (Patch::default(), Vec::new());
    for method in polluters
        .into_iter()
        .filter_map(|it| inquiry.test_method(it))
    {
        if let Some(guarded) = guard_method(inquiry, method, &causes) {
            patch.absorb(&guarded);
            names.push(method.name());
        }
    }
    names.dedup();
    let state = causes.iter().map(|it| &it.api).join(" and ");
    let summary = format!("Restore {state} at the end of {}.", names.join(" and "));
    Vec::from_iter((!names.is_empty()).then(|| Candidate::new("restore-state", summary, patch)))
}

fn guard_method(inquiry: Inquiry, method: Node, causes: &[&Cause]) -> Option<Patch> {
    let body = method.field("body").filter(|_| !causes.is_empty())?;
    let mut patch = Patch::default();
    let (mut saves, mut restores, mut variables) = (Vec::new(), Vec::new(), Vec::new());
    for cause in causes {
        let mut variable = body.unused_name(&variable_name(&cause.api));
        if variables.contains(&variable) {
            variable = body.unused_name(&format!("{variable}{}", variables.len() + 1));
        }
        let guard = global::guard(&mut patch, body, &cause.api, &variable)
            .or_else(|| static_field::guard(&mut patch, inquiry, body, cause, &variable))?;
        saves.push(guard.save);
        restores.push(guard.restore);
        variables.push(variable);
    }
    wrap_in_try(&mut patch, body, &saves.join("\n"), &restores.join("\n"))?;
    Some(patch)
}

/// `originalBatchSize` for `system property demo.batch-size` or `a.B.BATCH_SIZE`.
fn variable_name(state: &str) -> String {
    let last = state
        .trim_start_matches("default ")
        .trim_start_matches("system property ");
    let last = last.rsplit('.').next().unwrap_or("");
    let mut name = "original".to_owned();
    for word in last.split(|it: char| !it.is_ascii_alphanumeric()) {
        if let Some((initial, rest)) = word.split_at_checked(1) {
            let is_shouted = !word.contains(char::is_lowercase);
            name += &initial.to_uppercase();
            name += &if is_shouted {
                rest.to_lowercase()
            } else {
                rest.to_owned()
            };
        }
    }
    name
}

/// Only inserts, so that it merges with edits to the method's statements.
fn wrap_in_try(patch: &mut Patch, body: Node, save: &str, restore: &str) -> Option<()> {
    let (file, unit) = (body.file, body.file.indent_unit());
    let first = *body.children().first()?;
    let inside = &body.text()[1..body.text().len() - 1];
    let (opening_line, _) = inside.split_once('\n').unwrap_or(("", ""));
    let is_one_liner = first.first_line() == body.first_line();
    let outer = body.parent()?.indentation();
    let indentation = if is_one_liner {
        format!("{outer}{unit}")
    } else {
        first.indentation().to_owned()
    };
    let indented = |lines: &str| format!("\n{lines}").replace('\n', &format!("\n{indentation}"));
    let opening = indented(&format!("{save}\ntry {{"));
    let restore = restore.replace('\n', &format!("\n{unit}"));
    let closing = indented(&format!("}} finally {{\n{unit}{restore}\n}}"));
    let (start, end) = (body.start() + 1, body.start() + 1 + inside.trim_end().len());
    if is_one_liner {
        patch.splice(
            file,
            start..first.start(),
            &format!("{opening}\n{indentation}{unit}"),
        );
        patch.splice(file, end..body.end() - 1, &format!("{closing}\n{outer}"));
        return Some(());
    }
    let after_brace = start + opening_line.trim_end().len();
    patch.splice(file, after_brace..after_brace, &opening);
    for (offset, _) in inside.trim_end().match_indices('\n') {
        let at = start + offset + 1;
        if !file.text[at..].starts_with(['\r', '\n']) {
            patch.splice(file, at..at, unit);
        }
    }
    patch.splice(file, end..end, &closing);
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, TEST_FILE, test_class};

    const HOLDER: &str = "package b;\nimport java.time.Year;\npublic class H {\n  public static int MAX_SIZE;\n  \
    public static final Map<String, Year> years = f();\n  private static int hidden;\n}";

    fn restored(state: &str, test: &str) -> Result<String, String> {
        let mut fixture = Fixture::new(
            &[(TEST_FILE, test), ("src/main/java/b/H.java", HOLDER)],
            &[],
        );
        fixture.polluters = vec!["a.BTest#c(int)".to_owned()];
        let candidates = fixture.propose(&[fixture.cause("test-order", state)])?;
        Ok(fixture.after(&candidates[0].patch))
    }

    #[test]
    fn restores_a_property_that_may_have_been_absent() {
        let expected = r#"String originalBatchSize = System.getProperty("demo.batch-size");
try {
  // First.
  set();
  check();
} finally {
  if (originalBatchSize == null) {
    System.clearProperty("demo.batch-size");
  } else {
    System.setProperty("demo.batch-size", originalBatchSize);
  }
}"#;
        let test = test_class(&[], "// First.\nset();\ncheck();");
        assert_eq!(
            restored("system property demo.batch-size", &test),
            Ok(test_class(&[], expected))
        );
    }

    #[test]
    fn restores_defaults_fields_and_collections() {
        for (state, imports, save, restore) in [
            (
                "default locale",
                &["java.util.Locale"][..],
                "Locale originalLocale = Locale.getDefault();",
                "Locale.setDefault(originalLocale);",
            ),
            (
                "b.H.MAX_SIZE",
                &["b.H"],
                "int originalMaxSize = H.MAX_SIZE;",
                "H.MAX_SIZE = originalMaxSize;",
            ),
            (
                "b.H.years",
                &[
                    "b.H",
                    "java.time.Year",
                    "java.util.LinkedHashMap",
                    "java.util.Map",
                ],
                "Map<String, Year> originalYears = new LinkedHashMap<String, Year>(H.years);",
                "H.years.clear();\n  H.years.putAll(originalYears);",
            ),
        ] {
            let expected = test_class(
                imports,
                &format!("{save}\ntry {{\n  set();\n}} finally {{\n  {restore}\n}}"),
            );
            assert_eq!(
                restored(state, &test_class(&[], "set();")),
                Ok(expected.clone())
            );
            assert_eq!(
                restored(
                    state,
                    "package a;\n\nclass BTest {\n  void c() { set(); }\n}"
                ),
                Ok(expected)
            );
        }
    }

    #[test]
    fn does_not_reach_for_a_private_field() {
        let reason = restored("b.H.hidden", &test_class(&[], "set();")).unwrap_err();
        assert!(reason.contains("b.H.hidden"), "{reason}");
    }
}
