//! Writes jars whose bytes depend on nothing but their entries.

use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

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
