//! The system properties that give a JVM the locale, zone and charset of its plan.

/// From this JDK on, the default charset is UTF-8 whatever the machine has (JEP 400).
pub const ALWAYS_UTF8: u16 = 18;

fn setting<'e>(entries: &'e [String], name: &str) -> Option<&'e str> {
    let start = format!("environment:{name}=");
    entries.iter().rev().find_map(|it| it.strip_prefix(&start))
}

pub fn varies_zone(entries: &[String]) -> bool {
    setting(entries, "zone").is_some()
}

pub fn properties(entries: &[String], feature: u16) -> Vec<(&'static str, String)> {
    let mut properties = Vec::new();
    // The runtime then serves the values call by call.
    if entries
        .iter()
        .any(|it| it == "all:traced" || it == "environment:only")
    {
        return properties;
    }
    if let Some(tag) = setting(entries, "locale") {
        let (language, rest) = tag.split_once('-').unwrap_or((tag, ""));
        let country = rest.split('-').find(|part| part.len() != 4);
        properties.push(("user.language", language.to_owned()));
        properties.push(("user.country", country.unwrap_or_default().to_owned()));
    }
    properties.extend(setting(entries, "zone").map(|zone| ("user.timezone", zone.to_owned())));
    let charset = setting(entries, "charset").filter(|&it| feature < ALWAYS_UTF8 || it == "UTF-8");
    properties.extend(charset.map(|name| ("file.encoding", name.to_owned())));
    properties
}
