//! The hidden inputs other than order, as `specs/reads` lists them.

use jriffle_model::EntropyKind;
use serde::Deserialize;
use std::sync::LazyLock;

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
        let file: File = toml::from_str(include_str!("../../specs/reads/sources.toml"))
            .unwrap_or_else(|error| panic!("this build embeds bad sources of reads: {error}"));
        file.source
    });
    &PARSED
}
