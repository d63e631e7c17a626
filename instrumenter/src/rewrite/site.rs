//! One method under edit: emits a checked call of a hook at a point in it.

use super::assemble::Assembler;
use super::hook::Hook;
use crate::catalogue::rule::{MethodName, Pass};
use crate::classes::{Classes, dotted};
use crate::error::{Problem, mismatch};
use jriffle_classlib::{Code, MemberRef, Patch, Pool, RefKind, Signature, Type, access, opcode};

/// The strings that `pass` can name.
#[derive(Clone, Copy)]
pub struct Constants<'a> {
    pub api: &'a str,
    pub apis: &'a str,
    pub jdk: &'a str,
}

/// Where glue runs: on entry, or before the instruction at an offset.
#[derive(Clone, Copy)]
pub enum Point {
    Entry,
    At(usize),
}

pub struct Site<'a, 'c> {
    classes: &'a mut Classes<'c>,
    class: &'a str,
    method: usize,
    constants: Constants<'a>,
    /// The receiver, if there is one, then the declared parameters.
    parameters: Vec<Type>,
    is_static: bool,
    /// The most stack that a call emitted so far needs.
    stack: u16,
    /// The body, with the glue of earlier rules.
    pub code: Code,
    pub result: Option<Type>,
    /// In a constructor, the offset from which the receiver is usable.
    pub constructed_at: Option<usize>,
}

impl<'a, 'c> Site<'a, 'c> {
    pub fn new(
        classes: &'a mut Classes<'c>,
        class: &'a str,
        method: usize,
        constants: Constants<'a>,
    ) -> Result<Self, Problem> {
        let file = classes.edit(class)?;
        let member = &file.methods[method];
        let is_static = member.has(access::STATIC);
        let Signature {
            mut parameters,
            result,
        } = Signature::parse(file.descriptor_of(member))?;
        if !is_static {
            parameters.insert(0, Type::of_class(class)?);
        }
        let code = file
            .code(method)?
            .ok_or_else(|| mismatch!("there is no body"))?;
        let constructor_call = if file.name_of(member) == "<init>" {
            code.constructor_call(&file.pool)?
        } else {
            None
        };
        let constructed_at = match constructor_call {
            Some(index) => Some(code.instructions()?[index].end()),
            None => None,
        };
        Ok(Self {
            classes,
            class,
            method,
            constants,
            parameters,
            is_static,
            stack: 0,
            code,
            result,
            constructed_at,
        })
    }

    pub fn pool(&mut self) -> Result<&mut Pool, Problem> {
        Ok(&mut self.classes.edit(self.class)?.pool)
    }

    pub fn assemble<'s>(&'s mut self, bytes: &'s mut Vec<u8>) -> Result<Assembler<'s>, Problem> {
        Ok(Assembler {
            pool: self.pool()?,
            bytes,
        })
    }

    pub fn hook<'h>(&mut self, name: &'h MethodName) -> Result<Hook<'h>, Problem> {
        Hook::find(name, self.class, self.classes)
    }

    /// Code that calls `hook` with the values `on_stack` and then those of `pass`.
    pub fn call(
        &mut self,
        hook: &Hook,
        on_stack: &[Type],
        pass: &[Pass],
        point: Point,
    ) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        let mut arguments = on_stack.to_vec();
        for item in pass {
            arguments.extend(self.push(item, point, &mut bytes)?);
        }
        hook.check_arguments(&arguments, self.classes)?;
        let pushed: u16 = arguments[on_stack.len()..]
            .iter()
            .map(|argument| argument.kind().slots())
            .sum();
        self.stack = self.stack.max(pushed);
        self.assemble(&mut bytes)?
            .member(opcode::INVOKESTATIC, hook.reference())?;
        Ok(bytes)
    }

    /// Casts the value on the stack down if the hook's first parameter is a subtype of it,
    /// and returns the type that it then has.
    pub fn narrow(
        &mut self,
        value: &Type,
        hook: &Hook,
        bytes: &mut Vec<u8>,
    ) -> Result<Type, Problem> {
        match hook.signature.parameters.first() {
            Some(wanted)
                if !self.classes.accepts(wanted, value)?
                    && self.classes.accepts(value, wanted)? =>
            {
                if let Some(class) = wanted.element().class() {
                    self.classes.check_class_access(self.class, class)?;
                }
                self.assemble(bytes)?.cast(wanted)?;
                Ok(wanted.clone())
            }
            _ => Ok(value.clone()),
        }
    }

    /// Appends what makes the hook's result a `wanted`: nothing, or a cast.
    pub fn convert(
        &mut self,
        hook: &Hook,
        wanted: Option<&Type>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Problem> {
        match (hook.signature.result.as_ref(), wanted) {
            (actual, wanted) if actual == wanted => Ok(()),
            (Some(actual), Some(wanted))
                if self.classes.accepts(actual, wanted)?
                    || self.classes.accepts(wanted, actual)? =>
            {
                Ok(self.assemble(bytes)?.cast(wanted)?)
            }
            _ => Err(hook.wrong_result(wanted)),
        }
    }

    pub fn finish(self, mut patch: Patch) -> Result<(), Problem> {
        // Even with nothing to pass, a takeover holds its answer twice and a handler its exception.
        patch.extra_stack = self.stack.max(2);
        let class = self.classes.edit(self.class)?;
        let code = self.code.patched(&mut class.pool, &patch)?;
        Ok(class.set_code(self.method, &code)?)
    }

    /// Pushes one item of `pass`, and returns the types pushed.
    fn push(
        &mut self,
        item: &Pass,
        point: Point,
        bytes: &mut Vec<u8>,
    ) -> Result<Vec<Type>, Problem> {
        let first = usize::from(!self.is_static);
        let count = self.parameters.len();
        let pushed = match item {
            Pass::Result => return Ok(Vec::new()),
            Pass::Args => {
                return (first..count)
                    .map(|index| self.load(index, point, bytes))
                    .collect();
            }
            Pass::Arg(number) if *number > count - first => {
                return Err(mismatch!("there is no parameter {number}"));
            }
            Pass::Arg(number) => self.load(first + number - 1, point, bytes)?,
            Pass::This => self.load_this(point, bytes)?,
            Pass::Field(name) => self.load_field(name, point, bytes)?,
            Pass::Api => self.string(self.constants.api, bytes)?,
            Pass::Apis => self.string(self.constants.apis, bytes)?,
            Pass::Jdk => self.string(self.constants.jdk, bytes)?,
            Pass::Int(value) => {
                self.assemble(bytes)?.int(*value)?;
                Type::parse("I")?
            }
        };
        Ok(vec![pushed])
    }

    fn string(&mut self, text: &str, bytes: &mut Vec<u8>) -> Result<Type, Problem> {
        self.assemble(bytes)?.string(text)?;
        Ok(Type::of_class("java/lang/String")?)
    }

    fn load(&mut self, index: usize, point: Point, bytes: &mut Vec<u8>) -> Result<Type, Problem> {
        let slot: u16 = self.parameters[..index]
            .iter()
            .map(|earlier| earlier.kind().slots())
            .sum();
        let slot =
            u8::try_from(slot).map_err(|_| mismatch!("the parameters take over 255 slots"))?;
        if let Point::At(offset) = point
            && !self.code.can_load(
                &self.classes.edit(self.class)?.pool,
                &self.parameters,
                index,
                offset,
            )?
        {
            return Err(mismatch!(
                "local {slot} no longer holds its parameter at offset {offset}"
            ));
        }
        let loaded = self.parameters[index].clone();

        self.assemble(bytes)?.load(loaded.kind(), slot);
        Ok(loaded)
    }

    fn load_this(&mut self, point: Point, bytes: &mut Vec<u8>) -> Result<Type, Problem> {
        if self.is_static {
            return Err(mismatch!("there is no `this`: the method is static"));
        }
        if self
            .constructed_at
            .is_some_and(|from| !matches!(point, Point::At(offset) if offset >= from))
        {
            return Err(mismatch!("`this` is not constructed yet"));
        }
        self.load(0, point, bytes)
    }

    fn load_field(
        &mut self,
        name: &str,
        point: Point,
        bytes: &mut Vec<u8>,
    ) -> Result<Type, Problem> {
        self.load_this(point, bytes)?;
        self.use_field(opcode::GETFIELD, name, bytes)
    }

    /// Code that sets a field of the receiver to what `hook` returns.
    pub fn store(
        &mut self,
        name: &str,
        hook: &Hook,
        pass: &[Pass],
        point: Point,
    ) -> Result<Vec<u8>, Problem> {
        let (mut bytes, mut put) = (Vec::new(), Vec::new());
        let wanted = self.use_field(opcode::PUTFIELD, name, &mut put)?;
        self.load_this(point, &mut bytes)?;
        self.stack = 0;
        bytes.extend(self.call(hook, &[], pass, point)?);
        // The receiver lies under the arguments, and then under the result.
        self.stack = 1 + self.stack.max(wanted.kind().slots());
        self.convert(hook, Some(&wanted), &mut bytes)?;
        Ok([bytes, put].concat())
    }

    fn use_field(&mut self, opcode: u8, name: &str, bytes: &mut Vec<u8>) -> Result<Type, Problem> {
        let owner = self.class;
        let field = self
            .classes
            .field(owner, name, None)?
            .filter(|field| !field.member().has(access::STATIC));
        let field =
            field.ok_or_else(|| mismatch!("{} has no instance field {name}", dotted(owner)))?;
        self.classes.grant_access(owner, &field)?;
        let reference = MemberRef {
            kind: RefKind::Field,
            owner,
            name,
            descriptor: field.descriptor(),
        };
        self.assemble(bytes)?.member(opcode, reference)?;
        Ok(Type::parse(field.descriptor())?)
    }
}
