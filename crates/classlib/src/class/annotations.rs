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
                let annotation = annotation(&mut reader, 0)?;
                if applies {
                    types.push(self.pool.utf8(annotation)?);
                }
            }
        }
        Ok(types)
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

/// Gives the pool index of its type, and skips its elements.
fn annotation(reader: &mut Reader, depth: usize) -> Result<u16> {
    let descriptor = reader.u16()?;
    for _ in 0..reader.u16()? {
        reader.u16()?;
        skip_value(reader, depth + 1)?;
    }
    Ok(descriptor)
}

fn skip_value(reader: &mut Reader, depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(Malformed::new("annotations are nested too deep"));
    }
    match reader.u8()? {
        b'@' => annotation(reader, depth).map(drop),
        b'[' => (0..reader.u16()?).try_for_each(|_| skip_value(reader, depth + 1)),
        b'e' => reader.take(4).map(drop),
        _ => reader.take(2).map(drop),
    }
}
