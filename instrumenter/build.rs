//! Compiles the Java runtime and the test agent, and embeds them and the catalogue.

use std::env;
use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let manifest =
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("CARGO_MANIFEST_DIR is not set")?);
    let root = manifest
        .parent()
        .ok_or("the crate is outside its workspace")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for input in [
        "agent-java/src",
        "agent-java/stubs",
        "runtime-java/src",
        "runtime-java/stubs",
        "specs",
        "instrumenter/src",
        "crates/classlib/src",
    ] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-env-changed=JAVA_HOME");
    println!("cargo::rerun-if-env-changed=JRIFFLE_LINT");

    let runtime_out = out.join("classes");
    let runtime = compile(&root.join("runtime-java"), &runtime_out, &runtime_out)?;
    let agent = compile(&root.join("agent-java"), &out.join("agent"), &runtime_out)?;
    let mut rules = Vec::new();
    let specs = files(&root.join("specs"), "toml")?;
    for spec in &specs {
        // The other files are embedded where they are used.
        let is_rule =
            |line: &str| ["[[api.rule]]", "[[support.rule]]", "[[table]]"].contains(&line.trim());
        if fs::read_to_string(&spec.1)?.lines().any(is_rule) {
            rules.push(spec);
        }
    }
    let (frameworks, of_jdk): (Vec<_>, Vec<_>) = rules
        .into_iter()
        .partition(|(name, _)| name.starts_with("frameworks/"));
    let mut source = String::new();
    for (constant, classes) in [("RUNTIME", &runtime), ("AGENT", &agent)] {
        writeln!(source, "pub const {constant}: &[(&str, &[u8])] = &[")?;
        for (name, path) in classes {
            writeln!(source, "({name:?}, include_bytes!({path:?})),")?;
        }
        source.push_str("];\n");
    }
    for (constant, texts) in [("SPECS", of_jdk), ("FRAMEWORKS", frameworks)] {
        writeln!(source, "pub const {constant}: &[(&str, &str)] = &[")?;
        for (name, path) in texts {
            writeln!(source, "(\"specs/{name}.toml\", include_str!({path:?})),")?;
        }
        source.push_str("];\n");
    }
    let rust = [
        files(&manifest.join("src"), "rs")?,
        files(&root.join("crates/classlib/src"), "rs")?,
    ];
    let embedded = [runtime, agent, specs];
    let id = fingerprint(embedded.iter().chain(&rust).flatten())?;
    writeln!(source, "pub const BUILD_ID: &str = \"{id:016x}\";")?;
    Ok(fs::write(out.join("embedded.rs"), source)?)
}

/// The files under `folder` with an extension, sorted by their `/`-separated name without it.
fn files(folder: &Path, extension: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(folder.is_dir().then(|| folder.to_owned()));
    while let Some(next) = pending.pop() {
        for entry in fs::read_dir(next)? {
            let path = entry?.path();
            if path.is_dir() {
                pending.push(path);
            } else if path.extension().is_some_and(|other| other == extension) {
                let name = path.strip_prefix(folder)?.with_extension("");
                found.push((name.to_string_lossy().replace('\\', "/"), path));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Compiles sources and stubs together, and returns the classes that came from the sources.
fn compile(project: &Path, classes: &Path, class_path: &Path) -> Result<Vec<(String, PathBuf)>> {
    let sources = files(&project.join("src"), "java")?;
    let stubs = files(&project.join("stubs"), "java")?;
    if classes.exists() {
        fs::remove_dir_all(classes)?;
    }
    fs::create_dir_all(classes)?;
    if sources.is_empty() {
        return Ok(Vec::new());
    }

    let mut javac = javac()?;
    // Relative paths keep the command line short and free of what the locale cannot encode.
    javac.current_dir(project).args([
        "-encoding",
        "UTF-8",
        "-g:source,lines",
        "-proc:none",
        "-implicit:none",
    ]);
    javac
        .arg("-d")
        .arg(classes)
        .arg("-classpath")
        .arg(class_path);
    if env::var_os("JRIFFLE_LINT").is_some_and(|value| value == "1") {
        javac.args(["-Xlint:all,-options", "-Werror"]);
    } else {
        javac.args(["-nowarn", "-Xlint:-options"]);
    }
    for (_, path) in sources.iter().chain(&stubs) {
        javac.arg(path.strip_prefix(project)?);
    }
    let output = javac.output()?;
    if !output.status.success() {
        return Err(format!(
            "javac could not compile {}:\n{}",
            project.display(),
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }

    let declares = |files: &[(String, PathBuf)], class: &str| {
        let outer = class.split('$').next().unwrap_or(class);
        files.iter().any(|(name, _)| name == class || name == outer)
    };
    let mut embedded = Vec::new();
    for (class, path) in files(classes, "class")? {
        if declares(&sources, &class) {
            embedded.push((class, path));
        } else if !declares(&stubs, &class) {
            return Err(
                format!("{class} needs a file of its own, to tell a stub from a source").into(),
            );
        }
    }
    Ok(embedded)
}

/// The first javac that runs, from `JAVA_HOME` or the `PATH`, set to compile for Java 8.
fn javac() -> Result<Command> {
    let in_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin").join("javac"));
    for program in in_home.into_iter().chain([PathBuf::from("javac")]) {
        let Some(version) = Command::new(&program)
            .arg("-version")
            .output()
            .ok()
            .filter(|output| output.status.success())
        else {
            continue;
        };
        // JDK 8 prints its version on stderr, and has no --release.
        let is_8 = String::from_utf8_lossy(&[version.stdout, version.stderr].concat())
            .contains("javac 1.8");
        let mut command = Command::new(program);
        command.args(if is_8 {
            &["-source", "8", "-target", "8"][..]
        } else {
            &["--release", "8"]
        });
        return Ok(command);
    }
    Err(
        "building jriffle needs a JDK, and there is no javac in JAVA_HOME or on the PATH\n\
         help: install JDK 8 or later, or set JAVA_HOME to one"
            .into(),
    )
}

/// FNV-1a over names and contents. It tells builds apart in a cache, and needs no more strength.
fn fingerprint<'a>(files: impl Iterator<Item = &'a (String, PathBuf)>) -> Result<u64> {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for (name, path) in files {
        let contents = fs::read(path)?;
        for byte in format!("{name}:{}:", contents.len())
            .bytes()
            .chain(contents)
        {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
    Ok(hash)
}
