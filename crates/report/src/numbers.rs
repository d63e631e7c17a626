//! Numbers in sentences.

pub(crate) fn number(number: u128) -> String {
    let mut digits = number.to_string();
    for end in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(end, ',');
    }
    digits
}

/// `1 test`, `1,200 tests`.
pub(crate) fn count(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(count as u128))
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_grouped() {
        let grouped = [0, 999, 1000, 100_000, 1_234_567].map(super::number);
        assert_eq!(grouped, ["0", "999", "1,000", "100,000", "1,234,567"]);
    }
}
