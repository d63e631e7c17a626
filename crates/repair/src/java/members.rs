//! Keeps apart the members that several patches add to one class.

use std::collections::HashMap;

use regex_lite::Regex;

/// Numbers each field or method whose name an earlier text at the same offset declares.
pub(crate) fn with_distinct_names(
    members: impl IntoIterator<Item = (usize, String)>,
) -> impl Iterator<Item = (usize, String)> {
    let declaration = Regex::new(r"void (\w+)\(\)|private (?:static )?final [^=(]+ (\w+) =");
    let (declaration, mut uses) = (declaration.expect("it is valid"), HashMap::new());
    members.into_iter().map(move |(at, text)| {
        // A field that code elsewhere reads, and a method that overrides, must keep their names.
        if !text.contains('@') || text.contains("@Override") {
            return (at, text);
        }
        let mut renamed = text.clone();
        for found in declaration.captures_iter(&text) {
            let (_, [name]) = found.extract();
            let count = uses.entry((at, name.to_owned())).or_insert(0);
            *count += 1;
            if *count > 1 {
                let own = Regex::new(&format!(r"([\s(]){name}\b")).expect("it is a word");
                renamed = own
                    .replace_all(&renamed, format!("${{1}}{name}{count}"))
                    .into_owned();
            }
        }
        (at, renamed)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_second_of_a_name_is_numbered() {
        let member = |class, number| {
            let text = format!(
                "private final int old{number} = {class}.old;\n@After void restore{number}() {{ {class}.old = old{number}; }}"
            );
            (7, text)
        };
        let distinct = super::with_distinct_names([member("A", ""), member("B", "")]);
        assert_eq!(
            Vec::from_iter(distinct),
            [member("A", ""), member("B", "2")]
        );
    }
}
