//! The locale, zone, charset and date of a run, as `specs/environment` lists them.

use std::str::FromStr;
use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, NaiveDateTime};
use derive_more::Display;
use jriffle_engine::{Atom, Suite, Variation};
use jriffle_model::{ExecutionId, Finding, KindName, Seed};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    Locale,
    Zone,
    Charset,
    Date,
}

/// A date is local, as `2028-02-29T12:00`, or has seconds and a `Z`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Display)]
#[display("{}={value}", aspect.name())]
pub struct Surrounding {
    pub aspect: Aspect,
    pub value: String,
}

pub const NAME: KindName = KindName("environment");
pub const RUNS: usize = 6;

#[derive(Deserialize)]
struct Spec {
    locale: List<Value>,
    zone: List<Value>,
    charset: List<Value>,
    date: List<Day>,
}

#[derive(Deserialize)]
struct List<T> {
    fix: String,
    usual: Option<String>,
    values: Vec<T>,
}

#[derive(Deserialize)]
struct Value {
    value: String,
}

#[derive(Deserialize)]
struct Day {
    years: i32,
    month: Option<u32>,
    days: Vec<u32>,
    weekdays: Option<Vec<u32>>,
    time: String,
}

static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    toml::from_str(include_str!(
        "../../../../specs/environment/surroundings.toml"
    ))
    .unwrap_or_else(|error| panic!("this build embeds a bad specs/environment: {error}"))
});

impl Day {
    fn after(&self, today: NaiveDate) -> Surrounding {
        let month = self.month.unwrap_or(today.month());
        let years = today.year() + self.years..;
        let mut dates = years.flat_map(|year| {
            self.days
                .iter()
                .filter_map(move |&day| NaiveDate::from_ymd_opt(year, month, day))
        });
        let fits = |date: &NaiveDate| {
            self.weekdays
                .as_ref()
                .is_none_or(|days| days.contains(&date.weekday().number_from_monday()))
        };
        Surrounding::on(dates.find(fits).unwrap_or(today), &self.time)
    }
}

impl Aspect {
    pub const ALL: [Self; 4] = [Self::Locale, Self::Zone, Self::Charset, Self::Date];

    pub fn name(self) -> &'static str {
        match self {
            Self::Locale => "locale",
            Self::Zone => "zone",
            Self::Charset => "charset",
            Self::Date => "date",
        }
    }

    fn list(self) -> Option<&'static List<Value>> {
        match self {
            Self::Locale => Some(&SPEC.locale),
            Self::Zone => Some(&SPEC.zone),
            Self::Charset => Some(&SPEC.charset),
            Self::Date => None,
        }
    }

    pub fn fix(self) -> &'static str {
        self.list().map_or(&SPEC.date.fix, |list| &list.fix)
    }

    /// The value that most tests are written under.
    pub fn usual(self) -> Option<Surrounding> {
        Some(self.with(self.list()?.usual.as_ref()?))
    }

    fn with(self, value: &str) -> Surrounding {
        let (aspect, value) = (self, value.to_owned());
        Surrounding { aspect, value }
    }

    fn values(self, today: NaiveDate) -> Vec<Surrounding> {
        match self.list() {
            Some(list) => Vec::from_iter(list.values.iter().map(|it| self.with(&it.value))),
            None => Vec::from_iter(SPEC.date.values.iter().map(|day| day.after(today))),
        }
    }
}

/// One value of each aspect. The dates lie ahead of `today`.
pub fn surroundings_of(seed: Seed, today: NaiveDate) -> Vec<Surrounding> {
    let (place, _) = seed.place();
    let mut random = ChaCha8Rng::seed_from_u64(seed.0.cast_unsigned());
    let choose = |aspect: Aspect| {
        let mut values = aspect.values(today);
        let is_listed = place < SPEC.date.values.len();
        values.swap_remove(if is_listed {
            place % values.len()
        } else {
            random.random_range(0..values.len())
        })
    };
    Aspect::ALL.map(choose).into()
}

impl Surrounding {
    pub fn on(day: NaiveDate, time: &str) -> Self {
        Aspect::Date.with(&format!("{day}T{time}"))
    }

    pub fn day(&self) -> Option<NaiveDate> {
        self.value
            .get(..10)
            .filter(|_| self.aspect == Aspect::Date)?
            .parse()
            .ok()
    }

    /// Such as `locale tr-TR` or `date 2028-02-29`.
    pub fn subject(&self) -> String {
        let value = self.day().map_or(self.value.clone(), |day| day.to_string());
        format!("{} {value}", self.aspect.name())
    }
}

/// The field of a finding that has the settings under which it fails.
const FIELD: &str = "surroundings";

pub fn stored(finding: &Finding) -> Vec<Surrounding> {
    let stored: Vec<String> = finding.details.get(FIELD).unwrap_or_default();
    stored.iter().flat_map(|it| it.parse()).collect()
}

pub fn store(finding: &mut Finding, settings: &[Surrounding]) {
    let texts = Vec::from_iter(settings.iter().map(ToString::to_string));
    finding.details.set(FIELD, texts);
}

/// Those of `atoms` that are well formed.
pub fn among(atoms: &[Atom]) -> Vec<Surrounding> {
    atoms.iter().flat_map(|it| it.to_string().parse()).collect()
}

/// What `id` stands for in `suite`.
pub fn resolved(suite: &Suite, id: ExecutionId) -> Vec<Surrounding> {
    let part = suite.resolved(id.into()).parts.remove(0);
    among(&part.settings.unwrap_or_default())
}

pub fn surrounded(id: ExecutionId, settings: &[Surrounding]) -> Variation {
    Variation::set(id, &Vec::from_iter(settings.iter().map(Atom::from)))
}

impl From<&Surrounding> for Atom {
    fn from(setting: &Surrounding) -> Self {
        Self::setting(setting.aspect.name(), &setting.value)
    }
}

impl FromStr for Surrounding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || {
            format!(
                "`{text}` is not a setting such as locale=tr-TR, zone=Asia/Tokyo, charset=US-ASCII or date=2028-02-29T12:00"
            )
        };
        let (name, value) = text.split_once('=').ok_or_else(wrong)?;
        let aspect = Aspect::ALL
            .into_iter()
            .find(|aspect| aspect.name() == name)
            .ok_or_else(wrong)?;
        let value = if aspect == Aspect::Date && value.len() == 10 {
            format!("{value}T12:00")
        } else {
            value.to_owned()
        };
        let is_plain = value.starts_with(|c: char| c.is_ascii_alphanumeric())
            && value
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_+/:".contains(c));
        let is_time = ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%SZ"]
            .iter()
            .any(|form| NaiveDateTime::parse_from_str(&value, form).is_ok());
        match is_plain && (is_time || aspect != Aspect::Date) {
            true => Ok(Self { aspect, value }),
            false => Err(wrong()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dates_are_the_next_that_fit() {
        let today = NaiveDate::from_ymd_opt(2026, 12, 26).unwrap();
        let dates =
            Vec::from_iter((1..=6).map(|seed| surroundings_of(Seed(seed), today)[3].value.clone()));
        let expected = [
            "2027-03-31T12:00",
            "2027-03-14T00:30",
            "2028-02-29T12:00",
            "2029-12-31T12:00",
            "2027-10-31T00:30",
            "2031-12-15T23:55",
        ];
        assert_eq!(dates, expected);
        for setting in (1..40).flat_map(|seed| surroundings_of(Seed(seed), today)) {
            assert_eq!(setting.to_string().parse(), Ok(setting));
        }
    }

    #[test]
    fn a_bad_setting_is_refused() {
        for text in [
            "locale",
            "locale=",
            "colour=red",
            "date=2027-02-29",
            "date=soon",
            "zone=a,b",
            "charset=-x",
        ] {
            assert!(text.parse::<Surrounding>().is_err(), "{text}");
        }
    }
}
