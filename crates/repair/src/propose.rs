//! Gathers the candidates of all strategies, and ranks them.

use jriffle_model::Cause;

use crate::lead::Inquiry;
use crate::strategy::{FOR_CAUSE, FOR_TEST, programs_fault};
use crate::{Candidate, Lead, Memo, Project};

/// The patches that may mend the lead's test, best first. If there is none, a sentence that says why.
pub fn propose(project: &Project, memo: &Memo, lead: &Lead<'_>) -> Result<Vec<Candidate>, String> {
    let inquiry = Inquiry {
        project,
        memo,
        lead,
    };
    if let Some(reason) = programs_fault(inquiry) {
        return Err(reason);
    }
    let for_causes =
        Vec::from_iter(lead.causes.iter().map(|cause| {
            Vec::from_iter(FOR_CAUSE.iter().map(|strategy| strategy(inquiry, cause)))
        }));
    let best_of_each = for_causes
        .iter()
        .map(|lists| ranked(lists.clone()).into_iter().next());
    let best_of_each = best_of_each.collect::<Option<Vec<_>>>();
    let combined = best_of_each.and_then(|parts| combine(&parts));
    let for_test = FOR_TEST.iter().map(|strategy| strategy(inquiry));
    let lists = for_causes.into_iter().flatten().chain(for_test).collect();

    let mut candidates: Vec<Candidate> = Vec::new();
    let mut rejection = None;
    for candidate in combined.into_iter().chain(ranked(lists)) {
        if candidate.patch.is_empty() || candidates.iter().any(|it| it.patch == candidate.patch) {
            continue;
        }
        match memo.problem(project, &candidate.patch) {
            None => candidates.push(candidate),
            problem => rejection = problem,
        }
    }
    if candidates.is_empty() {
        return Err(why_not(inquiry, rejection));
    }
    Ok(candidates)
}

/// Every strategy's first choice comes before any second choice.
fn ranked(lists: Vec<Vec<Candidate>>) -> Vec<Candidate> {
    let mut all = Vec::from_iter(lists.into_iter().flat_map(|it| it.into_iter().enumerate()));
    all.sort_by_key(|(choice, candidate)| (candidate.is_last_resort, *choice, candidate.cost()));
    all.into_iter().map(|(_, candidate)| candidate).collect()
}

fn combine(parts: &[Candidate]) -> Option<Candidate> {
    let (first, rest) = parts.split_first().filter(|(_, rest)| !rest.is_empty())?;
    rest.iter().try_fold(first.clone(), |all, it| all.and(it))
}

fn why_not(Inquiry { project, lead, .. }: Inquiry, rejection: Option<String>) -> String {
    let of_causes = lead
        .causes
        .iter()
        .flat_map(|it| [&it.subject_source, &it.source]);
    let sources = Vec::from_iter(of_causes.flatten().chain(lead.failed_at));
    let unreadable = sources.iter().find_map(|source| project.line(source).err());
    if let Some(error) = unreadable.map(|it| it.to_string()).or(rejection) {
        return format!("No patch can be made, because {error}.");
    }
    let place = match (sources.first(), lead.failure.place.as_str()) {
        (Some(source), _) => format!("{}:{}", source.file, source.line),
        (None, "") => lead.test.to_owned(),
        (None, frame) => frame.to_owned(),
    };
    match (lead.causes.first(), lead.polluters.first()) {
        (None, Some(polluter)) => format!(
            "It fails after {polluter}, and the state that they share is not known. Have that test undo what it changes."
        ),
        (None, None) => format!("No cause is known; look at {place}."),
        (Some(Cause { fix, .. }), _) => format!("No known patch fits; look at {place}. {fix}")
            .trim_end()
            .to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use crate::fixture::{Fixture, TEST_FILE};
    use jriffle_model::Replacement;

    #[test]
    fn offers_the_repair_of_all_causes_first() {
        let fixture = Fixture::of_method(&[], "s.toLowerCase().getBytes(); //@cause", &[]);
        let causes = ["locale", "charset"].map(|api| fixture.cause("environment", api));
        let candidates = fixture.propose(&causes).unwrap();
        assert_eq!(
            Vec::from_iter(candidates.iter().map(|it| &it.strategy)),
            ["combined", "explicit-locale", "explicit-charset"]
        );
        assert_eq!(
            fixture.body_after(&candidates[0].patch),
            "s.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8);"
        );
    }

    #[test]
    fn says_what_is_wrong_with_a_source() {
        let deep = format!(
            "class A {{ int a = {}1{}; }}",
            "(".repeat(50_000),
            ")".repeat(50_000)
        );
        let large = " ".repeat(5 << 20);
        let files = [
            ("Broken.java", "class A {\n void ( }"),
            ("Deep.java", &deep),
            ("Large.java", &large),
            ("A.java", "class A {} //@cause"),
        ];
        let fixture = Fixture::new(&files, &[]);
        for (file, expected) in [
            ("Broken.java", "cannot be parsed as Java"),
            (
                "Deep.java",
                "Deep.java is nested deeper than the limit of 1000 levels",
            ),
            (
                "Large.java",
                "Large.java is larger than the limit of 4194304 bytes",
            ),
            ("A.java", "A.java has no line 9"),
            (
                "../A.java",
                "../A.java is not among the project's Java sources",
            ),
        ] {
            let mut cause = fixture.cause("environment", "locale");
            let source = cause.source.as_mut().unwrap();
            (source.file, source.line) = (file.to_owned(), 9);
            let reason = fixture.propose(&[cause]).unwrap_err();
            assert!(reason.contains(expected), "{reason}");
        }
    }

    #[test]
    fn git_applies_the_diff_whatever_the_encoding_and_line_ends() {
        let file = TEST_FILE.replace("src", "my module/src");
        for (bom, accent, end) in [
            (&b"\xEF\xBB\xBF"[..], "é".as_bytes(), "\r\n"),
            (b"", b"\xE9", "\n"),
        ] {
            let class = |import: &str, argument: &str| {
                let head = format!("{import}class B {{ String s = \"");
                let tail = format!("\".toUpperCase({argument});{end}}}");
                [bom, head.as_bytes(), accent, tail.as_bytes()].concat()
            };
            let fixture = Fixture::new(&[(&file, "replaced //@cause")], &[]);
            let folder = fixture.folder.path();
            fs::write(folder.join(&file), class("", "")).unwrap();
            let patch = &fixture.candidates("environment", "locale")[0].patch;
            let change = patch.render(&fixture.project).unwrap().remove(0);
            let import = format!("import java.util.Locale;{end}{end}");
            assert_eq!(change.after, class(&import, "Locale.ROOT"));

            let bom = str::from_utf8(bom).unwrap();
            let inserted =
                format!("{bom}{import}class B {{ String s = \"é\".toUpperCase(Locale.ROOT);{end}");
            assert_eq!(
                change.replacements(),
                [Replacement {
                    first_line: 1,
                    deleted_lines: 1,
                    inserted
                }]
            );

            fs::write(folder.join("fix.diff"), change.diff()).unwrap();
            let mut git = Command::new("git");
            git.args([
                "-c",
                "core.autocrlf=false",
                "apply",
                "--whitespace=nowarn",
                "fix.diff",
            ]);
            assert!(git.current_dir(folder).status().unwrap().success());
            assert_eq!(fs::read(folder.join(&file)).unwrap(), change.after);
        }
    }
}
