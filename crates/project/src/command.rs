//! The user's command as it may be stored and printed: with placeholders for secrets and for this machine's paths.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::error::Error;

const PROJECT: &str = "${jriffle.project}";
const HOME: &str = "${jriffle.home}";

/// Group 1 is the variable, for one that stands for a secret.
pub static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{jriffle\.(?:project|home|env\.(\w+))\}").expect("it is valid")
});
/// What may begin an absolute path within a word. The rest of the path is group 2.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^-[a-zA-Z]|^|file://|[=:;,@"'\s])((?:[A-Za-z]:\\|/)[^/=:;,"'][^=:;,"']*)"#)
        .expect("it is valid")
});

/// Each secret stands as the variable that must hold it.
pub fn without_secrets(command: &[OsString]) -> Vec<String> {
    with_placeholders(command, &jriffle_secrets::environment())
}

fn with_placeholders(command: &[OsString], environment: &BTreeMap<String, String>) -> Vec<String> {
    let mut values: HashMap<String, Vec<String>> = HashMap::new();
    let mut placeholder = |name: &str, value: &str| {
        let variable = match name.to_ascii_uppercase().replace(['.', '-'], "_") {
            // `PWD` is the shell's own.
            variable if variable == "PWD" => "PASSWORD".to_owned(),
            variable => variable,
        };
        let known = values.entry(variable.clone()).or_default();
        if known.iter().all(|other| other != value) {
            known.push(value.to_owned());
        }
        match known.iter().position(|other| other == value) {
            Some(later @ 1..) => format!("${{jriffle.env.{variable}_{}}}", later + 1),
            _ => format!("${{jriffle.env.{variable}}}"),
        }
    };
    // The shell may have put a variable's secret under a name that tells nothing.
    let variables = Vec::from_iter(environment.iter().filter(|(name, value)| {
        jriffle_secrets::is_secret(name, value) && jriffle_secrets::is_distinctive(value)
    }));
    let by_value = |text: &str| {
        variables
            .iter()
            .fold(text.to_owned(), |text, (name, value)| {
                text.replace(*value, &format!("${{jriffle.env.{name}}}"))
            })
    };
    let words = Vec::from_iter(command.iter().map(|it| it.to_string_lossy().into_owned()));
    let each = jriffle_secrets::in_command(&words)
        .zip(&words)
        .map(|(found, word)| {
            let (mut stored, mut done) = (String::new(), 0);
            for secret in found {
                let value = &word[secret.value.clone()];
                if !value.contains("${jriffle.") {
                    stored += &by_value(&word[done..secret.value.start]);
                    stored += &placeholder(secret.name, value);
                    done = secret.value.end;
                }
            }
            stored + &by_value(&word[done..])
        });
    each.collect()
}

/// As [`without_secrets`], and with no absolute path.
pub fn portable(command: &[OsString], project: &Path) -> Vec<String> {
    let mut words = without_secrets(command);
    if let Some(program) = words.first_mut() {
        let path = PathBuf::from(&*program);
        // Whoever pastes the command has a Maven or a Gradle of their own. Another JDK would give other orders.
        let is_build_tool = path
            .file_stem()
            .is_some_and(|stem| stem == "mvn" || stem == "gradle");
        let will_do = |found: PathBuf| {
            is_build_tool || dunce::canonicalize(found).ok() == dunce::canonicalize(&path).ok()
        };
        if let Some(name) = path.file_name().filter(|name| {
            path.is_absolute()
                && !path.starts_with(project)
                && which::which(name).is_ok_and(will_do)
        }) {
            *program = name.to_string_lossy().into_owned();
        }
    }
    let each = |found: &Captures| format!("{}{}", &found[1], placed(&found[2], project));
    words
        .iter()
        .map(|word| PATH.replace_all(word, each).into_owned())
        .collect()
}

/// `text` from the project or the home folder, if it begins with a folder of this machine.
fn placed(text: &str, project: &Path) -> String {
    let path = Path::new(text);
    let home = env::home_dir().filter(|home| {
        path.starts_with(home) && home.parent().is_some() && !path.starts_with(project)
    });
    let (placeholder, base) = home
        .as_deref()
        .map_or((PROJECT, project), |home| (HOME, home));
    let is_real = path
        .ancestors()
        .any(|folder| folder.parent().is_some() && folder.exists());
    // Such as /tmp or /dev/urandom.
    let is_everywhere =
        (path.iter().count() <= 2 || path.starts_with("/dev")) && !path.starts_with(base);
    match pathdiff::diff_paths(path, base).filter(|_| is_real && !is_everywhere) {
        Some(relative) if relative.as_os_str().is_empty() => placeholder.to_owned(),
        Some(relative) => format!(
            "{placeholder}/{}{}",
            relative.display(),
            if text.ends_with('/') { "/" } else { "" }
        ),
        None => text.to_owned(),
    }
}

/// The command to run, with its placeholders filled in.
pub fn resolved(command: &[OsString], project: &Path) -> Result<Vec<OsString>, Error> {
    let mut missing = Vec::new();
    let mut value = |found: &Captures| match found.get(1).map(|name| name.as_str()) {
        Some(name) => env::var(name).unwrap_or_else(|_| {
            missing.push(name.to_owned());
            String::new()
        }),
        None if &found[0] == PROJECT => project.display().to_string(),
        None => env::home_dir().unwrap_or_default().display().to_string(),
    };
    let words = Vec::from_iter(command.iter().map(|word| {
        match word.to_str() {
            Some(text) => PLACEHOLDER
                .replace_all(text, &mut value)
                .into_owned()
                .into(),
            None => word.clone(),
        }
    }));
    if missing.is_empty() {
        Ok(words)
    } else {
        Err(jriffle_secrets::Missing(missing).into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_found_wherever_they_stand() {
        let stored = |words: &[&str]| {
            let words = Vec::from_iter(words.iter().map(Into::into));
            let environment = [("CI_TOKEN".into(), "k9Zq71xx".into())].into();
            let stored = with_placeholders(&words, &environment).join(" ");
            stored.replace("jriffle.env.", "")
        };
        assert_eq!(
            stored(&["-Ddb.password=a b", "-PapiKey=c", "--token", "d"]),
            "-Ddb.password=${DB_PASSWORD} -PapiKey=${APIKEY} --token ${TOKEN}"
        );
        assert_eq!(
            stored(&["-DargLine=-Xmx1g -Dmy.secret='a b' -Dx=1"]),
            "-DargLine=-Xmx1g -Dmy.secret='${MY_SECRET}' -Dx=1"
        );
        assert_eq!(
            stored(&[
                "-Durl=pg://me:pw@db/x?password=p&a=1",
                "-Dlogin=me:k9Zq71xx"
            ]),
            "-Durl=pg://me:${PG}@db/x?password=${PASSWORD}&a=1 -Dlogin=me:${CI_TOKEN}"
        );
        assert_eq!(
            stored(&["-DargLine=-DdbPass=a&b;c -Dpwd=d"]),
            "-DargLine=-DdbPass=${DBPASS} -Dpwd=${PASSWORD}"
        );
        let harmless = [
            "-Dtest=PasswordTest",
            "-Dtokenizer=simple",
            "-Dbypass=1",
            "-Dsort.key=name",
            "-Dsecrets.skip=true",
        ];
        assert_eq!(stored(&harmless), harmless.join(" "));
    }

    #[test]
    fn paths_leave_and_come_back() {
        let scratch = tempfile::tempdir().unwrap();
        let project = scratch.path().join("a b");
        let (inside, beside) = (project.join("x.xml"), scratch.path().join("lib.jar"));
        let list = format!("-Dpath={}:{}", inside.display(), beside.display());
        let command = [
            "/bin/sh",
            &list,
            "-Dcontext=/no/such/folder",
            "http://host/tmp",
        ]
        .map(OsString::from);
        let printed = portable(&command, &project);
        let list = "-Dpath=${jriffle.project}/x.xml:${jriffle.project}/../lib.jar";
        assert_eq!(
            printed,
            ["sh", list, "-Dcontext=/no/such/folder", "http://host/tmp"]
        );
        let url = format!("-Du=file://{}", inside.display());
        let more = portable(
            &["x", &url, "-Dt=/tmp", "a://u:one@h,a://u:two@h"].map(OsString::from),
            &project,
        );
        assert_eq!(
            more[1..],
            [
                "-Du=file://${jriffle.project}/x.xml",
                "-Dt=/tmp",
                "a://u:${jriffle.env.A}@h,a://u:${jriffle.env.A_2}@h"
            ]
        );
        let back = resolved(&[list.into()], Path::new("/p")).unwrap();
        assert_eq!(back, ["-Dpath=/p/x.xml:/p/../lib.jar"]);
    }
}
