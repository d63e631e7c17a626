//! Gives a test's own generator a seed.

use jriffle_model::Cause;

use super::sites::place;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::{Candidate, Patch};

/// The second is for the test that the first happens to fail.
const SEEDS: [&str; 2] = ["42", "1"];

pub(super) fn programs_fault(inquiry: Inquiry, cause: &Cause) -> Option<String> {
    let source = cause.source.as_ref().filter(|_| cause.kind == "random")?;
    if !is_test_source(&source.file) {
        return Some(format!(
            "it can draw {}, which the test does not allow",
            cause.subject
        ));
    }
    // That exception is how a program refuses a value on purpose.
    let failure = inquiry.lead.failure;
    let thrower = failure
        .trace
        .lines()
        .find_map(|frame| inquiry.project.frame(frame, &source.file))?;
    let has_crashed = !is_test_source(&thrower.file.name)
        && !failure.exception.ends_with("IllegalArgumentException");
    has_crashed.then(|| {
        let (file, line) = (&thrower.file.name, thrower.number);
        format!(
            "it throws {} at {file}:{line} when the test draws {}",
            failure.exception, cause.subject
        )
    })
}

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let Some(line) = inquiry
        .line(&cause.source)
        .filter(|_| cause.kind == "random")
    else {
        return Vec::new();
    };
    let seeded = SEEDS.iter().filter_map(|seed| {
        let (patch, at) = line
            .statement_calls()
            .into_iter()
            .find_map(|call| seeded(call, seed))?;
        let summary = format!("Seed the test's generator at {}.", place(at));
        Some(Candidate::new("seeded-random", summary, patch))
    });
    seeded.collect()
}

/// `call` draws a value, or hands a generator on. Also gives the code that is changed.
fn seeded<'a>(call: Node<'a>, seed: &str) -> Option<(Patch, Node<'a>)> {
    let mut patch = Patch::default();
    let used = call.receiver().into_iter().chain(call.arguments());
    let mut values = used.flat_map(|it| it.assigned_values().into_iter().chain([it]));
    if let Some(created) = values.find(|it| {
        matches!(&*it.callee(), "new Random" | "new SplittableRandom") && it.arguments().is_empty()
    }) {
        let is_repeated = created.parent() == Some(call)
            || created.enclosing_method().is_some_and(|it| {
                it.child("modifiers")
                    .is_none_or(|it| !it.text().contains('@'))
            });
        // A generator that is made for each draw would give the same value each time.
        if !is_repeated
            && !created.ancestors().any(|it| {
                it.kind().ends_with("for_statement")
                    || it.is("while_statement")
                    || it.is("lambda_expression")
            })
        {
            patch.append_argument(created, seed);
            return Some((patch, created));
        }
        return shared(created, "", seed);
    }
    match (&*call.callee(), call.receiver()) {
        ("Math.random", _) => shared(call, ".nextDouble()", seed),
        (_, Some(current)) if current.callee() == "ThreadLocalRandom.current" => {
            shared(current, "", seed)
        }
        _ => None,
    }
}

/// Puts a seeded field of the class in place of `code`.
fn shared<'a>(code: Node<'a>, draw: &str, seed: &str) -> Option<(Patch, Node<'a>)> {
    let (class, mut patch) = (code.outermost_class()?, Patch::default());
    let is_static = code
        .ancestors()
        .any(|it| it.has_modifier("static") || it.is("static_initializer"));
    let (modifier, names) = if is_static {
        ("static ", ["RANDOM", "SEEDED"])
    } else {
        ("", ["random", "seeded"])
    };
    let name = names.into_iter().find(|it| !code.file.mentions(it))?;
    let random = patch.class_name(code.file, "java.util.Random");
    patch.add_leading_members(
        class,
        &format!("private {modifier}final {random} {name} = new {random}({seed});"),
    )?;
    patch.replace(code, &format!("{name}{draw}"));
    Some((patch, code))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, TEST_FILE};

    fn seeded(body: &str) -> String {
        let test = format!(
            "package a;\n\nimport java.util.Random;\n\nclass BTest {{\n  @Test\n  void c() {{\n    {body} //@cause\n  }}\n}}"
        );
        let fixture = Fixture::new(&[(TEST_FILE, &test)], &[]);
        fixture.after(&fixture.candidates("random", "nextInt")[0].patch)
    }

    #[test]
    fn a_generator_that_is_made_for_each_draw_becomes_a_field() {
        assert!(
            seeded("Random r = new Random(); use(r.nextInt(5));")
                .contains("Random r = new Random(42); use")
        );
        let text = seeded("use(new Random().nextInt(5));");
        assert!(
            text.contains("private final Random random = new Random(42);")
                && text.contains("use(random.nextInt(5));"),
            "{text}"
        );
        assert!(seeded("use(Math.random());").contains("use(random.nextDouble());"));
    }

    #[test]
    fn a_draw_or_a_crash_in_the_program_is_its_bug() {
        let main = (
            "src/main/java/a/M.java",
            "package a;\nclass M { int m = new Random().nextInt(); } //@cause",
        );
        let fixture = Fixture::new(&[main], &[]);
        let reason = fixture
            .propose(&[fixture.cause("random", "nextInt")])
            .unwrap_err();
        assert!(
            reason.starts_with("This is a bug in the program"),
            "{reason}"
        );

        let test = (
            TEST_FILE,
            "package a;\nclass BTest { Random r = new Random(); int n = r.nextInt(); } //@cause",
        );
        let mut fixture = Fixture::new(&[test, (main.0, "package a;\nclass M {}")], &[]);
        fixture.failure.exception = "java.lang.ArithmeticException".to_owned();
        fixture.failure.trace = "\tat a.M.mean(M.java:2)\n\tat a.BTest.c(BTest.java:2)".to_owned();
        let reason = fixture
            .propose(&[fixture.cause("random", "nextInt")])
            .unwrap_err();
        assert!(
            reason.contains("throws java.lang.ArithmeticException at src/main/java/a/M.java:2"),
            "{reason}"
        );
    }
}
