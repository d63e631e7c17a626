//! Saves and restores a system property or a default of the JDK.

use super::guard::Guard;
use crate::Patch;
use crate::java::Node;

pub(super) fn guard(patch: &mut Patch, body: Node, state: &str, variable: &str) -> Option<Guard> {
    if let Some(key) = state.strip_prefix("system property ") {
        return property(key, variable, body.file.indent_unit());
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
        _ => return None,
    };
    let class = patch.class_name(body.file, class);
    Some(Guard {
        save: format!("{class} {variable} = {};", getter.replace('$', &class)),
        restore: format!("{}{variable});", setter.replace('$', &class)),
    })
}

fn property(key: &str, variable: &str, unit: &str) -> Option<Guard> {
    let needs_no_escape =
        |it: char| (it.is_ascii_graphic() || it == ' ') && it != '"' && it != '\\';
    key.chars().all(needs_no_escape).then(|| Guard {
        save: format!("String {variable} = System.getProperty(\"{key}\");"),
        restore: format!(
            "if ({variable} == null) {{\n\
             {unit}System.clearProperty(\"{key}\");\n\
             }} else {{\n\
             {unit}System.setProperty(\"{key}\", {variable});\n\
             }}"
        ),
    })
}
