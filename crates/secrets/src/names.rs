//! Tells a secret by its name, or by its place in a text.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// A name that ends so is that of a secret itself.
const ENDING: &str = r"password|passwd|passphrase|secret|token|credentials?|authorization|(?:store|key)pass|(?:api|access|private|secret)[._-]?key";
/// These end a secret's name only as a word of their own.
const LAST_WORD: &str = r"(?:[\w.-]*[._-])?(?:pwd|pass|pw)|[\w.-]*(?-i:[a-z](?:Pass|Pwd|Pw))";
/// A name with one of these may also be that of a setting about a secret, such as its least length.
const PART: &str = "password|passwd|passphrase|secret";
/// Under such a name, only a value that looks drawn at random is a secret.
const VAGUE_ENDING: &str = r"key|auth|[._-]pat|[._-]sig|signature|salt";
const SHORTEST_KEY: usize = 16;

fn whole(pattern: &str) -> Regex {
    Regex::new(&format!("(?i)^(?:{pattern})$")).expect("the pattern is valid")
}

static OWN: LazyLock<Regex> = LazyLock::new(|| whole(&format!(r".*(?:{ENDING})|{LAST_WORD}")));
static RELATED: LazyLock<Regex> = LazyLock::new(|| whole(&format!(".*(?:{PART}).*")));
static VAGUE: LazyLock<Regex> = LazyLock::new(|| whole(&format!(".*(?:{VAGUE_ENDING})")));

/// The patterns are slow, and every name that they match has one of these.
pub fn may_hold_a_name(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let parts = "pass pw secret token credential key auth pat sig salt";
    parts.split(' ').any(|part| text.contains(part))
}

/// Whether `name` is that of a secret, whatever its value.
pub fn is_own_name(name: &str) -> bool {
    name != "PWD" && may_hold_a_name(name) && OWN.is_match(name)
}

pub fn is_secret(name: &str, value: &str) -> bool {
    let is_key = || value.len() >= SHORTEST_KEY && looks_drawn(value) && VAGUE.is_match(name);
    !["", "true", "false"].contains(&value)
        && may_hold_a_name(name)
        && (is_own_name(name) || RELATED.is_match(name) || is_key())
}

/// Whether it mixes letters and digits in one word, as no prose and no number does.
pub fn looks_drawn(value: &str) -> bool {
    value.len() >= 8
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
        && !value.contains(char::is_whitespace)
}

/// A secret within a longer text.
pub struct Found<'t> {
    /// Of the setting, or the scheme of the URL.
    pub name: &'t str,
    pub value: Range<usize>,
}

/// Each has the groups `name` and `value`. Their form alone makes the value a secret.
static IN_URLS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    compiled([
        r#"(?<name>\w+)://[^/\s:@]*:(?<value>[^/\s,"'<>]+|[^\s\d@"'<>][^\s@"'<>]*)@"#.to_owned(),
        r#"(?<name>\w+)://(?<value>[\w-]{20,})@"#.to_owned(),
        r#"jdbc:(?<name>oracle):\w+:\w+/(?<value>[^\s@]+)@"#.to_owned(),
    ])
});
static IN_QUERIES: LazyLock<[Regex; 1]> =
    LazyLock::new(|| compiled([r#"[?&;](?<name>[\w.-]+)=(?<value>[^\s"'&;<>]+)"#.to_owned()]));
static IN_OPTIONS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let name = format!(
        r"(?<name>[\w.-]*(?:{PART})[\w.-]*|[\w.-]*(?:{ENDING}|{VAGUE_ENDING})|{LAST_WORD})"
    );
    compiled([
        // A whole word of a command, whose value may hold spaces.
        format!(r"^(?:-[DP]|--)?{name}=(?<value>.+)$"),
        format!(r#"(?:-[DP]|--|\b){name}(?:=|"\s*:\s*)"(?<value>[^"]+)""#),
        format!(r"(?:-[DP]|--|\b){name}='(?<value>[^']+)'"),
        format!(r#"[?&;]{name}=(?<value>[^\s"'&;]+)"#),
        format!(r#"(?:-[DP]|--|\b){name}=(?<value>[^\s"']+)"#),
    ])
});
static TOKENS: LazyLock<[Regex; 1]> =
    LazyLock::new(|| compiled([r"\b(?<name>bearer|basic) +(?<value>[\w.~+/=-]{16,})".to_owned()]));

fn compiled<const N: usize>(patterns: [String; N]) -> [Regex; N] {
    patterns.map(|pattern| Regex::new(&format!("(?i){pattern}")).expect("the patterns are valid"))
}

fn matches<'t>(patterns: &[Regex], text: &'t str) -> Vec<Found<'t>> {
    let all = patterns.iter().flat_map(|it| it.captures_iter(text));
    all.filter_map(|found| {
        Some(Found {
            name: found.name("name")?.as_str(),
            value: found.name("value")?.range(),
        })
    })
    .collect()
}

/// The passwords of the URLs in any text, such as a message.
pub fn in_urls(text: &str) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    if text.contains('@') && (text.contains("://") || text.contains("jdbc:")) {
        found.extend(matches(&*IN_URLS, text));
    }
    if text.contains('=') && text.contains("jdbc:") {
        let named = matches(&*IN_QUERIES, text).into_iter();
        found.extend(named.filter(|it| is_own_name(it.name)));
    }
    found
}

/// The secrets in a word of a command or in the value of a setting, in their order and apart from each other.
pub fn within(text: &str) -> Vec<Found<'_>> {
    let mut all = Vec::new();
    if text.contains(['=', '"']) && may_hold_a_name(text) {
        all = matches(&*IN_OPTIONS, text);
        all.retain(|it| is_secret(it.name, &text[it.value.clone()]));
    }
    all.extend(in_urls(text));
    if ["Bearer ", "bearer ", "Basic "]
        .iter()
        .any(|it| text.contains(it))
    {
        all.extend(matches(&*TOKENS, text));
    }
    // An earlier pattern knows better where a value ends.
    let mut found: Vec<Found> = Vec::new();
    for next in all {
        let is_apart =
            |it: &Found| it.value.end <= next.value.start || next.value.end <= it.value.start;
        if found.iter().all(is_apart) {
            found.push(next);
        }
    }
    found.sort_by_key(|it| it.value.start);
    found
}

/// The secrets in each word of a command.
pub fn in_command(words: &[String]) -> impl Iterator<Item = Vec<Found<'_>>> {
    words.iter().enumerate().map(|(at, word)| {
        let flag = words[..at].last().and_then(|it| it.strip_prefix("--"));
        match flag.filter(|name| !name.contains('=') && !word.starts_with('-')) {
            Some(name) if is_secret(name, word) => vec![Found {
                name,
                value: 0..word.len(),
            }],
            _ => within(word),
        }
    })
}
