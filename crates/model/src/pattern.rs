//! What a pattern of test names matches. Each becomes a regular expression, which the agent only applies.
//!
//! `*` is any text, the package and the method may be left out, and `.` may stand for `#`.
//! The expression reads a name whose last dot of the class is U+0001, and whose `$` in the class are U+0002.

use regex_lite::Regex;

use crate::TestName;

const NESTED: &str = r"(?:\x02[^#]*)?";

/// Whether the patterns of `--tests` leave the test in.
pub fn passes_filter(name: &TestName, row: Option<&str>, filter: &[String]) -> bool {
    let (excluded, included): (Vec<_>, Vec<_>) = filter.iter().partition(|it| it.starts_with('!'));
    (included.is_empty() || included.iter().any(|it| is_named(name, row, it)))
        && !excluded.iter().any(|it| is_named(name, row, &it[1..]))
}

/// Whether `wanted`, in which `*` is any text, is the test, its method or a class around it, with or without the package.
/// A failing class counts for its tests, and a case may be named by its `row`.
pub fn is_named(name: &TestName, row: Option<&str>, wanted: &str) -> bool {
    let wanted = match wanted.split_once('#') {
        Some((class, _)) if name.is_class() => class,
        _ => wanted,
    };
    let matches = |name: &TestName| matches(wanted, &name.0);
    matches(name) || row.is_some_and(|row| matches(&name.with_row(row)))
}

/// Whether `pattern` is the test `name`, its method, or a class around it.
fn matches(pattern: &str, name: &str) -> bool {
    // This rules out most tests of a suite at far less cost than an expression.
    if !pattern.split(['*', '.']).all(|part| name.contains(part)) {
        return false;
    }
    let expression = format!("^{}$", expression(pattern, "", "(?:"));
    let regex = Regex::new(&expression);
    regex.is_ok_and(|regex| regex.is_match(&marked(name)))
}

/// The value of the agent's `filter` for a pattern of `--tests`: `!` if it excludes, the expression,
/// and after a space the test's own name, if it names a class and a test.
///
/// The agent runs all of a method's cases or none, and also takes the method from a nested class.
pub fn for_agent(pattern: &str) -> String {
    let (sign, pattern) = pattern
        .strip_prefix('!')
        .map_or(("", pattern), |rest| ("!", rest));
    let pattern = pattern.split('[').next().unwrap_or(pattern);
    // Java's engine backtracks, so each star is kept from being tried again.
    let expression = expression(pattern, NESTED, "(?>");
    match pattern.split_once('#') {
        Some(("" | "*", _)) | None => format!("{sign}{expression}"),
        Some((_, test)) => format!("{sign}{expression} {test}"),
    }
}

/// `before_method` may lie between a class and its method. `group` opens the part from one star to the next.
fn expression(pattern: &str, before_method: &str, group: &str) -> String {
    let translated = |letter: char| match letter {
        '#' => format!("{before_method}#"),
        '.' => format!(r"(?:[.\x01]|{before_method}#)"),
        '$' => r"[$\x02]".to_owned(),
        _ if letter.is_ascii() && !letter.is_alphanumeric() => {
            format!(r"\x{:02x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    let stars = pattern.matches('*').count();
    let parts = pattern.split('*').enumerate().map(|(at, part)| {
        let part = String::from_iter(part.chars().map(translated));
        match at {
            0 => part,
            _ if at == stars => format!(".*{part}"),
            _ => format!("{group}.*?{part})"),
        }
    });
    format!(
        r"(?s)(?:[^\x01]*\x01)?{}{NESTED}(?:[#\[].*)?",
        String::from_iter(parts)
    )
}

fn marked(name: &str) -> String {
    let (class, rest) = name.split_at(name.find('#').unwrap_or(name.len()));
    let class = class.replace('$', "\u{2}");
    match class.rsplit_once('.') {
        Some((package, simple)) => format!("{package}\u{1}{simple}{rest}"),
        None => class + rest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(pattern: &str, name: &str) -> bool {
        let value = for_agent(pattern).replace("(?>", "(?:");
        let regex = Regex::new(&format!("^{}$", value.split(' ').next().unwrap()));
        regex.unwrap().is_match(&marked(name))
    }

    #[test]
    fn a_pattern_matches_each_spelling_of_a_test() {
        let name = "x.a.B$In#c$d (é)[2]";
        for pattern in [
            "x.a.B$In#c$d (é)",
            "B$In.c$d (é)",
            "B",
            "x.*",
            "*#c*[2]",
            "*n*c*",
            "*",
        ] {
            assert!(matches(pattern, name) && runs(pattern, name), "{pattern}");
        }
        for pattern in ["x", "x.a", "a.B", "c*", "In", "B$In#c", "b", "B$I.", ""] {
            assert!(!matches(pattern, name) && !runs(pattern, name), "{pattern}");
        }
    }

    #[test]
    fn the_agent_runs_more_than_a_pattern_names() {
        for (pattern, name) in [
            ("B#c", "a.B$In#c"),
            ("a.B.c", "a.B$In#c"),
            ("B#c[1]", "a.B#c[2]"),
        ] {
            assert!(runs(pattern, name) && !matches(pattern, name), "{pattern}");
        }
    }

    #[test]
    fn the_agent_is_told_of_an_exclusion_and_of_a_named_test() {
        assert_eq!(for_agent("!a.B"), format!("!{}", for_agent("a.B")));
        let named = ["B#adds two[1]", "*#c", "a.B.c"].map(for_agent);
        let named = named.each_ref().map(|value| Some(value.split_once(' ')?.1));
        assert_eq!(named, [Some("adds two"), None, None]);
    }
}
