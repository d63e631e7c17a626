//! Bytes to text and back, with nothing lost.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// One character for each of the 256 bytes, so it carries any file through unchanged.
const ANY_BYTES: &encoding_rs::Encoding = WINDOWS_1252;

pub struct Encoding {
    /// The byte-order mark, which every candidate keeps.
    mark: Vec<u8>,
    form: &'static encoding_rs::Encoding,
}

impl Encoding {
    /// One character for each byte.
    pub fn raw(bytes: &[u8]) -> Option<(Self, String)> {
        Self::read(ANY_BYTES, &[], bytes)
    }

    /// None for UTF-32 and for damaged UTF-16.
    pub fn decode(bytes: &[u8]) -> Option<(Self, String)> {
        let marked = encoding_rs::Encoding::for_bom(bytes);
        let (mark, body) = bytes.split_at(marked.map_or(0, |(_, length)| length));
        // The library goes by the mark alone, and docs/reduce.md promises more.
        let form = match (marked, bytes) {
            (_, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..]) => return None,
            (Some((form, _)), _) if form != UTF_8 => form,
            (_, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
            (_, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
            _ if str::from_utf8(body).is_ok() => UTF_8,
            _ => ANY_BYTES,
        };
        Self::read(form, mark, body)
    }

    fn read(
        form: &'static encoding_rs::Encoding,
        mark: &[u8],
        body: &[u8],
    ) -> Option<(Self, String)> {
        let text = form.decode_without_bom_handling_and_without_replacement(body)?;
        let mark = mark.to_vec();
        Some((Self { mark, form }, text.into_owned()))
    }

    /// `text` holds only characters of the decoded input.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        // The library reads UTF-16, but does not write it.
        if self.form == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.form == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.form.encode(text).0);
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding;

    #[test]
    fn every_byte_comes_back() {
        let all = Vec::from_iter(0..=255);
        for bytes in [[b"\xef\xbb\xbf", &all[..]].concat(), all] {
            for read in [Encoding::raw, Encoding::decode] {
                let (encoding, text) = read(&bytes).unwrap();
                assert_eq!(encoding.encode(&text), bytes);
            }
        }
    }
}
