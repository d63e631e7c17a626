//! What is kept of a class file.

use jriffle_classlib::{ClassFile, Malformed, Signature, access};

use super::lower::Lowering;
use super::member::{Lambda, Member, Selector};
use super::ops::{Body, Name, Names};

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub is_abstract: bool,
    pub enum_constants: usize,
    pub file: Option<Name>,
    pub methods: Vec<Method>,
    pub members: Vec<Member>,
    /// By member: the one class whose new instances a field of this class is ever set to.
    pub field_classes: Vec<Option<Name>>,
    pub lambdas: Vec<Lambda>,
}

#[derive(Debug)]
pub struct Method {
    pub selector: Selector,
    pub flags: u16,
    pub body: Option<Body>,
}

impl Method {
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }
}

impl Class {
    pub fn read(file: &ClassFile, names: &Names) -> Result<Self, Malformed> {
        let intern = |text: &str| names.get_or_intern(text);
        let mut lowering = Lowering::new(file, names)?;
        let mut methods = Vec::with_capacity(file.methods.len());
        for (index, method) in file.methods.iter().enumerate() {
            let descriptor = file.descriptor_of(method);
            Signature::parse(descriptor)?;
            let code = file.code(index)?;
            methods.push(Method {
                selector: (intern(file.name_of(method)), intern(descriptor)),
                flags: method.flags,
                body: code.map(|code| lowering.body(&code)).transpose()?,
            });
        }
        Ok(Self {
            name: intern(file.name()),
            superclass: file.superclass().map(intern),
            interfaces: file.interfaces().map(intern).collect(),
            is_abstract: file.flags & (access::ABSTRACT | access::INTERFACE) != 0,
            enum_constants: file
                .fields
                .iter()
                .filter(|field| field.has(access::ENUM))
                .count(),
            file: file.source_file().map(intern),
            methods,
            field_classes: lowering.field_classes(),
            members: lowering.members,
            lambdas: lowering.lambdas,
        })
    }
}
