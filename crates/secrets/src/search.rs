//! Finds the known secrets in a text.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::decoded::Decoded;
use super::names::{in_urls, is_own_name, looks_drawn};

/// Anything shorter would match too much else.
const SHORTEST: usize = 4;
const LONGEST_WORD: usize = 11;
const CUTS: [&str; 2] = ["...", "…"];
/// The passwords of examples and of throwaway databases.
const DUMMIES: &str = "1234 12345 123456 admin changeit changeme default demo dummy empty example fake guest \
    local localhost mariadb mock mongo mysql none null oracle pass passwd password postgres public redis root sample \
    secret string system test testing token unused user username value";

/// Where a text counts as a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// After a secret's name. Anywhere else it is an everyday word, and a mask would only give it away.
    Named,
    /// Not within a longer word or number.
    Word,
    Anywhere,
}

#[derive(Default)]
pub struct Search {
    forms: Vec<(Vec<u8>, Reach)>,
    automaton: Option<AhoCorasick>,
}

impl Search {
    /// `everyday` are the words that the project's files are named with.
    pub fn new(values: &BTreeSet<String>, everyday: &HashSet<String>) -> Self {
        let mut forms = BTreeSet::new();
        for value in values {
            // Output is masked by lines.
            let lines = value
                .lines()
                .map(str::trim)
                .filter(|line| looks_drawn(line));
            let decoded = Decoded::of(value).and_then(|it| String::from_utf8(it.bytes).ok());
            let spellings = [value.clone(), value.replace(' ', "+")].into_iter();
            for text in spellings.chain(decoded).chain(lines.map(str::to_owned)) {
                let reach = reach(&text, everyday);
                if reach == Reach::Anywhere {
                    forms.extend(in_base64(&text).map(|form| (form, reach)));
                }
                forms.extend((!text.is_empty()).then(|| (text.into_bytes(), reach)));
            }
        }
        let forms = Vec::from_iter(forms);
        let automaton = AhoCorasick::new(forms.iter().map(|(form, _)| form));
        Self {
            automaton: Some(automaton.expect("the secrets of small files fit")),
            forms,
        }
    }

    /// The parts of `text` to mask. They may overlap.
    pub fn known_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.forms.is_empty() {
            return Vec::new();
        }
        let mut found = self.in_bytes(text.as_bytes());
        if let Some(decoded) = Decoded::of(text) {
            let more = self.in_bytes(&decoded.bytes).into_iter();
            found.extend(more.map(|range| decoded.in_text(range)));
        }
        found
    }

    /// Also the passwords of URLs that no setting has, as one that a test puts together.
    pub fn any_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.known_in(text);
        found.extend(in_urls(text).into_iter().map(|it| it.value));
        found
    }

    fn in_bytes(&self, text: &[u8]) -> Vec<Range<usize>> {
        let matches = self
            .automaton
            .iter()
            .flat_map(|it| it.find_overlapping_iter(text));
        let whole = matches.filter(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let (form, reach) = &self.forms[found.pattern().as_usize()];
            let goes_on = |next: &u8| match form[0].is_ascii_digit() {
                true => next.is_ascii_digit(),
                false => next.is_ascii_alphabetic(),
            };
            let ends = !after.first().is_some_and(goes_on);
            match reach {
                Reach::Anywhere => true,
                Reach::Word => ends && !before.last().is_some_and(goes_on),
                Reach::Named => ends && ends_in_a_name(before),
            }
        });
        let mut found = Vec::from_iter(whole.map(|found| found.range()));
        found.extend(self.cut_short(text));
        found
    }

    /// The agent and the assertion libraries cut a long text at either end, and may do so within a secret.
    fn cut_short(&self, text: &[u8]) -> Vec<Range<usize>> {
        let cuts = CUTS
            .iter()
            .flat_map(|cut| memchr::memmem::find_iter(text, cut).map(|at| at..at + cut.len()));
        let (cuts, mut found) = (Vec::from_iter(cuts), Vec::new());
        let long = self
            .forms
            .iter()
            .filter(|(_, reach)| *reach != Reach::Named);
        for (at, cut) in cuts.iter().enumerate() {
            let (before, after) = (&text[..cut.start], &text[cut.end..]);
            let between = cuts
                .get(at + 1)
                .and_then(|next| text.get(cut.end..next.start));
            for (form, _) in long.clone() {
                let mut lengths = (SHORTEST..form.len()).rev();
                let start = lengths.clone().find(|&n| before.ends_with(&form[..n]));
                found.extend(start.map(|length| cut.start - length..cut.end));
                let end = lengths.find(|&n| after.starts_with(&form[form.len() - n..]));
                found.extend(end.map(|length| cut.start..cut.end + length));
                let is_part = |part: &&[u8]| {
                    part.len() >= SHORTEST && memchr::memmem::find(form, part).is_some()
                };
                found.extend(
                    between
                        .filter(is_part)
                        .map(|it| cut.end..cut.end + it.len()),
                );
            }
        }
        found
    }
}

fn reach(value: &str, everyday: &HashSet<String>) -> Reach {
    let lower = value.to_lowercase();
    let is_plain = value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric);
    if value.len() < SHORTEST
        || !value.contains(char::is_alphanumeric)
        || everyday.contains(&lower)
        || DUMMIES.split(' ').any(|dummy| dummy == lower)
    {
        Reach::Named
    } else if is_plain && value.len() <= LONGEST_WORD {
        Reach::Word
    } else {
        Reach::Anywhere
    }
}

/// As in `password=` and `"password": "`.
fn ends_in_a_name(text: &[u8]) -> bool {
    const LONGEST_NAME: usize = 40;
    if !text.last().is_some_and(|last| b"=: \"'".contains(last)) {
        return false;
    }
    let end = String::from_utf8_lossy(&text[text.len().saturating_sub(LONGEST_NAME)..]);
    let blank = [' ', '"', '\''];
    end.trim_end_matches(blank)
        .strip_suffix(['=', ':'])
        .is_some_and(|rest| {
            let is_apart = |c: char| !c.is_alphanumeric() && !"._-".contains(c);
            let mut words = rest.trim_end_matches(blank).rsplit(is_apart);
            words.next().is_some_and(is_own_name)
        })
}

/// What `value` becomes within a longer text in Base64, as in HTTP's basic scheme. That depends on where it starts.
fn in_base64(value: &str) -> impl Iterator<Item = Vec<u8>> {
    const SHORTEST_CODE: usize = 8;
    (0..3).filter_map(|skipped| {
        let rest = value.as_bytes().get(skipped..)?;
        let code = BASE64_STANDARD_NO_PAD.encode(&rest[..rest.len() / 3 * 3]);
        (code.len() >= SHORTEST_CODE).then(|| code.into_bytes())
    })
}

pub fn is_distinctive(value: &str) -> bool {
    reach(value, &HashSet::new()) == Reach::Anywhere
}
