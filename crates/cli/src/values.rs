//! Values that a flag and a key of jriffle.toml both take, checked in one place.

use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use itertools::Itertools;
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, KindName, ParseError, Seed, Shard};
use jriffle_report::MAX_RUNS;

const MAX_BUDGET: usize = 100_000;
const MAX_JOBS: usize = 1024;
const MAX_SECONDS: f64 = 30.0 * 24.0 * 3600.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SeedChoice {
    Fixed(Seed),
    Random,
}

impl SeedChoice {
    pub fn draw(self) -> Seed {
        match self {
            Self::Fixed(seed) => seed,
            // 32 bits keep the IDs short.
            Self::Random => Seed((RandomState::new().hash_one(()) >> 32).cast_signed()),
        }
    }
}

impl FromStr for SeedChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "random" => Ok(Self::Random),
            _ => parsed(text)
                .map(Self::Fixed)
                .map_err(|problem| format!("{problem}, or `random`")),
        }
    }
}

/// Such as `90s`, `10m` or `1h30m`. A bare number is in seconds.
pub struct TimeLimit(pub Duration);

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let given = seconds(text).or_else(|_| humantime::parse_duration(text));
        let fits = |it: &Duration| !it.is_zero() && it.as_secs_f64() <= MAX_SECONDS;
        let wrong = || "it must be a duration such as 90s, 10m or 1h30m, up to 30 days".to_owned();
        given.ok().filter(fits).map(Self).ok_or_else(wrong)
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ValueEnum::from_str(text, false)
    }
}

pub fn not_empty(text: &str) -> Result<(), String> {
    match text {
        "" => Err("it is empty".to_owned()),
        _ => Ok(()),
    }
}

pub fn port(text: &str) -> Result<usize, String> {
    up_to(u16::MAX.into(), text)
}

/// In the order of the registry.
pub fn kinds(list: &str) -> Result<Vec<KindName>, String> {
    let asked = Vec::from_iter(list.split(',').map(str::trim));
    let mut known = KINDS.iter().map(|it| it.name);
    if let Some(name) = asked
        .iter()
        .find(|it| **it != "all" && KINDS.named(it).is_none())
    {
        let names = known.join(", ");
        return Err(format!("`{name}` is not a kind; use {names} or all"));
    }
    Ok(known
        .filter(|it| asked.contains(&it.0) || asked.contains(&"all"))
        .collect())
}

pub fn id(text: &str) -> Result<ExecutionId, ParseError> {
    KINDS.id(text)
}

pub fn runs(text: &str) -> Result<usize, String> {
    up_to(MAX_RUNS, text)
}

pub fn budget(text: &str) -> Result<usize, String> {
    up_to(MAX_BUDGET, text)
}

pub fn confidence(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    let number = number.filter(|number| (0.0..=1.0).contains(number));
    number.ok_or_else(|| "it must be a number from 0 to 1".to_owned())
}

pub fn top(text: &str) -> Result<usize, String> {
    text.parse()
        .map_err(|_| "it must be a whole number, 0 or more".to_owned())
}

pub fn jobs(text: &str) -> Result<usize, String> {
    up_to(MAX_JOBS, text)
}

fn up_to(limit: usize, text: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|n| (1..=limit).contains(n));
    number.ok_or_else(|| format!("`{text}` is not a whole number from 1 to {limit}"))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|s| (0.001..=MAX_SECONDS).contains(s));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a number of seconds from 0.001 to {MAX_SECONDS}"))
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let shard: Shard = parsed(text)?;
    if shard.count > MAX_RUNS {
        return Err(format!("there can be at most {MAX_RUNS} shards"));
    }
    Ok(shard)
}

pub fn parsed<T: FromStr<Err: ToString>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

/// Splits each list at its commas, except those in the `[...]` of a test's name.
pub fn split(lists: &[String]) -> Vec<String> {
    let items = lists.iter().flat_map(|list| {
        let (mut depth, mut row_end) = (0_usize, 0);
        let commas = list.char_indices().filter(move |&(at, c)| {
            match c {
                _ if at < row_end => return false,
                '[' => match row_length(&list[at..]).filter(|_| depth == 0) {
                    Some(length) => row_end = at + length,
                    None => depth += 1,
                },
                ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0
        });
        let mut start = 0;
        let ends = commas.map(|(at, _)| at).chain([list.len()]);
        ends.map(move |end| &list[std::mem::replace(&mut start, end + 1)..end])
    });
    let items = items.map(str::trim).filter(|item| !item.is_empty());
    items.map(str::to_owned).collect()
}

/// The length of the `["..."]` that `text` starts with. A row may hold `"]` too, so it ends
/// at the last one, or at one that a comma and another test's row follow.
fn row_length(text: &str) -> Option<usize> {
    let row = text.strip_prefix("[\"")?;
    let mut rests = row
        .match_indices("\"]")
        .map(|(at, end)| &row[at + end.len()..]);
    let is_next_name = |name: &str| {
        name.trim_start().starts_with(',')
            && !name.contains("\"]")
            && name.ends_with(|c: char| c.is_alphanumeric() || "_$*".contains(c))
    };
    let rest = rests.find(|rest| {
        !rest.contains("\"]")
            || rest
                .split_once("[\"")
                .is_some_and(|(name, _)| is_next_name(name))
    })?;
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_in_an_invocation_do_not_split() {
        let items = super::split(&["A#b[1, [2,3]], C,".into(), "D".into()]);
        assert_eq!(items, ["A#b[1, [2,3]]", "C", "D"]);
    }

    #[test]
    fn a_row_is_never_split() {
        for row in [
            "a, b",
            "], x",
            "[",
            r#"["a"], ["b"]"#,
            r#"x"], y"#,
            " #é\"",
            "",
        ] {
            let name = format!("A#b[\"{row}\"]");
            let items = super::split(&[format!("{name},C, {name},D")]);
            assert_eq!(items, [&name, "C", &name, "D"]);
        }
    }
}
