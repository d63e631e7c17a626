//! Runs a build tool for an answer, and not for its tests.

use std::ffi::OsString;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use jriffle_jvm::scratch::Scratch;
use jriffle_process::Tree;

use crate::error::Error;

const TIME_TO_ANSWER: Duration = Duration::from_secs(600);
const MAVEN_OPTIONS: &str = "MAVEN_OPTS";

/// What `command` printed with these further arguments, however it ended.
pub fn ask(mut command: Command, question: Vec<OsString>) -> Result<String, Error> {
    let scratch = Scratch::new()?;
    let output = scratch.path().join("output");
    let file = File::create(&output).map_err(jriffle_jvm::Error::TemporaryFolder)?;
    // An answer is nearly all start-up. The user's own options come later, and so win.
    let mut options = OsString::from("-XX:TieredStopAtLevel=1 ");
    options.extend(std::env::var_os(MAVEN_OPTIONS));
    command
        .env(MAVEN_OPTIONS, options)
        .args(question)
        .stdin(Stdio::null())
        .stdout(file)
        .stderr(Stdio::null());
    let mut tree = Tree::start(command)?;
    let ended = tree.wait(TIME_TO_ANSWER);
    tree.end();
    ended?;
    let printed = fs::read(output).map_err(jriffle_jvm::Error::TemporaryFolder)?;
    Ok(String::from_utf8_lossy(&printed).into_owned())
}
