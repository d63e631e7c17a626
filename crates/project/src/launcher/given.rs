//! What a build chooses for its test JVMs.

use std::env;
use std::sync::Arc;

use jriffle_engine::Given;
use jriffle_jvm::invocation::OPTION_VARIABLES;

use super::fork::Fork;
use crate::build::{Build, Tool, scripts};

pub fn of(forks: &[Arc<Fork>], build: &Build) -> Given {
    let users = String::from_iter(OPTION_VARIABLES.iter().flat_map(env::var));
    let mut given = Given {
        scripts: scripts::under(&build.root()).into(),
        passes_own_defaults: build.tool == Tool::Gradle,
        ..Given::default()
    };
    for launch in forks.iter().flat_map(|fork| &fork.launch) {
        let flags = launch
            .arguments
            .iter()
            .filter(|flag| !users.contains(*flag));
        let flags =
            flags.filter_map(|flag| Some(flag.strip_prefix("-D")?.split_once('=')?.0.to_owned()));
        given.flags.extend(flags);
        let changed = (launch.environment.iter())
            .filter(|(name, value)| env::var(name).as_ref() != Ok(value));
        for (name, _) in changed.chain(&launch.properties) {
            given.settings.insert(name.clone());
        }
    }
    given
}
