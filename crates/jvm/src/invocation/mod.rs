//! Turns a `java` command into a shuffled one.

pub mod indirect;
pub mod modules;
pub mod options;

#[cfg(test)]
mod tests;
pub mod words;

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Error;
use crate::plan::Plan;
use options::{Sieve, after};

/// The variables from which a JVM takes options, in the order that it reads them.
pub const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
const PLAN_FLAG: &str = "-Djriffle.plan=";
const BASE: &str = "java.base";
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Everything from which a JVM gets its options.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// What follows `java`.
    pub arguments: Vec<OsString>,
    /// `JAVA_TOOL_OPTIONS`, `JDK_JAVA_OPTIONS` and `_JAVA_OPTIONS`, where set.
    pub variables: BTreeMap<&'static str, OsString>,
    /// The JVM's working folder, if not ours.
    pub folder: Option<PathBuf>,
}

impl Invocation {
    /// `arguments`, in this process's folder and environment.
    pub fn inheriting(arguments: Vec<OsString>) -> Self {
        let variables = OPTION_VARIABLES
            .into_iter()
            .filter_map(|name| Some((name, env::var_os(name)?)))
            .collect();
        Self {
            arguments,
            variables,
            folder: None,
        }
    }

    /// The same invocation on `boot_jar`, with `plan`. That goes on the command line, unless `file` holds it.
    ///
    /// The JVM refuses a second `--patch-module java.base`, so the user's own patches move into our flag,
    /// behind the boot jar. Likewise, our properties replace the user's of the same name.
    pub fn shuffled(
        &self,
        feature: u16,
        boot_jar: &Path,
        plan: &Plan,
        file: Option<&Path>,
    ) -> Result<Self, Error> {
        if boot_jar.to_string_lossy().contains(PATH_SEPARATOR) {
            return Err(Error::SeparatorInPath(boot_jar.into()));
        }
        let (entries, properties) = (&plan.entries, plan.properties(feature));
        let mut plan = OsString::from(PLAN_FLAG);
        match file {
            Some(file) => plan.extend(["@".as_ref(), file.as_os_str()]),
            None => {
                plan.push(Vec::from_iter(entries.iter().map(|it| it.replace(';', ";;"))).join(";"))
            }
        }
        let plan = (plan != PLAN_FLAG).then_some(plan);

        let mut overridden =
            Vec::from_iter(properties.iter().map(|(name, _)| format!("-D{name}=")));
        overridden.extend(plan.iter().map(|_| PLAN_FLAG.to_owned()));
        let others = modules::jars_beside(boot_jar).unwrap_or_default();
        let patched = others.keys().cloned().chain([BASE.to_owned()]);
        let mut sieve = Sieve {
            modular: feature > 8,
            folder: self.folder.as_deref().unwrap_or(Path::new("")),
            overridden: &overridden,
            patches: patched.map(|module| (module, Vec::new())).collect(),
        };

        let mut shuffled = self.clone();
        for name in OPTION_VARIABLES {
            let read_by_jvm = sieve.modular || name != "JDK_JAVA_OPTIONS";
            if let Some(value) = shuffled.variables.get_mut(name).filter(|_| read_by_jvm)
                && let Some(before) = words::of_variable(value.as_encoded_bytes())
            {
                let left = sieve.sift(&before);
                if left != before {
                    *value = words::to_variable(&left);
                }
            }
        }
        shuffled.arguments = sieve.sift(&self.arguments);

        // Of several -Xbootclasspath/p, the last is searched first.
        let mut patch = Self::boot_flag(feature, boot_jar);
        let users = |module: &str| {
            sieve.patches[module]
                .iter()
                .rev()
                .filter(|paths| !paths.is_empty())
        };
        for paths in users(BASE) {
            patch.push(PATH_SEPARATOR);
            patch.push(paths);
        }
        // The runtime can do without its classes in another module, so there the user's come first.
        let other_patches = others.iter().map(|(module, jar)| {
            let paths: Vec<_> = users(module)
                .map(OsString::as_os_str)
                .chain([jar.as_os_str()])
                .collect();
            Self::module_flag(module, &paths.join(OsStr::new(PATH_SEPARATOR)))
        });
        let ours = properties
            .iter()
            .map(|(name, value)| format!("-D{name}={value}").into());
        let at = if sieve.modular {
            0
        } else {
            after_boot_path_reset(&shuffled.arguments)
        };
        shuffled.arguments.splice(
            at..at,
            [patch]
                .into_iter()
                .chain(other_patches)
                .chain(plan)
                .chain(ours),
        );
        Ok(shuffled)
    }

    /// The one flag that puts `boot_jar` in front of the class library of that JDK.
    pub fn boot_flag(feature: u16, boot_jar: &Path) -> OsString {
        if feature > 8 {
            Self::module_flag(BASE, boot_jar.as_ref())
        } else {
            OsString::from_iter(["-Xbootclasspath/p:".as_ref(), boot_jar.as_os_str()])
        }
    }

    pub fn module_flag(module: &str, paths: &OsStr) -> OsString {
        OsString::from_iter([format!("--patch-module={module}=").as_ref(), paths])
    }

    /// For a JVM whose environment we cannot see: overrides a `-Xshare:on` in its `JAVA_TOOL_OPTIONS`.
    pub fn with_optional_sharing(mut self) -> Self {
        // The VM refuses any -Xshare beside these.
        if !self
            .arguments
            .iter()
            .any(|word| after(word, "-XX:AOT").is_some())
        {
            self.arguments.insert(0, "-Xshare:auto".into());
        }
        self
    }

    pub fn command(&self, java: impl AsRef<OsStr>) -> Command {
        self.applied_to(Command::new(java))
    }

    pub fn applied_to(&self, mut command: Command) -> Command {
        command.args(&self.arguments);
        for name in OPTION_VARIABLES {
            match self.variables.get(name).filter(|value| !value.is_empty()) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

/// JDK 8's `-Xbootclasspath:` discards any prefix that came before it.
fn after_boot_path_reset(arguments: &[OsString]) -> usize {
    arguments[..options::count_before_program(arguments)]
        .iter()
        .rposition(|option| after(option, "-Xbootclasspath:").is_some())
        .map_or(0, |at| at + 1)
}
