//! The annotations of a field or method, as sections 4.7.16 to 4.7.21 of the JVM specification lay them out.

use crate::reader::{Reader, Result};
use crate::{ClassFile, Malformed, Member};

/// Of annotations and arrays within an annotation.
const MAX_NESTING: usize = 64;
const FIELD_TYPE: u8 = 0x13;
const RESULT_TYPE: u8 = 0x14;
/// The step in a type's path from a class to its inner class.
const INNER_CLASS: u8 = 1;

impl ClassFile {
    /// The descriptors of the annotations on a member, and on a field's type or a method's result as a whole.
    pub fn annotations(&self, member: &Member) -> Result<Vec<&str>> {
        let mut types = Vec::new();
        for attribute in &member.attributes {
            let is_of_type = match self.pool.utf8(attribute.name) {
                Ok("RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations") => false,
                Ok("RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations") => true,
                _ => continue,
            };
            let mut reader = Reader::new(&attribute.bytes);
            for _ in 0..reader.u16()? {
                let applies = !is_of_type || targets_whole_value(&mut reader)?;
                let annotation = annotation(&mut reader, 0, &mut Vec::new())?;
                if applies {
                    types.push(self.pool.utf8(annotation)?);
                }
            }
        }
        Ok(types)
    }

    /// The descriptors in the annotations that reflection shows on the class, its members and their parameters:
    /// those of the annotations themselves, and of the classes and enums among their elements.
    pub fn types_in_annotations(&self) -> Result<Vec<&str>> {
        let mut types = Vec::new();
        for attribute in self.all_attributes() {
            let mut reader = Reader::new(&attribute.bytes);
            let lists = match self.pool.utf8(attribute.name) {
                Ok("RuntimeVisibleAnnotations") => 1,
                Ok("RuntimeVisibleParameterAnnotations") => reader.u8()?,
                _ => 0,
            };
            for _ in 0..lists {
                for _ in 0..reader.u16()? {
                    annotation(&mut reader, 0, &mut types)?;
                }
            }
        }
        types.into_iter().map(|it| self.pool.utf8(it)).collect()
    }
}

fn targets_whole_value(reader: &mut Reader) -> Result<bool> {
    let target = reader.u8()?;
    reader.take(match target {
        FIELD_TYPE | RESULT_TYPE | 0x15 => 0,
        0x01 | 0x16 => 1,
        0x12 | 0x17 => 2,
        _ => return Err(Malformed::new("a type annotation is out of place")),
    })?;
    let steps = reader.u8()?;
    let mut path = reader.take(2 * usize::from(steps))?.chunks(2);
    Ok(matches!(target, FIELD_TYPE | RESULT_TYPE) && path.all(|step| step[0] == INNER_CLASS))
}

/// Gives the pool index of its type. Adds that to `types`, and those that its elements name.
fn annotation(reader: &mut Reader, depth: usize, types: &mut Vec<u16>) -> Result<u16> {
    let descriptor = reader.u16()?;
    types.push(descriptor);
    for _ in 0..reader.u16()? {
        reader.u16()?;
        value(reader, depth + 1, types)?;
    }
    Ok(descriptor)
}

fn value(reader: &mut Reader, depth: usize, types: &mut Vec<u16>) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(Malformed::new("annotations are nested too deep"));
    }
    match reader.u8()? {
        b'@' => annotation(reader, depth, types).map(drop),
        b'[' => (0..reader.u16()?).try_for_each(|_| value(reader, depth + 1, types)),
        tag @ (b'c' | b'e') => {
            types.push(reader.u16()?);
            reader.take(if tag == b'e' { 2 } else { 0 }).map(drop)
        }
        _ => reader.take(2).map(drop),
    }
}
