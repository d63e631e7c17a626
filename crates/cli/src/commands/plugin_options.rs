//! `jriffle __plugin-options`, with which `scripts/package` writes the options into its copy of the plugins.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use itertools::Itertools;
use serde_json::json;

use crate::error::Error;
use crate::options::setting::{Setting, Shape};
use crate::options::table::settings;

const MARK: &str = "// scripts/package writes the options here.";

#[derive(clap::Args)]
pub struct Args {
    /// Java sources. Those without the mark stay as they are.
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    for path in args.files {
        let source = fs::read_to_string(&path).map_err(jriffle_jvm::Error::reading(&path))?;
        let class = path.file_stem().unwrap_or_default().to_string_lossy();
        let filled = source.replace(MARK, members(&class).trim());
        fs::write(&path, filled).map_err(jriffle_jvm::Error::writing(&path))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn members(class: &str) -> String {
    match class {
        "Option" => settings().map(constant).join(",\n") + ";",
        "ConfiguredMojo" => with_values(settings().collect(), maven_parameter),
        "JriffleExtension" => with_values(
            settings().filter(Setting::is_key).collect(),
            gradle_property,
        ),
        _ => settings()
            .filter(|it| task_of(it) == Some(class))
            .map(task_option)
            .collect(),
    }
}

fn constant(setting: Setting) -> String {
    let flag = format!("--{}", setting.name);
    let facts = [
        json!(setting.camel_case()),
        json!(flag),
        json!(setting.value),
        json!(setting.description()),
    ];
    let commands = setting.commands.iter().map(|command| json!(command));
    let arguments = facts.into_iter().chain(commands).join(", ");
    format!("    {}({arguments})", setting.name.to_shouty_snake_case())
}

/// A field for each setting, and a method that gives their values by the name of their property.
fn with_values(settings: Vec<Setting>, field: fn(&Setting) -> String) -> String {
    let puts = String::from_iter(settings.iter().map(|setting| {
        let key = setting.camel_case();
        format!("        values.put(\"jriffle.{key}\", {key});\n")
    }));
    let fields = String::from_iter(settings.iter().map(field));
    format!(
        "{fields}    private Map<String, Object> options() {{
        Map<String, Object> values = new TreeMap<>();
{puts}        return values;
    }}"
    )
}

fn javadoc(setting: &Setting) -> String {
    let text = setting.description().replace('&', "&amp;");
    format!(
        "    /** {}. */\n",
        text.replace('<', "&lt;").replace("*/", "*&#47;")
    )
}

fn maven_parameter(setting: &Setting) -> String {
    let (doc, key) = (javadoc(setting), setting.camel_case());
    format!("{doc}    @Parameter\n    private String {key};\n\n")
}

fn gradle_property(setting: &Setting) -> String {
    let (java_type, initially, stored) = match setting.shape() {
        Shape::Switch => ("Boolean", "null", "value"),
        Shape::Count => ("Integer", "null", "value"),
        Shape::Fraction => ("Number", "null", "value"),
        Shape::NumberOrWord | Shape::Path => ("Object", "null", "value"),
        Shape::Text => ("String", "null", "value"),
        Shape::List => (
            "List<String>",
            "new ArrayList<>()",
            "new ArrayList<>(value)",
        ),
    };
    let (doc, key) = (javadoc(setting), setting.camel_case());
    let name = setting.name.to_upper_camel_case();
    format!(
        "    private {java_type} {key} = {initially};\n
{doc}    public {java_type} get{name}() {{\n        return {key};\n    }}\n
    public void set{name}({java_type} value) {{\n        {key} = {stored};\n    }}\n\n"
    )
}

/// The class of the Gradle tasks that take `setting`. No task replays.
fn task_of(setting: &Setting) -> Option<&'static str> {
    match setting.commands {
        ["test"] => Some("JriffleTest"),
        ["debug"] => Some("JriffleDebug"),
        ["fix"] => Some("JriffleFix"),
        ["history"] => Some("JriffleHistory"),
        ["nulls"] => Some("JriffleNulls"),
        _ if setting.applies_to("nulls") => Some("ResultsTask"),
        _ => setting.is_key().then_some("OptionsTask"),
    }
}

fn task_option(setting: Setting) -> String {
    let (flag, name) = match setting.name {
        // Gradle takes --debug for itself, and each task has a timeout of its own.
        "debug" => ("find-causes", "Debug".to_owned()),
        "timeout" => ("timeout", "TestTimeout".to_owned()),
        name => (name, name.to_upper_camel_case()),
    };
    let (java_type, text) = match setting.shape() {
        Shape::Switch => ("boolean", "String.valueOf(value)"),
        Shape::List => ("java.util.List<String>", "String.join(\",\", value)"),
        _ => ("String", "value"),
    };
    let (description, key) = (json!(setting.description()), setting.camel_case());
    format!(
        "    @org.gradle.api.tasks.options.Option(option = \"{flag}\", description = {description})
    public void set{name}({java_type} value) {{
        chosen.put(\"jriffle.{key}\", {text});
    }}\n\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_that_gets_members_has_the_mark() {
        let plugins = concat!(env!("CARGO_MANIFEST_DIR"), "/plugins");
        let mut marked = 0;
        for entry in walkdir::WalkDir::new(plugins) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|it| it == "java") {
                let marks = fs::read_to_string(&path).unwrap().matches(MARK).count();
                let members = members(path.file_stem().unwrap().to_str().unwrap());
                assert_eq!(marks, usize::from(!members.is_empty()), "{path:?}");
                marked += marks;
            }
        }
        assert_eq!(marked, 10);
    }

    #[test]
    fn gradle_scripts_keep_their_types() {
        let extension = members("JriffleExtension");
        for (java_type, names) in [
            (
                "Integer",
                "Runs Budget Timeout MaxDelay MaxDelaySum Jobs Top",
            ),
            ("Object", "Seed Out Baseline"),
            ("String", "Mode Shard ChangedSince ApiPattern Format"),
            ("List<String>", "Vary Tests Include Exclude Packages"),
            ("Boolean", "Debug WriteBaseline ListUnlikely"),
            ("Number", "MinConfidence"),
        ] {
            for name in names.split(' ') {
                assert!(
                    extension.contains(&format!("public {java_type} get{name}()")),
                    "{name}"
                );
            }
        }
    }
}
