//! The properties and variables through which a JVM gets its surroundings.

use jriffle_engine::{Atom, CiMachine, Observation, Properties};

use super::surroundings::{Aspect, Surrounding, among};

/// From this JDK on, the default charset is UTF-8 whatever the machine has (JEP 400).
const ALWAYS_UTF8: u16 = 18;

/// The properties and the environment variables that decide an aspect.
fn levers(aspect: Aspect) -> (&'static [&'static str], &'static [&'static str]) {
    match aspect {
        Aspect::Locale => (
            &["user.language", "user.country", "user.region"],
            &["LC_ALL", "LANG"],
        ),
        Aspect::Zone => (&["user.timezone"], &["TZ"]),
        Aspect::Charset => (
            &["file.encoding", "defaultCharacterEncoding"],
            &["LC_ALL", "LC_CTYPE", "LANG"],
        ),
        Aspect::Date => (&[], &[]),
    }
}

/// What a build chooses for its tests. They may rely on it, so it is not varied.
pub fn pinned(stock: &Observation) -> Vec<Aspect> {
    let given = &stock.given;
    let is_pinned = |aspect: &Aspect| {
        let (properties, variables) = levers(*aspect);
        let is_always_passed = given.passes_own_defaults && *aspect != Aspect::Zone;
        // A zone may be set to the one that the machine has anyway.
        let needs_script = is_always_passed || *aspect == Aspect::Zone;
        let is_set = |name: &&str| {
            (needs_script && given.scripts.contains(name))
                || (!is_always_passed && given.flags.contains(*name))
        };
        let mut jdks = stock.receipts.iter().map(|it| feature(&it.jdk)).peekable();
        properties.iter().any(is_set)
            || properties
                .iter()
                .chain(variables)
                .any(|name| given.settings.contains(*name))
            || (*aspect == Aspect::Charset
                && jdks.peek().is_some()
                && jdks.all(|jdk| jdk >= ALWAYS_UTF8))
    };
    Aspect::ALL.into_iter().filter(is_pinned).collect()
}

/// 1 for JDK 8, which calls itself 1.8.
fn feature(version: &str) -> u16 {
    let digits = version.split(|c: char| !c.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

pub fn properties(settings: &[Atom], jdk: u16) -> Properties {
    let mut properties = Vec::new();
    for Surrounding { aspect, value } in among(settings) {
        match aspect {
            Aspect::Locale => {
                let (language, rest) = value.split_once('-').unwrap_or((&value, ""));
                let country = rest.split('-').find(|part| part.len() != 4);
                properties.push(("user.language", language.to_owned()));
                properties.push(("user.country", country.unwrap_or_default().to_owned()));
            }
            Aspect::Zone => properties.push(("user.timezone", value)),
            Aspect::Charset if jdk < ALWAYS_UTF8 || value == "UTF-8" => {
                properties.push(("file.encoding", value))
            }
            Aspect::Charset | Aspect::Date => {}
        }
    }
    properties
}

pub fn reported(machine: &CiMachine) -> Vec<Atom> {
    let property = |name: &str| {
        machine
            .properties
            .get(name)
            .filter(|it| !it.is_empty())
            .cloned()
    };
    let country = property("user.country").map_or(String::new(), |it| format!("-{it}"));
    let settings = [
        ("locale", property("user.language").map(|it| it + &country)),
        ("zone", property("user.timezone")),
        (
            "charset",
            property("file.encoding").map(|it| it.replace("ANSI_X3.4-1968", "US-ASCII")),
        ),
        ("date", machine.time.clone()),
    ];
    let given = settings
        .into_iter()
        .filter_map(|(name, value)| Some(Atom::setting(name, value?)));
    among(&Vec::from_iter(given))
        .iter()
        .map(Atom::from)
        .collect()
}
