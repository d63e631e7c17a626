//! The calls that have a form with a time zone.

use super::saved::saves_default;
use crate::Patch;
use crate::java::Node;

pub(super) fn utc(call: Node) -> Option<Patch> {
    let mut patch = Patch::default();
    let time_zone = |patch: &mut Patch| {
        patch.class_name(call.file, "java.util.TimeZone") + ".getTimeZone(\"UTC\")"
    };
    let offset = |patch: &mut Patch| patch.class_name(call.file, "java.time.ZoneOffset") + ".UTC";
    match (call.callee().as_str(), &call.arguments()[..]) {
        ("TimeZone.getDefault", []) if !saves_default(call) => {
            let zone = time_zone(&mut patch);
            patch.replace(call, &zone);
        }
        ("ZoneId.systemDefault" | "ZoneOffset.systemDefault", []) => {
            let zone = offset(&mut patch);
            patch.replace(call, &zone);
        }
        ("Clock.systemDefaultZone", []) => {
            patch.rename_static_call(call, "java.time.Clock", "systemUTC")?
        }
        (
            "LocalDate.now" | "LocalTime.now" | "LocalDateTime.now" | "ZonedDateTime.now"
            | "OffsetDateTime.now" | "YearMonth.now" | "Year.now",
            [],
        ) if !call.file.imports_from("org.joda.time") => {
            let zone = offset(&mut patch);
            patch.append_argument(call, &zone);
        }
        (
            "Calendar.getInstance" | "GregorianCalendar.getInstance" | "new GregorianCalendar",
            arguments,
        ) => {
            let zone = time_zone(&mut patch);
            match arguments {
                [] => patch.append_argument(call, &zone),
                [locale] if locale.has_type("Locale") => {
                    patch.insert_before(*locale, &format!("{zone}, "))
                }
                [_, _, _, ..] => set_zone(&mut patch, call, &zone)?,
                _ => return None,
            }
        }
        (
            "new SimpleDateFormat"
            | "DateFormat.getDateInstance"
            | "DateFormat.getTimeInstance"
            | "DateFormat.getDateTimeInstance",
            _,
        ) => {
            let zone = time_zone(&mut patch);
            set_zone(&mut patch, call, &zone)?;
        }
        _ => return None,
    }
    Some(patch)
}

/// For an object whose constructor takes no zone: sets it on the variable that holds the object.
fn set_zone(patch: &mut Patch, creation: Node, zone: &str) -> Option<()> {
    let declarator = creation.within("variable_declarator")?;
    let setter = format!("{}.setTimeZone(", declarator.name());
    let declaration = declarator.parent()?;
    if declaration.parent()?.text().contains(&setter) {
        return None;
    }
    let statement = format!("{setter}{zone});");
    if declaration.is("field_declaration") {
        let modifier = if declaration.has_modifier("static") {
            "static "
        } else {
            ""
        };
        let unit = creation.file.indent_unit();
        patch.insert_lines_after(declaration, &format!("{modifier}{{\n{unit}{statement}\n}}"));
    } else {
        patch.insert_lines_after(creation.initialized_local()?.0, &statement);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::tests::rewritten;

    #[test]
    fn names_the_zone() {
        for (before, after) in [
            (
                "i.atZone(ZoneId.systemDefault());",
                "i.atZone(ZoneOffset.UTC);",
            ),
            ("LocalDate.now();", "LocalDate.now(ZoneOffset.UTC);"),
            ("Clock.systemDefaultZone();", "Clock.systemUTC();"),
            (
                "Calendar.getInstance();",
                "Calendar.getInstance(TimeZone.getTimeZone(\"UTC\"));",
            ),
            (
                "new GregorianCalendar(Locale.US);",
                "new GregorianCalendar(TimeZone.getTimeZone(\"UTC\"), Locale.US);",
            ),
            (
                "DateFormat f = new SimpleDateFormat(p); // why",
                "DateFormat f = new SimpleDateFormat(p); // why\nf.setTimeZone(TimeZone.getTimeZone(\"UTC\"));",
            ),
        ] {
            assert_eq!(rewritten("zone", before).as_deref(), Some(after));
        }
    }

    #[test]
    fn leaves_a_format_that_has_a_zone() {
        assert_eq!(
            rewritten(
                "zone",
                "DateFormat f = new SimpleDateFormat(p); f.setTimeZone(z);"
            ),
            None
        );
    }
}
