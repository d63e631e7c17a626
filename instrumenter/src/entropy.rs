//! The hidden inputs other than order, as `specs/entropy` lists them.

use crate::{Catalogue, Error, Options, Runtime, Summary, embedded, instrument_with, wall_clock};
pub use jriffle_model::EntropyKind;
use serde::Deserialize;
use std::path::Path;
use std::sync::LazyLock;

const SOURCES: &str = "specs/entropy/sources.toml";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntropySource {
    pub kind: EntropyKind,
    /// It reads a default on its caller's behalf, and such a read is not recorded.
    #[serde(default)]
    pub implicit: bool,
    /// Binary names, such as `java.util.Date`.
    pub classes: Vec<String>,
    /// A name, a name with the start of its descriptor, or a prefix and `*`.
    pub methods: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    source: Vec<EntropySource>,
}

pub fn entropy_sources() -> &'static [EntropySource] {
    static PARSED: LazyLock<Vec<EntropySource>> = LazyLock::new(|| {
        let (_, text) = embedded::ENTROPY
            .iter()
            .find(|(name, _)| *name == SOURCES)
            .expect("the sources are embedded");
        let file: File = toml::from_str(text)
            .unwrap_or_else(|error| panic!("this build embeds a bad {SOURCES}: {error}"));
        file.source
    });
    &PARSED
}

/// As [`crate::instrument`], with hooks that record and serve the reads of those sources, that shift the clock, and that make threads late.
pub fn instrument_for_entropy(
    library: &Path,
    out: &Path,
    options: &Options,
) -> Result<Summary, Error> {
    let hooks = embedded::ENTROPY
        .iter()
        .filter(|(name, _)| *name != SOURCES);
    let mut specs: Vec<_> = embedded::SPECS.iter().chain(hooks).copied().collect();
    let clock = wall_clock::rules(library, &Catalogue::parse(&specs)?)?;
    specs.push(("the rules for the wall clock", &clock));
    instrument_with(
        &Catalogue::parse(&specs)?,
        &Runtime::embedded(),
        library,
        out,
        options,
    )
}
