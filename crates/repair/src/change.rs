//! A file before and after a patch, and the formats in which the difference is shown.

use jriffle_model::Replacement;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    /// Relative to the repository, with `/`.
    pub file: String,
    /// Empty for a new file.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

impl FileChange {
    /// A unified diff for `git apply`, in the file's own encoding. Empty if nothing changed.
    pub fn diff(&self) -> Vec<u8> {
        if self.before == self.after {
            return Vec::new();
        }
        let (before, after) = (lines(&self.before), lines(&self.after));
        let (old, new) = (quoted("a", &self.file), quoted("b", &self.file));
        // The tab tells `patch` where a name with spaces ends.
        let tab = if self.file.contains(' ') { "\t" } else { "" };
        let origin = match self.before.is_empty() {
            true => "new file mode 100644\n--- /dev/null".to_owned(),
            false => format!("--- {old}{tab}"),
        };
        let header = format!("diff --git {old} {new}\n{origin}\n+++ {new}{tab}\n");
        let mut diff = header.into_bytes();
        for hunk in group_diff_ops(operations(&before, &after), CONTEXT_LINES) {
            diff.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
            // The library's own writer takes a last carriage return for a line end, which git does not.
            for line in hunk.iter().flat_map(|it| it.iter_changes(&before, &after)) {
                diff.extend(line.tag().to_string().bytes());
                diff.extend(line.value());
                if !line.value().ends_with(b"\n") {
                    diff.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
        diff
    }

    pub fn replacements(&self) -> Vec<Replacement> {
        let (before, after) = (lines(&self.before), lines(&self.after));
        let is_utf8 = str::from_utf8(&self.after).is_ok();
        let decoded = |bytes: Vec<u8>| match is_utf8 {
            true => String::from_utf8_lossy(&bytes).into_owned(),
            false => bytes.into_iter().map(char::from).collect(),
        };
        operations(&before, &after)
            .into_iter()
            .filter(|operation| operation.tag() != DiffTag::Equal)
            .map(|operation| Replacement {
                first_line: operation.old_range().start as u32 + 1,
                deleted_lines: operation.old_range().len() as u32,
                inserted: decoded(after[operation.new_range()].concat()),
            })
            .collect()
    }
}

/// Lines as git sees them: a lone carriage return ends none.
fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n').collect()
}

/// `similar` can leave the index on the other side of an insertion or deletion stale, so both are counted afresh.
fn operations(before: &[&[u8]], after: &[&[u8]]) -> Vec<DiffOp> {
    let (mut old_index, mut new_index) = (0, 0);
    let mut operations = capture_diff_slices(Algorithm::Myers, before, after);
    for operation in &mut operations {
        let (old_len, new_len) = (operation.old_range().len(), operation.new_range().len());
        *operation = match operation.tag() {
            DiffTag::Equal => DiffOp::Equal {
                old_index,
                new_index,
                len: old_len,
            },
            _ => DiffOp::Replace {
                old_index,
                old_len,
                new_index,
                new_len,
            },
        };
        old_index += old_len;
        new_index += new_len;
    }
    operations
}

fn quoted(side: &str, file: &str) -> String {
    let needs_escape = |it: char| it.is_ascii_control() || it == '"' || it == '\\';
    if !file.contains(needs_escape) {
        return format!("{side}/{file}");
    }
    let escaped = String::from_iter(file.chars().map(|it| match needs_escape(it) {
        true => format!("\\{:03o}", u32::from(it)),
        false => it.to_string(),
    }));
    format!("\"{side}/{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_feed_ends_a_line_of_the_diff() {
        let change = FileChange {
            file: "A.java".to_owned(),
            before: b"\xe9\r\na\rb\r".into(),
            after: b"\xe9\r\nc\n".into(),
        };
        let hunk = b"@@ -1,2 +1,2 @@\n \xe9\r\n-a\rb\r\n\\ No newline at end of file\n+c\n";
        assert!(change.diff().ends_with(hunk));
    }
}
