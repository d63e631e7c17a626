//! Users' text, made safe to show.

/// `text` as one line that cannot move the cursor, set a colour or turn the writing direction.
pub fn harmless(text: &str) -> String {
    escape(text, &[])
}

/// As [`harmless`], but line ends and tabs stay.
pub fn harmless_lines(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let separator_or_direction = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let not_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
        if (c.is_control() || separator_or_direction || not_xml) && !kept.contains(&c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}
