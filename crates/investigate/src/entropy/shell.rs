//! A program's command as it may be printed.

use std::ffi::OsString;

use jriffle_project::command::{PLACEHOLDER, without_secrets};
use jriffle_project::shell_word;

/// One line to paste, in which the shell itself fills in each secret from its variable.
pub fn for_shell(command: &[OsString]) -> String {
    let quoted = |text: &str| match text {
        "" => String::new(),
        text => shell_word(text.as_ref()),
    };
    let words = without_secrets(command).into_iter().map(|word| {
        let (mut line, mut done) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(&word) {
            if let Some((whole, name)) = found.get(0).zip(found.get(1)) {
                line += &quoted(&word[done..whole.start()]);
                line += &match cfg!(windows) {
                    true => format!("%{}%", name.as_str()),
                    false => format!("\"${{{}:?}}\"", name.as_str()),
                };
                done = whole.end();
            }
        }
        match done {
            0 => shell_word(word.as_ref()),
            _ => line + &quoted(&word[done..]),
        }
    });
    Vec::from_iter(words).join(" ")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_shell_fills_in_the_secrets() {
        assert_eq!(
            for_shell(&["a b", "", "-Dpass=x", "--token", "y"].map(OsString::from)),
            r#"'a b' '' -Dpass="${PASS:?}" --token "${TOKEN:?}""#
        );
    }
}
