//! Puts the hooks of the agent's state tracker into a program's classes.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use jriffle_classlib::opcode::{GETSTATIC, INVOKESTATIC, LDC_W, PUTSTATIC};
use jriffle_classlib::{ClassFile, Instruction, Malformed, MemberRef, access};

use crate::hook_call::{Hooks, call, with_hooks, with_index};

pub const TRACKER: &str = "dev/jriffle/agent/state/Tracker";
/// Older class files cannot load a class as a constant.
const JAVA_5: u16 = 49;

static SETTERS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../specs/state/setters.toml"))
        .unwrap_or_else(|error| panic!("this build embeds a bad specs/state/setters.toml: {error}"))
});

/// Numbers the static fields that the classes of one JVM refer to.
#[derive(Default)]
pub struct StateHooks {
    numbers: HashMap<(String, String), i32>,
    /// The names of the fields that have got a number since this was last emptied, in their order.
    pub new_fields: Vec<String>,
}

impl StateHooks {
    /// None for a class that needs no hook or cannot take one. It then runs as it is.
    pub fn insert(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let class = ClassFile::parse(bytes).ok()?;
        if class.major_version < JAVA_5 {
            return None;
        }
        with_hooks(class, |class, method, instructions| {
            self.hooks_of(class, method, instructions)
        })
    }

    fn hooks_of(
        &mut self,
        class: &mut ClassFile,
        method: usize,
        instructions: &[Instruction],
    ) -> Result<Hooks, Malformed> {
        let is_initializer = class.name_of(&class.methods[method]) == "<clinit>";
        let mut hooks = Hooks::new();
        for (at, instruction) in instructions.iter().enumerate() {
            let hook = match (instruction.opcode(), instruction.constant()) {
                (GETSTATIC | PUTSTATIC, Some(index)) => {
                    let field = class.pool.member(index)?;
                    if !is_followed(class, field) || (is_initializer && field.owner == class.name())
                    {
                        continue;
                    }
                    let (owner, name) = (field.owner.to_owned(), field.name.to_owned());
                    let is_returned = instructions.get(at + 1).is_some_and(Instruction::is_return);
                    let method = match instruction.opcode() {
                        PUTSTATIC => "writing",
                        _ if is_returned => "lending",
                        _ => "reading",
                    };
                    let constants = [
                        class.pool.add_class(&owner)?,
                        class.pool.add_integer(self.number(owner, name))?,
                    ];
                    let mut hook = Vec::from_iter(
                        constants
                            .into_iter()
                            .flat_map(|index| with_index(LDC_W, index)),
                    );
                    hook.extend(call(class, TRACKER, method, "(Ljava/lang/Class;I)V")?);
                    hook
                }
                _ if is_initializer && instruction.is_return() => {
                    call(class, TRACKER, "initialized", "()V")?.into()
                }
                (INVOKESTATIC, Some(index)) if is_static_setter(class.pool.member(index)?) => {
                    let owner = class.pool.member(index)?.owner.to_owned();
                    let owner = with_index(LDC_W, class.pool.add_class(&owner)?);
                    [
                        owner,
                        call(class, TRACKER, "configuring", "(Ljava/lang/Class;)V")?,
                    ]
                    .concat()
                }
                _ => match instruction.callee() {
                    Some(callee) if is_setter(class.pool.member(callee)?) => {
                        call(class, TRACKER, "setting", "()V")?.into()
                    }
                    _ => continue,
                },
            };
            hooks.insert(instruction.offset, hook);
        }
        Ok(hooks)
    }

    fn number(&mut self, owner: String, name: String) -> i32 {
        let next = self.numbers.len() as i32;
        *self
            .numbers
            .entry((owner, name))
            .or_insert_with_key(|(_, name)| {
                self.new_fields.push(name.clone());
                next
            })
    }
}

/// Leaves out the JDK's fields, those that compilers and coverage tools add, and the class's own final numbers.
fn is_followed(class: &ClassFile, field: MemberRef) -> bool {
    let is_final = || {
        let mut own = class
            .fields
            .iter()
            .filter(|it| field.owner == class.name() && class.name_of(it) == field.name);
        own.any(|it| it.has(access::FINAL))
    };
    let is_primitive = field.descriptor.len() == 1;
    !(field.owner.starts_with("java/")
        || field.name.starts_with('$')
        || (is_primitive && is_final()))
}

fn is_static_setter(callee: MemberRef) -> bool {
    callee.name.starts_with("set") && !callee.owner.starts_with("java/")
}

fn is_setter(callee: MemberRef) -> bool {
    let methods = callee
        .owner
        .starts_with("java/")
        .then(|| SETTERS.get(&callee.owner.replace('/', ".")));
    methods
        .flatten()
        .into_iter()
        .flatten()
        .any(|method| match method.strip_suffix('*') {
            Some(prefix) => callee.name.starts_with(prefix),
            None => callee.name == method,
        })
}
