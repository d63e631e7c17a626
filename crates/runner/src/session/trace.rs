//! The folder through which the runtime is told which choices to make and which reads to serve, and logs both.

use std::fs;

use jriffle_engine::{Choice, ChoiceLog, Read, Variation, parse_choices};
use jriffle_instrumenter::entropy_sources;

use crate::error::Error;
use crate::scratch::Scratch;

const CHOICES: &str = "choices";

pub struct Trace {
    folder: Scratch,
    /// For the JVM: all of the variation but its ID.
    pub flags: Vec<String>,
}

impl Trace {
    pub fn new(variation: &Variation) -> Result<Self, Error> {
        let folder = Scratch::new()?;
        let mut flags = Vec::from_iter(
            variation
                .control
                .then(|| "-Djriffle.control=true".to_owned()),
        );
        if variation.traced {
            flags.push(format!(
                "-Djriffle.record={}",
                folder.path().join(CHOICES).display()
            ));
        }
        if let Some(only) = &variation.only {
            // In a file, which is long enough, and is UTF-8 in any locale.
            let entries = Vec::from_iter(only.choices.iter().map(Choice::to_string));
            let file = folder.write("only", entries.join(";"))?;
            flags.push(format!("-Djriffle.only=@{}", file.display()));
            flags.push(format!("-Djriffle.others={}", only.others));
        }
        if let Some(reads) = &variation.reads {
            folder.write("sources", sources())?;
            folder.write("serve", String::from_iter(reads.iter().map(Read::line)))?;
            flags.push(format!("-Djriffle.entropy={}", folder.path().display()));
        }
        Ok(Self { folder, flags })
    }

    fn text(&self, name: &str) -> Option<String> {
        let bytes = fs::read(self.folder.path().join(name)).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn choices(&self) -> ChoiceLog {
        parse_choices(&self.text(CHOICES).unwrap_or_default())
    }

    /// None if the JVM did not get as far as its main class.
    pub fn reads(&self) -> Option<Vec<Read>> {
        let text = self.text("record")?;
        Some(text.split_inclusive('\n').filter_map(Read::parse).collect())
    }
}

fn sources() -> String {
    let mut lines = String::new();
    for source in entropy_sources() {
        for class in &source.classes {
            // A stack frame has no descriptor.
            let names = source
                .methods
                .iter()
                .filter_map(|method| method.split('(').next());
            lines.extend(names.map(|name| format!("{}\t{class}\t{name}\n", source.kind.name())));
        }
    }
    lines
}
