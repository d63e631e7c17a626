//! The line that says why a site is believed.

use super::belief::Belief;
use super::callers::{Call, Callers};
use super::program::Program;
use super::sign::{FieldCause, Sign};
use super::summary::Subject;

pub fn why(program: &Program, call: &Call, belief: &Belief) -> String {
    let mut reasons = vec![evidence(program, call), others(belief.others)];
    if call.source.is_expected {
        reasons.push("this method tests the same value elsewhere".to_owned());
    }
    if belief.is_tested_above {
        reasons.push("but each caller of this method tests it too".to_owned());
    }
    reasons.join("; ")
}

fn evidence(program: &Program, call: &Call) -> String {
    let case = call.case;
    let text = match case.sign {
        Sign::Field(field) => {
            let name = program.text(field.name);
            let cause = match field.cause {
                FieldCause::Unset => format!("the field `{name}` can be left unset"),
                FieldCause::Stored => format!("some code stores null in the field `{name}`"),
                FieldCause::Annotated => format!("the field `{name}` is annotated as nullable"),
            };
            return cause
                + if field.is_tested {
                    ", and it is tested for null"
                } else {
                    ""
                };
        }
        Sign::Annotated => "an annotation says that it is nullable",
        Sign::Lookup(_) => {
            "it comes from a lookup, and nothing before it shows that there is an entry"
        }
        Sign::Tested => "the value is tested for null on its way here, and still passed on",
        Sign::Jdk(_) => "the JDK's code can return null",
        Sign::Written if call.source.needs_null_parameter => {
            "it is null for a null argument, which this method may be passed"
        }
        Sign::Written if case.is_argument => "a null argument is handed back",
        Sign::Written if matches!(case.source, Subject::Api(_)) => "the JDK documents this null",
        Sign::Written if case.from_handler => "an exception handler returns null",
        Sign::Written if case.is_doubtful => "the code returns null, on a path that may be dead",
        Sign::Written => "the code returns null",
    };
    text.to_owned()
}

fn others(Callers { checked, unchecked }: Callers) -> String {
    match (checked, unchecked) {
        (0, 0) => "no other caller shows what to expect".to_owned(),
        (1, 0) => "the one other caller checks".to_owned(),
        (0, 1) => "the one other caller does not check either".to_owned(),
        (1, _) => format!("1 of {} other callers checks", 1 + unchecked),
        _ => format!("{checked} of {} other callers check", checked + unchecked),
    }
}
