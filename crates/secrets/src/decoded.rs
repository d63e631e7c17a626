//! A text with its escapes undone, so that one search finds a secret however a printer has encoded it.

use std::ops::Range;

/// Longer than any entity or escape.
const LONGEST_ESCAPE: usize = 10;

pub struct Decoded {
    pub bytes: Vec<u8>,
    /// The part of the text that each byte came from.
    origins: Vec<Range<usize>>,
}

impl Decoded {
    /// Undoes the escapes of URLs, XML, JSON and Java, and drops the brackets that JUnit puts into a value. None if it has none.
    pub fn of(text: &str) -> Option<Self> {
        text.find(['%', '&', '\\', '[', ']'])?;
        let (mut bytes, mut origins, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(letter) = text[at..].chars().next() {
            let rest = &text[at..];
            let length = escape(rest, &mut bytes).unwrap_or_else(|| {
                bytes.extend(&rest.as_bytes()[..letter.len_utf8()]);
                letter.len_utf8()
            });
            origins.resize(bytes.len(), at..at + length);
            at += length;
        }
        Some(Self { bytes, origins })
    }

    /// `found` is not empty.
    pub fn in_text(&self, found: Range<usize>) -> Range<usize> {
        self.origins[found.start].start..self.origins[found.end - 1].end
    }
}

/// Adds the meaning of the escape that `text` begins with to `bytes`, and gives its length.
fn escape(text: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    let hex = |digits: Range<usize>| u32::from_str_radix(text.get(digits)?, 16).ok();
    let (letter, length) = match text.as_bytes() {
        [b'[' | b']', ..] => return Some(1),
        [b'%', ..] => {
            bytes.push(hex(1..3)?.try_into().ok()?);
            return Some(3);
        }
        [b'&', ..] => {
            let end = text
                .bytes()
                .take(LONGEST_ESCAPE)
                .position(|it| it == b';')?;
            let entity = quick_xml::escape::unescape(&text[..=end]).ok()?;
            (entity.chars().next()?, end + 1)
        }
        [b'\\', b'u', ..] => (char::from_u32(hex(2..6)?)?, 6),
        // As the runtime writes a read.
        [b'\\', b'0', b'0', ..] => (char::from_u32(hex(1..5)?)?, 5),
        [b'\\', b'n', ..] => ('\n', 2),
        [b'\\', b't', ..] => ('\t', 2),
        [b'\\', sign, ..] if sign.is_ascii_punctuation() => (char::from(*sign), 2),
        _ => return None,
    };
    bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
    Some(length)
}
