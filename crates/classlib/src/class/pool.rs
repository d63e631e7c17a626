//! The constant pool, with typed look-ups and additions that reuse equal entries.
//!
//! It stays in the bytes of the file, so that reading, copying and writing one allocates nothing for each entry.

use crate::Malformed;
use crate::reader::{Reader, Result, put_u16, put_u16s};

/// The count in the file is 16 bits and includes the unused slot 0.
const MAX_SLOTS: usize = 65_535;
/// The start of slot 0, and of the slot after a long or a double.
const UNUSED: u32 = u32::MAX;

mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// Which kind of pool entry refers to a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RefKind {
    Field,
    Method,
    InterfaceMethod,
}

/// A symbolic reference to a field or method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberRef<'a> {
    pub kind: RefKind,
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// A constant pool. It only grows, so indices in undecoded attributes stay right.
#[derive(Debug, Clone)]
pub struct Pool {
    /// Whole entries, each with its tag.
    bytes: Vec<u8>,
    /// Where each slot begins in them.
    starts: Vec<u32>,
}

fn bad_pool(reason: &str) -> Malformed {
    Malformed(format!("bad constant pool: {reason}"))
}

fn expected(what: &str, index: u16) -> Malformed {
    Malformed(format!("constant {index} is not {what}"))
}

/// Passes over one entry, and returns its tag.
fn skip_entry(reader: &mut Reader) -> Result<u8> {
    let tag = reader.u8()?;
    let size = match tag {
        tag::UTF8 => reader.u16()?.into(),
        tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
        tag::METHOD_HANDLE => 3,
        tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE => 4,
        tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
        tag::LONG | tag::DOUBLE => 8,
        _ => return Err(bad_pool(&format!("there is no tag {tag}"))),
    };
    reader.take(size)?;
    Ok(tag)
}

impl Pool {
    pub(crate) fn parse(reader: &mut Reader) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let all = reader.rest();
        let mut starts = Vec::with_capacity(count.min(all.len()));
        starts.push(UNUSED);
        while starts.len() < count {
            let start = u32::try_from(all.len() - reader.rest().len());
            starts.push(start.map_err(|_| bad_pool("it is too large"))?);
            if matches!(skip_entry(reader)?, tag::LONG | tag::DOUBLE) {
                starts.push(UNUSED);
            }
        }
        // A long or a double in the last slot runs over the count.
        if starts.len() != count {
            return Err(bad_pool("its count is wrong"));
        }
        let bytes = all[..all.len() - reader.rest().len()].to_vec();
        Ok(Self { bytes, starts })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        put_u16(out, self.starts.len() as u16);
        out.extend(&self.bytes);
    }

    /// The entry for a name or a string, in modified UTF-8. A class file that has the text in its pool holds these bytes.
    pub fn encoded(text: &str) -> Vec<u8> {
        let mut entry = vec![tag::UTF8, 0, 0];
        for unit in text.encode_utf16() {
            let tail = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
            match unit {
                1..0x80 => entry.push(unit as u8),
                0 | 0x80..0x800 => entry.extend([0xC0 | (unit >> 6) as u8, tail(0)]),
                _ => entry.extend([0xE0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        let length = (entry.len() - 3) as u16;
        entry[1..3].copy_from_slice(&length.to_be_bytes());
        entry
    }

    fn indices(&self) -> impl Iterator<Item = u16> + use<> {
        1..self.starts.len() as u16
    }

    /// The entry and all that follows it. Empty if there is none.
    fn rest_at(&self, index: u16) -> &[u8] {
        let start = self.starts.get(usize::from(index)).unwrap_or(&UNUSED);
        self.bytes.get(*start as usize..).unwrap_or_default()
    }

    /// The first two bytes of an entry with that tag.
    fn first(&self, index: u16, tag: u8) -> Option<u16> {
        match *self.rest_at(index) {
            [own, high, low, ..] if own == tag => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }

    /// For a tag whose entries hold two indices.
    fn pair(&self, index: u16, tag: u8) -> Option<(u16, u16)> {
        let first = self.first(index, tag)?;
        let entry = self.rest_at(index);
        Some((first, u16::from_be_bytes([entry[3], entry[4]])))
    }

    fn text(&self, index: u16) -> Option<&[u8]> {
        let length = self.first(index, tag::UTF8)?;
        Some(&self.rest_at(index)[3..][..length.into()])
    }

    /// A name or descriptor. The rare text whose modified UTF-8 is not also UTF-8 is an error.
    pub fn utf8(&self, index: u16) -> Result<&str> {
        let text = self.text(index).and_then(|text| str::from_utf8(text).ok());
        text.ok_or_else(|| expected("a name", index))
    }

    /// Quicker than [`Self::utf8`], which checks the text.
    pub(crate) fn is_utf8(&self, index: u16, text: &str) -> bool {
        self.text(index) == Some(text.as_bytes())
    }

    /// An internal class name, or an array's descriptor.
    pub fn class(&self, index: u16) -> Result<&str> {
        let name = self.first(index, tag::CLASS);
        self.utf8(name.ok_or_else(|| expected("a class", index))?)
    }

    pub fn string(&self, index: u16) -> Result<&str> {
        let text = self.first(index, tag::STRING);
        self.utf8(text.ok_or_else(|| expected("a string", index))?)
    }

    fn kind_of_member(&self, index: u16) -> Option<RefKind> {
        match *self.rest_at(index).first()? {
            tag::FIELD => Some(RefKind::Field),
            tag::METHOD => Some(RefKind::Method),
            tag::INTERFACE_METHOD => Some(RefKind::InterfaceMethod),
            _ => None,
        }
    }

    pub fn member(&self, index: u16) -> Result<MemberRef<'_>> {
        let parts = |kind: RefKind| Some((kind, self.pair(index, kind.tag())?));
        let (kind, (class, name_and_type)) = (self.kind_of_member(index).and_then(parts))
            .ok_or_else(|| expected("a field or method", index))?;
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef {
            kind,
            owner: self.class(class)?,
            name,
            descriptor,
        })
    }

    fn name_and_type(&self, index: u16) -> Result<(&str, &str)> {
        let pair = self.pair(index, tag::NAME_AND_TYPE);
        let (name, descriptor) = pair.ok_or_else(|| expected("a name and type", index))?;
        Ok((self.utf8(name)?, self.utf8(descriptor)?))
    }

    fn bootstrap_and_call(&self, index: u16) -> Result<(u16, u16)> {
        let pair = self.pair(index, tag::INVOKE_DYNAMIC);
        pair.ok_or_else(|| expected("a dynamic call", index))
    }

    /// The name and descriptor of an `invokedynamic`.
    pub fn dynamic_call(&self, index: u16) -> Result<(&str, &str)> {
        self.name_and_type(self.bootstrap_and_call(index)?.1)
    }

    /// The row in `BootstrapMethods` of an `invokedynamic`.
    pub fn bootstrap_of(&self, index: u16) -> Result<u16> {
        Ok(self.bootstrap_and_call(index)?.0)
    }

    /// The descriptor of a method type, or None for any other constant.
    pub fn method_type(&self, index: u16) -> Option<&str> {
        self.utf8(self.first(index, tag::METHOD_TYPE)?).ok()
    }

    /// Every name, descriptor and string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (self.indices()).filter_map(|index| str::from_utf8(self.text(index)?).ok())
    }

    /// Every field and method that the class refers to.
    pub fn members(&self) -> impl Iterator<Item = MemberRef<'_>> {
        self.indices()
            .filter(|&index| self.kind_of_member(index).is_some())
            .filter_map(|index| self.member(index).ok())
    }

    /// The member of a method handle, or None for any other constant.
    pub fn handle_target(&self, index: u16) -> Option<u16> {
        match *self.rest_at(index) {
            [tag::METHOD_HANDLE, _, high, low, ..] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }

    fn add(&mut self, entry: &[u8]) -> Result<u16> {
        // The tag and the next two bytes tell most entries apart, with no call to compare the rest.
        let is_same = |&index: &u16| {
            let known = self.rest_at(index);
            known.first_chunk::<3>() == entry.first_chunk() && known.starts_with(entry)
        };
        if let Some(index) = self.indices().find(is_same) {
            return Ok(index);
        }
        if self.starts.len() >= MAX_SLOTS {
            return Err(Malformed::new("the constant pool is full"));
        }
        let start = self.append(entry)?;
        self.starts.push(start);
        Ok(self.starts.len() as u16 - 1)
    }

    /// Returns where the entry starts.
    fn append(&mut self, entry: &[u8]) -> Result<u32> {
        if entry.len() > 3 + usize::from(u16::MAX) {
            return Err(bad_pool("a text is too long"));
        }
        let start = u32::try_from(self.bytes.len()).map_err(|_| bad_pool("it is too large"))?;
        self.bytes.extend(entry);
        Ok(start)
    }

    fn add_indices(&mut self, tag: u8, indices: &[u16]) -> Result<u16> {
        let mut entry = vec![tag];
        put_u16s(&mut entry, indices);
        self.add(&entry)
    }

    /// Replaces `old` in every name, descriptor and string.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let mut renamed = Self {
            bytes: Vec::new(),
            starts: self.starts.clone(),
        };
        for index in self
            .indices()
            .filter(|&index| !self.rest_at(index).is_empty())
        {
            let mut after = Reader::new(self.rest_at(index));
            skip_entry(&mut after)?;
            let entry = &self.rest_at(index)[..self.rest_at(index).len() - after.rest().len()];
            let text = self.utf8(index).ok().filter(|text| text.contains(old));
            let replaced = text.map(|text| Self::encoded(&text.replace(old, new)));
            renamed.starts[usize::from(index)] =
                renamed.append(replaced.as_deref().unwrap_or(entry))?;
        }
        *self = renamed;
        Ok(())
    }

    pub fn add_utf8(&mut self, text: &str) -> Result<u16> {
        self.add(&Self::encoded(text))
    }

    pub fn add_integer(&mut self, value: i32) -> Result<u16> {
        self.add(&[&[tag::INTEGER], &value.to_be_bytes()[..]].concat())
    }

    pub fn add_string(&mut self, text: &str) -> Result<u16> {
        let text = self.add_utf8(text)?;
        self.add_indices(tag::STRING, &[text])
    }

    pub fn add_class(&mut self, name: &str) -> Result<u16> {
        let name = self.add_utf8(name)?;
        self.add_indices(tag::CLASS, &[name])
    }

    pub fn add_member(&mut self, member: MemberRef) -> Result<u16> {
        let class = self.add_class(member.owner)?;
        let name = self.add_utf8(member.name)?;
        let descriptor = self.add_utf8(member.descriptor)?;
        let name_and_type = self.add_indices(tag::NAME_AND_TYPE, &[name, descriptor])?;
        self.add_indices(member.kind.tag(), &[class, name_and_type])
    }
}

impl RefKind {
    fn tag(self) -> u8 {
        match self {
            Self::Field => tag::FIELD,
            Self::Method => tag::METHOD,
            Self::InterfaceMethod => tag::INTERFACE_METHOD,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_written_in_modified_utf8() {
        let entry = Pool::encoded("a\0é€😀");
        let text = b"a\xC0\x80\xC3\xA9\xE2\x82\xAC\xED\xA0\xBD\xED\xB8\x80";
        assert_eq!(entry, [&[tag::UTF8, 0, 14], &text[..]].concat());
    }
}
