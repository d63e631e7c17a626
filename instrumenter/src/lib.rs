//! Catalogue + class library + runtime → boot jar.

mod agent;
mod catalogue;
mod classes;
mod entropy;
mod error;
mod footprints;
mod hook_call;
mod link;
mod modules;
mod output;
mod rewrite;
mod runtime;
mod shared;
mod statics;
mod walks;
mod wall_clock;

mod embedded {
    include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
}

use itertools::Itertools;
use jriffle_classlib::{Library, Release};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use agent::{Rewriter, Rewritten, write_agent_jar};
pub use catalogue::{ApiInfo, Catalogue, JdkRange, RuleInfo};
pub use entropy::{EntropySource, entropy_sources};
pub use error::Error;
pub use runtime::Runtime;

/// Changes whenever the runtime, the agent, the catalogue or the rewriting code does.
pub const BUILD_ID: &str = embedded::BUILD_ID;

/// The oldest JDK that can load the runtime.
const OLDEST_JDK: u16 = 8;

/// Settings that do not affect the boot jar.
#[derive(Debug, Default, Clone)]
pub struct Options {
    /// A folder whose `before/` and `after/` receive each changed class.
    pub dump: Option<PathBuf>,
    /// From JDK 9 on, a folder that receives `MODULE.jar` for each other module than `java.base` that rules edit.
    pub modules: Option<PathBuf>,
}

/// The JDK that a class library belongs to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Jdk {
    /// 8, 11, 17 and so on.
    pub feature: u16,
    /// Its `java.runtime.version`.
    pub runtime_version: String,
    /// The file that its classes come from.
    pub source: PathBuf,
}

impl Jdk {
    fn new(library: &Library, release: Release) -> Self {
        Self {
            feature: release.feature,
            runtime_version: release.runtime_version,
            source: library.path().to_owned(),
        }
    }
}

/// What went into a boot jar.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub jdk: Jdk,
    pub classes_changed: usize,
    pub runtime_classes: usize,
    pub apis: usize,
    /// The patches that were written for other modules than `java.base`.
    pub module_jars: BTreeMap<String, PathBuf>,
    /// Methods of this JDK that loop over a rewritten table, and that the catalogue does not know.
    pub unknown_walks: BTreeSet<String>,
}

impl Summary {
    /// What the user must know before trusting a verdict on this JDK.
    pub fn warning(&self) -> Option<String> {
        let methods = self.unknown_walks.iter().join(", ");
        (!methods.is_empty()).then(|| {
            format!(
                "warning: JDK {} walks a collection's table in code that jriffle does not know: {methods}\n\
                 help: that code keeps the stock order, so a test that uses it may be blamed wrongly; update jriffle, or use an older JDK",
                self.jdk.runtime_version
            )
        })
    }
}

/// The catalogue in `specs/`.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        Catalogue::parse(embedded::SPECS)
            .unwrap_or_else(|error| panic!("this build embeds a bad catalogue: {error}"))
    });
    &CATALOGUE
}

/// Says which JDK `library` belongs to. It accepts what [`instrument`] accepts.
pub fn identify(library: &Path) -> Result<Jdk, Error> {
    let (library, release) = open(library, &Runtime::embedded())?;
    Ok(Jdk::new(&library, release))
}

/// Writes the boot jar for `library`: an `rt.jar`, a jmod, a `jmods` folder, an image or a home.
/// On failure `out` is as it was.
pub fn instrument(library: &Path, out: &Path, options: &Options) -> Result<Summary, Error> {
    let (opened, catalogue) = rayon::join(
        || open(library, &Runtime::embedded()),
        || Catalogue::parse(embedded::SPECS),
    );
    let ((opened, release), catalogue) = (opened?, catalogue?);
    let runtime = Runtime::embedded().fitted_to(release.feature);
    output::check_destination(library, out)?;
    let feature = release.feature;
    let clock = |library: &Library| {
        let rules = wall_clock::rules(library, feature, &catalogue)?;
        Catalogue::parse(&[("the rules for the wall clock", &rules)])
    };
    write(&catalogue, clock, &runtime, (opened, release), out, options)
}

/// As [`instrument`], with another catalogue and runtime.
pub fn instrument_with(
    catalogue: &Catalogue,
    runtime: &Runtime,
    input: &Path,
    out: &Path,
    options: &Options,
) -> Result<Summary, Error> {
    let opened = open(input, runtime)?;
    output::check_destination(input, out)?;
    let no_more = |_: &Library| Ok(Catalogue::default());
    write(catalogue, no_more, runtime, opened, out, options)
}

/// `derive` finds further rules in the JDK, while those of `catalogue` are being applied.
fn write(
    catalogue: &Catalogue,
    derive: impl Fn(&Library) -> Result<Catalogue, Error> + Sync,
    runtime: &Runtime,
    (library, release): (Library, Release),
    out: &Path,
    options: &Options,
) -> Result<Summary, Error> {
    let modules = modules::Modules::open(library, catalogue, release.feature)?;
    let source = classes::Source::Jdk(&modules);
    let mut classes = classes::Classes::new(source, runtime);
    let edited = catalogue
        .rules(release.feature)
        .flat_map(|rule| &rule.classes);
    let edited = edited.map(String::as_str).collect();
    let (hooks, (derived, linked)) = rayon::join(
        || rewrite::apply(catalogue, &release, &mut classes),
        || {
            rayon::join(
                || derive(&modules.base),
                || link::read_ahead(source, runtime, &edited),
            )
        },
    );
    let rewrite = || -> Result<_, Error> {
        let mut hooks = hooks?;
        classes.offer(linked);
        hooks.extend(rewrite::apply(&derived?, &release, &mut classes)?);
        Ok((link::reach(hooks, &mut classes)?, classes.into_changed()?))
    };
    let (rewritten, unknown_walks) = rayon::join(rewrite, || {
        walks::unknown(catalogue, &release, &modules.base)
    });
    let ((reached, changed), unknown_walks) = (rewritten?, unknown_walks?);

    if let Some(folder) = &options.dump {
        output::dump(folder, &modules, &changed)?;
    }
    let jdk_classes = changed
        .iter()
        .map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    let runtime_classes = runtime
        .classes()
        .filter(|(name, _)| reached.contains(*name));
    let mut boot = output::Patch::new();
    let mut patches: BTreeMap<_, output::Patch> = BTreeMap::new();
    for class in jdk_classes.chain(runtime_classes) {
        match modules.patched_by(class.0) {
            Some(module) => patches.entry(module).or_default().push(class),
            None => boot.push(class),
        }
    }
    // The boot jar comes last, so that whoever finds it finds the others too.
    let module_jars = match &options.modules {
        Some(folder) if release.feature > 8 => {
            output::write_module_jars(folder, &release, patches)?
        }
        _ => BTreeMap::new(),
    };
    output::write_patch(out, &release, boot)?;
    Ok(Summary {
        classes_changed: changed.len(),
        runtime_classes: reached.len(),
        apis: catalogue
            .entries(release.feature)
            .filter(|entry| entry.is_api())
            .count(),
        module_jars,
        unknown_walks,
        jdk: Jdk::new(&modules.base, release),
    })
}

fn open(input: &Path, runtime: &Runtime) -> Result<(Library, Release), Error> {
    let library = Library::open(input)?;
    // A boot jar that was merged into a JDK may have lost its marker, but not the runtime.
    let mut instrumented = library.has_entry(output::MARKER)?;
    for (name, _) in runtime.classes() {
        instrumented |= library.has_class(name)?;
    }
    if instrumented {
        return Err(Error::AlreadyInstrumented {
            path: library.path().to_owned(),
        });
    }
    let release = library.release()?;
    if release.feature < OLDEST_JDK {
        return Err(Error::TooOld {
            path: library.path().to_owned(),
            feature: release.feature,
        });
    }
    Ok((library, release))
}
