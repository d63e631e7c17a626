//! The constant pool: ristretto's, with typed look-ups and additions that reuse equal entries.

use crate::Malformed;
use crate::reader::{Reader, Result};
use ristretto_classfile::byte_reader::ByteReader;
use ristretto_classfile::{Constant, ConstantPool};

/// The count in the file is 16 bits and includes the unused slot 0.
const MAX_SLOTS: usize = 65_534;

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
pub struct Pool(ConstantPool<'static>);

fn bad_pool(cause: ristretto_classfile::Error) -> Malformed {
    Malformed(format!("bad constant pool: {cause}"))
}

fn expected(what: &str, index: u16) -> Malformed {
    Malformed(format!("constant {index} is not {what}"))
}

impl Pool {
    pub(crate) fn parse(reader: &mut Reader) -> Result<Self> {
        let mut bytes = ByteReader::new(reader.rest());
        let pool = ConstantPool::from_bytes(&mut bytes).map_err(bad_pool)?;
        // A long or a double in the last slot runs over the count.
        if pool.len() + 1 != usize::from(Reader::new(reader.rest()).u16()?) {
            return Err(Malformed::new("bad constant pool: its count is wrong"));
        }
        reader.take(bytes.position())?;
        Ok(Self(pool.into_owned()))
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        self.0.to_bytes(out).map_err(bad_pool)
    }

    /// A name or descriptor. The rare text whose modified UTF-8 is not also UTF-8 is an error.
    pub fn utf8(&self, index: u16) -> Result<&str> {
        match self.0.get(index) {
            Some(Constant::Utf8(text)) => str::from_utf8(text.as_bytes()).ok(),
            _ => None,
        }
        .ok_or_else(|| expected("a name", index))
    }

    /// An internal class name, or an array's descriptor.
    pub fn class(&self, index: u16) -> Result<&str> {
        match self.0.get(index) {
            Some(&Constant::Class(name)) => self.utf8(name),
            _ => Err(expected("a class", index)),
        }
    }

    pub fn string(&self, index: u16) -> Result<&str> {
        match self.0.get(index) {
            Some(&Constant::String(text)) => self.utf8(text),
            _ => Err(expected("a string", index)),
        }
    }

    pub fn member(&self, index: u16) -> Result<MemberRef<'_>> {
        let (kind, class, name_and_type) = match self.0.get(index) {
            Some(&Constant::FieldRef {
                class_index,
                name_and_type_index,
            }) => (RefKind::Field, class_index, name_and_type_index),
            Some(&Constant::MethodRef {
                class_index,
                name_and_type_index,
            }) => (RefKind::Method, class_index, name_and_type_index),
            Some(&Constant::InterfaceMethodRef {
                class_index,
                name_and_type_index,
            }) => (RefKind::InterfaceMethod, class_index, name_and_type_index),
            _ => return Err(expected("a field or method", index)),
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef {
            kind,
            owner: self.class(class)?,
            name,
            descriptor,
        })
    }

    fn name_and_type(&self, index: u16) -> Result<(&str, &str)> {
        match self.0.get(index) {
            Some(&Constant::NameAndType {
                name_index,
                descriptor_index,
            }) => Ok((self.utf8(name_index)?, self.utf8(descriptor_index)?)),
            _ => Err(expected("a name and type", index)),
        }
    }

    /// The name and descriptor of an `invokedynamic`.
    pub fn dynamic_call(&self, index: u16) -> Result<(&str, &str)> {
        match self.0.get(index) {
            Some(&Constant::InvokeDynamic {
                name_and_type_index,
                ..
            }) => self.name_and_type(name_and_type_index),
            _ => Err(expected("a dynamic call", index)),
        }
    }

    /// The descriptor of a method type, or None for any other constant.
    pub fn method_type(&self, index: u16) -> Option<&str> {
        match self.0.get(index) {
            Some(&Constant::MethodType(descriptor)) => self.utf8(descriptor).ok(),
            _ => None,
        }
    }

    /// Every name, descriptor and string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (1..=self.0.len() as u16).filter_map(|index| self.utf8(index).ok())
    }

    /// Every field and method that the class refers to.
    pub fn members(&self) -> impl Iterator<Item = MemberRef<'_>> {
        let is_member = |index: &u16| {
            matches!(
                self.0.get(*index),
                Some(
                    Constant::FieldRef { .. }
                        | Constant::MethodRef { .. }
                        | Constant::InterfaceMethodRef { .. }
                )
            )
        };
        (1..=self.0.len() as u16)
            .filter(is_member)
            .filter_map(|index| self.member(index).ok())
    }

    /// The member of a method handle, or None for any other constant.
    pub fn handle_target(&self, index: u16) -> Option<u16> {
        match self.0.get(index) {
            Some(&Constant::MethodHandle {
                reference_index, ..
            }) => Some(reference_index),
            _ => None,
        }
    }

    /// The row in `BootstrapMethods` of an `invokedynamic`.
    pub fn bootstrap_of(&self, index: u16) -> Result<u16> {
        match self.0.get(index) {
            Some(&Constant::InvokeDynamic {
                bootstrap_method_attr_index,
                ..
            }) => Ok(bootstrap_method_attr_index),
            _ => Err(expected("a dynamic call", index)),
        }
    }

    fn add(&mut self, constant: Constant<'static>) -> Result<u16> {
        if let Some(index) =
            (1..=self.0.len() as u16).find(|&index| self.0.get(index) == Some(&constant))
        {
            return Ok(index);
        }
        if self.0.len() >= MAX_SLOTS {
            return Err(Malformed::new("the constant pool is full"));
        }
        self.0.add(constant).map_err(bad_pool)
    }

    /// Replaces `old` in every name, descriptor and string.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        for index in 1..=self.0.len() as u16 {
            if let Some(text) = self.utf8(index).ok().filter(|text| text.contains(old)) {
                let renamed = Constant::utf8(text.replace(old, new).as_str());
                self.0.set(index, renamed).map_err(bad_pool)?;
            }
        }
        Ok(())
    }

    pub fn add_utf8(&mut self, text: &str) -> Result<u16> {
        self.add(Constant::utf8(text))
    }

    pub fn add_integer(&mut self, value: i32) -> Result<u16> {
        self.add(Constant::Integer(value))
    }

    pub fn add_string(&mut self, text: &str) -> Result<u16> {
        let text = self.add_utf8(text)?;
        self.add(Constant::String(text))
    }

    pub fn add_class(&mut self, name: &str) -> Result<u16> {
        let name = self.add_utf8(name)?;
        self.add(Constant::Class(name))
    }

    pub fn add_member(&mut self, member: MemberRef) -> Result<u16> {
        let class_index = self.add_class(member.owner)?;
        let name_index = self.add_utf8(member.name)?;
        let descriptor_index = self.add_utf8(member.descriptor)?;
        let name_and_type_index = self.add(Constant::NameAndType {
            name_index,
            descriptor_index,
        })?;
        self.add(match member.kind {
            RefKind::Field => Constant::FieldRef {
                class_index,
                name_and_type_index,
            },
            RefKind::Method => Constant::MethodRef {
                class_index,
                name_and_type_index,
            },
            RefKind::InterfaceMethod => Constant::InterfaceMethodRef {
                class_index,
                name_and_type_index,
            },
        })
    }
}
