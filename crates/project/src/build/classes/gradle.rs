//! Asks Gradle, through a task that an init script adds to every project.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use jriffle_jvm::scratch::Scratch;

use super::ClassPath;
use crate::build::gradle::with_script;
use crate::error::Error;

const TASK: &str = "jriffleClassPath";
/// Gradle's own options. After a task, any other option is that task's, such as `--tests`.
const WITH_VALUE: &str = "-D --system-prop -P --project-prop -I --init-script -p --project-dir -b --build-file \
    -c --settings-file -g --gradle-user-home -x --exclude-task -F --dependency-verification --include-build \
    --max-workers --project-cache-dir --warning-mode --priority --configuration-cache-problems";
const SWITCHES: &str = "--offline --refresh-dependencies --daemon --no-daemon --parallel --no-parallel \
    --build-cache --no-build-cache --configuration-cache --no-configuration-cache --stacktrace --info";

/// `run` starts Gradle with the given arguments. None if Gradle succeeds without an answer.
pub fn ask(
    users: &[OsString],
    scratch: &Scratch,
    run: &dyn Fn(Vec<OsString>) -> Result<(), Error>,
) -> Result<Option<ClassPath>, Error> {
    let script = scratch.write("classes.gradle", include_str!("classes.gradle"))?;
    let mut arguments = with_script(scratch.path(), script);
    arguments.extend(with_our_tasks(users));
    run(arguments)?;
    let listed = fs::read_to_string(scratch.path().join("class-path"));
    Ok(listed.ok().map(|listed| read(&listed)))
}

/// A task with a path, such as `:app:test`, still selects its project.
fn with_our_tasks(words: &[OsString]) -> Vec<OsString> {
    let (options, tasks) = split(words);
    let ours = |task: &String| {
        let project = &task[..task.rfind(':').map_or(0, |colon| colon + 1)];
        OsString::from(format!("{project}{TASK}"))
    };
    let mut tasks = Vec::from_iter(tasks.iter().map(ours));
    if tasks.is_empty() {
        tasks.push(TASK.into());
    }
    [options, tasks].concat()
}

/// Gradle's own options, and the tasks.
pub fn split(words: &[OsString]) -> (Vec<OsString>, Vec<String>) {
    let is_in = |list: &str, name: &str| list.split(' ').any(|option| option == name);
    let (mut kept, mut tasks, mut words) = (Vec::new(), Vec::new(), words.iter().cloned());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let name = text.split('=').next().unwrap_or_default();
        if is_in(WITH_VALUE, &text) {
            kept.push(word);
            kept.extend(words.next());
        } else if text == "--tests" || text == "--console" {
            words.next();
        } else if !text.starts_with('-') {
            tasks.push(text);
        } else if is_in(WITH_VALUE, name)
            || is_in(SWITCHES, name)
            || text.get(..2).is_some_and(|start| is_in(WITH_VALUE, start))
        {
            kept.push(word);
        }
    }
    (kept, tasks)
}

fn read(listed: &str) -> ClassPath {
    let files = |kind: &str| {
        let lines = listed.lines().filter_map(|line| line.split_once('\t'));
        let own = lines.filter(|it| it.0 == kind);
        Vec::from_iter(own.map(|it| PathBuf::from(it.1)))
    };
    let (mut libraries, own_jars) = (files("library"), files("jar"));
    libraries.retain(|library| !own_jars.contains(library));
    ClassPath::new(files("classes"), libraries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_select_projects_and_lose_their_options() {
        let words = "-Pa=b :app:test --tests x.Y --fail-fast --offline -I my.gradle";
        assert_eq!(
            with_our_tasks(&Vec::from_iter(words.split(' ').map(Into::into))),
            [
                "-Pa=b",
                "--offline",
                "-I",
                "my.gradle",
                ":app:jriffleClassPath"
            ]
        );
    }
}
