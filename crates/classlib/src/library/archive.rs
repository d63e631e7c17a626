//! Looks entries up in a jar or jmod.
//!
//! The zip crate decodes all 20,000 records of `rt.jar` on opening, where we want about a hundred.
//! This index keeps only a hash and a position for each.

use super::{Fault, read_exactly};
use crate::Malformed;
use crate::reader::Reader;
use flate2::bufread::DeflateDecoder;

const END_MAGIC: &[u8] = b"PK\x05\x06";
const END_SIZE: usize = 22;
const ZIP64_LOCATOR_MAGIC: &[u8] = b"PK\x06\x07";
const ZIP64_LOCATOR_SIZE: usize = 20;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

pub(super) struct Archive {
    /// Where the zip data begins: a jmod has a header before it.
    base: usize,
    /// Each name's hash and the position of its directory record, sorted.
    index: Vec<(u32, usize)>,
}

struct Record<'a> {
    name: &'a [u8],
    method: u16,
    crc: u32,
    stored_size: u32,
    size: u32,
    header: u32,
}

impl<'a> Record<'a> {
    fn parse(reader: &mut Reader<'a>) -> Result<Self, Malformed> {
        if reader.take(4)? != b"PK\x01\x02" {
            return Err(Malformed::new("the zip directory is corrupt"));
        }
        reader.take(6)?; // versions, flags
        let method = reader.u16_le()?;
        reader.take(4)?; // time, date
        let (crc, stored_size, size) = (reader.u32_le()?, reader.u32_le()?, reader.u32_le()?);
        let (name, extra, comment) = (reader.u16_le()?, reader.u16_le()?, reader.u16_le()?);
        reader.take(8)?; // disk, attributes
        let header = reader.u32_le()?;
        let name = reader.take(name.into())?;
        reader.take(usize::from(extra) + usize::from(comment))?;
        Ok(Self {
            name,
            method,
            crc,
            stored_size,
            size,
            header,
        })
    }
}

impl Archive {
    pub fn open(file: &[u8]) -> Result<Self, Fault> {
        let end = find_end(file)
            .ok_or_else(|| Malformed::new("the zip directory at its end is missing"))?;
        if end
            .checked_sub(ZIP64_LOCATOR_SIZE)
            .is_some_and(|at| file[at..].starts_with(ZIP64_LOCATOR_MAGIC))
        {
            return Err(Fault::Unsupported("the zip64 format".into()));
        }
        let mut trailer = Reader::at(file, end + 12)?;
        let (size, offset) = (trailer.u32_le()? as usize, trailer.u32_le()? as usize);
        let misplaced = || Malformed::new("the zip directory lies outside the file");
        let start = end.checked_sub(size).ok_or_else(misplaced)?;
        let base = start.checked_sub(offset).ok_or_else(misplaced)?;

        let mut directory = Reader::new(&file[start..end]);
        let mut index = Vec::new();
        while !directory.rest().is_empty() {
            let position = end - directory.rest().len();
            index.push((
                crc32fast::hash(Record::parse(&mut directory)?.name),
                position,
            ));
        }
        index.sort_unstable();
        Ok(Self { base, index })
    }

    fn find<'a>(&self, file: &'a [u8], name: &str) -> Result<Option<Record<'a>>, Malformed> {
        let hash = crc32fast::hash(name.as_bytes());
        let first = self.index.partition_point(|&(other, _)| other < hash);
        for &(_, position) in self.index[first..]
            .iter()
            .take_while(|&&(other, _)| other == hash)
        {
            let record = Record::parse(&mut Reader::at(file, position)?)?;
            if record.name == name.as_bytes() {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    pub fn contains(&self, file: &[u8], name: &str) -> Result<bool, Fault> {
        Ok(self.find(file, name)?.is_some())
    }

    pub fn read(&self, file: &[u8], name: &str) -> Result<Option<Vec<u8>>, Fault> {
        let Some(record) = self.find(file, name)? else {
            return Ok(None);
        };
        let mut local = Reader::at(file, self.base.saturating_add(record.header as usize))?;
        if !local.take(26)?.starts_with(b"PK\x03\x04") {
            return Err(Malformed::new("its zip header is corrupt").into());
        }
        let name_and_extra = usize::from(local.u16_le()?) + usize::from(local.u16_le()?);
        local.take(name_and_extra)?;
        let stored = local.take(record.stored_size as usize)?;
        let bytes = match record.method {
            STORED => read_exactly(stored, record.size.into())?,
            DEFLATED => read_exactly(DeflateDecoder::new(stored), record.size.into())?,
            other => {
                return Err(Fault::Unsupported(format!(
                    "zip compression method {other}"
                )));
            }
        };
        if crc32fast::hash(&bytes) != record.crc {
            return Err(Malformed::new("its checksum is wrong").into());
        }
        Ok(Some(bytes))
    }

    pub fn names(&self, file: &[u8]) -> Result<Vec<String>, Fault> {
        let name = |&(_, position): &(u32, usize)| {
            let record = Record::parse(&mut Reader::at(file, position)?)?;
            Ok(String::from_utf8_lossy(record.name).into_owned())
        };
        self.index.iter().map(name).collect()
    }
}

/// Finds the end record, which only a comment of up to 65,535 bytes may follow.
fn find_end(file: &[u8]) -> Option<usize> {
    let last = file.len().checked_sub(END_SIZE)?;
    (last.saturating_sub(u16::MAX.into())..=last)
        .rev()
        .find(|&at| {
            let comment = u16::from_le_bytes([file[at + 20], file[at + 21]]);
            file[at..].starts_with(END_MAGIC) && usize::from(comment) <= last - at
        })
}
