//! The plan that goes into the JVMs of one run, and the logs that come out.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::scratch::Scratch;

/// Follows each item of a list, in the plan and in the log.
pub const ITEM_END: char = '\u{1f}';
const PLAN: &str = "plan";
/// A JVM deletes it when it cannot write its log, which works on a full disk too.
const INTACT: &str = "intact";

/// `KIND:ATOM`, with a space for whatever would end the atom early.
pub fn entry(kind: &str, atom: impl std::fmt::Display) -> String {
    format!("{kind}:{atom}").replace(['\t', '\n', '\r'], " ")
}

pub fn plan_file(folder: &Path) -> PathBuf {
    folder.join(PLAN)
}

pub struct Exchange {
    pub folder: Scratch,
}

impl Exchange {
    pub fn new(entries: &[String]) -> Result<Self, Error> {
        let folder = Scratch::new()?;
        let intact = folder.write(INTACT, "")?;
        folder.write(PLAN, entries.join("\n") + "\n")?;
        let exchange = Self { folder };
        fs::create_dir(exchange.logs()).map_err(Error::TemporaryFolder)?;
        exchange.add("log", [exchange.logs().display()])?;
        exchange.add("intact", [intact.display()])?;
        Ok(exchange)
    }

    pub fn plan_file(&self) -> PathBuf {
        plan_file(self.folder.path())
    }

    /// It holds one file for each JVM.
    pub fn logs(&self) -> PathBuf {
        self.folder.path().join("logs")
    }

    /// Adds a setting for the harness once for each value.
    pub fn add(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl std::fmt::Display>,
    ) -> Result<(), Error> {
        let line = |value| entry("all", format_args!("{name}={value}")) + "\n";
        let lines = String::from_iter(values.into_iter().map(line));
        let file = File::options().append(true).open(self.plan_file());
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(Error::TemporaryFolder)
    }

    /// Fails if the disk filled up during the run, which would pass for a test that ended its JVM.
    pub fn check_intact(&self) -> Result<(), Error> {
        if !self.folder.path().join(INTACT).exists() {
            return Err(Error::TemporaryFolder(io::ErrorKind::StorageFull.into()));
        }
        self.folder.write(INTACT, [0; 1 << 14]).map(drop)
    }

    /// Visits the lines of each log, oldest log first, and says whether there was one. A line that a crash cut short is left out.
    pub fn read_logs(&self, mut visit: impl FnMut(LogLine)) -> Result<bool, Error> {
        let mut read = || -> io::Result<bool> {
            let count = fs::read_dir(self.logs())?.count();
            let mut line = Vec::new();
            for number in 1..=count {
                let mut log = BufReader::new(File::open(self.logs().join(number.to_string()))?);
                while log.read_until(b'\n', &mut line)? > 0 {
                    if let Some(whole) = line.strip_suffix(b"\n") {
                        visit(LogLine(&String::from_utf8_lossy(whole)));
                    }
                    line.clear();
                }
            }
            Ok(count > 0)
        };
        read().map_err(|cause| Error::Read {
            path: self.logs(),
            cause,
        })
    }
}

/// One line of a log, without its end. A field that is left out is empty.
#[derive(Clone, Copy)]
pub struct LogLine<'a>(pub &'a str);

impl<'a> LogLine<'a> {
    pub const KIND: usize = 0;
    pub const DURING: usize = 1;
    pub const ATOM: usize = 2;
    pub const STACK: usize = 3;
    pub const SUBJECT: usize = 4;
    pub const STOCK: usize = 5;
    pub const VARIED: usize = 6;
    /// The first of any number.
    pub const EXTRA: usize = 7;

    pub fn field(self, index: usize) -> &'a str {
        self.0.split('\t').nth(index).unwrap_or_default()
    }

    pub fn list(self, index: usize) -> Vec<String> {
        Vec::from_iter(self.field(index).split_terminator(ITEM_END).map(Into::into))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_read_in_their_order_and_a_cut_line_is_left_out() {
        let exchange = Exchange::new(&[]).unwrap();
        assert!(!exchange.read_logs(|_| {}).unwrap());
        for number in 1..=10 {
            let text = format!("k\t{number}\ta\tx\u{1f}\u{1f}\nk\tcut");
            fs::write(exchange.logs().join(number.to_string()), text).unwrap();
        }
        let mut seen = Vec::new();
        let visit = |line: LogLine| {
            assert_eq!(line.list(LogLine::STACK), ["x", ""]);
            assert_eq!(line.field(LogLine::EXTRA), "");
            seen.push(line.field(LogLine::DURING).parse::<u8>().unwrap());
        };
        assert!(exchange.read_logs(visit).unwrap());
        assert_eq!(seen, Vec::from_iter(1..=10));
    }
}
