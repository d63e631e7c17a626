//! What a compiler or a build has against a patch.

use itertools::Itertools;
use regex_lite::Regex;

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    /// Relative to the repository. Empty if it names no patched file.
    pub file: String,
    pub line: Option<u32>,
    /// Whole, with the lines that the tool has put below it.
    pub message: String,
}

impl Complaint {
    pub fn plain(message: &str) -> Self {
        Self {
            file: String::new(),
            line: None,
            message: message.trim().to_owned(),
        }
    }

    pub fn joined(all: &[Self]) -> String {
        all.iter().map(|it| &it.message).join("\n")
    }

    /// The errors in `output` that name one of `files`.
    pub fn all_in(output: &str, files: &[String]) -> Vec<Self> {
        let place = Regex::new(r"([\w$]+\.java)(?::\[?(\d+))?").expect("it is valid");
        let goes_on = Regex::new(r"^(\[ERROR\] )?\s").expect("it is valid");
        let (mut all, mut lines) = (Vec::<Self>::new(), output.lines().peekable());
        while let Some(line) = lines.next() {
            let is_error = ["ERROR", "error", "[WARN]"]
                .iter()
                .any(|it| line.contains(it));
            let Some(found) = place.captures(line).filter(|_| is_error) else {
                continue;
            };
            // Tools give a path from the module, from the repository or from the root.
            let path = line[..found.get(1).map_or(0, |it| it.end())].replace('\\', "/");
            let shared_end = |file: &&String| {
                let pairs = file.rsplit('/').zip(path.rsplit(['/', ' ']));
                pairs.take_while(|(a, b)| a == b).count()
            };
            let named = files.iter().filter(|it| shared_end(it) > 0);
            let Some(file) = named.max_by_key(shared_end) else {
                continue;
            };
            let mut message = line.to_owned();
            while let Some(more) = lines.next_if(|it| goes_on.is_match(it) && !place.is_match(it)) {
                message = format!("{message}\n{more}");
            }
            let line = found.get(2).and_then(|it| it.as_str().parse().ok());
            // Maven prints each error twice.
            if !all.iter().any(|it| it.file == *file && it.line == line) {
                let file = file.clone();
                all.push(Self {
                    file,
                    line,
                    message,
                });
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_error_is_kept_whole_and_goes_to_its_file() {
        let files = ["a/src/B.java", "c/src/B.java", "c/src/D.java"].map(str::to_owned);
        let javac = "c/src/B.java:7: error: cannot find symbol\n  f();\n  ^\n  symbol: f()";
        let output = format!(
            "{javac}\n1 error\n[INFO] c/src/D.java\n[WARNING] c/src/D.java:[3,1] old\n[ERROR] /tmp/a/src/B.java:[9,2] bad\n[ERROR] x/E.java:1: no"
        );
        let all = Complaint::all_in(&output, &files);
        let places = Vec::from_iter(all.iter().map(|it| (&*it.file, it.line)));
        assert_eq!(
            places,
            [("c/src/B.java", Some(7)), ("a/src/B.java", Some(9))]
        );
        assert_eq!(all[0].message, javac);
    }
}
