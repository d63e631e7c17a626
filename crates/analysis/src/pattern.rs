//! How the files in `specs/` name methods.

/// `pattern` is a name, a name with the start of its descriptor, or a prefix and `*`.
pub fn selects(pattern: &str, name: &str, descriptor: &str) -> bool {
    match (pattern.strip_suffix('*'), pattern.find('(')) {
        (Some(prefix), _) => name.starts_with(prefix),
        (None, Some(at)) => name == &pattern[..at] && descriptor.starts_with(&pattern[at..]),
        (None, None) => name == pattern,
    }
}
