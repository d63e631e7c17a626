//! Sorts what reflection or the file system lists: by name, or an enum's constants as they are declared.

use jriffle_model::Cause;

use super::sites::{is_order, place, rewrite_each};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::{Candidate, Patch};

const ORDINAL_OF: &str = "\
/** Reflection lists fields in no particular order. Those that are no enum constants get -1. */
private static int ordinalOf(FIELD field) {
\tif (field.isEnumConstant()) {
\t\tfor (Object constant : field.getDeclaringClass().getEnumConstants()) {
\t\t\tif (((Enum<?>) constant).name().equals(field.getName())) {
\t\t\t\treturn ((Enum<?>) constant).ordinal();
\t\t\t}
\t\t}
\t}
\treturn -1;
}";

#[derive(Clone, Copy, PartialEq)]
enum Listing {
    Fields,
    Constants,
    Methods,
    Constructors,
    Annotations,
    Files,
    FileNames,
}

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let Some(line) = inquiry.line(&cause.source).filter(|_| is_order(cause)) else {
        return Vec::new();
    };
    // `File.list` stands for `listFiles` too, and `getAnnotations` for `getDeclaredAnnotations`.
    let plain = |name: &str| name.replace("Declared", "");
    let method = plain(cause.api.rsplit('.').next().unwrap_or(""));
    let rewrite = |call: Node| {
        sort(call).filter(|_| !method.is_empty() && plain(call.name()).starts_with(&method))
    };
    let found = rewrite_each(line.calls(), rewrite)
        .or_else(|| rewrite_each(line.statement_calls(), rewrite));
    Vec::from_iter(found.map(|(patch, call)| {
        let summary = format!(
            "Sort the result of {} by {} at {}.",
            call.name(),
            if lists_constants(call) {
                "ordinal"
            } else {
                "name"
            },
            place(call)
        );
        // Tests that hand their own classes to the program mostly expect the order of the declarations.
        let lists_tests_class = cause
            .subject_source
            .as_ref()
            .is_some_and(|it| is_test_source(&it.file));
        Candidate::new("sorted-listing", summary, patch)
            .last_resort(lists_tests_class && !lists_constants(call))
    }))
}

/// The order of an enum's constants is specified, and is the one that the stock JDK lists.
fn lists_constants(call: Node) -> bool {
    let picks_them = call
        .enclosing_method()
        .is_some_and(|it| it.text().contains("isEnumConstant"));
    call.name().ends_with("Fields") && picks_them && call.file.uses_lambdas()
}

fn sort(call: Node) -> Option<Patch> {
    let (listing, element, wanted_name) = match call.name() {
        _ if lists_constants(call) => (Listing::Constants, "java.lang.reflect.Field", "fields"),
        "getDeclaredFields" | "getFields" => (Listing::Fields, "java.lang.reflect.Field", "fields"),
        "getDeclaredMethods" | "getMethods" => {
            (Listing::Methods, "java.lang.reflect.Method", "methods")
        }
        "getDeclaredConstructors" | "getConstructors" => (
            Listing::Constructors,
            "java.lang.reflect.Constructor",
            "constructors",
        ),
        "getDeclaredAnnotations" | "getAnnotations" => (
            Listing::Annotations,
            "java.lang.annotation.Annotation",
            "annotations",
        ),
        "listFiles" => (Listing::Files, "java.io.File", "files"),
        "list" if call.callee() != "Files.list" => (Listing::FileNames, "String", "names"),
        _ => return None,
    };
    let mut patch = Patch::default();
    let element = match listing {
        Listing::FileNames => element.to_owned(),
        Listing::Constructors => patch.class_name(call.file, element) + "<?>",
        _ => patch.class_name(call.file, element),
    };
    if let Some((statement, variable)) =
        call.initialized_local().or_else(|| assigned_variable(call))
    {
        let sorting = sorting(&mut patch, call, listing, &element, variable);
        patch.insert_lines_after(statement, &sorting);
    } else if let Some(statement) = statement_that_always_runs(call) {
        let variable = call.unused_name(wanted_name);
        let sorting = sorting(&mut patch, call, listing, &element, &variable);
        patch.insert_lines_before(
            statement,
            &format!("{element}[] {variable} = {};\n{sorting}", call.text()),
        );
        patch.replace(call, &variable);
    } else if !matches!(listing, Listing::Files | Listing::FileNames) && call.file.uses_lambdas() {
        let arrays = patch.class_name(call.file, "java.util.Arrays");
        let order = order(&mut patch, call, listing, &element);
        let rest = format!(").sorted({order}).toArray({element}[]::new)");
        patch.wrap(call, &format!("{arrays}.stream("), &rest);
    } else {
        return None;
    }
    Some(patch)
}

fn assigned_variable<'a>(call: Node<'a>) -> Option<(Node<'a>, &'a str)> {
    let assignment = call.within("assignment_expression")?;
    let statement = assignment.within("expression_statement")?;
    let variable = assignment.field("left").filter(|it| it.is("identifier"))?;
    statement.within("block")?;
    Some((statement, variable.text()))
}

/// The statement above which the call can move: one that makes it exactly once, under no condition.
fn statement_that_always_runs(call: Node) -> Option<Node> {
    let is_plain = |it: &Node| {
        matches!(
            it.kind(),
            "argument_list"
                | "method_invocation"
                | "object_creation_expression"
                | "variable_declarator"
                | "assignment_expression"
                | "parenthesized_expression"
                | "cast_expression"
                | "array_access"
        )
    };
    let statement = call.ancestors().find(|it| !is_plain(it))?;
    let is_simple = matches!(
        statement.kind(),
        "expression_statement"
            | "local_variable_declaration"
            | "return_statement"
            | "enhanced_for_statement"
    );
    let is_in_block = matches!(statement.parent()?.kind(), "block" | "constructor_body");
    (is_simple && is_in_block).then_some(statement)
}

fn sorting(
    patch: &mut Patch,
    call: Node,
    listing: Listing,
    element: &str,
    variable: &str,
) -> String {
    let arrays = patch.class_name(call.file, "java.util.Arrays");
    let unit = call.file.indent_unit();
    if matches!(listing, Listing::Files | Listing::FileNames) {
        // What is not a readable folder is listed as null.
        return format!("if ({variable} != null) {{\n{unit}{arrays}.sort({variable});\n}}");
    }
    if call.file.uses_lambdas() {
        let order = order(patch, call, listing, element);
        return format!("{arrays}.sort({variable}, {order});");
    }
    let comparator = patch.class_name(call.file, "java.util.Comparator");
    let by_name = match listing {
        Listing::Annotations => {
            "left.annotationType().getName().compareTo(right.annotationType().getName())"
        }
        _ => "left.getName().compareTo(right.getName())",
    };
    let body = match matches!(listing, Listing::Methods | Listing::Constructors) {
        true => format!(
            "int byName = {by_name};\n{unit}{unit}return byName != 0 ? byName : left.toString().compareTo(right.toString());"
        ),
        false => format!("return {by_name};"),
    };
    format!(
        "{arrays}.sort({variable}, new {comparator}<{element}>() {{\n\
         {unit}@Override\n\
         {unit}public int compare({element} left, {element} right) {{\n\
         {unit}{unit}{body}\n\
         {unit}}}\n\
         }});"
    )
}

fn order(patch: &mut Patch, call: Node, listing: Listing, element: &str) -> String {
    let comparator = patch.class_name(call.file, "java.util.Comparator");
    let order = format!("{comparator}.comparing({element}::getName)");
    match listing {
        Listing::Constructors => format!("{comparator}.comparing(Object::toString)"),
        // Overloads share their name, and their full signatures break the tie.
        Listing::Methods => format!("{order}.thenComparing({element}::toString)"),
        Listing::Annotations => {
            let name = call.unused_name("annotation");
            format!(
                "{comparator}.comparing(({element} {name}) -> {name}.annotationType().getName())"
            )
        }
        Listing::Constants => {
            let Some(class) = call.outermost_class() else {
                return order;
            };
            patch.add_last_member(
                class,
                &ORDINAL_OF
                    .replace("FIELD", element)
                    .replace('\t', call.file.indent_unit()),
            );
            format!("{comparator}.comparingInt({}::ordinalOf)", class.name())
        }
        _ => order,
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn sorted(api: &str, line: &str) -> Option<String> {
        let fixture =
            Fixture::of_method(&["java.lang.reflect.*"], &format!("{line} //@cause"), &[]);
        let candidates = fixture.propose(&[fixture.cause("collections", api)]).ok()?;
        Some(fixture.body_after(&candidates[0].patch))
    }

    #[test]
    fn sorts_a_variable_without_lambdas_where_the_file_has_none() {
        assert_eq!(
            sorted(
                "Class.getDeclaredFields",
                "Field[] all = k.getDeclaredFields();"
            )
            .unwrap(),
            "Field[] all = k.getDeclaredFields();
Arrays.sort(all, new Comparator<Field>() {
  @Override
  public int compare(Field left, Field right) {
    return left.getName().compareTo(right.getName());
  }
});"
        );
    }

    #[test]
    fn moves_a_listing_out_of_a_loop_header_or_an_argument() {
        assert_eq!(
            sorted("File.list", "for (Object f : d.listFiles()) use(f);").unwrap(),
            "File[] files = d.listFiles();\nif (files != null) {\n  Arrays.sort(files);\n}\nfor (Object f : files) use(f);"
        );
        assert_eq!(
            sorted(
                "Class.getMethods",
                "use(methods, k.getMethods(), it -> it);"
            )
            .unwrap(),
            "Method[] methods2 = k.getMethods();
Arrays.sort(methods2, Comparator.comparing(Method::getName).thenComparing(Method::toString));
use(methods, methods2, it -> it);"
        );
    }

    #[test]
    fn sorts_the_constants_of_an_enum_as_they_are_declared() {
        let body =
            "Field[] all = k.getDeclaredFields(); //@cause\nuse(all, it -> it.isEnumConstant());";
        let fixture = Fixture::of_method(&["java.lang.reflect.*"], body, &[]);
        let text =
            fixture.after(&fixture.candidates("collections", "Class.getDeclaredFields")[0].patch);
        assert!(
            text.contains("Arrays.sort(all, Comparator.comparingInt(BTest::ordinalOf));"),
            "{text}"
        );
        assert!(
            text.contains("  }\n\n  /** Reflection") && text.ends_with("    return -1;\n  }\n}\n"),
            "{text}"
        );
    }

    #[test]
    fn sorts_annotations_by_their_type_and_constructors_by_their_signature() {
        assert_eq!(
            sorted(
                "AnnotatedElement.getAnnotations",
                "use(k -> k.getDeclaredAnnotations());"
            )
            .unwrap(),
            "use(k -> Arrays.stream(k.getDeclaredAnnotations()).sorted(Comparator.comparing((Annotation annotation) -> annotation.annotationType().getName())).toArray(Annotation[]::new));"
        );
        assert_eq!(
            sorted(
                "Class.getConstructors",
                "use(k.getConstructors(), it -> it);"
            )
            .unwrap(),
            "Constructor<?>[] constructors = k.getConstructors();\nArrays.sort(constructors, Comparator.comparing(Object::toString));\nuse(constructors, it -> it);"
        );
    }

    #[test]
    fn moves_nothing_out_of_a_condition_or_a_lambda() {
        assert_eq!(
            sorted("Class.getFields", "use(k -> k.getFields());").unwrap(),
            "use(k -> Arrays.stream(k.getFields()).sorted(Comparator.comparing(Field::getName)).toArray(Field[]::new));"
        );
        for line in [
            "use(k == null ? null : k.getFields());",
            "if (a) use(k.getFields());",
        ] {
            assert_eq!(sorted("Class.getFields", line), None, "{line}");
        }
    }
}
