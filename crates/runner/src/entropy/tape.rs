//! The folder through which one JVM is served reads, and records them.

use std::fs;

use jriffle_instrumenter::entropy_sources;
use tempfile::TempDir;

use super::read::Read;
use crate::Error;
use crate::session::temporary_folder;

pub struct Tape {
    folder: TempDir,
}

impl Tape {
    /// A later read replaces an earlier one of the same key.
    pub fn new<'a>(serve: impl IntoIterator<Item = &'a Read>) -> Result<Self, Error> {
        let mut sources = String::new();
        for source in entropy_sources() {
            for class in &source.classes {
                // A stack frame has no descriptor.
                let names = source
                    .methods
                    .iter()
                    .filter_map(|method| method.split('(').next());
                sources
                    .extend(names.map(|name| format!("{}\t{class}\t{name}\n", source.kind.name())));
            }
        }
        let folder = temporary_folder()?;
        for (name, text) in [
            ("sources", sources),
            ("serve", serve.into_iter().map(Read::line).collect()),
        ] {
            let path = folder.path().join(name);
            fs::write(&path, text).map_err(|cause| Error::Write { path, cause })?;
        }
        Ok(Self { folder })
    }

    pub fn flag(&self) -> String {
        format!("-Djriffle.entropy={}", self.folder.path().display())
    }

    /// None if the JVM did not get as far as its main class.
    pub fn recorded(&self) -> Option<Vec<Read>> {
        let bytes = fs::read(self.folder.path().join("record")).ok()?;
        Some(
            String::from_utf8_lossy(&bytes)
                .split_inclusive('\n')
                .filter_map(Read::parse)
                .collect(),
        )
    }
}
