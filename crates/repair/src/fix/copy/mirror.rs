//! Where each path of the machine is in the copy. Whole paths are kept, so that relative ones mean the same there.

use std::path::{Component, Path, PathBuf};

use memchr::memmem;

pub struct Mirror {
    pub base: PathBuf,
    /// The folder that is copied.
    pub top: PathBuf,
}

impl Mirror {
    /// `path` is absolute.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let mut place = self.base.clone();
        for part in path.components() {
            match part {
                Component::Normal(name) => place.push(name),
                Component::Prefix(drive) => {
                    let drive = drive.as_os_str().to_string_lossy();
                    place.push(drive.replace(|it: char| !it.is_alphanumeric(), ""));
                }
                Component::ParentDir if place != self.base => drop(place.pop()),
                _ => {}
            }
        }
        place
    }

    /// `text`, with each absolute path into the top turned to the copy.
    pub fn moved(&self, text: &[u8]) -> Vec<u8> {
        let (from, to) = (
            self.top.as_os_str().as_encoded_bytes(),
            self.place_of(&self.top),
        );
        let (mut moved, mut copied) = (Vec::new(), 0);
        for at in memmem::find_iter(text, from) {
            if self.is_path(&text[..at], &text[at + from.len()..]) {
                moved.extend(&text[copied..at]);
                moved.extend(to.as_os_str().as_encoded_bytes());
                copied = at + from.len();
            }
        }
        moved.extend(&text[copied..]);
        moved
    }

    /// Whether the top's name, between these two texts, stands for the top.
    fn is_path(&self, before: &[u8], after: &[u8]) -> bool {
        let is_in_name =
            |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte) || !byte.is_ascii();
        let begins = !before.last().is_some_and(is_in_name) || matches!(before, [b'-', _]);
        // A top such as /app also begins many a URL.
        let is_distinct = self.top.iter().count() > 2 || {
            let name = after.iter().skip(1).copied().take_while(is_in_name);
            let name = String::from_utf8(name.collect()).unwrap_or_default();
            after.starts_with(b"/") && !name.is_empty() && self.top.join(name).exists()
        };
        begins && is_distinct && !after.first().is_some_and(is_in_name)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_paths_inside_the_top_move() {
        let moved = |top: &str, text: &str| {
            let mirror = Mirror {
                base: "/t".into(),
                top: top.into(),
            };
            String::from_utf8(mirror.moved(text.as_bytes())).unwrap()
        };
        assert_eq!(moved("/a/app", "-f/a/app"), "-f/t/a/app");
        assert_eq!(
            moved(
                "/a/app",
                "lib=/a/app-lib/x:/a/app/y <file:///a/app> /b/a/app"
            ),
            "lib=/a/app-lib/x:/t/a/app/y <file:///t/a/app> /b/a/app"
        );
        assert_eq!(
            moved("/usr", "'/usr/bin' '/usr/42' '/usr'"),
            "'/t/usr/bin' '/usr/42' '/usr'"
        );
    }
}
