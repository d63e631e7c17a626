//! The JDK's classes and the runtime's as one hierarchy, loaded on demand, with the edits so far.

use crate::error::{Problem, mismatch};
use crate::modules::Modules;
use crate::{Error, Runtime};
pub use jriffle_classlib::package_of as package;
use jriffle_classlib::{ClassFile, Error as LibraryError, Kind, Malformed, Member, Type, access};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

pub const OBJECT: &str = "java/lang/Object";

/// Bounds the walk of a damaged hierarchy; no JDK class has a tenth as many.
const MAX_SUPERTYPES: usize = 256;

/// An internal name as Java source has it.
pub fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

/// Where the classes that rules edit come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Jdk(&'a Modules),
    /// One class without its supertypes, which is enough for hooks that take `Object`.
    Lone(&'a ClassFile),
}

impl<'a> Source<'a> {
    fn path(self) -> &'a Path {
        match self {
            Self::Jdk(modules) => modules.base.path(),
            Self::Lone(class) => Path::new(class.name()),
        }
    }

    fn has_class(self, name: &str) -> Result<bool, LibraryError> {
        match self {
            Self::Jdk(modules) => Ok(modules.holder(name)?.is_some()),
            Self::Lone(class) => Ok(class.name() == name),
        }
    }

    pub fn class(self, name: &str) -> Result<Option<ClassFile>, LibraryError> {
        match self {
            Self::Jdk(modules) => modules
                .holder(name)?
                .map_or(Ok(None), |library| library.class(name)),
            Self::Lone(class) => Ok((class.name() == name).then(|| class.clone())),
        }
    }

    fn damaged(self, name: &str, reason: Malformed) -> LibraryError {
        match self {
            Self::Jdk(modules) => modules.base.damaged(name, reason),
            Self::Lone(_) => LibraryError::Damaged {
                path: self.path().to_owned(),
                reason: reason.to_string(),
            },
        }
    }
}

pub struct Classes<'a> {
    library: Source<'a>,
    runtime: &'a Runtime<'a>,
    /// For look-ups: the stock classes, but for added fields. `None` records an absent class.
    loaded: HashMap<String, Option<Arc<ClassFile>>>,
    changed: BTreeMap<String, ClassFile>,
}

/// A field or method, in the class that declares it.
pub struct Declared {
    pub class: Arc<ClassFile>,
    is_field: bool,
    index: usize,
}

fn members(class: &ClassFile, fields: bool) -> &[Member] {
    if fields {
        &class.fields
    } else {
        &class.methods
    }
}

impl Declared {
    fn find(class: &Arc<ClassFile>, is_field: bool, name: &str, of: Option<&str>) -> Option<Self> {
        let index = members(class, is_field).iter().position(|member| {
            class.is_named(member, name) && of.is_none_or(|it| class.descriptor_of(member) == it)
        })?;
        Some(Self {
            class: class.clone(),
            is_field,
            index,
        })
    }

    pub fn member(&self) -> &Member {
        &members(&self.class, self.is_field)[self.index]
    }

    pub fn name(&self) -> &str {
        self.class.name_of(self.member())
    }

    pub fn descriptor(&self) -> &str {
        self.class.descriptor_of(self.member())
    }
}

impl<'a> Classes<'a> {
    pub fn new(library: Source<'a>, runtime: &'a Runtime<'a>) -> Self {
        Self {
            library,
            runtime,
            loaded: HashMap::new(),
            changed: BTreeMap::new(),
        }
    }

    pub fn source(&self) -> &'a Path {
        self.library.path()
    }

    /// Whether the JDK has the module that holds `class`. JDK 8 has no modules, but may be cut down.
    pub fn has_module(&self, module: &str, class: &str) -> Result<bool, Problem> {
        Ok(
            matches!(self.library, Source::Jdk(modules) if modules.has(module))
                || self.exists(class)?,
        )
    }

    pub fn is_runtime(&self, name: &str) -> bool {
        self.runtime.get(name).is_some()
    }

    /// Inflates and parses JDK classes on all cores, ahead of their use.
    pub fn preload(&mut self, names: BTreeSet<&str>) -> Result<(), Error> {
        let library = self.library;
        let parsed: Vec<_> = names
            .into_par_iter()
            .filter(|name| !self.loaded.contains_key(*name))
            .map(|name| (name, library.class(name)))
            .collect();
        for (name, class) in parsed {
            if let Some(class) = class? {
                self.loaded.insert(name.to_owned(), Some(Arc::new(class)));
            }
        }
        Ok(())
    }

    /// Takes classes that were parsed elsewhere, unless it has them.
    pub fn offer(&mut self, classes: Vec<ClassFile>) {
        for class in classes {
            let known = self.loaded.entry(class.name().to_owned());
            known.or_insert_with(|| Some(class.into()));
        }
    }

    /// Whether a class exists, without reading it.
    pub fn exists(&self, name: &str) -> Result<bool, Problem> {
        Ok(self.is_runtime(name) || self.library.has_class(name)?)
    }

    pub fn get(&mut self, name: &str) -> Result<Arc<ClassFile>, Problem> {
        if !self.loaded.contains_key(name) {
            let class = match self.runtime.get(name) {
                Some(bytes) => Some(ClassFile::parse(bytes)?),
                None => self.library.class(name)?,
            };
            self.loaded.insert(name.to_owned(), class.map(Arc::new));
        }
        self.loaded[name]
            .clone()
            .ok_or_else(|| mismatch!("there is no class {}", dotted(name)))
    }

    /// The copy of a JDK class that goes into the boot jar.
    pub fn edit(&mut self, name: &str) -> Result<&mut ClassFile, Problem> {
        if self.is_runtime(name) {
            return Err(mismatch!(
                "{} belongs to the runtime, which is not rewritten",
                dotted(name)
            ));
        }
        let stock = self.get(name)?;
        Ok(self
            .changed
            .entry(name.to_owned())
            .or_insert_with(|| ClassFile::clone(&stock)))
    }

    /// Adds a field that later look-ups see.
    pub fn add_field(&mut self, class: &str, name: &str, of: &Type) -> Result<(), Problem> {
        let edited = self.edit(class)?;
        if edited.is_interface() {
            return Err(mismatch!("{} is an interface", dotted(class)));
        }
        if edited
            .fields
            .iter()
            .any(|field| edited.name_of(field) == name)
        {
            return Err(mismatch!("{} already has a field {name}", dotted(class)));
        }
        edited.add_field(
            access::PUBLIC | access::TRANSIENT | access::SYNTHETIC,
            name,
            of.descriptor(),
        )?;
        let view = Arc::new(edited.clone());
        self.loaded.insert(class.to_owned(), Some(view));
        Ok(())
    }

    pub fn into_changed(self) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        // Nothing needs to wait for the memory.
        rayon::spawn(move || drop(self.loaded));
        let write = |(name, class): (String, ClassFile)| {
            let bytes = class
                .to_bytes()
                .map_err(|reason| self.library.damaged(&name, reason))?;
            Ok((name, bytes))
        };
        self.changed.into_par_iter().map(write).collect()
    }

    /// The first answer from the class itself, then its superclasses, then their interfaces.
    fn search<T>(
        &mut self,
        class: &str,
        mut visit: impl FnMut(&Arc<ClassFile>) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let mut order = vec![class.to_owned()];
        let mut next = 0;
        while let Some(name) = order.get(next) {
            let current = self.get(name)?;
            if let Some(found) = visit(&current) {
                return Ok(Some(found));
            }
            next += 1;
            if let Some(parent) = current
                .superclass()
                .filter(|parent| !order.iter().any(|seen| seen == parent))
            {
                order.insert(next, parent.to_owned());
            }
            for interface in current.interfaces() {
                if order.len() <= MAX_SUPERTYPES && !order.iter().any(|seen| seen == interface) {
                    order.push(interface.to_owned());
                }
            }
            if order.len() > MAX_SUPERTYPES {
                return Err(mismatch!(
                    "{} has over {MAX_SUPERTYPES} supertypes",
                    dotted(class)
                ));
            }
        }
        Ok(None)
    }

    /// A field of the class or a supertype, of any type if `descriptor` is `None`.
    pub fn field(
        &mut self,
        class: &str,
        name: &str,
        descriptor: Option<&str>,
    ) -> Result<Option<Declared>, Problem> {
        self.search(class, |class| Declared::find(class, true, name, descriptor))
    }

    /// A method of the class or a supertype, or a constructor of the class itself.
    pub fn method(
        &mut self,
        owner: &str,
        name: &str,
        descriptor: &str,
    ) -> Result<Option<Declared>, Problem> {
        let declared = |class: &_| Declared::find(class, false, name, Some(descriptor));
        let found = self.search(owner, declared)?;
        Ok(found.filter(|method| name != "<init>" || method.class.name() == owner))
    }

    fn is_subtype(&mut self, class: &str, of: &str) -> Result<bool, Problem> {
        Ok(self
            .search(class, |supertype| (supertype.name() == of).then_some(()))?
            .is_some())
    }

    /// Whether the verifier accepts a `value` where `wanted` is declared. Primitives must be equal.
    /// It takes any object for an interface, which lets a hook restore an erased type.
    pub fn accepts(&mut self, wanted: &Type, value: &Type) -> Result<bool, Problem> {
        if wanted == value {
            return Ok(true);
        }
        if wanted.kind() != Kind::Reference || value.kind() != Kind::Reference {
            return Ok(false);
        }
        match (wanted.class(), value.class()) {
            (Some(OBJECT), _) => Ok(true),
            (Some(wanted), Some(value)) => {
                Ok(self.get(wanted)?.is_interface() || self.is_subtype(value, wanted)?)
            }
            (Some(wanted), None) => Ok(matches!(
                wanted,
                "java/lang/Cloneable" | "java/io/Serializable"
            )),
            (None, _) => match (wanted.component(), value.component()) {
                (Some(wanted), Some(value)) => self.accepts(&wanted, &value),
                _ => Ok(false),
            },
        }
    }

    pub fn check_class_access(&mut self, user: &str, class: &str) -> Result<(), Problem> {
        if self.get(class)?.flags & access::PUBLIC == 0 && package(user) != package(class) {
            return Err(mismatch!(
                "{} cannot access the class {}",
                dotted(user),
                dotted(class)
            ));
        }
        Ok(())
    }

    /// Lets `user` extend `parent`, which loses its `final` if it is the JDK's and in the same package.
    pub fn grant_extension(&mut self, user: &str, parent: &str) -> Result<(), Problem> {
        let flags = self.get(parent)?.flags;
        let is_final = flags & access::FINAL != 0;
        if flags & access::INTERFACE != 0 || (is_final && package(user) != package(parent)) {
            return Err(mismatch!("{} cannot be extended", dotted(parent)));
        }
        if is_final {
            self.edit(parent)?.flags &= !access::FINAL;
        }
        Ok(())
    }

    /// Lets `user` reach a member, opening it to its package if it is the JDK's and private.
    pub fn grant_access(&mut self, user: &str, declared: &Declared) -> Result<(), Problem> {
        let (owner, member) = (declared.class.name(), declared.member());
        let same_package = package(user) == package(owner);
        if user == owner
            || member.has(access::PUBLIC)
            || (same_package && !member.has(access::PRIVATE))
            || (member.has(access::PROTECTED) && self.is_subtype(user, owner)?)
        {
            return Ok(());
        }
        // An interface has no package-private members.
        if !same_package || self.is_runtime(owner) || declared.class.is_interface() {
            return Err(mismatch!(
                "{} cannot access {}#{}",
                dotted(user),
                dotted(owner),
                declared.name()
            ));
        }
        let class = self.edit(owner)?;
        let members = if declared.is_field {
            &mut class.fields
        } else {
            &mut class.methods
        };
        members[declared.index].flags &= !access::PRIVATE;
        Ok(())
    }
}
