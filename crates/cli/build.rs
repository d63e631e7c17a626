//! Compiles the demo program, so that `jriffle demo` needs only a JRE.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const SOURCE: &str = "examples/demo/QueryStringTest.java";

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    println!("cargo::rerun-if-env-changed=JRIFFLE_LINT");

    let javac = env::var_os("JAVA_HOME")
        .map(|home| PathBuf::from(home).join(format!("bin/javac{}", env::consts::EXE_SUFFIX)))
        .filter(|javac| javac.is_file())
        .unwrap_or_else(|| "javac".into());
    let mut command = Command::new(&javac);
    // Not --release, which JDK 8's javac lacks.
    command.args(["-source", "8", "-target", "8", "-encoding", "UTF-8"]);
    if env::var_os("JRIFFLE_LINT").is_some_and(|lint| lint == "1") {
        command.args(["-Xlint:all,-options", "-Werror"]);
    }
    command
        .arg("-d")
        .arg(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    match command.arg(SOURCE).output() {
        Ok(output) if output.status.success() => {}
        Ok(output) => panic!("javac failed:\n{}", String::from_utf8_lossy(&output.stderr)),
        Err(error) => println!(
            "cargo::error=cannot start {}: {error}; install a JDK, or set JAVA_HOME to one",
            javac.display()
        ),
    }
}
