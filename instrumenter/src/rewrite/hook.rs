//! Finds a hook in the runtime and checks its signature.

use crate::catalogue::rule::MethodName;
use crate::classes::Classes;
use crate::error::{Problem, mismatch};
use itertools::Itertools;
use jriffle_classlib::{MemberRef, RefKind, Signature, Type, access};

pub struct Hook<'a> {
    pub name: &'a MethodName,
    kind: RefKind,
    descriptor: String,
    pub signature: Signature,
}

impl<'a> Hook<'a> {
    /// The one method of that name, which `caller` must be allowed to call.
    pub fn find(
        name: &'a MethodName,
        caller: &str,
        classes: &mut Classes,
    ) -> Result<Self, Problem> {
        let missing = || mismatch!("the runtime has no hook {name}");
        if !classes.is_runtime(&name.class) {
            return Err(missing());
        }
        let class = classes.get(&name.class)?;
        let mut named = class
            .methods
            .iter()
            .filter(|method| class.name_of(method) == name.name);
        let method = named.next().ok_or_else(missing)?;
        if named.next().is_some() {
            return Err(mismatch!("the hook {name} is overloaded"));
        }
        if !method.has(access::STATIC) {
            return Err(mismatch!("the hook {name} is not static"));
        }
        let descriptor = class.descriptor_of(method);
        let declared = classes
            .method(&name.class, &name.name, descriptor)?
            .ok_or_else(missing)?;
        classes.check_class_access(caller, &name.class)?;
        classes.grant_access(caller, &declared)?;
        let kind = if class.is_interface() {
            RefKind::InterfaceMethod
        } else {
            RefKind::Method
        };
        Ok(Self {
            name,
            kind,
            descriptor: descriptor.to_owned(),
            signature: Signature::parse(descriptor)?,
        })
    }

    pub fn reference(&self) -> MemberRef<'_> {
        MemberRef {
            kind: self.kind,
            owner: &self.name.class,
            name: &self.name.name,
            descriptor: &self.descriptor,
        }
    }

    pub fn check_arguments(
        &self,
        arguments: &[Type],
        classes: &mut Classes,
    ) -> Result<(), Problem> {
        let parameters = &self.signature.parameters;
        let mut fits = parameters.len() == arguments.len();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            fits = fits && classes.accepts(parameter, argument)?;
        }
        if !fits {
            return Err(mismatch!(
                "the hook {} takes ({}) but is passed ({})",
                self.name,
                parameters.iter().join(", "),
                arguments.iter().join(", ")
            ));
        }
        Ok(())
    }

    pub fn wrong_result(&self, wanted: Option<&Type>) -> Problem {
        let show =
            |result: Option<&Type>| result.map_or_else(|| "void".to_owned(), Type::to_string);
        mismatch!(
            "the hook {} returns {} where {} is needed",
            self.name,
            show(self.signature.result.as_ref()),
            show(wanted)
        )
    }
}
