//! Looks the resources of one module up in a `lib/modules` image, through the image's own hash table.
//!
//! After the header come a redirect table, a table of location offsets, the locations, their
//! strings and the resources. Fixed-size numbers are in the byte order of the image's platform.

use super::{Fault, check_size, read_exactly};
use crate::Malformed;
use crate::reader::{Reader, Result as Parsed};
use flate2::bufread::ZlibDecoder;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

const MAGIC: u32 = 0xCAFE_DADA;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
/// Bounds the work per name; real ones are under 200 bytes.
const MAX_STRING: usize = 1024;

#[derive(Clone)]
pub(super) struct Image {
    pub module: String,
    big_endian: bool,
    slots: usize,
    // Where each section begins in the file.
    offsets: usize,
    locations: usize,
    strings: usize,
    resources: usize,
    /// The slots of each module, by where its name is in the string table.
    modules: Arc<BTreeMap<u64, Vec<usize>>>,
}

/// One resource. The first four are positions in the string table.
#[derive(Default)]
pub(super) struct Location {
    module: u64,
    parent: u64,
    base: u64,
    extension: u64,
    offset: u64,
    compressed_size: u64,
    size: u64,
}

impl Image {
    pub fn has_magic(file: &[u8]) -> bool {
        file.starts_with(&MAGIC.to_le_bytes()) || file.starts_with(&MAGIC.to_be_bytes())
    }

    pub fn open(file: &[u8]) -> Result<Self, Fault> {
        let big_endian = file.starts_with(&MAGIC.to_be_bytes());
        let word = |index: usize| number(&mut Reader::at(file, 4 * index)?, 4, big_endian);
        let major = word(1)? >> 16;
        if major != 1 {
            return Err(Fault::Unsupported(format!(
                "version {major} of the image format"
            )));
        }
        let slots = word(4)?;
        let offsets = HEADER_SIZE as u64 + 4 * slots;
        let locations = offsets + 4 * slots;
        let strings = locations + word(5)?;
        let resources = strings + word(6)?;
        if slots == 0 || resources > file.len() as u64 {
            return Err(Malformed::new("the image's index is incomplete").into());
        }
        let mut image = Self {
            module: "java.base".into(),
            big_endian,
            slots: slots as usize,
            offsets: offsets as usize,
            locations: locations as usize,
            strings: strings as usize,
            resources: resources as usize,
            modules: Arc::default(),
        };
        // The header has no total size, and a cut can spare all of java.base.
        let mut modules = BTreeMap::<_, Vec<_>>::new();
        for slot in 0..image.slots {
            let location = image.location(file, slot)?;
            image.stored(file, &location)?;
            modules.entry(location.module).or_default().push(slot);
        }
        image.modules = modules.into();
        Ok(image)
    }

    pub fn contains(&self, file: &[u8], entry: &str) -> Result<bool, Fault> {
        Ok(self.find(file, entry)?.is_some())
    }

    pub fn read<'a>(&self, file: &'a [u8], entry: &str) -> Result<Option<Cow<'a, [u8]>>, Fault> {
        let location = self.find(file, entry)?;
        location.map(|it| self.read_at(file, &it)).transpose()
    }

    pub fn read_at<'a>(&self, file: &'a [u8], location: &Location) -> Result<Cow<'a, [u8]>, Fault> {
        let stored = self.stored(file, location)?;
        if location.compressed_size == 0 {
            check_size(location.size)?;
            return Ok(stored.into());
        }
        // jlink can stack compressors, each with a header of its own.
        let bytes = self.decompress(file, stored)?;
        if self.is_compressed(&bytes) {
            return Ok(self.decompress(file, &bytes)?.into());
        }
        Ok(bytes.into())
    }

    /// Those of the module, in the order in which they lie in the file.
    pub fn entries(&self, file: &[u8]) -> Result<Vec<(String, Location)>, Fault> {
        let mut entries = Vec::new();
        for (&module, slots) in &*self.modules {
            if self.string(file, module)? == self.module {
                let locations = slots.par_iter().map(|&slot| {
                    let location = self.location(file, slot)?;
                    Ok((self.name_in_module(file, &location)?, location))
                });
                entries.append(&mut locations.collect::<Parsed<_>>()?);
            }
        }
        entries.sort_unstable_by_key(|(_, location): &(_, Location)| location.offset);
        Ok(entries)
    }

    fn is_compressed(&self, bytes: &[u8]) -> bool {
        number(&mut Reader::new(bytes), 4, self.big_endian) == Ok(COMPRESSED_MAGIC.into())
    }

    fn decompress(&self, file: &[u8], stored: &[u8]) -> Result<Vec<u8>, Fault> {
        if !self.is_compressed(stored) {
            return Err(Malformed::new("its compression header is corrupt").into());
        }
        let mut header = Reader::at(stored, 12)?; // magic, compressed size
        let size = number(&mut header, 8, self.big_endian)?;
        let compressor = number(&mut header, 4, self.big_endian)?;
        header.take(5)?; // configuration, last-layer flag
        match self.string(file, compressor)? {
            "zip" => Ok(read_exactly(ZlibDecoder::new(header.rest()), size)?),
            "compact-cp" => Err(Fault::Unsupported(
                "string sharing (jlink --compress=1)".into(),
            )),
            other => Err(Fault::Unsupported(format!("the compressor {other:?}"))),
        }
    }

    fn find(&self, file: &[u8], entry: &str) -> Parsed<Option<Location>> {
        let path = format!("/{}/{entry}", self.module);
        let bucket = |seed: u32| {
            let hash = path.bytes().fold(seed, |hash, byte| {
                hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte)
            });
            (hash & 0x7FFF_FFFF) as usize % self.slots
        };
        let slot = match self.table(file, HEADER_SIZE, bucket(HASH_MULTIPLIER))? as i32 {
            0 => return Ok(None),
            direct @ ..0 => !direct as usize,
            seed => bucket(seed as u32),
        };
        // The hash is perfect only for names that are present, so any other lands on a stranger.
        let location = self.location(file, slot)?;
        let is_it = self.string(file, location.module)? == self.module
            && self.name_in_module(file, &location)? == entry;
        Ok(is_it.then_some(location))
    }

    fn table(&self, file: &[u8], table: usize, slot: usize) -> Parsed<u32> {
        if slot >= self.slots {
            return Err(Malformed::new("the image's hash table is corrupt"));
        }
        Ok(number(&mut Reader::at(file, table + 4 * slot)?, 4, self.big_endian)? as u32)
    }

    fn location(&self, file: &[u8], slot: usize) -> Parsed<Location> {
        let offset = self.table(file, self.offsets, slot)?;
        let mut reader = Reader::at(&file[self.locations..self.strings], offset as usize)?;
        let mut location = Location::default();
        // A tag has five bits for the attribute's kind, and no kind comes twice.
        for _ in 0..32 {
            let tag = reader.u8()?;
            let attribute = match tag >> 3 {
                0 => return Ok(location),
                1 => &mut location.module,
                2 => &mut location.parent,
                3 => &mut location.base,
                4 => &mut location.extension,
                5 => &mut location.offset,
                6 => &mut location.compressed_size,
                7 => &mut location.size,
                _ => &mut 0,
            };
            *attribute = number(&mut reader, usize::from(tag & 7) + 1, true)?;
        }
        Err(Malformed::new("a location in the image has no end"))
    }

    fn stored<'a>(&self, file: &'a [u8], location: &Location) -> Parsed<&'a [u8]> {
        let size = if location.compressed_size == 0 {
            location.size
        } else {
            location.compressed_size
        };
        Reader::at(&file[self.resources..], clamp(location.offset))?.take(clamp(size))
    }

    fn name_in_module(&self, file: &[u8], location: &Location) -> Parsed<String> {
        let parent = self.string(file, location.parent)?;
        let base = self.string(file, location.base)?;
        let extension = self.string(file, location.extension)?;
        let slash = if parent.is_empty() { "" } else { "/" };
        let dot = if extension.is_empty() { "" } else { "." };
        Ok([parent, slash, base, dot, extension].concat())
    }

    fn string<'a>(&self, file: &'a [u8], offset: u64) -> Parsed<&'a str> {
        let rest = Reader::at(&file[self.strings..self.resources], clamp(offset))?.rest();
        rest.iter()
            .take(MAX_STRING)
            .position(|&byte| byte == 0)
            .and_then(|end| str::from_utf8(&rest[..end]).ok())
            .ok_or_else(|| Malformed::new("a name in the image is corrupt"))
    }
}

fn number(reader: &mut Reader, width: usize, big_endian: bool) -> Parsed<u64> {
    let bytes = reader.take(width)?.iter();
    let push = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    Ok(if big_endian {
        bytes.fold(0, push)
    } else {
        bytes.rev().fold(0, push)
    })
}

fn clamp(value: u64) -> usize {
    usize::try_from(value).unwrap_or(usize::MAX)
}
