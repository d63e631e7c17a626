//! Maven, with Surefire and Failsafe.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use quick_xml::events::Event;

pub const TEST_MAIN: &str = "org.apache.maven.surefire.booter.ForkedBooter";

/// Bounds a loop of modules.
const DEEPEST_MODULE: usize = 16;

pub fn is_in(folder: &Path) -> bool {
    folder.join("pom.xml").is_file()
}

/// Stops short of `verify`, where builds sign artifacts and check licences.
pub fn goals(folder: &Path) -> Vec<OsString> {
    let phase = if uses_failsafe(&folder.join("pom.xml"), 0) {
        "post-integration-test"
    } else {
        "test"
    };
    vec![phase.into()]
}

/// Whether this POM or one of its modules declares Failsafe in its build. Maven reports a broken POM itself.
fn uses_failsafe(pom: &Path, depth: usize) -> bool {
    let bytes = fs::read(pom).unwrap_or_default();
    let xml = String::from_utf8_lossy(&bytes);
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut path = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => path += &format!("/{}", tag.local_name().as_ref()),
            Ok(Event::End(_)) => path.truncate(path.rfind('/').unwrap_or(0)),
            Ok(Event::Text(text)) => {
                let declared = path == "/project/build/plugins/plugin/artifactId"
                    && text.trim() == "maven-failsafe-plugin";
                let in_module = || {
                    let module = pom.with_file_name(text.trim());
                    uses_failsafe(
                        &if module.is_dir() {
                            module.join("pom.xml")
                        } else {
                            module
                        },
                        depth + 1,
                    )
                };
                if declared
                    || (path == "/project/modules/module" && depth < DEEPEST_MODULE && in_module())
                {
                    return true;
                }
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// A failing test must not keep later modules from running. Only the stock run's exit code is read.
pub fn options(users: &[OsString], stock: bool) -> Vec<&'static str> {
    let mut options = vec![
        "--batch-mode",
        "-Dmaven.test.failure.ignore=true",
        "-Dsurefire.skipAfterFailureCount=0",
    ];
    let policies = [
        "-ff",
        "-fae",
        "-fn",
        "--fail-fast",
        "--fail-at-end",
        "--fail-never",
    ];
    if !stock
        && !users
            .iter()
            .any(|word| policies.iter().any(|policy| word == policy))
    {
        options.push("--fail-never");
    }
    options
}
