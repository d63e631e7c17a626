//! Small projects for the tests. A comment such as `//@cause` marks a line, so that no test counts lines.

use std::fs;

use jriffle_model::{Cause, Failure, Source};
use tempfile::TempDir;

use crate::{Candidate, Lead, Memo, Patch, Project, propose};

pub const TEST_FILE: &str = "src/test/java/a/BTest.java";

pub struct Fixture {
    pub folder: TempDir,
    pub project: Project,
    pub failure: Failure,
    pub polluters: Vec<String>,
    marks: Vec<(String, Source)>,
}

impl Fixture {
    pub fn new(files: &[(&str, &str)], libraries: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut marks = Vec::new();
        for (file, text) in files {
            let mut unmarked = String::new();
            for (line, text) in (1..).zip(text.lines()) {
                let (code, mark) = text.split_once(" //@").unwrap_or((text, ""));
                let (frame, file, text) = (String::new(), file.to_string(), code.to_owned());
                marks.push((
                    mark.to_owned(),
                    Source {
                        frame,
                        file,
                        line,
                        text,
                    },
                ));
                unmarked += &format!("{code}\n");
            }
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, unmarked).unwrap();
        }
        let libraries = libraries.iter().map(|it| it.to_string()).collect();
        let names = files.iter().map(|it| it.0.to_owned()).collect();
        let project = Project::new(folder.path(), names, Some(libraries));
        Self {
            folder,
            project,
            failure: Failure::default(),
            polluters: Vec::new(),
            marks,
        }
    }

    /// A project whose only test is `a.BTest#c`, with this body.
    pub fn of_method(imports: &[&str], body: &str, libraries: &[&str]) -> Self {
        Self::new(&[(TEST_FILE, &test_class(imports, body))], libraries)
    }

    pub fn marked(&self, mark: &str) -> Option<Source> {
        let mut marks = self.marks.iter();
        marks.find(|it| it.0 == mark).map(|it| it.1.clone())
    }

    pub fn cause(&self, kind: &str, api: &str) -> Cause {
        Cause {
            kind: kind.to_owned(),
            api: api.to_owned(),
            subject: api.to_owned(),
            source: self.marked("cause"),
            subject_source: self.marked("subject"),
            ..Cause::default()
        }
    }

    pub fn propose(&self, causes: &[Cause]) -> Result<Vec<Candidate>, String> {
        let failed_at = self.marked("failed");
        let lead = Lead {
            test: "a.BTest#c[1]",
            failure: &self.failure,
            failed_at: failed_at.as_ref(),
            causes,
            kind: causes.first().map_or("", |it| &it.kind),
            polluters: self.polluters.clone(),
        };
        propose(&self.project, &Memo::default(), &lead)
    }

    pub fn candidates(&self, kind: &str, api: &str) -> Vec<Candidate> {
        self.propose(&[self.cause(kind, api)]).unwrap()
    }

    /// The text of the one file that the patch changes.
    pub fn after(&self, patch: &Patch) -> String {
        let mut changes = patch.render(&self.project).unwrap();
        assert_eq!(changes.len(), 1);
        String::from_utf8(changes.remove(0).after).unwrap()
    }

    /// The patched body of the method of `of_method`, without its indentation.
    pub fn body_after(&self, patch: &Patch) -> String {
        let text = self.after(patch);
        let lines = text
            .lines()
            .skip_while(|it| !it.contains("void c()"))
            .skip(1);
        Vec::from_iter(lines.map_while(|it| it.strip_prefix("    "))).join("\n")
    }
}

pub fn test_class(imports: &[&str], body: &str) -> String {
    let imports = String::from_iter(imports.iter().map(|it| format!("import {it};\n")));
    let gap = if imports.is_empty() { "" } else { "\n" };
    let body = body.replace('\n', "\n    ");
    format!("package a;\n\n{imports}{gap}class BTest {{\n  void c() {{\n    {body}\n  }}\n}}\n")
}
