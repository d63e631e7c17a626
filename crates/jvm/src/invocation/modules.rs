//! Where the cache keeps a boot jar's patches for other modules than `java.base`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn folder_beside(boot_jar: &Path) -> PathBuf {
    boot_jar.with_extension("modules")
}

/// The jars by the names of their modules.
pub fn jars_beside(boot_jar: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    let mut jars = BTreeMap::new();
    for entry in fs::read_dir(folder_beside(boot_jar))? {
        let entry = entry?;
        if let Some(module) = entry.file_name().to_string_lossy().strip_suffix(".jar") {
            jars.insert(module.to_owned(), entry.path());
        }
    }
    Ok(jars)
}
