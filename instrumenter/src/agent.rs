//! The test agent's jar, and the hooks that it has put into classes as they load.

use crate::catalogue::rule::Rule;
use crate::classes::{Classes, Source, dotted};
use crate::footprints::{FootprintHooks, with_file_hooks};
use crate::shared::{with_statement_hooks, with_test_hooks};
use crate::statics::StateHooks;
use crate::{Catalogue, Error, Runtime, embedded, output, rewrite};
use jriffle_classlib::ClassFile;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// On the boot class path, the hooks are visible from every class loader.
const MANIFEST: &str = "Manifest-Version: 1.0\r\n\
    Premain-Class: dev.jriffle.agent.Agent\r\n\
    Can-Retransform-Classes: true\r\n\
    Boot-Class-Path: agent.jar\r\n\r\n";

/// Tells the agent which classes have rules in `specs/frameworks`.
const HOOKED_CLASSES: &str = "dev/jriffle/agent/hooked-classes.txt";

/// The runtime's plan and log, which the agent needs on a stock JDK too.
const WIRE: &str = "dev/jriffle/runtime/wire/";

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
    let wire = embedded::RUNTIME
        .iter()
        .filter(|(name, _)| name.starts_with(WIRE));
    let mut entries: BTreeMap<_, _> = embedded::AGENT
        .iter()
        .chain(wire)
        .map(|&(name, bytes)| (format!("{name}.class"), bytes))
        .collect();
    entries.insert("META-INF/MANIFEST.MF".to_owned(), MANIFEST.as_bytes());
    entries.insert(HOOKED_CLASSES.to_owned(), hooked.as_bytes());
    output::replace_jar(out, &entries)
}

/// Makes the edits that the agent of one JVM asks for.
#[derive(Default)]
pub struct Rewriter {
    state: StateHooks,
    footprints: FootprintHooks,
}

#[derive(Default)]
pub struct Rewritten {
    /// Empty if the class stays as it is.
    pub class: Vec<u8>,
    /// For the agent's side of the edit.
    pub notes: Vec<String>,
}

impl Rewritten {
    fn plain(class: Option<Vec<u8>>) -> Self {
        Self {
            class: class.unwrap_or_default(),
            notes: Vec::new(),
        }
    }
}

impl Rewriter {
    pub fn rewrite(&mut self, edit: &str, class: &str, bytes: &[u8]) -> Result<Rewritten, Error> {
        match edit {
            "frameworks" => Ok(Rewritten {
                class: with_framework_hooks(class, bytes)?,
                notes: Vec::new(),
            }),
            "static-fields" => Ok(Rewritten {
                class: self.state.insert(bytes).unwrap_or_default(),
                notes: std::mem::take(&mut self.state.new_fields),
            }),
            "own-code" | "plug-in" => Ok(Rewritten {
                class: (self.footprints.insert(class, bytes, edit == "own-code"))
                    .unwrap_or_default(),
                notes: std::mem::take(&mut self.footprints.notes),
            }),
            "test-state" => Ok(Rewritten::plain(with_test_hooks(bytes))),
            "statements" => Ok(Rewritten::plain(with_statement_hooks(bytes))),
            "files" => Ok(Rewritten::plain(with_file_hooks(bytes).ok())),
            _ => Err(Error::Framework {
                class: dotted(class),
                reason: format!("there is no edit {edit}"),
            }),
        }
    }
}

fn with_framework_hooks(class: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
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
    Ok(classes.into_changed()?.remove(&name).unwrap_or_default())
}
