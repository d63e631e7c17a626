//! The glue of each kind of rule.

use super::hook::Hook;
use super::site::{Point, Site};
use crate::catalogue::rule::{Glue, Hooking, MethodName, Pass};
use crate::classes::OBJECT;
use crate::error::{Problem, mismatch};
use jriffle_classlib::{
    Code, EntryFrame, Finally, Kind, MemberRef, Patch, Pool, RefKind, Signature, Type, opcode,
};

const BOOLEAN: &str = "java/lang/Boolean";

/// Applies one rule to one method.
pub fn insert(mut site: Site, rule: &Hooking) -> Result<(), Problem> {
    let hook = site.hook(&rule.hook)?;
    let patch = match &rule.glue {
        Glue::Result => result(&mut site, &hook, &rule.pass)?,
        Glue::Before => Patch {
            entry: notify(&mut site, &hook, &rule.pass, Point::Entry)?,
            ..Patch::default()
        },
        Glue::After => at_returns(&mut site, |site, point| {
            notify(site, &hook, &rule.pass, point)
        })?,
        Glue::Store { field } => at_returns(&mut site, |site, point| {
            site.store(field, &hook, &rule.pass, point)
        })?,
        Glue::Write { field } => at_writes(&mut site, &hook, &rule.pass, field)?,
        Glue::Around { exit } => around(&mut site, &hook, exit)?,
        Glue::Takeover => takeover(&mut site, &hook, &rule.pass)?,
        Glue::Redirect { call } => redirect(&mut site, &hook, &rule.pass, call)?,
    };
    site.finish(patch)
}

/// A call of a void hook.
fn notify(site: &mut Site, hook: &Hook, pass: &[Pass], point: Point) -> Result<Vec<u8>, Problem> {
    let mut glue = site.call(hook, &[], pass, point)?;
    site.convert(hook, None, &mut glue)?;
    Ok(glue)
}

fn at_returns(
    site: &mut Site,
    mut glue: impl FnMut(&mut Site, Point) -> Result<Vec<u8>, Problem>,
) -> Result<Patch, Problem> {
    let returns: Vec<_> = site
        .code
        .instructions()?
        .iter()
        .filter(|instruction| instruction.is_return())
        .map(|instruction| instruction.offset)
        .collect();
    let mut patch = Patch::default();
    for offset in returns {
        patch.before.insert(offset, glue(site, Point::At(offset))?);
    }
    Ok(patch)
}

fn at_writes(site: &mut Site, hook: &Hook, pass: &[Pass], field: &str) -> Result<Patch, Problem> {
    let (code, mut patch) = (site.code.clone(), Patch::default());
    for offset in writes(&code, site.pool()?, field)? {
        let glue = notify(site, hook, pass, Point::At(offset))?;
        patch.before.insert(offset, glue);
    }
    Ok(patch)
}

/// The offset of each write of an instance field of that name.
pub fn writes(code: &Code, pool: &Pool, field: &str) -> Result<Vec<usize>, Problem> {
    let mut found = Vec::new();
    for instruction in code.instructions()? {
        if let (opcode::PUTFIELD, Some(index)) = (instruction.opcode(), instruction.constant())
            && pool.member(index)?.name == field
        {
            found.push(instruction.offset);
        }
    }
    Ok(found)
}

fn result(site: &mut Site, hook: &Hook, pass: &[Pass]) -> Result<Patch, Problem> {
    let result = site
        .result
        .clone()
        .ok_or_else(|| mismatch!("there is no result: the method is void"))?;
    at_returns(site, |site, point| {
        let mut glue = Vec::new();
        let passed = site.narrow(&result, hook, &mut glue)?;
        glue.extend(site.call(hook, &[passed], pass, point)?);
        site.convert(hook, Some(&result), &mut glue)?;
        Ok(glue)
    })
}

fn around(site: &mut Site, enter: &Hook, exit: &MethodName) -> Result<Patch, Problem> {
    let exit = site.hook(exit)?;
    let enter = notify(site, enter, &[], Point::Entry)?;
    let exit = notify(site, &exit, &[], Point::Entry)?;
    let mut patch = at_returns(site, |_, _| Ok(exit.clone()))?;

    // The verifier allows no handler over `super(...)`, so a constructor is entered after it.
    let from = site.constructed_at.unwrap_or(0);
    match site
        .code
        .instructions()?
        .iter()
        .find(|instruction| instruction.end() == from)
    {
        Some(call) => {
            patch
                .replace
                .insert(call.offset, [call.bytes(), &enter].concat());
        }
        None => patch.entry = enter,
    }
    patch.finally = Some(Finally {
        from,
        code: [&exit[..], &[opcode::ATHROW]].concat(),
    });
    Ok(patch)
}

fn takeover(site: &mut Site, hook: &Hook, pass: &[Pass]) -> Result<Patch, Problem> {
    if site.constructed_at.is_some() {
        return Err(mismatch!("a constructor cannot be taken over"));
    }
    let mut entry = site.call(hook, &[], pass, Point::Entry)?;
    let stack = match site.result.clone() {
        None => {
            site.convert(hook, Some(&Type::parse("Z")?), &mut entry)?;
            site.assemble(&mut entry)?
                .skip_if(opcode::IFEQ, &[opcode::RETURN]);
            None
        }
        Some(result) => {
            let answer = return_answer(site, hook, &result)?;
            entry.push(opcode::DUP);
            site.assemble(&mut entry)?.skip_if(opcode::IFNULL, &answer);
            Some(site.pool()?.add_class(OBJECT)?)
        }
    };
    let entry_frame = Some(EntryFrame {
        offset: entry.len(),
        stack,
    });
    // The `nop` keeps this frame apart from one that the stock body has at its start.
    entry.push(if stack.is_some() {
        opcode::POP
    } else {
        opcode::NOP
    });
    Ok(Patch {
        entry,
        entry_frame,
        ..Patch::default()
    })
}

/// Code that returns the hook's non-null answer, which is on the stack.
fn return_answer(site: &mut Site, hook: &Hook, result: &Type) -> Result<Vec<u8>, Problem> {
    let mut code = Vec::new();
    if result.kind() == Kind::Reference {
        site.convert(hook, Some(result), &mut code)?;
    } else if result.descriptor() == "Z" {
        site.convert(hook, Some(&Type::of_class(BOOLEAN)?), &mut code)?;
        let unbox = MemberRef {
            kind: RefKind::Method,
            owner: BOOLEAN,
            name: "booleanValue",
            descriptor: "()Z",
        };
        site.assemble(&mut code)?
            .member(opcode::INVOKEVIRTUAL, unbox)?;
    } else {
        return Err(mismatch!(
            "a method that returns {result} cannot be taken over"
        ));
    }
    site.assemble(&mut code)?.return_value(result.kind());
    Ok(code)
}

fn redirect(
    site: &mut Site,
    hook: &Hook,
    pass: &[Pass],
    call: &MethodName,
) -> Result<Patch, Problem> {
    let code = site.code.clone();
    let calls = calls(&code, site.pool()?, call)?;
    if calls.is_empty() {
        return Err(mismatch!("an earlier rule has already redirected {call}"));
    }
    let mut patch = Patch::default();
    for (offset, callee) in calls {
        let mut glue = site.call(hook, &callee.parameters, pass, Point::At(offset))?;
        site.convert(hook, callee.result.as_ref(), &mut glue)?;
        patch.replace.insert(offset, glue);
    }
    Ok(patch)
}

/// The offset of each call of `wanted`, and its signature with the receiver as first parameter.
pub fn calls(
    code: &Code,
    pool: &Pool,
    wanted: &MethodName,
) -> Result<Vec<(usize, Signature)>, Problem> {
    let mut found = Vec::new();
    for instruction in code.instructions()? {
        let Some(index) = instruction.callee() else {
            continue;
        };
        let callee = pool.member(index)?;
        if callee.owner == wanted.class && callee.name == wanted.name {
            let mut signature = Signature::parse(callee.descriptor)?;
            if instruction.opcode() != opcode::INVOKESTATIC {
                signature
                    .parameters
                    .insert(0, Type::of_class(callee.owner)?);
            }
            found.push((instruction.offset, signature));
        }
    }
    Ok(found)
}
