//! Long assertion messages, cut to where the two values differ.

/// What JUnit 5, JUnit 4, TestNG and AssertJ put before the expected value, and between it and the actual one.
const FORMS: [(&str, &str); 4] = [
    ("expected: <", "> but was: <"),
    ("expected:<", "> but was:<"),
    ("expected [", "] but found ["),
    ("expected: ", "\n but was: "),
];
const SHOWN_CHARS: usize = 120;
const CONTEXT_CHARS: usize = 30;

/// A message with short values, or of another form, stays as it is.
pub fn from_difference(message: String) -> String {
    let parts = FORMS.into_iter().find_map(|(opening, middle)| {
        let (head, values) = message.split_once(opening)?;
        Some((head, opening, middle, values.split_once(middle)?))
    });
    let Some((head, opening, middle, (expected, actual))) = parts else {
        return message;
    };
    let is_long = |value: &str| value.chars().count() > SHOWN_CHARS || value.lines().count() > 2;
    if !is_long(expected) && !is_long(actual) {
        return message;
    }
    let pairs = expected.chars().zip(actual.chars());
    let start = pairs
        .take_while(|(a, b)| a == b)
        .count()
        .saturating_sub(CONTEXT_CHARS);
    let cut = |value: &str| {
        let mut rest = value.chars().skip(start);
        let shown = String::from_iter(rest.by_ref().take(SHOWN_CHARS)).replace('\n', "\\n");
        let dots = |is_cut| if is_cut { "..." } else { "" };
        format!("{}{shown}{}", dots(start > 0), dots(rest.next().is_some()))
    };
    // The bracket that closes the actual value must outlast the cut.
    let closing = middle
        .split_once(" but")
        .map_or("", |(closing, _)| closing.trim());
    let (actual, closing) = actual
        .strip_suffix(closing)
        .map_or((actual, ""), |value| (value, closing));
    format!(
        "{head}{opening}{}{middle}{}{closing}",
        cut(expected),
        cut(actual)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_start_shortly_before_their_difference() {
        let (same, tail) = ("é".repeat(500), "z".repeat(500));
        let (before, after) = ("é".repeat(30), "z".repeat(88));
        for ((opening, middle), end) in FORMS.into_iter().zip([">", ">", "]", ""]) {
            assert_eq!(
                from_difference(format!(
                    "E: {opening}{same}ab{tail}{middle}{same}ba{tail}{end}"
                )),
                format!("E: {opening}...{before}ab{after}...{middle}...{before}ba{after}...{end}")
            );
        }
    }

    #[test]
    fn values_of_many_lines_fit_on_one() {
        assert_eq!(
            from_difference("expected: <a\nb\nc> but was: <a\nc\nb>".into()),
            r"expected: <a\nb\nc> but was: <a\nc\nb>"
        );
    }

    #[test]
    fn other_messages_stay() {
        for message in ["expected: <a> but was: <b>".to_owned(), "x".repeat(500)] {
            assert_eq!(from_difference(message.clone()), message);
        }
    }
}
