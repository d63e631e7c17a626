//! Class files, with attributes kept as bytes so that what is not edited is written back exactly.
//!
//! ristretto is not used: it refuses versions that it does not know, does not write stack
//! frames back as it found them, and allocates for each constant.

mod annotations;
pub(crate) mod calls;
pub(crate) mod code;
pub(crate) mod descriptor;
mod frames;
pub(crate) mod instruction;
mod locals;
pub(crate) mod pool;
pub(crate) mod relocate;
pub(crate) mod uses;

use crate::reader::{Reader, Result, put_block, put_list, put_rows, put_u16, put_u16s};
use crate::{Code, Malformed, Pool};

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];

/// Access flags of classes and members.
pub mod access {
    pub const PUBLIC: u16 = 0x0001;
    pub const PRIVATE: u16 = 0x0002;
    pub const PROTECTED: u16 = 0x0004;
    pub const STATIC: u16 = 0x0008;
    pub const FINAL: u16 = 0x0010;
    pub const BRIDGE: u16 = 0x0040;
    pub const TRANSIENT: u16 = 0x0080;
    pub const NATIVE: u16 = 0x0100;
    pub const INTERFACE: u16 = 0x0200;
    pub const ABSTRACT: u16 = 0x0400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ENUM: u16 = 0x4000;
}

/// An attribute, undecoded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attribute {
    /// The pool index of its name.
    pub name: u16,
    pub bytes: Vec<u8>,
}

impl Attribute {
    fn parse(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            name: reader.u16()?,
            bytes: reader.block()?.to_vec(),
        })
    }

    fn write(out: &mut Vec<u8>, attribute: &Self) -> Result<()> {
        put_u16(out, attribute.name);
        put_block(out, &attribute.bytes)
    }

    fn is(&self, pool: &Pool, name: &str) -> bool {
        pool.is_utf8(self.name, name)
    }

    fn among<'a>(all: &'a [Self], pool: &Pool, name: &str) -> Option<&'a Self> {
        all.iter().find(|attribute| attribute.is(pool, name))
    }
}

/// A field or a method.
#[derive(Debug, Clone)]
pub struct Member {
    pub flags: u16,
    name: u16,
    descriptor: u16,
    attributes: Vec<Attribute>,
}

impl Member {
    fn parse(reader: &mut Reader, pool: &Pool) -> Result<Self> {
        let (flags, name, descriptor) = (reader.u16()?, reader.u16()?, reader.u16()?);
        pool.utf8(name)?;
        pool.utf8(descriptor)?;
        Ok(Self {
            flags,
            name,
            descriptor,
            attributes: reader.list(Attribute::parse)?,
        })
    }

    fn write(out: &mut Vec<u8>, member: &Self) -> Result<()> {
        put_u16s(out, &[member.flags, member.name, member.descriptor]);
        put_list(out, &member.attributes, Attribute::write)
    }

    /// Whether any of `flags` is set.
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }
}

/// A class file of any version. Parsing has checked every index that the accessors resolve.
#[derive(Debug, Clone)]
pub struct ClassFile {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: Pool,
    pub flags: u16,
    this: u16,
    parent: u16,
    interfaces: Vec<u16>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    attributes: Vec<Attribute>,
}

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.array()? != MAGIC {
            return Err(Malformed::new("it is not a class file"));
        }
        let (minor_version, major_version) = (reader.u16()?, reader.u16()?);
        let pool = Pool::parse(&mut reader)?;
        let (flags, this, parent) = (reader.u16()?, reader.u16()?, reader.u16()?);
        let interfaces = reader.list(Reader::u16)?;
        for &class in interfaces
            .iter()
            .chain([&this])
            .chain((parent != 0).then_some(&parent))
        {
            pool.class(class)?;
        }
        let fields = reader.list(|reader| Member::parse(reader, &pool))?;
        let methods = reader.list(|reader| Member::parse(reader, &pool))?;
        let attributes = reader.list(Attribute::parse)?;
        reader.finish()?;
        Ok(Self {
            minor_version,
            major_version,
            pool,
            flags,
            this,
            parent,
            interfaces,
            fields,
            methods,
            attributes,
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = MAGIC.to_vec();
        put_u16s(&mut out, &[self.minor_version, self.major_version]);
        self.pool.write(&mut out);
        put_u16s(&mut out, &[self.flags, self.this, self.parent]);
        put_rows(&mut out, self.interfaces.iter().map(|&index| [index]))?;
        put_list(&mut out, &self.fields, Member::write)?;
        put_list(&mut out, &self.methods, Member::write)?;
        put_list(&mut out, &self.attributes, Attribute::write)?;
        Ok(out)
    }

    /// The internal name, such as `java/util/HashMap$Node`.
    pub fn name(&self) -> &str {
        self.pool.class(self.this).unwrap_or_default()
    }

    pub fn is_interface(&self) -> bool {
        self.flags & access::INTERFACE != 0
    }

    pub fn superclass(&self) -> Option<&str> {
        self.pool.class(self.parent).ok()
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &str> {
        self.interfaces
            .iter()
            .filter_map(|&index| self.pool.class(index).ok())
    }

    pub fn supertypes(&self) -> impl Iterator<Item = &str> {
        self.superclass().into_iter().chain(self.interfaces())
    }

    /// The name of one of this class's members.
    pub fn name_of(&self, member: &Member) -> &str {
        self.pool.utf8(member.name).unwrap_or_default()
    }

    /// Whether one of this class's members has that name.
    pub fn is_named(&self, member: &Member, name: &str) -> bool {
        self.pool.is_utf8(member.name, name)
    }

    /// The descriptor of one of this class's members.
    pub fn descriptor_of(&self, member: &Member) -> &str {
        self.pool.utf8(member.descriptor).unwrap_or_default()
    }

    pub fn add_field(&mut self, flags: u16, name: &str, descriptor: &str) -> Result<()> {
        let (name, descriptor) = (self.pool.add_utf8(name)?, self.pool.add_utf8(descriptor)?);
        self.fields.push(Member {
            flags,
            name,
            descriptor,
            attributes: Vec::new(),
        });
        Ok(())
    }

    /// Those of the class and of its members.
    fn all_attributes(&self) -> impl Iterator<Item = &Attribute> {
        let members = self.fields.iter().chain(&self.methods);
        (self.attributes.iter()).chain(members.flat_map(|member| &member.attributes))
    }

    /// The generic signatures of the class and of its members.
    pub fn signatures(&self) -> impl Iterator<Item = &str> {
        let signatures = self
            .all_attributes()
            .filter(|it| it.is(&self.pool, "Signature"));
        signatures.filter_map(|it| self.pool.utf8(Reader::new(&it.bytes).u16().ok()?).ok())
    }

    /// Whether a compiler copies the field's value into the code that uses it.
    pub fn is_constant(&self, field: &Member) -> bool {
        Attribute::among(&field.attributes, &self.pool, "ConstantValue").is_some()
    }

    /// The value of a constant `String` field.
    pub fn string_constant(&self, field: &str) -> Result<Option<String>> {
        let mut named = self.fields.iter().filter(|it| self.name_of(it) == field);
        let value =
            named.find_map(|it| Attribute::among(&it.attributes, &self.pool, "ConstantValue"));
        let text = value.map(|value| self.pool.string(Reader::new(&value.bytes).u16()?));
        Ok(text.transpose()?.map(str::to_owned))
    }

    /// The body of `self.methods[method]`; abstract and native methods have none.
    pub fn code(&self, method: usize) -> Result<Option<Code>> {
        let code = Attribute::among(&self.methods[method].attributes, &self.pool, "Code");
        code.map(|attribute| Code::parse(&attribute.bytes))
            .transpose()
    }

    /// Replaces the body of `self.methods[method]`.
    pub fn set_code(&mut self, method: usize, code: &Code) -> Result<()> {
        let mut attributes = self.methods[method].attributes.iter_mut();
        let old = attributes.find(|attribute| attribute.is(&self.pool, "Code"));
        old.ok_or_else(|| Malformed::new("the method has no body"))?
            .bytes = code.to_bytes()?;
        Ok(())
    }
}
