//! Lists jars, and writes ones whose bytes depend on nothing but their entries.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

/// Of an internal class name. Empty for the unnamed package.
pub fn package_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(package, _)| package)
}

/// The packages that have classes in a jar. One that cannot be read has none, as for the JVM.
pub fn jar_packages(jar: &Path) -> BTreeSet<String> {
    let open = |file| ZipArchive::new(BufReader::new(file)).ok();
    let Some(archive) = File::open(jar).ok().and_then(open) else {
        return BTreeSet::new();
    };
    let is_class = |name: &&str| name.ends_with(".class") && *name != "module-info.class";
    let packages = BTreeSet::from_iter(archive.file_names().filter(is_class).map(package_of));
    packages.into_iter().map(str::to_owned).collect()
}

/// A jar of `entries`, in their order. They are stored, so the JVM inflates nothing at start-up.
pub fn write_jar<'a>(
    entries: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(name, options)?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}
