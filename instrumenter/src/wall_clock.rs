//! `System.currentTimeMillis` is native, so the JDK's own calls of it are turned to the runtime's clock one class at a time.

use jriffle_classlib::{ClassFile, Library, Pool};
use memchr::memmem;

use crate::catalogue::rule::{Action, Glue, Rule};
use crate::{Catalogue, Error};

const CLOCK: &str = "currentTimeMillis";
/// JDK 8 has far more in its one jar. The rest is the desktop, whose events carry real times, and bundled libraries.
const PACKAGES: [&str; 12] = [
    "java/io/",
    "java/lang/",
    "java/net/",
    "java/nio/",
    "java/security/",
    "java/text/",
    "java/time/",
    "java/util/",
    "javax/security/",
    "sun/net/",
    "sun/security/",
    "sun/util/",
];

/// A file of the catalogue, for the classes of `library` whose calls `catalogue` does not turn already.
pub fn rules(library: &Library, feature: u16, catalogue: &Catalogue) -> Result<String, Error> {
    let turns_clock = |rule: &&Rule| matches!(&rule.action, Action::Hook(hooking) if matches!(&hooking.glue, Glue::Redirect { call } if call.name == CLOCK));
    let turned = Vec::from_iter(
        catalogue
            .rules(feature)
            .filter(turns_clock)
            .flat_map(|rule| &rule.classes),
    );
    let name = Pool::encoded(CLOCK);
    let clock = memmem::Finder::new(&name);
    let found = library.search(
        |name| PACKAGES.iter().any(|package| name.starts_with(package)),
        |name, bytes| clock.find(bytes).is_some() && !turned.iter().any(|it| *it == name),
        |class| Ok(needs_shift(class).then(|| class.name().replace('/', "."))),
    )?;
    let classes = Vec::from_iter(found.into_iter().flatten());
    Ok(format!(
        r#"[[support]]
name = "the wall clock"
why = "Every clock that Java code reads must agree."

[[support.rule]]
class = {classes:?}
method = "*"
kind = "redirect"
hook = "dev.jriffle.runtime.WallClock#millis"
call = "java.lang.System#{CLOCK}"
optional = true
"#
    ))
}

/// A class that hands its deadlines straight to the operating system keeps the real time.
fn needs_shift(class: &ClassFile) -> bool {
    let calls = |owner: &str, name: &str| {
        class
            .pool
            .members()
            .any(|member| member.name == name && member.owner.ends_with(owner))
    };
    calls("java/lang/System", CLOCK)
        && (calls("/LockSupport", "parkUntil") || !calls("/Unsafe", "park"))
}
