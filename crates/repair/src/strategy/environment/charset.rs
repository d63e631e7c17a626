//! The calls that have a form with a charset in Java 7, or can be rebuilt from ones that do.

use crate::Patch;
use crate::java::Node;

pub(super) fn utf8(call: Node) -> Option<Patch> {
    let mut patch = Patch::default();
    let file = call.file;
    let charset = patch.class_name(file, "java.nio.charset.StandardCharsets") + ".UTF_8";
    let is_any = |node: &Node, suffix| node.type_name().is_some_and(|it| it.ends_with(suffix));
    match (call.callee().as_str(), &call.arguments()[..]) {
        ("Charset.defaultCharset", []) => patch.replace(call, &charset),
        (".getBytes", []) if call.receiver()?.type_name().is_none_or(|it| it == "String") => {
            patch.append_argument(call, &charset);
        }
        ("new String", [bytes] | [bytes, _, _])
            if bytes.type_name().is_none_or(|it| it == "byte[]") =>
        {
            patch.append_argument(call, &charset);
        }
        ("new InputStreamReader" | "new OutputStreamWriter", [_]) => {
            patch.append_argument(call, &charset)
        }
        ("new Scanner", [input]) if is_any(input, "Stream") || is_any(input, "File") => {
            patch.append_argument(call, &format!("{charset}.name()"));
        }
        (".toString", []) if call.receiver()?.has_type("ByteArrayOutputStream") => {
            // `toString(Charset)` needs Java 10, and `toString(String)` throws a checked exception.
            let stream = call.receiver()?.text();
            patch.replace(
                call,
                &format!("new String({stream}.toByteArray(), {charset})"),
            );
        }
        ("new FileReader", [_]) => through_stream(
            &mut patch,
            call,
            "InputStreamReader",
            "FileInputStream",
            &charset,
        )?,
        ("new FileWriter", [_, rest @ ..]) if rest.iter().all(|it| is_boolean(*it)) => {
            through_stream(
                &mut patch,
                call,
                "OutputStreamWriter",
                "FileOutputStream",
                &charset,
            )?;
        }
        ("new PrintWriter", [stream] | [stream, _]) if is_any(stream, "Stream") => {
            let writer = patch.class_name(file, "java.io.OutputStreamWriter");
            patch.wrap(*stream, &format!("new {writer}("), &format!(", {charset})"));
        }
        ("new PrintWriter" | "new PrintStream", [path])
            if path.has_type("File") || path.has_type("String") =>
        {
            patch.append_argument(call, &format!("{charset}.name()"));
        }
        _ => return None,
    }
    Some(patch)
}

fn is_boolean(node: Node) -> bool {
    node.is("true") || node.is("false") || node.has_type("boolean")
}

/// `FileReader` and `FileWriter` take a charset only from Java 11 on.
fn through_stream(
    patch: &mut Patch,
    call: Node,
    adapter: &str,
    stream: &str,
    charset: &str,
) -> Option<()> {
    let class = call.field("type")?;
    let adapter = patch.class_name(call.file, &format!("java.io.{adapter}"));
    let stream = patch.class_name(call.file, &format!("java.io.{stream}"));
    patch.replace(class, &format!("{adapter}(new {stream}"));
    patch.insert_after(call.field("arguments")?, &format!(", {charset})"));
    let variable = call
        .parent()
        .filter(|it| it.is("variable_declarator") || it.is("resource"));
    if let Some(declared) = variable.and_then(Node::declared_type)
        && declared.text() == class.text()
    {
        patch.replace(declared, &adapter);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::tests::rewritten;

    #[test]
    fn names_the_charset() {
        for (before, after) in [
            (
                "new String(s.getBytes());",
                "new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);",
            ),
            (
                "new InputStreamReader(in);",
                "new InputStreamReader(in, StandardCharsets.UTF_8);",
            ),
            (
                "try (FileReader r = new FileReader(f)) {}",
                "try (InputStreamReader r = new InputStreamReader(new FileInputStream(f), StandardCharsets.UTF_8)) {}",
            ),
            (
                "new FileWriter(f, true);",
                "new OutputStreamWriter(new FileOutputStream(f, true), StandardCharsets.UTF_8);",
            ),
            (
                "ByteArrayOutputStream o = x; use(o.toString());",
                "ByteArrayOutputStream o = x; use(new String(o.toByteArray(), StandardCharsets.UTF_8));",
            ),
        ] {
            assert_eq!(rewritten("charset", before).as_deref(), Some(after));
        }
    }

    #[test]
    fn leaves_a_string_of_characters() {
        assert_eq!(rewritten("charset", "char[] c = x; new String(c);"), None);
    }
}
