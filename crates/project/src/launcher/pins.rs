//! The surroundings that a build chooses for its tests. Those tests may rely on them, so they are not varied.

use std::env;
use std::sync::Arc;

use jriffle_engine::Aspect;
use jriffle_jvm::invocation::OPTION_VARIABLES;
use jriffle_jvm::invocation::surroundings::ALWAYS_UTF8;

use super::fork::Fork;
use crate::build::{Build, Tool, scripts};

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

pub fn of(forks: &[Arc<Fork>], build: &Build) -> Vec<Aspect> {
    let scripts = scripts::under(&build.root());
    let users = String::from_iter(OPTION_VARIABLES.iter().flat_map(env::var));
    let is_pinned = |aspect: &Aspect| {
        let (properties, variables) = levers(*aspect);
        // Gradle passes its own locale and charset to every test JVM, and a zone may be set to the one that the machine has anyway.
        let is_always_passed = build.tool == Tool::Gradle && *aspect != Aspect::Zone;
        let is_in_scripts = (is_always_passed || *aspect == Aspect::Zone)
            && properties.iter().any(|name| scripts.contains(name));
        let is_own_flag = |flag: &String| {
            !users.contains(flag)
                && properties
                    .iter()
                    .any(|name| flag.starts_with(&format!("-D{name}=")))
        };
        let is_in_launch = forks.iter().flat_map(|fork| &fork.launch).any(|launch| {
            (!is_always_passed && launch.arguments.iter().any(is_own_flag))
                || properties
                    .iter()
                    .any(|name| launch.properties.contains_key(*name))
                || variables.iter().any(|name| {
                    launch
                        .environment
                        .get(*name)
                        .is_some_and(|value| env::var(name).as_ref() != Ok(value))
                })
        });
        is_in_scripts
            || is_in_launch
            || (*aspect == Aspect::Charset
                && forks.iter().all(|fork| feature(&fork.jdk) >= ALWAYS_UTF8))
    };
    Aspect::ALL.into_iter().filter(is_pinned).collect()
}

/// 1 for JDK 8, which calls itself 1.8.
fn feature(version: &str) -> u16 {
    let digits = version.split(|c: char| !c.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(0)
}
