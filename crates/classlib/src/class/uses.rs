//! What a class needs from other classes in order to link and run.

use super::frames::Value;
use crate::opcode::{GETSTATIC, INVOKEDYNAMIC, INVOKEINTERFACE, INVOKESTATIC, PUTSTATIC};
use crate::reader::Result;
use crate::{ClassFile, Code, MemberRef, Signature, Type};
use std::collections::BTreeSet;

/// A class's dependencies. Classes that only `InnerClasses` or generic signatures name are not among them.
#[derive(Debug, Default)]
pub struct Uses<'a> {
    /// Classes that it resolves, and so must be allowed to access.
    pub resolved: BTreeSet<String>,
    /// Classes in descriptors and stack frames, which the verifier may load.
    pub mentioned: BTreeSet<String>,
    /// Fields and methods, each with whether it is used as static.
    pub members: BTreeSet<(MemberRef<'a>, bool)>,
    /// Whether it has an `invokedynamic`, whose targets are not followed.
    pub dynamic_calls: bool,
}

impl ClassFile {
    pub fn uses(&self) -> Result<Uses<'_>> {
        let mut uses = Uses::default();
        let mut resolved: BTreeSet<_> = self.supertypes().collect();
        let mut mentioned = Vec::new();
        for method in 0..self.methods.len() {
            if let Some(code) = self.code(method)? {
                self.scan(&code, &mut uses, &mut resolved)?;
                for value in code
                    .frames(&self.pool)?
                    .iter_mut()
                    .flat_map(|frame| frame.values_mut())
                {
                    if let Value::Object(class) = *value {
                        mentioned.push(Type::of_class(self.pool.class(class)?)?);
                    }
                }
            }
        }

        let own = self
            .fields
            .iter()
            .chain(&self.methods)
            .map(|member| self.descriptor_of(member));
        let descriptors: BTreeSet<_> = own
            .chain(uses.members.iter().map(|(member, _)| member.descriptor))
            .collect();
        for descriptor in descriptors {
            if descriptor.starts_with('(') {
                let signature = Signature::parse(descriptor)?;
                mentioned.extend(signature.parameters.into_iter().chain(signature.result));
            } else {
                mentioned.push(Type::parse(descriptor)?);
            }
        }

        let element_class = |of: Type| of.element().class().map(str::to_owned);
        uses.mentioned = mentioned.into_iter().filter_map(element_class).collect();
        for name in resolved {
            uses.resolved.extend(element_class(Type::of_class(name)?));
        }
        Ok(uses)
    }

    fn scan<'a>(
        &'a self,
        code: &Code,
        uses: &mut Uses<'a>,
        resolved: &mut BTreeSet<&'a str>,
    ) -> Result<()> {
        for handler in code.handlers.iter().filter(|handler| handler.catches != 0) {
            resolved.insert(self.pool.class(handler.catches)?);
        }
        for instruction in code.instructions()? {
            match (instruction.opcode(), instruction.constant()) {
                (INVOKEDYNAMIC, _) => uses.dynamic_calls = true,
                (opcode @ GETSTATIC..=INVOKEINTERFACE, Some(index)) => {
                    let member = self.pool.member(index)?;
                    resolved.insert(member.owner);
                    uses.members.insert((
                        member,
                        matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC),
                    ));
                }
                // `ldc` also loads strings and numbers.
                (_, Some(index)) => resolved.extend(self.pool.class(index).ok()),
                (_, None) => {}
            }
        }
        Ok(())
    }
}
