//! Bytes to text and back, with nothing lost.

#[derive(Clone, Copy)]
enum Form {
    Utf8,
    Utf16 {
        big_endian: bool,
    },
    /// Latin-1, which carries any bytes through unchanged.
    Bytes,
}

#[derive(Clone, Copy)]
pub struct Encoding {
    /// The byte-order mark, which every candidate keeps.
    mark: &'static [u8],
    form: Form,
}

impl Encoding {
    /// One character for each byte.
    pub fn raw(bytes: &[u8]) -> (Self, String) {
        let (mark, form) = (&[], Form::Bytes);
        (Self { mark, form }, latin1(bytes))
    }

    /// None for UTF-32 and for damaged UTF-16.
    pub fn decode(bytes: &[u8]) -> Option<(Self, String)> {
        let (mark, big_endian): (&'static [u8], _) = match bytes {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return None,
            [0xef, 0xbb, 0xbf, ..] => (&[0xef, 0xbb, 0xbf], None),
            [0xff, 0xfe, ..] => (&[0xff, 0xfe], Some(false)),
            [0xfe, 0xff, ..] => (&[0xfe, 0xff], Some(true)),
            [1..=255, 0, 1..=255, 0, ..] => (&[], Some(false)),
            [0, 1..=255, 0, 1..=255, ..] => (&[], Some(true)),
            _ => (&[], None),
        };
        let body = &bytes[mark.len()..];
        let (form, text) = match (big_endian, str::from_utf8(body)) {
            (Some(big_endian), _) => (Form::Utf16 { big_endian }, utf16(body, big_endian)?),
            (None, Ok(text)) => (Form::Utf8, text.to_owned()),
            (None, Err(_)) => (Form::Bytes, latin1(body)),
        };
        Some((Self { mark, form }, text))
    }

    /// `text` holds only characters of the decoded input.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.to_vec();
        match self.form {
            Form::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Form::Bytes => bytes.extend(text.chars().map(|c| c as u8)),
            Form::Utf16 { big_endian: true } => {
                bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
            }
            Form::Utf16 { big_endian: false } => {
                bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
            }
        }
        bytes
    }
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn utf16(bytes: &[u8], big_endian: bool) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    let unit = if big_endian {
        u16::from_be_bytes
    } else {
        u16::from_le_bytes
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(Result::ok)
        .collect()
}
