//! XML as pieces. Candidates are cut from the text and never printed anew, so what stays is unchanged.

use std::ops::Range;

use jriffle_ddmin::Selection;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::limits::MAX_DEPTH;
use crate::pieces::Pieces;

pub enum Problem {
    Malformed(String),
    TooDeep,
}

/// Where the parts of a document are.
#[derive(Default)]
pub struct Outline {
    /// By depth: elements, attributes, texts, comments and the like. The root and the XML declaration stay.
    levels: Vec<Vec<Range<usize>>>,
    /// The start and end tag of each element that has both.
    tags: Vec<[Range<usize>; 2]>,
}

impl Outline {
    /// Fails unless `text` is well-formed, namespaces included.
    pub fn of(text: &str) -> Result<Self, Problem> {
        // The reader would skip it without counting it, which shifts every position.
        if text.starts_with('\u{feff}') {
            return Err(Problem::Malformed("it has a second byte-order mark".into()));
        }
        let mut outline = Self::default();
        let mut reader = Reader::from_str(text);
        let mut open: Vec<Range<usize>> = Vec::new();
        let mut external_dtd = false;
        let mut after_text = false;
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| {
                let before = text.bytes().take(reader.error_position() as usize);
                let line = 1 + before.filter(|&byte| byte == b'\n').count();
                Problem::Malformed(format!("{error}, on line {line}"))
            })?;
            let span = start..reader.buffer_position() as usize;
            let is_text = matches!(event, Event::Text(_) | Event::GeneralRef(_));
            let depth = open.len();
            match event {
                Event::Eof => break,
                Event::Decl(_) => {}
                Event::Start(_) | Event::Empty(_) if depth == MAX_DEPTH => {
                    return Err(Problem::TooDeep);
                }
                Event::Start(_) => {
                    outline.level(depth + 1).extend(attributes(text, &span));
                    open.push(span);
                }
                Event::Empty(_) => {
                    outline.level(depth + 1).extend(attributes(text, &span));
                    outline.level(depth).extend((depth > 0).then_some(span));
                }
                Event::End(_) => {
                    let tag = open.pop().expect("the reader matches end tags");
                    outline
                        .level(depth - 1)
                        .extend((depth > 1).then_some(tag.start..span.end));
                    outline.tags.push([tag, span]);
                }
                Event::DocType(_) => {
                    let doctype = &text[span.clone()];
                    // An entity can hold elements, and the checker follows them too.
                    let tags = doctype
                        .split('<')
                        .filter(|rest| !rest.starts_with(['!', '?', '/']));
                    if tags.count() > MAX_DEPTH {
                        return Err(Problem::TooDeep);
                    }
                    external_dtd =
                        matches!(doctype.split_whitespace().nth(2), Some("SYSTEM" | "PUBLIC"));
                    outline.level(depth).push(span);
                }
                _ => match outline.level(depth).last_mut() {
                    Some(last) if is_text && after_text => last.end = span.end,
                    _ => outline.level(depth).push(span),
                },
            }
            after_text = is_text;
        }
        if external_dtd {
            // Any entity may be declared in that file, which is never fetched.
            check(&text.replace('&', "_"))?;
        } else {
            check(text)?;
        }
        outline.tags.sort_by_key(|[start, _]| start.start);
        Ok(outline)
    }

    fn level(&mut self, depth: usize) -> &mut Vec<Range<usize>> {
        self.levels
            .resize(self.levels.len().max(depth + 1), Vec::new());
        &mut self.levels[depth]
    }

    /// Each piece is a node at `depth` with all inside it. None below the deepest.
    pub fn nodes(self, text: &str, depth: usize) -> Option<Parts<'_>> {
        let nodes = self.levels.into_iter().nth(depth)?;
        let spans = nodes.into_iter().map(|node| [node, 0..0]).collect();
        Some(Parts { text, spans })
    }

    /// Each piece is a pair of tags: without it, the element's content takes its place.
    pub fn wrappers(self, text: &str) -> Parts<'_> {
        let spans = self.tags;
        Parts { text, spans }
    }
}

fn check(text: &str) -> Result<(), Problem> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    match roxmltree::Document::parse_with_options(text, options) {
        Ok(_) => Ok(()),
        Err(error) => Err(Problem::Malformed(error.to_string())),
    }
}

/// Each with the blanks before it.
fn attributes(text: &str, tag: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (offset, tag) = (tag.start, &text[tag.clone()]);
    let mut at = tag.find([' ', '\t', '\r', '\n']).unwrap_or(tag.len());
    std::iter::from_fn(move || {
        let start = at;
        let quote = start + tag[start..].find(['"', '\''])?;
        at = quote + 2 + tag[quote + 1..].find(&tag[quote..=quote])?;
        Some(offset + start..offset + at)
    })
}

pub struct Parts<'a> {
    text: &'a str,
    spans: Vec<[Range<usize>; 2]>,
}

impl Pieces for Parts<'_> {
    fn count(&self) -> usize {
        self.spans.len()
    }

    fn render(&self, kept: &Selection) -> Option<String> {
        let mut kept = kept.indices().peekable();
        let dropped = (0..self.count()).filter(|piece| kept.next_if_eq(piece).is_none());
        let mut cuts = Vec::from_iter(dropped.flat_map(|piece| &self.spans[piece]));
        cuts.sort_by_key(|cut| (cut.start, cut.end));
        let (mut text, mut at) = (String::new(), 0);
        for cut in cuts {
            text += &self.text[at..cut.start];
            at = cut.end;
        }
        text += &self.text[at..];
        // A cut can take away the root, or a namespace or an entity that is still used.
        Outline::of(&text).is_ok().then_some(text)
    }
}
