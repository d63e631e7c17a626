//! The instructions with which a program's class calls a hook of the agent.

use std::collections::BTreeMap;

use jriffle_classlib::opcode::INVOKESTATIC;
use jriffle_classlib::{ClassFile, Instruction, Malformed, MemberRef, Patch, RefKind};

/// The code to run before the instruction at each offset. It may push two values.
pub type Hooks = BTreeMap<usize, Vec<u8>>;

/// The class with the hooks that `of_method` gives for each method's index and instructions. None if it has none.
pub fn with_hooks(
    mut class: ClassFile,
    mut of_method: impl FnMut(&mut ClassFile, usize, &[Instruction]) -> Result<Hooks, Malformed>,
) -> Option<Vec<u8>> {
    let mut hook = |class: &mut ClassFile, method| -> Result<bool, Malformed> {
        let Some(code) = class.code(method)? else {
            return Ok(false);
        };
        let patch = Patch {
            before: of_method(class, method, &code.instructions()?)?,
            extra_stack: 2,
            ..Patch::default()
        };
        if patch.before.is_empty() {
            return Ok(false);
        }
        let code = code.patched(&mut class.pool, &patch)?;
        class.set_code(method, &code)?;
        Ok(true)
    };
    let mut has_changed = false;
    for method in 0..class.methods.len() {
        // One that would grow too large keeps its code.
        has_changed |= hook(&mut class, method).unwrap_or(false);
    }
    has_changed.then(|| class.to_bytes().ok()).flatten()
}

pub fn call(
    class: &mut ClassFile,
    owner: &str,
    name: &str,
    descriptor: &str,
) -> Result<[u8; 3], Malformed> {
    let hook = MemberRef {
        kind: RefKind::Method,
        owner,
        name,
        descriptor,
    };
    Ok(with_index(INVOKESTATIC, class.pool.add_member(hook)?))
}

pub fn with_index(opcode: u8, index: u16) -> [u8; 3] {
    let [high, low] = index.to_be_bytes();
    [opcode, high, low]
}
