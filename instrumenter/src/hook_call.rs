//! The instructions with which a program's class calls a hook of the agent.

use jriffle_classlib::opcode::INVOKESTATIC;
use jriffle_classlib::{ClassFile, Malformed, MemberRef, RefKind};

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
