//! A JDK's class library, whichever container holds it. From JDK 9 on that means one module, at first `java.base`.

mod archive;
mod image;
mod locate;
pub(crate) mod release;

use crate::{ClassFile, Error, Malformed};
use archive::Archive;
use image::{Image, Location};
use memmap2::Mmap;
use rayon::prelude::*;
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use locate::library_files;

/// The most that one entry may hold once inflated. The largest JDK class is under 1 MiB.
pub const MAX_CLASS_SIZE: usize = 16 << 20;

const JMOD_MAGIC: &[u8] = b"JM\x01\x00";

/// An open class library. Opening reads its index; a class is read only when asked for.
pub struct Library {
    path: PathBuf,
    map: Arc<Mmap>,
    container: Container,
    listing: OnceLock<Vec<Listed>>,
}

/// The internal name of a class, and its place if it is in an image.
type Listed = (String, Option<Location>);

enum Container {
    Archive {
        archive: Archive,
        prefix: &'static str,
    },
    Image(Image),
}

/// A container's failure, before it is tied to a path.
enum Fault {
    Damaged(Malformed),
    Unsupported(String),
}

impl From<Malformed> for Fault {
    fn from(reason: Malformed) -> Self {
        Self::Damaged(reason)
    }
}

impl Fault {
    fn at(self, path: &Path, entry: Option<&str>) -> Error {
        let path = path.to_owned();
        match (self, entry) {
            (Self::Damaged(Malformed(reason)), None) => Error::Damaged { path, reason },
            (Self::Damaged(reason), Some(entry)) => Error::Damaged {
                path,
                reason: format!("{entry}: {reason}"),
            },
            (Self::Unsupported(feature), _) => Error::Unsupported { path, feature },
        }
    }
}

impl Library {
    /// Opens a jar, a jmod, a `jmods` folder, a `lib/modules` image, or a JDK or JRE home.
    pub fn open(input: &Path) -> Result<Self, Error> {
        let foreign = |path: &Path, reason: &str| Error::Foreign {
            path: path.into(),
            reason: reason.into(),
        };
        let unreadable = |path: &Path, cause| Error::Unreadable {
            path: path.into(),
            cause,
        };

        let is_folder = fs::metadata(input)
            .map_err(|cause| unreadable(input, cause))?
            .is_dir();
        let Some(path) = library_files(input).into_iter().next() else {
            let reason = if is_folder {
                "it holds no lib/modules, rt.jar or java.base.jmod"
            } else {
                "it is not a regular file"
            };
            return Err(foreign(input, reason));
        };
        let file = File::open(&path).map_err(|cause| unreadable(&path, cause))?;
        // SAFETY: the map is only read, and every access checks its bounds. Like the JVM, which maps
        // the same file, this relies on nobody rewriting an installed JDK in place.
        let map = unsafe { Mmap::map(&file) }.map_err(|cause| unreadable(&path, cause))?;

        let archive =
            |prefix| Archive::open(&map).map(|archive| Container::Archive { archive, prefix });
        let container = if map.starts_with(JMOD_MAGIC) {
            archive("classes/")
        } else if map.starts_with(b"PK") {
            archive("")
        } else if Image::has_magic(&map) {
            Image::open(&map).map(Container::Image)
        } else if map.is_empty() {
            return Err(foreign(&path, "it is empty"));
        } else {
            return Err(foreign(&path, "it is not a jar, a jmod or a modules image"));
        };
        let container = container.map_err(|fault| fault.at(&path, None))?;
        Ok(Self {
            path,
            map: Arc::new(map),
            container,
            listing: OnceLock::new(),
        })
    }

    /// Another module of the same JDK, if this image holds it or its jmod lies beside this one.
    pub fn module(&self, name: &str) -> Result<Option<Self>, Error> {
        match &self.container {
            Container::Archive { prefix: "", .. } => Ok(None),
            Container::Archive { .. } => {
                let jmod = self.path.with_file_name(format!("{name}.jmod"));
                jmod.is_file().then(|| Self::open(&jmod)).transpose()
            }
            Container::Image(image) => {
                let mut image = image.clone();
                image.module = name.to_owned();
                let module = Self {
                    path: self.path.clone(),
                    map: Arc::clone(&self.map),
                    container: Container::Image(image),
                    listing: OnceLock::new(),
                };
                Ok(module.has_class("module-info")?.then_some(module))
            }
        }
    }

    /// The file that the classes come from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there is an entry such as `java/lang/Object.class`.
    pub fn has_entry(&self, entry: &str) -> Result<bool, Error> {
        match &self.container {
            Container::Archive { archive, prefix } => {
                archive.contains(&self.map, &format!("{prefix}{entry}"))
            }
            Container::Image(image) => image.contains(&self.map, entry),
        }
        .map_err(|fault| fault.at(&self.path, Some(entry)))
    }

    /// Whether there is a class with an internal name such as `java/lang/Object`.
    pub fn has_class(&self, name: &str) -> Result<bool, Error> {
        self.has_entry(&format!("{name}.class"))
    }

    /// The bytes of a class, if the library has it.
    pub fn class_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.read_class(name)?.map(Cow::into_owned))
    }

    fn read_class(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>, Error> {
        let entry = format!("{name}.class");
        match &self.container {
            Container::Archive { archive, prefix } => archive
                .read(&self.map, &format!("{prefix}{entry}"))
                .map(|bytes| bytes.map(Cow::from)),
            Container::Image(image) => image.read(&self.map, &entry),
        }
        .map_err(|fault| fault.at(&self.path, Some(&entry)))
    }

    /// A parsed class, if the library has it.
    pub fn class(&self, name: &str) -> Result<Option<ClassFile>, Error> {
        let bytes = self.read_class(name)?;
        bytes.map(|bytes| self.parse(name, &bytes)).transpose()
    }

    fn parse(&self, name: &str, bytes: &[u8]) -> Result<ClassFile, Error> {
        let class = ClassFile::parse(bytes).map_err(|reason| self.damaged(name, reason))?;
        if class.name() != name {
            return Err(self.damaged(name, Malformed(format!("it holds {}", class.name()))));
        }
        Ok(class)
    }

    /// The internal names of all classes, sorted.
    pub fn class_names(&self) -> Result<Vec<String>, Error> {
        let mut names = Vec::from_iter(self.listing()?.iter().map(|(name, _)| name.clone()));
        names.sort_unstable();
        Ok(names)
    }

    /// Visits on all cores the classes whose name and then whose bytes pass a test. The results are in the order of the names.
    pub fn search<T: Send>(
        &self,
        is_named: impl Fn(&str) -> bool + Sync,
        may_match: impl Fn(&str, &[u8]) -> bool + Sync,
        visit: impl Fn(&ClassFile) -> Result<T, Malformed> + Sync,
    ) -> Result<Vec<T>, Error> {
        let search = |(name, location): &'_ Listed| -> Result<Option<(String, T)>, Error> {
            let bytes = match (&self.container, location) {
                (Container::Image(image), Some(location)) => {
                    (image.read_at(&self.map, location))
                        .map_err(|fault| fault.at(&self.path, Some(&format!("{name}.class"))))?
                }
                _ => self.read_class(name)?.unwrap_or_default(),
            };
            if !may_match(name, &bytes) {
                return Ok(None);
            }
            let found = visit(&self.parse(name, &bytes)?);
            Ok(Some((
                name.clone(),
                found.map_err(|reason| self.damaged(name, reason))?,
            )))
        };
        let named = self
            .listing()?
            .par_iter()
            .filter(|(name, _)| is_named(name));
        let found = named.filter_map(|class| search(class).transpose());
        let mut found = found.collect::<Result<Vec<_>, _>>()?;
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }

    fn listing(&self) -> Result<&[Listed], Error> {
        if let Some(listing) = self.listing.get() {
            return Ok(listing);
        }
        let damaged = |fault: Fault| fault.at(&self.path, None);
        let (mut entries, prefix): (Vec<Listed>, _) = match &self.container {
            Container::Archive { archive, prefix } => {
                let names = archive.names(&self.map).map_err(damaged)?;
                (names.into_iter().map(|it| (it, None)).collect(), *prefix)
            }
            Container::Image(image) => {
                let entries = image.entries(&self.map).map_err(damaged)?.into_iter();
                (entries.map(|(name, at)| (name, Some(at))).collect(), "")
            }
        };
        entries.retain(|(name, _)| name.starts_with(prefix) && name.ends_with(".class"));
        for (name, _) in &mut entries {
            name.truncate(name.len() - ".class".len());
            name.drain(..prefix.len());
        }
        Ok(self.listing.get_or_init(|| entries))
    }

    /// The error for a class of this library that turns out to be malformed.
    pub fn damaged(&self, class: &str, reason: Malformed) -> Error {
        Fault::Damaged(reason).at(&self.path, Some(&format!("{class}.class")))
    }
}

fn check_size(size: u64) -> Result<(), Malformed> {
    if size > MAX_CLASS_SIZE as u64 {
        return Err(Malformed(format!(
            "its size of {size} bytes is past the limit of {MAX_CLASS_SIZE}"
        )));
    }
    Ok(())
}

/// Reads exactly `size` bytes, which is what the container claims that `source` holds.
fn read_exactly(source: impl Read, size: u64) -> Result<Vec<u8>, Malformed> {
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    source
        .take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Malformed(cause.to_string()))?;
    if bytes.len() as u64 != size {
        return Err(Malformed::new("its size is not the recorded one"));
    }
    Ok(bytes)
}
