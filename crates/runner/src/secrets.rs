//! Passwords and tokens in a command or in the environment, which no report or log may hold.

use std::cmp::Reverse;
use std::env;
use std::ffi::OsString;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

const MASK: &str = "***";
/// A shorter value is masked only after its name, since it would match too much else.
const SHORTEST_ALONE: usize = 4;
const OPTION_VARIABLES: [&str; 7] = [
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "JAVA_OPTS",
    "MAVEN_OPTS",
    "MAVEN_ARGS",
    "GRADLE_OPTS",
];
const NAME: &str = r"[\w.-]*(?:password|passwd|passphrase|secret)[\w.-]*|[\w.-]*(?:[._-]pwd|[._-]pass|token|credentials?|(?:api|access|private)[._-]?key)";

/// Each has the groups `name` and `value`. The first takes a whole word, whose value may hold spaces.
static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        format!(r"^(?:-[DP]|--)?(?<name>{NAME})=(?<value>.+)$"),
        format!(r#"(?:-[DP]|--|\b)(?<name>{NAME})="(?<value>[^"]+)""#),
        format!(r"(?:-[DP]|--|\b)(?<name>{NAME})='(?<value>[^']+)'"),
        format!(r#"(?:-[DP]|--|\b)(?<name>{NAME})=(?<value>[^\s"'&;]+)"#),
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

/// Texts to find, longest first, with what to put in their place.
pub struct Secrets(Vec<(String, String)>);

impl Secrets {
    /// Those of `command`, and of this process's environment.
    pub fn of(command: &[OsString]) -> Self {
        let mut found = Vec::new();
        let mut note = |name: &str, value: &str| {
            found.push(match value.len() {
                ..SHORTEST_ALONE => (format!("{name}={value}"), format!("{name}={MASK}")),
                _ => (value.to_owned(), MASK.to_owned()),
            });
            String::new()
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
            } else if SECRET_NAME.is_match(&name) && !["", "true", "false"].contains(&&*value) {
                note(&name, &value);
            }
        }
        found.sort_by_key(|(text, _)| Reverse(text.len()));
        Self(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn mask(&self, text: &mut String) {
        for (secret, mask) in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, mask);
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
        let harmless = [
            "-Dtest=PasswordTest",
            "-Dtokenizer=simple",
            "-Dbypass=1",
            "-Dsecrets.skip=true",
        ];
        assert_eq!(masked(&harmless), harmless.join(" "));
    }
}
