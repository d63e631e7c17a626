//! The calls that have a form with a locale.

use super::saved::saves_default;
use crate::Patch;
use crate::java::Node;

pub(super) fn root(call: Node) -> Option<Patch> {
    with_locale(call, "ROOT")
}

/// The root locale has no currency, no full names of months, and other rules for weeks. Its case mapping is the same.
pub(super) fn us(call: Node) -> Option<Patch> {
    with_locale(call, "US").filter(|_| !call.name().ends_with("Case"))
}

fn with_locale(call: Node, constant: &str) -> Option<Patch> {
    let arguments = call.arguments();
    let is_locale = |it: &Node| match it.type_name() {
        Some(name) => name == "Locale",
        None => it
            .text()
            .to_lowercase()
            .trim_end_matches("()")
            .ends_with("locale"),
    };
    // Only the first argument of a format call can be its locale; the others are printed.
    let is_format = matches!(call.name(), "format" | "printf");
    let deciding = if is_format { 1 } else { arguments.len() };
    if arguments.iter().take(deciding).any(is_locale) {
        return None;
    }
    let mut patch = Patch::default();
    let locale = format!(
        "{}.{constant}",
        patch.class_name(call.file, "java.util.Locale")
    );
    match (call.callee().as_str(), &arguments[..]) {
        ("Locale.getDefault", _) if !saves_default(call) => patch.replace(call, &locale),
        (".toLowerCase" | ".toUpperCase" | ".toFormatter", [])
        | ("new SimpleDateFormat" | "DateTimeFormatter.ofPattern" | "new MessageFormat", [_])
        | (
            "Calendar.getInstance" | "GregorianCalendar.getInstance" | "new GregorianCalendar",
            [] | [_],
        )
        | ("new DecimalFormatSymbols" | "DecimalFormatSymbols.getInstance", [])
        | (
            "new DateFormatSymbols" | "DateFormatSymbols.getInstance" | "Collator.getInstance",
            [],
        )
        | (
            "NumberFormat.getInstance"
            | "NumberFormat.getNumberInstance"
            | "NumberFormat.getIntegerInstance",
            [],
        )
        | (
            "NumberFormat.getPercentInstance"
            | "NumberFormat.getCurrencyInstance"
            | "new Formatter",
            [],
        )
        | ("DateFormat.getDateInstance" | "DateFormat.getTimeInstance", [_])
        | ("DateFormat.getDateTimeInstance", [_, _]) => patch.append_argument(call, &locale),
        ("String.format" | ".printf", [first, ..]) => {
            patch.insert_before(*first, &format!("{locale}, "))
        }
        (".format", [first, ..]) if is_printer(call.receiver()?) => {
            patch.insert_before(*first, &format!("{locale}, "));
        }
        ("new DecimalFormat", [_]) => {
            let symbols = patch.class_name(call.file, "java.text.DecimalFormatSymbols");
            patch.append_argument(call, &format!("{symbols}.getInstance({locale})"));
        }
        (
            "DateTimeFormatter.ofLocalizedDate"
            | "DateTimeFormatter.ofLocalizedTime"
            | "DateTimeFormatter.ofLocalizedDateTime",
            _,
        ) if call.parent()?.name() != "withLocale" => {
            patch.insert_after(call, &format!(".withLocale({locale})"));
        }
        _ => return None,
    }
    Some(patch)
}

fn is_printer(receiver: Node) -> bool {
    matches!(receiver.text(), "System.out" | "System.err")
        || ["PrintStream", "PrintWriter", "Formatter"]
            .iter()
            .any(|it| receiver.has_type(it))
}

#[cfg(test)]
mod tests {
    use super::super::tests::rewritten;

    #[test]
    fn names_the_locale() {
        for (before, after) in [
            ("a.b().toUpperCase();", "a.b().toUpperCase(Locale.ROOT);"),
            (
                "System.out.format(f, x);",
                "System.out.format(Locale.ROOT, f, x);",
            ),
            (
                "new SimpleDateFormat(p);",
                "new SimpleDateFormat(p, Locale.ROOT);",
            ),
            (
                "DateTimeFormatter.ofPattern(p);",
                "DateTimeFormatter.ofPattern(p, Locale.ROOT);",
            ),
            (
                "new DecimalFormat(p);",
                "new DecimalFormat(p, DecimalFormatSymbols.getInstance(Locale.ROOT));",
            ),
            (
                "java.util.Calendar.getInstance(zone);",
                "java.util.Calendar.getInstance(zone, Locale.ROOT);",
            ),
            ("use(Locale.getDefault());", "use(Locale.ROOT);"),
        ] {
            assert_eq!(rewritten("locale", before).as_deref(), Some(after));
        }
    }

    #[test]
    fn leaves_calls_that_have_one_or_take_none() {
        for line in [
            "String.format(Locale.US, f);",
            "Calendar.getInstance(locale);",
            "Character.toLowerCase(c);",
            "dates.format(d);",
        ] {
            assert_eq!(rewritten("locale", line), None, "{line}");
        }
    }
}
