//! Saves and restores a system property or a default of the JDK.

use super::polluter::{Polluter, Undoing};
use crate::Patch;

pub(super) fn undoing(polluter: Polluter, state: &str) -> Option<Undoing> {
    let (file, variable) = (polluter.class.file, polluter.variable(state));
    let mut imports = Patch::default();
    if let Some(key) = state.strip_prefix("system property ") {
        let (key, unit) = (key_in(polluter, &mut imports, key)?, file.indent_unit());
        let save = format!("String {variable} = System.getProperty({key});");
        let restore = format!(
            "if ({variable} == null) {{\n{unit}System.clearProperty({key});\n\
             }} else {{\n{unit}System.setProperty({key}, {variable});\n}}"
        );
        return Some(polluter.restoring(state, imports, Some(save), restore));
    }
    let (class, getter, setter) = match state {
        "default locale" => ("java.util.Locale", "$.getDefault()", "$.setDefault("),
        "default locale for formats" => (
            "java.util.Locale",
            "$.getDefault($.Category.FORMAT)",
            "$.setDefault($.Category.FORMAT, ",
        ),
        "default time zone" => ("java.util.TimeZone", "$.getDefault()", "$.setDefault("),
        "default cookie handler" => ("java.net.CookieHandler", "$.getDefault()", "$.setDefault("),
        "default proxy selector" => ("java.net.ProxySelector", "$.getDefault()", "$.setDefault("),
        "System.in" => ("java.io.InputStream", "System.in", "System.setIn("),
        "System.out" => ("java.io.PrintStream", "System.out", "System.setOut("),
        "System.err" => ("java.io.PrintStream", "System.err", "System.setErr("),
        "context class loader" => (
            "",
            "Thread.currentThread().getContextClassLoader()",
            "Thread.currentThread().setContextClassLoader(",
        ),
        _ => return None,
    };
    let class = match class {
        "" => "ClassLoader".to_owned(),
        _ => imports.class_name(file, class),
    };
    let save = format!("{class} {variable} = {};", getter.replace('$', &class));
    let restore = format!("{}{variable});", setter.replace('$', &class));
    Some(polluter.restoring(state, imports, Some(save), restore))
}

/// The constant by which the polluter names the property, or else a literal.
fn key_in(polluter: Polluter, imports: &mut Patch, key: &str) -> Option<String> {
    let setter = polluter
        .calls()
        .into_iter()
        .find(|it| it.callee() == "System.setProperty");
    let constant = setter.and_then(|it| it.arguments().first().copied());
    let constant = constant
        .filter(|it| !it.simple_name().contains(char::is_lowercase) && !it.is("string_literal"));
    let needs_no_escape =
        |it: char| (it.is_ascii_graphic() || it == ' ') && it != '"' && it != '\\';
    let literal = || {
        key.chars()
            .all(needs_no_escape)
            .then(|| format!("\"{key}\""))
    };
    constant
        .and_then(|it| polluter.portable(imports, it))
        .or_else(literal)
}
