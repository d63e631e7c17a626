//! Which JDK a library belongs to, read from its classes: a bare `rt.jar` has no `release` file.

use crate::{Error, Library};

/// Where `java.runtime.version` is a constant, from JDK 9 on and in JDK 8.
const VERSION_CLASSES: [&str; 2] = ["java/lang/VersionProps", "sun/misc/Version"];

/// The family of systems that a class library was built for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Unix,
    Windows,
}

/// The identity of a JDK build.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release {
    /// 8, 11, 17 and so on.
    pub feature: u16,
    /// The value of `java.runtime.version`.
    pub runtime_version: String,
    pub os: Os,
}

impl Library {
    /// Identifies the JDK, or says why this is not a JDK's library.
    pub fn release(&self) -> Result<Release, Error> {
        let foreign = |reason: String| Error::Foreign {
            path: self.path().into(),
            reason,
        };
        if !self.has_class("java/lang/Object")? {
            return Err(foreign("it has no java.lang.Object".into()));
        }
        let runtime_version = self
            .runtime_version()?
            .ok_or_else(|| foreign("it does not record its Java version".into()))?;
        let feature = feature_of(&runtime_version)
            .ok_or_else(|| foreign(format!("{runtime_version:?} is not a Java version")))?;
        let os = if self.has_class("java/io/WinNTFileSystem")? {
            Os::Windows
        } else {
            Os::Unix
        };
        Ok(Release {
            feature,
            runtime_version,
            os,
        })
    }

    fn runtime_version(&self) -> Result<Option<String>, Error> {
        for name in VERSION_CLASSES {
            if let Some(class) = self.class(name)? {
                return class
                    .string_constant("java_runtime_version")
                    .map_err(|reason| self.damaged(name, reason));
            }
        }
        Ok(None)
    }
}

fn feature_of(version: &str) -> Option<u16> {
    let version = version.strip_prefix("1.").unwrap_or(version);
    version
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::feature_of;

    #[test]
    fn reads_both_version_schemes() {
        assert_eq!(feature_of("1.8.0_472-b08"), Some(8));
        assert_eq!(feature_of("11.0.1+13-LTS"), Some(11));
        assert_eq!(feature_of("26-ea+5"), Some(26));
        assert_eq!(feature_of("internal"), None);
    }
}
