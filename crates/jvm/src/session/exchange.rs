//! The plan that goes into the JVMs of one run, and the logs that come out.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use jriffle_engine::{Entry, Observation, ReadParser};

use crate::Error;
use crate::plan::{HARNESS, READ, entry};
use crate::scratch::Scratch;

const PLAN: &str = "plan";
/// A JVM deletes it when it cannot write its log, which works on a full disk too.
const INTACT: &str = "intact";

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
        let line = |value| entry(HARNESS, format_args!("{name}={value}")) + "\n";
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

    /// Adds what the kinds have logged to `seen`, oldest log first, and says whether there was one.
    /// A line that a crash cut short is left out.
    pub fn observe(&self, seen: &mut Observation) -> Result<bool, Error> {
        let mut reads = ReadParser::default();
        let mut visit = |line: &str| match line.split_once('\t') {
            Some((READ, "")) => seen.repeats.push(seen.reads.len()),
            Some((READ, read)) => seen.reads.extend(reads.parse(read)),
            Some(("event", _)) => {}
            _ => seen.log.extend(Entry::parse(line)),
        };
        let mut read = || -> io::Result<bool> {
            let count = fs::read_dir(self.logs())?.count();
            let mut line = Vec::new();
            for number in 1..=count {
                let mut log = BufReader::new(File::open(self.logs().join(number.to_string()))?);
                while log.read_until(b'\n', &mut line)? > 0 {
                    if let Some(whole) = line.strip_suffix(b"\n") {
                        visit(&String::from_utf8_lossy(whole));
                    }
                    line.clear();
                }
            }
            Ok(count > 0)
        };
        read().map_err(Error::reading(&self.logs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_read_in_their_order_and_a_cut_line_is_left_out() {
        let exchange = Exchange::new(&[]).unwrap();
        let mut seen = Observation::default();
        assert!(!exchange.observe(&mut seen).unwrap());
        for number in 1..=10 {
            let text = format!("k\t{number}\ta\tx\u{1f}\u{1f}\nk\t11\tcut");
            fs::write(exchange.logs().join(number.to_string()), text).unwrap();
        }
        assert!(exchange.observe(&mut seen).unwrap());
        assert!(seen.log.iter().all(|it| it.stack == ["x", ""]));
        let order = seen
            .log
            .iter()
            .map(|it| it.atom.during.parse::<u8>().unwrap());
        assert_eq!(Vec::from_iter(order), Vec::from_iter(1..=10));
    }
}
