//! The folder through which the runtime is told which choices to make and which reads to serve, and logs both.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};

use jriffle_engine::{
    Choice, ChoiceLog, DelayLog, Read, ReadParser, StateUse, Variation, parse_choices, parse_state,
};
use jriffle_instrumenter::entropy_sources;
use jriffle_model::Mode;

use crate::error::Error;
use crate::scratch::Scratch;

const CHOICES: &str = "choices";
const DELAYS: &str = "delays";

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
        flags.extend(variation.hollow.then(|| "-Djriffle.hollow=true".to_owned()));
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
        if variation.id.is_some_and(|id| id.mode == Mode::Timing) {
            flags.push(format!(
                "-Djriffle.delays={}",
                folder.path().join(DELAYS).display()
            ));
        }
        if let Some(delays) = &variation.delays {
            let lines = delays.iter().map(|planned| match &planned.during {
                Some(test) => format!("{test}\t{}\n", planned.delay),
                None => format!("{}\n", planned.delay),
            });
            let file = folder.write("late", String::from_iter(lines))?;
            flags.push(format!("-Djriffle.late=@{}", file.display()));
        }
        if let Some(reads) = &variation.reads {
            folder.write("sources", sources())?;
            folder.write("serve", served(reads))?;
            flags.push(format!("-Djriffle.entropy={}", folder.path().display()));
        }
        if let Some(tracking) = &variation.tracking {
            let files = variation
                .hidden
                .iter()
                .map(|file| format!("file\t{file}\n"));
            let undo = tracking
                .undo
                .iter()
                .map(|undo| format!("undo\t{}\t{}\n", undo.scope, undo.state));
            let libraries = tracking.libraries.then(|| "libraries\n".to_owned());
            folder.write(
                "track",
                String::from_iter(files.chain(undo).chain(libraries)),
            )?;
            flags.push(format!("-Djriffle.state={}", folder.path().display()));
        }
        Ok(Self { folder, flags })
    }

    fn log(&self, name: &str) -> String {
        let bytes = fs::read(self.folder.path().join(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn choices(&self) -> ChoiceLog {
        parse_choices(&self.log(CHOICES))
    }

    pub fn delays(&self) -> DelayLog {
        DelayLog::parse(&self.log(DELAYS))
    }

    pub fn state(&self) -> Vec<StateUse> {
        parse_state(&self.log("state"))
    }

    /// The reads, and where each repeat of the steps begins among them. None if the JVM did not get as far as its main class.
    pub fn reads(&self) -> Option<(Vec<Read>, Vec<usize>)> {
        let mut record = BufReader::new(File::open(self.folder.path().join("record")).ok()?);
        let (mut parser, mut line) = (ReadParser::default(), Vec::new());
        let (mut reads, mut repeats) = (Vec::new(), Vec::new());
        while record
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            repeats.extend((line == b"\n").then_some(reads.len()));
            reads.extend(parser.parse(&String::from_utf8_lossy(&line)));
            line.clear();
        }
        Some((reads, repeats))
    }
}

/// As the runtime's `Served` takes them: each place once, with the values of its reads in their order.
fn served(reads: &[Read]) -> String {
    let mut places = BTreeMap::<_, BTreeMap<_, _>>::new();
    for read in reads.iter().filter(|read| !read.is_masked()) {
        places
            .entry(&read.place)
            .or_default()
            .insert(read.number, &read.value);
    }
    let mut text = String::new();
    for (place, values) in places {
        let _ = writeln!(text, "{}\t{}", place.place_text(), values.len());
        for (number, value) in values {
            let _ = writeln!(text, "{number}\t{value}");
        }
    }
    text
}

fn sources() -> String {
    let mut lines = String::new();
    for source in entropy_sources().iter().filter(|source| !source.implicit) {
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
