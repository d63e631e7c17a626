//! How the files in `specs/` name methods.

/// `pattern` is a name, a name with the start of its descriptor, or a prefix and `*`.
pub fn selects(pattern: &str, name: &str, descriptor: &str) -> bool {
    if let Some(prefix) = pattern.strip_suffix('*') {
        return name.starts_with(prefix);
    }
    let rest = pattern.strip_prefix(name);
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.starts_with('(') && descriptor.starts_with(rest)
    })
}
