//! A text, cut into the pieces that one search may drop.

use std::ops::Range;

use jriffle_ddmin::Selection;

pub trait Pieces: Sync {
    fn count(&self) -> usize;
    /// The text with only these pieces. None if that may not be shown to the command.
    fn render(&self, kept: &Selection) -> Option<String>;
}

/// Pieces that follow each other and make up the whole text.
pub struct Flat<'a> {
    text: &'a str,
    /// Where each piece starts, and the last one ends. The size limit keeps these within 32 bits.
    bounds: Vec<u32>,
}

impl<'a> Flat<'a> {
    pub fn lines(text: &'a str) -> Self {
        Self::cut(text, |a, b| a == '\n' || (a == '\r' && b != '\n'))
    }

    pub fn chars(text: &'a str) -> Self {
        Self::cut(text, |a, b| (a, b) != ('\r', '\n'))
    }

    /// For a text with one character to a byte.
    pub fn bytes(text: &'a str) -> Self {
        Self::cut(text, |_, _| true)
    }

    /// Words, stretches of blanks, line ends, and every other character by itself.
    pub fn tokens(text: &'a str) -> Self {
        let word = |c: char| c.is_alphanumeric() || c == '_';
        let blank = |c| c == ' ' || c == '\t';
        Self::cut(text, |a, b| {
            !(word(a) && word(b) || blank(a) && blank(b) || (a, b) == ('\r', '\n'))
        })
    }

    fn cut(text: &'a str, between: impl Fn(char, char) -> bool) -> Self {
        let pairs = text.chars().zip(text.char_indices().skip(1));
        let mut bounds = vec![0];
        bounds.extend(pairs.filter_map(|(a, (at, b))| between(a, b).then_some(at as u32)));
        bounds.extend((!text.is_empty()).then_some(text.len() as u32));
        Self { text, bounds }
    }
}

impl Pieces for Flat<'_> {
    fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    fn render(&self, kept: &Selection) -> Option<String> {
        let at = |piece: usize| self.bounds[piece] as usize;
        let part = |range: &Range<usize>| &self.text[at(range.start)..at(range.end)];
        Some(kept.ranges().iter().map(part).collect())
    }
}
