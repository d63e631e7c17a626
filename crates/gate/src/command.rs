//! The user's command, with what makes Maven or Gradle ask the gate after each run of tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use jriffle_jvm::Cache;
use jriffle_project::build::{Build, Tool, scripts};
use regex_lite::Regex;

use crate::Error;

const EXTENSIONS: &str = "-Dmaven.ext.class.path=";
/// With these, a later step would run after a failure, or a later test would not.
const FAILURE_POLICIES: [&str; 6] = [
    "-fae",
    "--fail-at-end",
    "-fn",
    "--fail-never",
    "--continue",
    "--fail-fast",
];

/// `listed` changes whenever the baseline may clear other tests.
pub fn gated(build: &Build, session: &Path, listed: &str) -> Result<Command, Error> {
    let mut typed = build.typed();
    let mut command = Command::new(typed.next().unwrap_or_default());
    command.current_dir(build.folder());
    let mut arguments = Vec::from_iter(typed.map(OsString::from));
    if build.tool != Tool::Other {
        arguments.retain(|it| !FAILURE_POLICIES.iter().any(|policy| it == policy));
    }
    match build.tool {
        Tool::Maven => {
            if build.is_default() {
                // Asking Maven for the phase would cost as much as a small build.
                let has_failsafe = scripts::under(build.folder()).contains("maven-failsafe-plugin");
                arguments.extend(
                    ["--batch-mode", if has_failsafe { "verify" } else { "test" }].map(Into::into),
                );
            }
            let extensions = with_our_extension(&arguments, build)?;
            arguments.retain(|it| !it.as_encoded_bytes().starts_with(EXTENSIONS.as_bytes()));
            arguments.push(extensions);
            command.env("JRIFFLE_GATE", session);
        }
        Tool::Gradle => {
            let script = cached("gate.gradle", include_str!("gate.gradle"))?.join("gate.gradle");
            let session = OsString::from_iter(["-Djriffle.session=".as_ref(), session.as_os_str()]);
            let ours = [
                session,
                format!("-Djriffle.listed={listed}").into(),
                "--init-script".into(),
                script.into(),
            ];
            arguments.splice(0..0, ours);
        }
        // A Maven that the script starts takes the extension from its variable, which it splits at spaces.
        Tool::Other => {
            let extensions = with_our_extension(&[], build)?;
            if !extensions.as_encoded_bytes().contains(&b' ') {
                let own = env::var_os("MAVEN_OPTS").unwrap_or_default();
                let options = OsString::from_iter([own, " ".into(), extensions]);
                command
                    .env("MAVEN_OPTS", options)
                    .env("JRIFFLE_GATE", session);
            }
        }
    }
    command.args(arguments);
    Ok(command)
}

/// Gives the folder that has `text` as `name`. Its path lasts, so that Gradle keeps what it has compiled and configured.
fn cached(name: &str, text: &str) -> Result<PathBuf, Error> {
    let folder = Cache::for_user()?.agent_jar()?.with_file_name("gate");
    let file = folder.join(name);
    if fs::read_to_string(&file).ok().as_deref() != Some(text) {
        let draft = file.with_extension(std::process::id().to_string());
        let write = || {
            fs::create_dir_all(file.parent().unwrap_or(&folder))?;
            fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file))
        };
        write().map_err(jriffle_jvm::Error::writing(&file))?;
    }
    Ok(folder)
}

fn with_our_extension(arguments: &[OsString], build: &Build) -> Result<OsString, Error> {
    let mut jars = extensions(arguments, &build.root());
    jars.push(Cache::for_user()?.agent_jar()?);
    // Not in the agent's jar: a Maven that has that as its agent would find the component, and fail to load it.
    jars.push(cached(
        "META-INF/plexus/components.xml",
        include_str!("components.xml"),
    )?);
    let jars = env::join_paths(&jars)
        .map_err(|_| jriffle_jvm::Error::SeparatorInPath(build.folder().into()))?;
    Ok(OsString::from_iter([EXTENSIONS.into(), jars]))
}

/// The user's own, since Maven takes only one such list. A CI server may add one.
fn extensions(arguments: &[OsString], root: &Path) -> Vec<PathBuf> {
    let typed = arguments
        .iter()
        .rev()
        .find_map(|it| Some(it.to_str()?.strip_prefix(EXTENSIONS)?.to_owned()));
    let in_text =
        Regex::new(r#"-Dmaven\.ext\.class\.path=(?:"([^"]*)"|([^\s"]*))"#).expect("it is valid");
    let file = |name: &str| fs::read_to_string(root.join(".mvn").join(name)).ok();
    let texts = [
        env::var("MAVEN_ARGS").ok(),
        file("maven.config"),
        env::var("MAVEN_OPTS").ok(),
        file("jvm.config"),
        env::var("JAVA_TOOL_OPTIONS").ok(),
    ];
    let configured = texts.into_iter().flatten().find_map(|text| {
        let found = in_text.captures(&text)?;
        Some(found.get(1).or(found.get(2))?.as_str().to_owned())
    });
    typed
        .or(configured)
        .map_or(Vec::new(), |it| env::split_paths(&it).collect())
}
