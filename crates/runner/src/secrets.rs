//! Passwords and tokens in a command or in the environment, which no report or log may hold.

use std::cmp::Reverse;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::error::Error;

const MASK: &str = "***";
/// A shorter value is masked only after its name, since it would match too much else.
const SHORTEST_ALONE: usize = 4;
const LONGEST_WORD: usize = 11;
const CUT: &str = "...";
const OPTION_VARIABLES: [&str; 7] = [
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "JAVA_OPTS",
    "MAVEN_OPTS",
    "MAVEN_ARGS",
    "GRADLE_OPTS",
];
const NAME: &str = r"[\w.-]*(?:password|passwd|passphrase|secret)[\w.-]*|(?:[\w.-]*[._-])?(?:pwd|pass)|[\w.-]*(?-i:[a-z](?:Pass|Pwd))|[\w.-]*(?:token|credentials?|(?:api|access|private)[._-]?key)";

/// Each has the groups `name` and `value`. The first takes a whole word, whose value may hold spaces.
static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        format!(r"^(?:-[DP]|--)?(?<name>{NAME})=(?<value>.+)$"),
        format!(r#"(?:-[DP]|--|\b)(?<name>{NAME})="(?<value>[^"]+)""#),
        format!(r"(?:-[DP]|--|\b)(?<name>{NAME})='(?<value>[^']+)'"),
        format!(r#"[?&;](?<name>{NAME})=(?<value>[^\s"'&;]+)"#),
        format!(r#"(?:-[DP]|--|\b)(?<name>{NAME})=(?<value>[^\s"']+)"#),
        r"(?<name>\w+)://[^/\s:@]+:(?<value>[^/\s@]+)@".to_owned(),
    ]
    .map(|pattern| Regex::new(&format!("(?i){pattern}")).expect("the patterns are valid"))
});
static SECRET_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("(?i)^(?:{NAME})$")).expect("the pattern is valid"));

/// `words` with each secret value replaced by what `replace` makes of its name and the value.
pub fn replaced(words: &[OsString], mut replace: impl FnMut(&str, &str) -> String) -> Vec<String> {
    let mut result: Vec<String> = Vec::new();
    for word in words.iter().map(|word| word.to_string_lossy()) {
        let flag = result.last().and_then(|before| before.strip_prefix("--"));
        if let Some(name) = flag.filter(|name| SECRET_NAME.is_match(name) && !word.starts_with('-'))
        {
            result.push(replace(name, &word));
            continue;
        }
        let mut word = word.into_owned();
        for pattern in PATTERNS.iter() {
            let each = |found: &Captures| {
                let (whole, value) = (
                    found.get(0).expect("it matched"),
                    found.name("value").expect("it has a value"),
                );
                match value.as_str() {
                    "true" | "false" => whole.as_str().to_owned(),
                    known if known.contains("${jriffle.") => whole.as_str().to_owned(),
                    secret => [
                        &word[whole.start()..value.start()],
                        &replace(&found["name"], secret),
                        &word[value.end()..whole.end()],
                    ]
                    .concat(),
                }
            };
            word = pattern.replace_all(&word, each).into_owned();
        }
        result.push(word);
    }
    result
}

/// Longest first.
pub struct Secrets(Vec<Secret>);

struct Secret {
    text: String,
    mask: String,
    /// A short value of a variable, such as `postgres`. It is too likely to be a test's argument by chance.
    is_common_word: bool,
}

impl Secrets {
    /// Those of `command`, and of this process's environment.
    pub fn of(command: &[OsString], _root: &Path) -> Self {
        let (mut options, mut variables) = (Vec::new(), Vec::new());
        let mut note = |name: &str, value: &str| {
            options.push((name.to_owned(), value.to_owned()));
            "${jriffle.found}".to_owned()
        };
        replaced(command, &mut note);
        for (name, value) in env::vars_os() {
            let [name, value] = [name, value].map(|text| text.to_string_lossy().into_owned());
            if OPTION_VARIABLES.contains(&&*name) {
                let options = shlex::split(&value).unwrap_or_else(|| vec![value]);
                replaced(
                    &Vec::from_iter(options.into_iter().map(Into::into)),
                    &mut note,
                );
            } else if SECRET_NAME.is_match(&name)
                && name != "PWD"
                && !["", "true", "false"].contains(&&*value)
            {
                variables.push((name, value));
            }
        }
        let secret = |(name, value): (String, String), is_variable: bool| {
            let name = if value.len() < SHORTEST_ALONE {
                name + "="
            } else {
                String::new()
            };
            Secret {
                is_common_word: is_variable && value.len() <= LONGEST_WORD,
                text: format!("{name}{value}"),
                mask: name + MASK,
            }
        };
        let options = options.into_iter().map(|found| secret(found, false));
        let mut found =
            Vec::from_iter(options.chain(variables.into_iter().map(|found| secret(found, true))));
        found.sort_by_key(|secret| Reverse(secret.text.len()));
        Self(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the lines of `from` to `log`.
    pub fn append_masked(&self, from: &Path, log: &Path) -> Result<(), Error> {
        let append = || {
            let mut out = BufWriter::new(File::options().create(true).append(true).open(log)?);
            for line in BufReader::new(File::open(from)?).split(b'\n') {
                let mut line = String::from_utf8_lossy(&line?).into_owned();
                self.mask(&mut line);
                writeln!(out, "{line}")?;
            }
            out.flush()
        };
        append().map_err(|cause| Error::Write {
            path: log.into(),
            cause,
        })
    }

    pub fn mask(&self, text: &mut String) {
        self.0.iter().for_each(|secret| secret.mask(text));
    }

    /// Whether `value` holds one of these, or anything under a name that secrets have.
    pub fn may_be_in(&self, value: &Value) -> bool {
        let is_secret = |text: &str| {
            let mut is_named = false;
            // The patterns are slow, and each needs one of these.
            if text.contains(['=', '@']) {
                replaced(&[text.into()], |name, _| {
                    is_named |= name != "PWD";
                    String::new()
                });
            }
            is_named || self.0.iter().any(|secret| text.contains(&secret.text))
        };
        match value {
            Value::String(text) => is_secret(text),
            Value::Array(items) => items.iter().any(|item| self.may_be_in(item)),
            Value::Object(fields) => fields.iter().any(|(key, field)| match field {
                Value::Object(settings) if key == "properties" || key == "environment" => {
                    settings.iter().any(|(name, value)| {
                        is_secret(&format!("{name}={}", value.as_str().unwrap_or_default()))
                    })
                }
                _ => self.may_be_in(field),
            }),
            _ => false,
        }
    }

    /// For a test's arguments, which a baseline goes by.
    pub fn mask_name(&self, text: &mut String) {
        let sure = self.0.iter().filter(|secret| !secret.is_common_word);
        sure.for_each(|secret| secret.mask(text));
    }
}

impl Secret {
    fn mask(&self, text: &mut String) {
        if text.contains(&self.text) {
            *text = text.replace(&self.text, &self.mask);
        }
        // The JVM cuts a long text short, and may do so within the secret.
        if text.contains(CUT) {
            for (end, _) in self
                .text
                .char_indices()
                .skip(SHORTEST_ALONE)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                *text = text.replace(&format!("{}{CUT}", &self.text[..end]), &self.mask);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    fn masked(words: &[&str]) -> String {
        let words = Vec::from_iter(words.iter().map(Into::into));
        super::replaced(&words, |name, _| format!("${{jriffle.{name}}}"))
            .join(" ")
            .replace("jriffle.", "")
    }

    #[test]
    fn a_record_with_a_secret_is_recognized() {
        let secrets = super::Secrets::of(&["-Dtoken=hunter2".into()], "".as_ref());
        let holds = |json: &str| secrets.may_be_in(&serde_json::from_str(json).unwrap());
        assert!(holds(
            r#"[{"properties": {"db.password": "from the POM"}}]"#
        ));
        assert!(holds(r#"{"environment": {"ARGS": "x hunter2"}}"#));
        assert!(holds(r#"{"arguments": ["-DapiKey=k"]}"#));
        assert!(!holds(
            r#"{"environment": {"PWD": "/a"}, "name": "PasswordTest"}"#
        ));
    }

    #[test]
    fn secrets_are_found_wherever_they_stand() {
        assert_eq!(
            masked(&["-Ddb.password=a b", "-PapiKey=c", "--token", "d"]),
            "-Ddb.password=${db.password} -PapiKey=${apiKey} --token ${token}"
        );
        assert_eq!(
            masked(&["-DargLine=-Xmx1g -Dmy.secret='a b' -Dx=1"]),
            "-DargLine=-Xmx1g -Dmy.secret='${my.secret}' -Dx=1"
        );
        assert_eq!(
            masked(&["-Durl=pg://me:pw@db/x?password=p&a=1"]),
            "-Durl=pg://me:${pg}@db/x?password=${password}&a=1"
        );
        assert_eq!(
            masked(&["-DargLine=-DdbPass=a&b;c -Dpwd=d"]),
            "-DargLine=-DdbPass=${dbPass} -Dpwd=${pwd}"
        );
        let mut cut = "[a, 0123456...]".to_owned();
        super::Secrets::of(&["-Dtoken=0123456789".into()], "".as_ref()).mask(&mut cut);
        assert_eq!(cut, "[a, ***]");
        let harmless = [
            "-Dtest=PasswordTest",
            "-Dtokenizer=simple",
            "-Dbypass=1",
            "-Dsecrets.skip=true",
        ];
        assert_eq!(masked(&harmless), harmless.join(" "));
    }
}
