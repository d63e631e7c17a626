//! Names the locale, time zone or charset at a call that uses the machine's default.

mod charset;
mod locale;
mod saved;
mod zone;

use jriffle_model::Cause;

use super::sites::{place, rewrite_each, rewrite_line};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

/// A value to name in place of the default.
struct Setting {
    /// As in `Cause::api`.
    aspect: &'static str,
    strategy: &'static str,
    value: &'static str,
    rewrite: fn(Node) -> Option<Patch>,
}

const SETTINGS: [Setting; 4] = [
    Setting {
        aspect: "locale",
        strategy: "explicit-locale",
        value: "Locale.ROOT",
        rewrite: locale::root,
    },
    Setting {
        aspect: "locale",
        strategy: "explicit-locale",
        value: "Locale.US",
        rewrite: locale::us,
    },
    Setting {
        aspect: "zone",
        strategy: "explicit-zone",
        value: "UTC",
        rewrite: zone::utc,
    },
    Setting {
        aspect: "charset",
        strategy: "explicit-charset",
        value: "UTF-8",
        rewrite: charset::utf8,
    },
];

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let Some(line) = inquiry
        .line(&cause.source)
        .filter(|_| cause.kind == "environment")
    else {
        return Vec::new();
    };
    let mut candidates = Vec::new();
    for setting in SETTINGS.iter().filter(|it| it.aspect == cause.api) {
        let (aspect, value, rewrite) = (setting.aspect, setting.value, setting.rewrite);
        let found = rewrite_line(line, rewrite);
        let Some((patch, call)) = found else { continue };
        let mut offer = |patch, scope: String| {
            let summary = format!("Use {value} in place of the default {aspect} {scope}.");
            candidates.push(Candidate::new(setting.strategy, summary, patch));
        };
        offer(patch.clone(), format!("at {}", place(call)));
        // A cause names the fewest reads that fail the test, so others may hide behind it.
        if let Some(method) = call.enclosing_method()
            && let Some((wider, _)) = rewrite_each(method.calls(), rewrite)
            && wider != patch
        {
            offer(wider, format!("throughout {}", method.name()));
        }
    }
    candidates
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    pub(super) fn rewritten(aspect: &str, line: &str) -> Option<String> {
        let fixture = Fixture::of_method(&["java.util.*"], &format!("{line} //@cause"), &[]);
        let candidates = fixture
            .propose(&[fixture.cause("environment", aspect)])
            .ok()?;
        Some(fixture.body_after(&candidates[0].patch))
    }

    #[test]
    fn leaves_a_default_that_is_read_to_be_restored() {
        for (aspect, class) in [("locale", "Locale"), ("zone", "TimeZone")] {
            let line = format!("{class} old = {class}.getDefault(); {class}.setDefault(old);");
            assert_eq!(rewritten(aspect, &line), None);
        }
    }

    #[test]
    fn offers_the_line_then_the_method_then_another_locale() {
        let fixture =
            Fixture::of_method(&[], "String.format(f, x); //@cause\ns.toLowerCase();", &[]);
        let candidates = fixture.candidates("environment", "locale");
        assert_eq!(
            Vec::from_iter(candidates.iter().map(|it| fixture.body_after(&it.patch))),
            [
                "String.format(Locale.ROOT, f, x);\ns.toLowerCase();",
                "String.format(Locale.ROOT, f, x);\ns.toLowerCase(Locale.ROOT);",
                "String.format(Locale.US, f, x);\ns.toLowerCase();",
            ]
        );
    }
}
