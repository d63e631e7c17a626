//! The patterns that name tests.

use wildmatch::WildMatchPattern;

use crate::TestName;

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
    let package = name.class().rfind('.').map_or(0, |dot| dot + 1);
    let outer = name.class().match_indices('$').map(|(at, _)| &name.0[..at]);
    let dotted = name.method().replace('#', ".");
    let by_row = row.map(|row| name.with_row(row).0);
    let spellings = [&name.0, name.method(), &dotted, name.class()].into_iter();
    let pattern = WildMatchPattern::<'*', '\0'>::new(wanted);
    spellings
        .chain(outer)
        .chain(by_row.as_deref())
        .any(|spelling| {
            pattern.matches(spelling)
                || spelling
                    .get(package..)
                    .is_some_and(|short| pattern.matches(short))
        })
}
