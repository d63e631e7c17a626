//! The input, which is only read, and the output, which is always whole.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;
use crate::limits::MAX_MIB;

pub struct Input {
    pub bytes: Vec<u8>,
    /// For copies: a script stays executable, and a private file private.
    pub permissions: Permissions,
}

pub fn read(path: &Path) -> Result<Input, Error> {
    let unreadable = |cause| Error::Read {
        path: path.into(),
        cause,
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::NotAFile(path.into()));
    }
    let limit = MAX_MIB << 20;
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    if file
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)? as u64
        > limit
    {
        return Err(Error::TooLarge(path.into()));
    }
    let permissions = writable(metadata.permissions());
    Ok(Input { bytes, permissions })
}

#[cfg(unix)]
fn writable(permissions: Permissions) -> Permissions {
    use std::os::unix::fs::PermissionsExt;
    Permissions::from_mode(permissions.mode() & 0o777 | 0o600)
}

#[cfg(not(unix))]
#[expect(clippy::permissions_set_readonly_false, reason = "not on Unix")]
fn writable(mut permissions: Permissions) -> Permissions {
    permissions.set_readonly(false);
    permissions
}

/// `crash.xml` gives `crash.reduced.xml`.
pub fn default_output(input: &Path) -> PathBuf {
    let mut name = input.file_stem().unwrap_or_default().to_owned();
    name.push(".reduced");
    if let Some(extension) = input.extension() {
        name.push(".");
        name.push(extension);
    }
    input.with_file_name(name)
}

pub struct Output {
    path: PathBuf,
    permissions: Permissions,
}

impl Output {
    /// Finds out before the first run whether the result can be kept.
    pub fn new(path: &Path, input: &Path, permissions: Permissions) -> Result<Self, Error> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Err(Error::NotAFile(path.into()));
        }
        if same_file::is_same_file(path, input).unwrap_or(false) {
            return Err(Error::OutputIsInput(path.into()));
        }
        // A link stays a link.
        let resolved = dunce::canonicalize(path).or_else(|_| path::absolute(path));
        let output = Self {
            path: resolved.unwrap_or_else(|_| path.into()),
            permissions,
        };
        output.draft().map_err(|cause| output.unwritable(cause))?;
        Ok(output)
    }

    pub fn save(&self, bytes: &[u8]) -> Result<(), Error> {
        let save = || {
            let mut draft = self.draft()?;
            draft.write_all(bytes)?;
            draft.as_file().set_permissions(self.permissions.clone())?;
            draft.persist(&self.path)?;
            Ok(())
        };
        save().map_err(|cause| self.unwritable(cause))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        // The full message would name the draft, which the user has never heard of.
        NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))
            .map_err(|cause| cause.kind().into())
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        let path = self.path.clone();
        Error::Output { path, cause }
    }
}
