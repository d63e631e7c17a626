//! The system properties that give a JVM its locale, zone, charset and date.

use jriffle_engine::{Aspect, Surrounding, surroundings_of};
use jriffle_model::Seed;

/// From this JDK on, the default charset is UTF-8 whatever the machine has (JEP 400).
pub const ALWAYS_UTF8: u16 = 18;

pub fn properties(
    seed: Seed,
    given: Option<Vec<Surrounding>>,
    is_traced: bool,
    feature: u16,
) -> Vec<(&'static str, String)> {
    let mut settings =
        given.unwrap_or_else(|| surroundings_of(seed, chrono::Utc::now().date_naive()));
    settings
        .retain(|it| it.aspect != Aspect::Charset || feature < ALWAYS_UTF8 || it.value == "UTF-8");
    let list = Vec::from_iter(settings.iter().map(ToString::to_string)).join(",");
    let mut properties = vec![("jriffle.environment", list)];
    for Surrounding { aspect, value } in settings.into_iter().filter(|_| !is_traced) {
        match aspect {
            Aspect::Locale => {
                let (language, rest) = value.split_once('-').unwrap_or((&value, ""));
                let country = rest
                    .split('-')
                    .find(|part| part.len() != 4)
                    .unwrap_or_default();
                properties.extend([
                    ("user.language", language.to_owned()),
                    ("user.country", country.to_owned()),
                ]);
            }
            Aspect::Zone => properties.push(("user.timezone", value)),
            Aspect::Charset => properties.push(("file.encoding", value)),
            Aspect::Date => {}
        }
    }
    properties
}
