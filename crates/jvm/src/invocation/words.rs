//! Splits argument files and option variables into words, as the `java` launcher does.

use std::ffi::OsString;

/// The words of an `@argfile`.
pub fn of_argument_file(text: &[u8]) -> Vec<OsString> {
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    let mut bytes = text.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            // A line end closes an open quote too.
            (b'\n' | b'\r', _) | (b' ' | b'\t' | b'\x0c', None) => {
                words.extend(word.take());
                quote = None;
            }
            // The launcher drops a word that a comment touches.
            (b'#', None) => {
                word = None;
                while bytes.next_if(|b| !matches!(b, b'\n' | b'\r')).is_some() {}
            }
            (b'"' | b'\'', None) => {
                word.get_or_insert_default();
                quote = Some(byte);
            }
            (_, Some(open)) if byte == open => quote = None,
            (b'\\', Some(_)) => match bytes.next() {
                Some(b'\n' | b'\r') => while bytes.next_if(u8::is_ascii_whitespace).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(unescape)),
            },
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.extend(word.filter(|last| !last.is_empty()));
    words.iter().map(|word| os_string(word)).collect()
}

fn unescape(byte: u8) -> u8 {
    match byte {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'f' => b'\x0c',
        other => other,
    }
}

/// The words of `JDK_JAVA_OPTIONS` and its kin: quotes, but no escapes. `None` if a quote is left open.
pub fn of_variable(text: &[u8]) -> Option<Vec<OsString>> {
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    for &byte in text {
        match (byte, quote) {
            (_, None) if byte.is_ascii_whitespace() => words.extend(word.take()),
            (b'"' | b'\'', None) => {
                word.get_or_insert_default();
                quote = Some(byte);
            }
            (_, Some(open)) if byte == open => quote = None,
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.extend(word);
    quote
        .is_none()
        .then(|| words.iter().map(|word| os_string(word)).collect())
}

/// The inverse of [`of_variable`].
pub fn to_variable(words: &[OsString]) -> OsString {
    let quoted: Vec<Vec<u8>> = words
        .iter()
        .map(|word| {
            let pieces: Vec<_> = word
                .as_encoded_bytes()
                .split(|&byte| byte == b'"')
                .collect();
            [b"\"", &pieces.join(&br#""'"'""#[..])[..], b"\""].concat()
        })
        .collect();
    os_string(&quoted.join(&b' '))
}

#[cfg(unix)]
pub fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn argument_files_have_quotes_escapes_comments_and_continuations() {
        let text = b"a\\b 'c d'e # not this\r\n\"f\\\\g\\t#\" \"h\\\n   i\" 'open\n\"\" j#k\nlast";
        let words = ["a\\b", "c de", "f\\g\t#", "hi", "open", "", "last"];
        assert_eq!(of_argument_file(text), words);
    }

    #[test]
    fn variables_have_no_escapes() {
        assert_eq!(
            of_variable(br#" -Da='b "c' "d\" "#).unwrap(),
            ["-Da=b \"c", "d\\"]
        );
        assert_eq!(of_variable(b"'open"), None);
    }

    proptest! {
        #[test]
        fn any_argument_file_splits_into_no_more_than_it_holds(text in "[a\u{e9} \t\r\n'\"#\\\\]{0,40}") {
            let length: usize = of_argument_file(text.as_bytes()).iter().map(|word| word.len()).sum();
            prop_assert!(length <= text.len());
        }

        #[test]
        fn any_words_survive_a_variable(words in prop::collection::vec("[a\u{e9} \n'\"\\\\]{0,8}", 0..5)) {
            let words: Vec<OsString> = words.into_iter().map(OsString::from).collect();
            prop_assert_eq!(of_variable(to_variable(&words).as_encoded_bytes()), Some(words));
        }
    }
}
