//! What is kept of a class file.

use jriffle_classlib::{ClassFile, Malformed, Signature, access};

use super::lower::Lowering;
use super::member::{Lambda, Member, Selector};
use super::ops::{Body, Name, Names};
use super::sign::means_nullable;

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub is_abstract: bool,
    pub is_public: bool,
    pub enum_constants: usize,
    pub file: Option<Name>,
    /// Those that hold references.
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub members: Vec<Member>,
    /// By member: the one class whose new instances a field of this class is ever set to.
    pub field_classes: Vec<Option<Name>>,
    pub lambdas: Vec<Lambda>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub is_static: bool,
    pub is_annotated: bool,
}

#[derive(Debug)]
pub struct Method {
    pub selector: Selector,
    pub flags: u16,
    /// As nullable.
    pub is_annotated: bool,
    pub body: Option<Body>,
}

impl Method {
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }
}

impl Class {
    /// The field or method that its ops name by `index`.
    pub fn member(&self, index: u16) -> &Member {
        &self.members[usize::from(index)]
    }

    pub fn read(file: &ClassFile, names: &Names) -> Result<Self, Malformed> {
        let intern = |text: &str| names.get_or_intern(text);
        // The JVM, too, runs a class whose annotations are damaged.
        let is_annotated = |member| {
            let annotations = file.annotations(member).unwrap_or_default();
            annotations.into_iter().any(means_nullable)
        };
        let references = file
            .fields
            .iter()
            .filter(|field| file.descriptor_of(field).len() > 1);
        let fields = references.map(|field| Field {
            name: intern(file.name_of(field)),
            is_static: field.has(access::STATIC),
            is_annotated: is_annotated(field),
        });
        let mut lowering = Lowering::new(file, names)?;
        let mut methods = Vec::with_capacity(file.methods.len());
        for (index, method) in file.methods.iter().enumerate() {
            let descriptor = file.descriptor_of(method);
            Signature::parse(descriptor)?;
            let code = file.code(index)?;
            methods.push(Method {
                selector: (intern(file.name_of(method)), intern(descriptor)),
                flags: method.flags,
                is_annotated: is_annotated(method),
                body: code.map(|code| lowering.body(&code)).transpose()?,
            });
        }
        Ok(Self {
            name: intern(file.name()),
            superclass: file.superclass().map(intern),
            interfaces: file.interfaces().map(intern).collect(),
            is_abstract: file.flags & (access::ABSTRACT | access::INTERFACE) != 0,
            is_public: file.flags & access::PUBLIC != 0,
            enum_constants: file
                .fields
                .iter()
                .filter(|field| field.has(access::ENUM))
                .count(),
            file: file.source_file().map(intern),
            fields: fields.collect(),
            methods,
            field_classes: lowering.field_classes(),
            members: lowering.members,
            lambdas: lowering.lambdas,
        })
    }
}
