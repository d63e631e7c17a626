//! The test agent's jar, and the hooks that it puts into test frameworks.

use crate::catalogue::rule::Rule;
use crate::classes::{Classes, Source, dotted};
use crate::{Catalogue, Error, Runtime, embedded, output, rewrite};
use jriffle_classlib::ClassFile;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// On the boot class path, the hooks are visible from every class loader.
const MANIFEST: &str = "Manifest-Version: 1.0\r\n\
    Premain-Class: dev.jriffle.agent.Agent\r\n\
    Boot-Class-Path: agent.jar\r\n\r\n";

/// Tells the agent which classes to send to [`rewrite_framework_class`].
const HOOKED_CLASSES: &str = "dev/jriffle/agent/hooked-classes.txt";

fn rules(catalogue: &Catalogue) -> impl Iterator<Item = &Rule> {
    catalogue.rules(crate::OLDEST_JDK)
}

/// Writes the agent in one step. The manifest names the jar itself, so `out` must end in `agent.jar`.
pub fn write_agent_jar(out: &Path) -> Result<(), Error> {
    let catalogue = Catalogue::parse(embedded::FRAMEWORKS)?;
    let hooked: BTreeSet<_> = rules(&catalogue)
        .flat_map(|rule| &rule.classes)
        .map(|class| format!("{class}\n"))
        .collect();
    let hooked = String::from_iter(hooked);
    let mut entries: BTreeMap<_, _> = embedded::AGENT
        .iter()
        .map(|&(name, bytes)| (format!("{name}.class"), bytes))
        .collect();
    entries.insert("META-INF/MANIFEST.MF".to_owned(), MANIFEST.as_bytes());
    entries.insert(HOOKED_CLASSES.to_owned(), hooked.as_bytes());
    output::replace_jar(out, &entries)
}

/// The class file `bytes` of `class`, with the hooks that `specs/frameworks` has for it.
pub fn rewrite_framework_class(class: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let name = class.replace('.', "/");
    let refuse = |reason: String| Error::Framework {
        class: dotted(class),
        reason,
    };
    let stock = ClassFile::parse(bytes).map_err(|reason| refuse(reason.to_string()))?;
    if stock.name() != name {
        return Err(refuse(format!(
            "the bytes are those of {}",
            dotted(stock.name())
        )));
    }
    let catalogue = Catalogue::parse(embedded::FRAMEWORKS)?;
    let agent = Runtime::new(embedded::AGENT.iter().copied());
    let mut classes = Classes::new(Source::Lone(&stock), &agent);
    rewrite::apply_to_class(rules(&catalogue), &name, &mut classes)?;
    Ok(classes
        .into_changed()?
        .remove(&name)
        .unwrap_or_else(|| bytes.to_vec()))
}
