//! Maven, with Surefire and Failsafe.

mod arguments;
mod phase;
mod pom;
mod repository;

pub use arguments::{arguments, without_goals};
pub use phase::{Phase, phase};
pub use pom::{EFFECTIVE_POM, child_text, is_in, pom_text};
pub use repository::install_options;

pub const TEST_MAIN: &str = "org.apache.maven.surefire.booter.ForkedBooter";
pub const MAINS: [&str; 2] = [
    "org.codehaus.plexus.classworlds.launcher.Launcher",
    "org.apache.maven.wrapper.MavenWrapperMain",
];
/// Told to ignore failing tests, Surefire before 3.0 ignores a JVM that died too, and only prints this.
pub const LOST_FORK: &str = "The forked VM terminated without";
