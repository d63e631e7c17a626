//! Fields and methods as instructions name them.

use jriffle_classlib::{Kind, Malformed, Signature};

use super::ops::Name;

/// The number of a distinct call.
pub type CalleeId = u32;

/// A method's name and descriptor.
pub type Selector = (Name, Name);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Field,
    Static,
    Special,
    Virtual,
}

/// A field or method as an instruction names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Member {
    pub access: Access,
    pub owner: Name,
    pub selector: Selector,
}

/// A lambda or method reference, which implements an interface without a class.
#[derive(Debug, Clone, Copy)]
pub struct Lambda {
    pub interface: Name,
    pub selector: Selector,
    pub body: Member,
}

/// A method descriptor, as the stack sees it.
#[derive(Debug, Default)]
pub struct Shape {
    /// Each one's first slot, counted from the first parameter, and its kind.
    pub parameters: Vec<(usize, Kind)>,
    pub slots: usize,
    pub result: Option<Kind>,
}

impl Shape {
    pub fn parse(descriptor: &str) -> Result<Self, Malformed> {
        let signature = Signature::parse(descriptor)?;
        let mut shape = Self {
            result: signature.result.map(|result| result.kind()),
            ..Self::default()
        };
        for parameter in signature.parameters {
            shape.parameters.push((shape.slots, parameter.kind()));
            shape.slots += usize::from(parameter.kind().slots());
        }
        Ok(shape)
    }

    pub fn takes_reference(&self, parameter: usize) -> bool {
        matches!(self.parameters.get(parameter), Some((_, Kind::Reference)))
    }

    pub fn result_slots(&self) -> u8 {
        self.result.map_or(0, |kind| kind.slots() as u8)
    }
}
