//! Field and method descriptors.

use crate::Malformed;
use crate::reader::Result;
use std::fmt;

/// How the JVM holds a value, in the order of the typed opcodes (`iload`, `lload`, ...).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    /// The local-variable or stack slots that a value takes.
    pub fn slots(self) -> u16 {
        if matches!(self, Self::Long | Self::Double) {
            2
        } else {
            1
        }
    }
}

/// The type of a value, as a valid field descriptor. It displays as Java source has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Type(String);

impl Type {
    pub fn parse(descriptor: &str) -> Result<Self> {
        match Self::split(descriptor) {
            Some((parsed, "")) => Ok(parsed),
            _ => Err(Malformed(format!(
                "{descriptor:?} is not a field descriptor"
            ))),
        }
    }

    /// The type that a class constant names, which may be an array.
    pub fn of_class(name: &str) -> Result<Self> {
        if name.starts_with('[') {
            Self::parse(name)
        } else {
            Self::parse(&format!("L{name};"))
        }
    }

    fn split(text: &str) -> Option<(Self, &str)> {
        let element = text.trim_start_matches('[');
        let dimensions = text.len() - element.len();
        let length = match element.bytes().next()? {
            b'L' => element.find(';').filter(|&end| end > 1)? + 1,
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => 1,
            _ => return None,
        };
        let (descriptor, rest) = text.split_at(dimensions + length);
        (dimensions <= 255).then(|| (Self(descriptor.to_owned()), rest))
    }

    pub fn descriptor(&self) -> &str {
        &self.0
    }

    pub fn kind(&self) -> Kind {
        match self.0.as_bytes()[0] {
            b'L' | b'[' => Kind::Reference,
            b'J' => Kind::Long,
            b'F' => Kind::Float,
            b'D' => Kind::Double,
            _ => Kind::Int,
        }
    }

    /// The internal name, unless this is a primitive or an array.
    pub fn class(&self) -> Option<&str> {
        self.0.strip_prefix('L')?.strip_suffix(';')
    }

    /// How a class constant spells this reference type.
    pub fn constant_name(&self) -> &str {
        self.class().unwrap_or(&self.0)
    }

    /// An array's component type.
    pub fn component(&self) -> Option<Self> {
        self.0.strip_prefix('[').map(|rest| Self(rest.to_owned()))
    }

    /// The type with all array dimensions taken off.
    pub fn element(&self) -> Self {
        Self(self.0.trim_start_matches('[').to_owned())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(component) = self.component() {
            return write!(f, "{component}[]");
        }
        f.write_str(match self.descriptor() {
            "B" => "byte",
            "C" => "char",
            "D" => "double",
            "F" => "float",
            "I" => "int",
            "J" => "long",
            "S" => "short",
            "Z" => "boolean",
            _ => return f.write_str(&self.constant_name().replace('/', ".")),
        })
    }
}

/// A method descriptor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Type>,
    /// `None` for `void`.
    pub result: Option<Type>,
}

impl Signature {
    pub fn parse(descriptor: &str) -> Result<Self> {
        let bad = || Malformed(format!("{descriptor:?} is not a method descriptor"));
        let mut rest = descriptor.strip_prefix('(').ok_or_else(bad)?;
        let mut parameters = Vec::new();
        while let Some((parameter, after)) = Type::split(rest).filter(|_| parameters.len() < 255) {
            parameters.push(parameter);
            rest = after;
        }
        let result = match rest.strip_prefix(')').ok_or_else(bad)? {
            "V" => None,
            result => Some(Type::parse(result).map_err(|_| bad())?),
        };
        Ok(Self { parameters, result })
    }
}
