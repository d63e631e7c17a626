//! Has a test's server listen on port 0, and its clients ask which port that became.

use jriffle_model::Cause;

use super::sites::place;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::{Candidate, Patch};

/// How a server of these classes tells its port. For another, the project's source may have such a method.
const KNOWN: [(&str, &str); 6] = [
    ("ServerSocket", "getLocalPort()"),
    ("DatagramSocket", "getLocalPort()"),
    ("ServerSocketChannel", "socket().getLocalPort()"),
    ("HttpServer", "getAddress().getPort()"),
    ("WireMockServer", "port()"),
    ("WireMockRule", "port()"),
];

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let port = cause
        .subject
        .strip_prefix("port ")
        .filter(|_| cause.kind == "machine");
    Vec::from_iter(port.and_then(|port| any_port(inquiry, cause, port)))
}

fn any_port(inquiry: Inquiry, cause: &Cause, port: &str) -> Option<Candidate> {
    let file = inquiry
        .line(&cause.source)
        .filter(|it| is_test_source(&it.file.name))?
        .file;
    let is_number =
        |it: Node| it.is("decimal_integer_literal") && it.text().replace('_', "") == port;
    let is_constant = |it: Node| {
        it.is("identifier")
            && it.within("variable_declarator").is_none()
            && is_number(it.initial_value())
    };
    let is_in_text = |it: Node| it.is("string_literal") && it.text().contains(&format!(":{port}"));
    let (constants, uses): (Vec<_>, Vec<_>) = (file.root().descendants())
        .filter(|it| is_number(*it) || is_constant(*it) || is_in_text(*it))
        .partition(|it| is_number(*it) && it.within("variable_declarator").is_some());
    let (listening, server) = uses
        .iter()
        .filter(|it| !is_in_text(**it))
        .find_map(|it| Some((*it, server_of(inquiry, *it)?)))?;
    let mut patch = Patch::default();
    patch.replace(listening, "0");
    for other in uses.into_iter().filter(|it| *it != listening) {
        // An assertion on the number would compare the server's answer with itself.
        let is_checked = other
            .within("argument_list")
            .and_then(Node::parent)
            .is_some_and(|it| it.is_assertion() || it.name() == "isEqualTo");
        let asking = server
            .1
            .as_ref()
            .filter(|_| !is_checked && server_of(inquiry, other).is_none())?;
        let asked = format!("{}.{asking}", server.0);
        let text = other
            .text()
            .replace(&format!(":{port}"), &format!(":\" + {asked} + \""));
        let is_receiver = other.parent()?.receiver() == Some(other);
        match is_in_text(other) {
            true if is_receiver => return None,
            true => patch.replace(other, text.trim_end_matches(" + \"\"")),
            false => patch.replace(other, &asked),
        }
    }
    for constant in constants {
        let declaration = constant.parent()?.parent()?;
        let is_shared = declaration.is("field_declaration")
            && inquiry
                .project
                .users_of(std::slice::from_ref(&file.name))
                .len()
                > 1;
        patch
            .remove_lines(declaration)
            .filter(|()| !is_shared || declaration.has_modifier("private"))?;
    }
    let summary = format!(
        "Listen on any free port in place of {port} at {}.",
        place(listening)
    );
    Some(Candidate::new("free-port", summary, patch))
}

/// The variable of the server that gets `number` as its port, and the call by which it tells its port, if it has one.
fn server_of<'a>(inquiry: Inquiry<'a>, number: Node<'a>) -> Option<(&'a str, Option<String>)> {
    let mut above = number
        .ancestors()
        .take_while(|it| !it.is("block") && !it.is("class_body"));
    let (name, class) = above.find_map(|it| match it.kind() {
        "variable_declarator" | "resource" => {
            Some((it.name(), it.declared_type()?.simple_name().to_owned()))
        }
        "assignment_expression" => it
            .field("left")
            .and_then(|left| Some((left.text(), left.type_name()?))),
        "method_invocation" if matches!(it.name(), "bind" | "start" | "listen") => it
            .receiver()
            .and_then(|on| Some((on.text(), on.type_name()?))),
        _ => None,
    })?;
    if let Some((_, asking)) = KNOWN.iter().find(|it| it.0 == class) {
        return Some((name, Some((*asking).to_owned())));
    }
    let own = inquiry.class_in(number.file, &class);
    let mut methods = own
        .into_iter()
        .flat_map(|it| inquiry.lineage(it))
        .flat_map(Node::members);
    let getter = methods.find(|it| {
        it.is("method_declaration")
            && it.name().to_lowercase().ends_with("port")
            && it.parameters().is_empty()
    });
    let listens =
        own.is_some_and(|it| it.text().contains("ServerSocket") || it.text().contains(".bind("));
    (listens || class.contains("Server"))
        .then(|| (name, getter.map(|it| format!("{}()", it.name()))))
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn patched(body: &str) -> Option<String> {
        let fixture = Fixture::of_method(&[], &format!("{body} //@cause"), &[]);
        let candidates = fixture
            .propose(&[fixture.cause("machine", "port 8123")])
            .ok()?;
        Some(fixture.body_after(&candidates[0].patch))
    }

    #[test]
    fn clients_ask_the_server() {
        let body = "int port = 8123;\nHttpServer s = HttpServer.create(new InetSocketAddress(port), 0);\nget(\"http://h:8123/a\", \"h:8123\", port);";
        let asked = "s.getAddress().getPort()";
        assert_eq!(
            patched(body).unwrap(),
            format!(
                "HttpServer s = HttpServer.create(new InetSocketAddress(0), 0);\nget(\"http://h:\" + {asked} + \"/a\", \"h:\" + {asked}, {asked});"
            )
        );
    }

    #[test]
    fn a_test_of_the_number_itself_is_left() {
        assert_eq!(
            patched(
                "ServerSocket s = new ServerSocket(8123); assertEquals(8123, s.getLocalPort());"
            ),
            None
        );
        assert_eq!(
            patched(
                "ServerSocket s = new ServerSocket(8123); ServerSocket t = new ServerSocket(8123);"
            ),
            None
        );
    }
}
