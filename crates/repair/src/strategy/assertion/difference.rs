//! Finds in a failure's message the run of parts that has come in another order.

use itertools::Itertools;
use regex_lite::Regex;

/// The longer of two that start alike comes first.
const SEPARATORS: [&str; 11] = [
    ", ", ",\n", ",", "&", "; ", ";", "\n", " AND ", " and ", " | ", "|",
];
const OPENING: &str = "{[(<?\"'";
const CLOSING: &str = "}])>/#\"'\n";
/// The search takes time in proportion to the square of this.
const MOST_EDGES: usize = 24;
/// JUnit 4 and TestNG, JUnit 5, Hamcrest, AssertJ in two versions, and Truth. `e` is expected and `a` actual.
const MESSAGES: [&str; 7] = [
    r#"expected:<"?(?<e>.*?)"?> but was:<"?(?<a>.*?)"?>$"#,
    r"expected \[(?<e>.*)\] but found \[(?<a>.*)\]$",
    r"expected: <(?<e>.*)> but was: <(?<a>.*)>$",
    r#"Expected: (?:is )?"(?<e>.*)"\s+but: was "(?<a>.*)"$"#,
    r#"expected:\s+"(?<e>.*)"\s+but was:\s+"(?<a>.*)"$"#,
    r#"Expecting:?\s+<?"(?<a>.*)">?\s+to be equal to:\s+<?"(?<e>.*)">?\s+but was not\.$"#,
    r"expected: (?<e>.*)\nbut was : (?<a>.*)$",
];

/// The parts stand between the first `open` and the last `close`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Run {
    pub open: String,
    pub separator: &'static str,
    pub close: String,
}

/// The expected and the actual text. `whole` is the expected one as the source has it, since JUnit 4 cuts it short.
pub(super) fn texts(message: &str, whole: Option<&str>) -> Option<(String, String)> {
    let (form, found) = MESSAGES.iter().enumerate().find_map(|(form, pattern)| {
        let pattern = Regex::new(&format!("(?s){pattern}")).expect("it is valid");
        Some((form, pattern.captures(message.trim_end())?))
    })?;
    let [mut expected, mut actual] = ["e", "a"].map(|it| found[it].to_owned());
    match form {
        0 => (expected, actual) = without_marks(&expected, &actual).unwrap_or((expected, actual)),
        3 => [expected, actual] = [expected, actual].map(|it| unescaped(&it)),
        _ => {}
    }
    let [shown, came] =
        [&expected, &actual].map(|it| it.trim_start_matches("...").trim_end_matches("..."));
    Some(match whole.filter(|it| it.contains(shown)) {
        Some(whole) => (whole.to_owned(), whole.replacen(shown, came, 1)),
        None => (expected, actual),
    })
}

/// JUnit 4 puts brackets around what differs: the last `[` of the common start, and the first `]` of the common end.
fn without_marks(expected: &str, actual: &str) -> Option<(String, String)> {
    let (start, end) = common(expected, actual);
    let open = expected[..start].strip_suffix('[')?.len();
    let plain = |text: &str| {
        let rest = text.get(text.len() - end..)?.strip_prefix(']')?;
        Some(format!(
            "{}{}{rest}",
            &text[..open],
            text.get(start..text.len() - end)?
        ))
    };
    plain(expected).zip(plain(actual))
}

pub(super) fn unescaped(literal: &str) -> String {
    let escape = Regex::new(r"\\(.)").expect("it is valid");
    let plain = |found: &regex_lite::Captures| match &found[1] {
        "n" => "\n".to_owned(),
        "r" => "\r".to_owned(),
        "t" => "\t".to_owned(),
        other => other.to_owned(),
    };
    escape.replace_all(literal, plain).into_owned()
}

/// The bytes that they share at the start, and at the end.
fn common(a: &str, b: &str) -> (usize, usize) {
    let bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|it| it.0.len_utf8())
            .sum()
    };
    let start: usize = bytes(&mut a.chars().zip(b.chars()));
    (
        start,
        bytes(&mut a[start..].chars().rev().zip(b[start..].chars().rev())),
    )
}

/// The shortest run that explains the difference, and then that run out to the brackets around it. One failure may have moved only some parts.
pub(super) fn runs(expected: &str, actual: &str) -> Vec<Run> {
    let (same_start, same_end) = common(expected, actual);
    let is_edge = |at: &usize| {
        expected.is_char_boundary(*at)
            && !(expected[..*at].ends_with(char::is_alphanumeric)
                && expected[*at..].starts_with(char::is_alphanumeric))
    };
    if expected.len() != actual.len() || expected == actual {
        return Vec::new();
    }
    let starts = (0..=same_start).rev().filter(is_edge).take(MOST_EDGES);
    let ends = (expected.len() - same_end..=expected.len())
        .filter(is_edge)
        .take(MOST_EDGES);
    let spans = starts.cartesian_product(ends.collect_vec());
    // Parts such as `a = ?` have spaces of their own, so a space only counts where no other separator fits.
    let spaced = spans.clone().cartesian_product([" "]);
    let spans = spans.cartesian_product(SEPARATORS).chain(spaced);
    let mut fitting = spans.filter(|&((start, end), separator)| {
        let [a, b] =
            [expected, actual].map(|it| it[start..end].split(separator).sorted().collect_vec());
        a == b
    });
    let Some(((start, end), separator)) = fitting.next() else {
        return Vec::new();
    };
    // Parts that start or end alike fit a narrower run as well, which other parts would not.
    let is_start = |at: &usize| {
        let before = &expected[..*at];
        before.is_empty()
            || before.ends_with(separator)
            || before.ends_with(|it: char| OPENING.contains(it) || it.is_whitespace())
    };
    let is_end = |at: &usize| {
        let after = &expected[*at..];
        after.is_empty()
            || after.starts_with(separator)
            || after.starts_with(|it: char| CLOSING.contains(it) || it.is_whitespace())
    };
    let fits = |start: usize, end: usize| {
        let [a, b] =
            [expected, actual].map(|it| it[start..end].split(separator).sorted().collect_vec());
        a == b
    };
    let is_own_start =
        |at: &usize| is_edge(at) && is_start(at) && !has_open_quote(&expected[*at..], separator);
    let starts = (0..=start).rev().filter(is_own_start).take(MOST_EDGES);
    let ends = (end..=expected.len())
        .filter(|at| is_edge(at) && is_end(at))
        .take(MOST_EDGES)
        .collect_vec();
    let whole = starts
        .cartesian_product(ends)
        .find(|&(start, end)| fits(start, end) && is_balanced(&expected[start..end]));
    let (start, end) = whole.unwrap_or((start, end));
    let wide_start = match expected[..start].ends_with(separator) {
        true => expected[..start]
            .rfind(['{', '[', '(', '?'])
            .map_or(0, |at| at + 1),
        false => start,
    };
    let wide_end =
        match expected[end..].starts_with(separator) && expected.len() > end + separator.len() {
            true => expected[end..]
                .find(['}', ']', ')', '#'])
                .map_or(expected.trim_end().len(), |at| end + at),
            false => end,
        };
    let spans = [(start, end), (wide_start, wide_end)].into_iter();
    spans
        .filter_map(|(start, end)| run(expected, actual, start..end, separator))
        .unique()
        .collect()
}

fn has_open_quote(text: &str, separator: &str) -> bool {
    text.split(separator)
        .next()
        .is_some_and(|part| part.matches('"').count() % 2 == 1)
}

fn is_balanced(text: &str) -> bool {
    [('{', '}'), ('[', ']'), ('(', ')')]
        .iter()
        .all(|&(open, close)| text.matches(open).count() == text.matches(close).count())
}

/// With the shortest words before and after `span` that lead to it in both texts.
fn run(
    expected: &str,
    actual: &str,
    span: std::ops::Range<usize>,
    separator: &'static str,
) -> Option<Run> {
    let (before, after) = (&expected[..span.start], &expected[span.end..]);
    let is_whole = |text: &str, at: usize| {
        !(text[..at].ends_with(char::is_alphanumeric)
            && text[at..].starts_with(char::is_alphanumeric))
    };
    let opens = before
        .char_indices()
        .rev()
        .filter(|it| is_whole(before, it.0))
        .map(|it| &before[it.0..]);
    let leads_in = |open: &&str| {
        [expected, actual]
            .iter()
            .all(|it| it.find(open) == Some(span.start - open.len()))
    };
    let open = opens
        .chain([""])
        .filter(|it| it.is_empty() || it.trim() != "")
        .find(leads_in)?;
    let closes = after
        .char_indices()
        .map(|(at, it)| at + it.len_utf8())
        .filter(|at| is_whole(after, *at))
        .map(|at| &after[..at]);
    let leads_out = |close: &&str| {
        [expected, actual]
            .iter()
            .all(|it| it.rfind(close) == Some(span.end))
    };
    let close = closes.chain([""]).find(leads_out)?;
    Some(Run {
        open: open.to_owned(),
        separator,
        close: close.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(message: &str, whole: Option<&str>) -> Vec<String> {
        let (expected, actual) = texts(message, whole).unwrap();
        let all = runs(&expected, &actual).into_iter();
        all.map(|it| format!("{}~{}~{}", it.open, it.separator, it.close))
            .collect()
    }

    #[test]
    fn each_librarys_message_gives_the_run() {
        for (message, run) in [
            ("expected:<{[a=1, b=2]}> but was:<{[b=2, a=1]}>", "{~, ~}"),
            ("expected:<[[a, b]]> but was:<[[b, a]]>", "[~, ~]"),
            (
                "why ==> expected: </p?key1=x&key2=x> but was: </p?key2=x&key1=x>",
                "?~&~",
            ),
            ("expected [a\nb\n] but found [b\na\n]", "~\n~\n"),
            (
                "\nExpected: is \"<e a=\\\"1\\\" b=\\\"2\\\"/>\"\n     but: was \"<e b=\\\"2\\\" a=\\\"1\\\"/>\"",
                "e ~ ~/",
            ),
            (
                "\nexpected: \"SET a = ?, b = ? WHERE c\"\n but was: \"SET b = ?, a = ? WHERE c\"",
                "SET ~, ~ WHERE",
            ),
            (
                "expected: <{\"k1\":\"v\",\"k2\":\"v\"}> but was: <{\"k2\":\"v\",\"k1\":\"v\"}>",
                "{~,~}",
            ),
        ] {
            assert_eq!(found(message, None)[0], run, "{message}");
        }
    }

    #[test]
    fn a_run_is_widened_to_its_brackets_and_a_cut_text_made_whole() {
        let message = "expected:<...=1, [b=2, c=3]}> but was:<...=1, [c=3, b=2]}>";
        assert_eq!(
            found(message, Some("M{a=1, b=2, c=3}")),
            [", ~, ~}", "{~, ~}"]
        );
    }

    #[test]
    fn two_lists_that_move_together_are_no_run() {
        assert_eq!(
            found(
                "expected: <(a, b) VALUES (1, 2)> but was: <(b, a) VALUES (2, 1)>",
                None
            ),
            [""; 0]
        );
        assert_eq!(found("expected: <a, b> but was: <a, c>", None), [""; 0]);
    }
}
